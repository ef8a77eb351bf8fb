"""What an observer who has seen some symbols believes about a machine's hidden state."""

from collections.abc import Iterator
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import entr

from predinf_lite.arrays import Floats

if TYPE_CHECKING:
    from predinf_lite.sources.machine import Machine

TOLERANCE = 1e-11  # nats between the two bounds on the entropy rate
MAX_LENGTH = 50_000
MAX_ENTRIES = 1_000_000


def surprises(machine: "Machine", paths: Floats) -> Iterator[float]:
    """H[next symbol | history] for histories of 0, 1, 2, … symbols.

    Each row of `paths` is p(history, hidden state). Histories that lead to the same
    belief are pooled. The sequence ends if the beliefs grow too many to hold.
    """
    while paths.size * len(machine.alphabet) <= MAX_ENTRIES:
        longer = np.concatenate(paths @ machine.transitions)
        weights = longer.sum(1)
        yield float(entr(weights).sum() - entr(paths.sum(1)).sum())
        kept = weights > 1e-18
        beliefs = (longer[kept] / weights[kept, None]).round(9)
        distinct, pool = np.unique(beliefs, axis=0, return_inverse=True)
        paths = np.zeros_like(distinct)
        np.add.at(paths, pool.ravel(), longer[kept])


def surprises_until_settled(machine: "Machine") -> Floats:
    """H[next symbol | history] by length of history, until it has reached the entropy rate.

    An observer who is also told the first hidden state does better than the rate, so
    the rate is known once the two observers agree.
    """
    untold = surprises(machine, machine.stationary[None])
    told = surprises(machine, np.diag(machine.stationary))
    found = []
    for upper, lower in islice(zip(untold, told, strict=False), MAX_LENGTH):
        found.append(upper)
        if upper - lower < TOLERANCE:
            return np.array(found)
    raise ValueError(
        "An observer's beliefs about this machine are too many, or settle too slowly, to "
        "find the limit. Use predictive_information with finite windows."
    )


def entropy_rate(machine: "Machine") -> float:
    return max(0.0, float(surprises_until_settled(machine)[-1]))


def excess_entropy(machine: "Machine") -> float:
    by_length = surprises_until_settled(machine)
    return float((by_length - by_length[-1]).sum())
