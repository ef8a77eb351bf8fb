"""Random binary ε-machines of 3 to 5 states, and a test of whether two topologies agree.

Seeds below 10,000 are for tuning a learner. Reported figures use `REPORTING_SEED` and up.
"""

from itertools import combinations

import numpy as np
from scipy.sparse.csgraph import connected_components

import predinf_lite as pi

REPORTING_SEED = 10_000
ONE_EDGE = 0.25  # the chance that a state allows only one symbol
LEAST_PROBABILITY = 0.1
LEAST_DISTANCE = 0.05  # in total variation, between the futures of any two states
FUTURE = 4  # long enough to tell apart any 5 states that differ at all


def random_machine(seed):
    """A strongly connected unifilar machine with 3 + seed % 3 well separated states."""
    rng, n_states = np.random.default_rng(seed), 3 + seed % 3
    while True:
        transitions = np.zeros((2, n_states, n_states))
        for state in range(n_states):
            p = rng.uniform(LEAST_PROBABILITY, 1 - LEAST_PROBABILITY)
            p = round(p) if rng.random() < ONE_EDGE else p
            transitions[[0, 1], state, rng.integers(n_states, size=2)] = 1 - p, p
        connected = connected_components(transitions.sum(0), connection="strong")[0] == 1
        if connected and least_distance(transitions) > LEAST_DISTANCE:
            return pi.Machine(transitions)


def least_distance(transitions):
    futures = np.ones((transitions.shape[1], 1))
    for _ in range(FUTURE):
        futures = np.hstack(transitions @ futures)
    return min(np.abs(one - other).sum() / 2 for one, other in combinations(futures, 2))


def edges(machine):
    """The topology of a `Machine`, as a set of (state, symbol, next state)."""
    found = zip(*np.nonzero(machine.transitions), strict=True)
    return {(int(s), machine.alphabet[x], int(t)) for x, s, t in found}


def same_topology(found, true):
    """Whether two sets of edges differ only in the names of their states.

    `true` must be unifilar and strongly connected.
    """
    if len(found) != len(true):
        return False
    return any(renamed(found, first) == renamed(true, min(true)[0]) for first, _, _ in found)


def renamed(topology, first):
    """The edges that can be reached from `first`, with states numbered as they are met."""
    met, result = [first], set()
    for state in met:
        for _, symbol, target in sorted((e for e in topology if e[0] == state), key=lambda e: e[1]):
            if target not in met:
                met.append(target)
            result.add((met.index(state), symbol, met.index(target)))
    return result
