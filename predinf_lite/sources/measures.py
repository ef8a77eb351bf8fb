"""The randomness, memory and order of a process, from its simplest machine."""

from math import inf
from numbers import Real
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import entr

from predinf_lite.information import entropy
from predinf_lite.sources import surprise
from predinf_lite.sources.beliefs import MixedStates, checked_limit, explore, too_many
from predinf_lite.sources.minimal import long_run

if TYPE_CHECKING:
    from predinf_lite.sources.machine import Machine

TOLERANCE = 1e-4  # a guarantee; the error is usually far smaller
FEW_BELIEFS = 100  # tried first, because that is quick
NEGLIGIBLE = 1e-12  # a share of time; states that hold less add under 1e-8 nats
TRUNCATION = "epsilon_machine(machine, max_states=20)"


def check_tolerance(tolerance: float) -> None:
    if not isinstance(tolerance, Real) or not 1e-10 <= tolerance < inf:
        raise ValueError(f"tolerance must be 1e-10 nats or more, but it is {tolerance!r}.")


def entropy_rate(machine: "Machine", tolerance: float) -> float:
    check_tolerance(tolerance)
    if machine.is_unifilar:
        return surprise.unifilar_rate(machine)
    return surprise.limit(machine, tolerance, excess=False)


def excess_entropy(machine: "Machine", tolerance: float) -> float:
    check_tolerance(tolerance)
    if machine.is_unifilar and machine.n_states <= FEW_BELIEFS:
        observer = explore(machine, machine.stationary, FEW_BELIEFS)
        if observer.complete:
            return cost_of_synchronising(observer)
    return surprise.limit(machine, tolerance, excess=True)


def cost_of_synchronising(observer: MixedStates) -> float:
    """The visits to each transient belief, times the surprise there that the state would spare."""
    transient, generator = observer.transient, observer.generator
    by_state = entr(generator.transitions.sum(2)).sum(0)
    extra = entr(observer.chances).sum(1) - observer.beliefs @ by_state
    steps = observer.machine.transitions.sum(0)[np.ix_(transient, transient)]
    visits = np.linalg.solve(np.eye(len(steps)) - steps.T, observer.machine.start[transient])
    return max(0.0, float(visits @ extra[transient]))


def statistical_complexity(machine: "Machine") -> float:
    if machine.is_unifilar:
        return entropy(machine.stationary)
    most = checked_limit(machine)
    for limit in (most // 20, most // 4, most):  # a small try is quick, and often enough
        observer = explore(machine, machine.stationary, limit)
        weights = long_run(observer)
        if weights[observer.loose_ends.any(1)].sum() < NEGLIGIBLE:
            return entropy(weights)
    raise ValueError(
        "The statistical complexity may be infinite. "
        + too_many(machine, "causal states that matter", TRUNCATION)
    )


def markov_order(machine: "Machine") -> float:
    n = machine.n_states
    if not machine.is_unifilar:
        # With a finite order R no word longer than R leads to a new belief, and R ≤ n(n − 1)/2.
        observer = explore(machine, machine.stationary, checked_limit(machine))
        longest = max(map(len, observer.words))
        if longest > n * (n - 1) // 2 or observer.crowded:
            return inf
        raise ValueError(
            f"The Markov order is at least {longest}, and may be infinite. "
            + too_many(machine, "causal states", TRUNCATION)
        )
    allowed, successors = machine.transitions.sum(2) > 0, machine.transitions.argmax(2)
    confused, order = ~np.eye(n, dtype=bool), 0  # the pairs that some word of this length leaves
    while confused.any():
        still = np.zeros_like(confused)
        pairs = np.array(np.nonzero(confused))
        for can, target in zip(allowed, successors, strict=True):
            still[*target[pairs[:, can[pairs].all(0)]]] = True
        np.fill_diagonal(still, False)
        if (still == confused).all():
            return inf
        confused, order = still, order + 1
    return order
