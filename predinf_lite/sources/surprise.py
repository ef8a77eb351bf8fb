"""Bound the entropy rate and excess entropy by following all histories at once.

One observer knows only the symbols. Another is also told the first hidden state. The
first is more surprised than the entropy rate and the second less, so the rate is known
once they agree (Cover and Thomas 2006, on functions of Markov chains).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import entr

from predinf_lite.arrays import Floats
from predinf_lite.progress import progress_bar

if TYPE_CHECKING:
    from predinf_lite.sources.machine import Machine

EXACT = 1e-11  # nats; an error that is not worth reducing
MAX_ENTRIES = 2_000_000  # of p(history, state) at one length
MAX_WORK, LITTLE_WORK, WORK_OF_A_STEP = 20_000_000, 2_000_000, 4000  # counted in such entries


@dataclass(frozen=True)
class Step:
    """An observer's position after histories of one length."""

    surprise: float  # H[next symbol | history]
    doubt: float = 0.0  # H[hidden state | history]
    forgotten: float = 0.0  # what pooling has lost about the state, in all; it bounds the harm
    work: int = 0


def observe(machine: "Machine", first: Floats) -> Iterator[Step]:
    """The steps of an observer whose first p(history, hidden state) is `first`."""
    from scipy.sparse import csr_array  # slow to import

    n_symbols, n_states, _ = machine.transitions.shape
    edges = csr_array(np.hstack(list(machine.transitions)))
    fan_out = np.diff(edges.indptr)
    # Beliefs about a few states can be pooled with little loss, so fewer need be kept.
    room = min(MAX_ENTRIES, 60_000 * n_states)
    paths, grain, forgotten = csr_array(first), 1e-22, 0.0
    while True:
        longer = (paths @ edges).reshape((paths.shape[0] * n_symbols, n_states)).tocsr()
        longer = longer[np.flatnonzero(longer.sum(1) > 1e-200)]
        surprise = entr(longer.sum(1)).sum() - entr(paths.sum(1)).sum()
        yield Step(float(surprise), doubt(paths), forgotten, longer.nnz + WORK_OF_A_STEP)
        paths = pooled(longer, grain)
        while fan_out[paths.indices].sum() > room and grain < 1:
            grain = max(4 * grain, 1e-16)
            paths = pooled(paths, grain)
        forgotten += doubt(paths) - doubt(longer)


def doubt(paths: Any) -> float:
    return float(entr(paths.data).sum() - entr(paths.sum(1)).sum())


def pooled(paths: Any, grain: float) -> Any:
    """Add up histories whose beliefs are so alike, or so rare, that each loses about `grain`."""
    from scipy.sparse import csr_array

    weights = paths.sum(1)
    rows = np.repeat(np.arange(len(weights)), np.diff(paths.indptr))
    fineness = np.exp2(np.floor(np.log2(weights / grain) / 2))
    cells = np.rint(np.sqrt(paths.data / weights[rows]) * fineness[rows]) / fineness[rows]
    mixture = np.random.default_rng(0).random(paths.shape[1])
    _, pool = np.unique(np.bincount(rows, cells * mixture[paths.indices]), return_inverse=True)
    return csr_array((paths.data, (pool[rows], paths.indices)), (pool.max() + 1, paths.shape[1]))


def unifilar_rate(machine: "Machine") -> float:
    """Σ π(s) H[x | s], which is the entropy rate only of a unifilar machine."""
    return float(entr(machine.transitions.sum(2)).sum(0) @ machine.stationary)


def estimates(machine: "Machine", excess: bool) -> Iterator[tuple[float, float, float, int]]:
    """For each length: the value, its error, the part of that which cannot shrink, the work."""
    untold = observe(machine, machine.stationary[None])
    unifilar = machine.is_unifilar  # then an observer who is told one state knows them all
    told = (
        repeat(Step(unifilar_rate(machine)))
        if unifilar
        else observe(machine, np.diag(machine.stationary))
    )
    block_entropy = 0.0
    for length, (upper, lower) in enumerate(zip(untold, told, strict=True)):
        gap, work = abs(upper.surprise - lower.surprise), upper.work + lower.work
        lost = abs(upper.forgotten) + abs(lower.forgotten)
        if not excess:
            yield upper.surprise, gap + lost, lost, work
        else:
            # The gaps still to come add up to no more than the difference of the doubts.
            # That may concern something that never shows, so a closed gap also counts.
            to_come = abs(upper.doubt - lower.doubt) if gap > 1e-14 else 0.0
            error = to_come + lost + (0 if unifilar else length * gap)
            yield block_entropy - length * lower.surprise, error, lost, work
        block_entropy += upper.surprise


def limit(machine: "Machine", tolerance: float, excess: bool) -> float:
    """The entropy rate, or the excess entropy, to within `tolerance`."""
    best, least, total_work = 0.0, np.inf, 0
    with progress_bar(MAX_WORK, "Following histories") as bar:
        for value, error, lost, work in estimates(machine, excess):
            total_work += work
            if error < least:
                best, least = value, error
            good_enough = least < EXACT or (least <= tolerance and total_work > LITTLE_WORK)
            if good_enough or total_work > MAX_WORK or error < 1.1 * lost:
                break
            bar.update(work)
    if least > tolerance:
        raise ValueError(
            "An observer's beliefs about this machine are too many, or settle too slowly, to find "
            f"its {'excess entropy' if excess else 'entropy rate'} to within {tolerance:g} nats. "
            f"The error may be {least:.2g}. Give a tolerance= above that, or use "
            "predictive_information with finite windows."
        )
    return max(0.0, best)
