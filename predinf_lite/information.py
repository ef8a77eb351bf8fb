"""Entropy, divergence and mutual information, in nats (chapter 1)."""

from typing import Protocol, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import entr, rel_entr

from predinf_lite.arrays import Floats, distribution

Nats = TypeVar("Nats", float, Floats)


class HasJoint(Protocol):
    """Anything that carries a joint distribution, as a `PastFuture` does."""

    @property
    def joint(self) -> Floats: ...


Table = HasJoint | ArrayLike


def joint_of(table: Table) -> Floats:
    """The joint distribution of a `PastFuture`, or of a 2-D array of probabilities or counts."""
    if isinstance(table, str) or hasattr(table, "transitions"):
        raise ValueError("This needs a table: make one with past_future(source, past, future).")
    return distribution(getattr(table, "joint", table), "The table", ndim=2)  # type: ignore[arg-type]


def bits(nats: Nats) -> Nats:
    """Convert nats to bits.

    >>> bits(entropy([1, 1, 1, 1]))
    2.0
    """
    try:
        converted = np.divide(nats, np.log(2))
    except (TypeError, ValueError):
        raise ValueError("bits needs numbers. Of an Estimate, take the .value.") from None
    return converted if converted.ndim else float(converted)  # type: ignore[return-value]


def entropy(p: ArrayLike) -> float:
    """H = −Σ p ln p, for probabilities or counts of any shape.

    >>> round(entropy([0.5, 0.5]), 4)
    0.6931
    """
    return float(entr(distribution(p, "p")).sum()) + 0.0  # adding zero turns −0.0 into 0.0


def kl_divergence(p: ArrayLike, q: ArrayLike) -> float:
    """D[p‖q] = Σ p ln(p/q): the cost of predicting with q when p is true.

    It is infinite if q rules out something that p allows.

    >>> round(kl_divergence([1, 0], [0.5, 0.5]), 4), kl_divergence([0.5, 0.5], [1, 0])
    (0.6931, inf)
    """
    p, q = distribution(p, "p"), distribution(q, "q")
    if p.shape != q.shape:
        raise ValueError(f"p and q must have the same shape, but have {p.shape} and {q.shape}.")
    return max(0.0, float(rel_entr(p, q).sum()))


def mutual_information(table: Table) -> float:
    """I = H[row] + H[column] − H[row, column], for a table of probabilities or counts.

    >>> round(mutual_information([[4, 1], [1, 4]]), 4)
    0.1927
    """
    return float(shared_information(joint_of(table)))


def shared_information(joints: Floats) -> Floats:
    """The mutual information of each joint distribution in a stack ``[..., row, column]``."""
    rows, columns = entr(joints.sum(-1)).sum(-1), entr(joints.sum(-2)).sum(-1)
    return np.maximum(rows + columns - entr(joints).sum((-2, -1)), 0.0)
