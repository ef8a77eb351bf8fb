"""The long-run behaviour of a Markov chain, given as ``steps[from, to]``."""

import numpy as np

from predinf_lite.arrays import Floats, Integers


def closed_classes(steps: Floats) -> list[Integers]:
    """The sets of states that the chain, once inside, keeps visiting and never leaves."""
    from scipy.sparse.csgraph import connected_components  # slow to import

    count, part = connected_components(steps > 0, connection="strong")
    source, target = np.nonzero(steps)
    leaky = part[source[part[source] != part[target]]]
    return [np.flatnonzero(part == closed) for closed in np.setdiff1d(np.arange(count), leaky)]


def stationary_distribution(steps: Floats, closed_class: Integers) -> Floats:
    """The stationary distribution that lives on one closed class."""
    flows = steps[np.ix_(closed_class, closed_class)].T.copy()
    np.fill_diagonal(flows, 0)
    flows -= np.diag(flows.sum(0))  # not 1 − p(stay), which would round a rare exit away
    flows[-1] = 1  # one balance equation is redundant; normalisation takes its place
    totals = np.zeros(len(closed_class))
    totals[-1] = 1
    stationary = np.zeros(len(steps))
    stationary[closed_class] = np.maximum(np.linalg.solve(flows, totals), 0)
    return stationary / stationary.sum()
