from itertools import pairwise

import numpy as np
import pytest
from known import DISCRETE, TABLES, table_of

import predinf_lite as pi


def test_the_golden_mean_nucleates():
    (only,) = pi.phase_transitions(table_of("golden_mean"))
    assert (only.kind, only.lam) == ("nucleation", pytest.approx(1 - np.log(2) / np.log(3), 1e-6))


def test_the_symmetric_table_splits():
    (only,) = pi.phase_transitions([[4, 1], [1, 4]])
    assert (only.kind, only.lam) == ("split", pytest.approx(0.36, 1e-6))


@pytest.mark.parametrize("name", TABLES)
def test_the_first_transition_is_the_onset(name):
    onset = TABLES[name]["onset"]
    first = pi.phase_transitions(table_of(name), lowest=0.95 * onset)[0]
    assert first.lam == pytest.approx(onset, abs=2e-4)


@pytest.mark.parametrize("name", ["even", "rrxor", "random_16x8"])
def test_transitions_account_for_every_state(name):
    table = table_of(name)
    found = pi.phase_transitions(table, lowest=0.05)
    for upper, lower in pairwise(found):
        between = pi.bottleneck(table, np.sqrt(upper.lam * lower.lam))
        assert upper.states_below == between.n_states == lower.states_above
    assert found[-1].states_below == pi.bottleneck(table, 0.05).n_states


def test_edge_tables():
    assert pi.phase_transitions([[1, 1], [1, 1]]) == []
    assert [t.lam for t in pi.phase_transitions(np.eye(2))] == pytest.approx([1], abs=1e-3)


def test_annealing_is_right_for_a_split_and_late_for_a_nucleation():
    lams = DISCRETE["lambdas"]
    shortfall = {
        name: TABLES[name]["objective"]
        - np.array([m.objective for m in pi.anneal(table_of(name), lams)])
        for name in ("symmetric", "golden_mean")
    }
    assert shortfall["symmetric"].max() < 1e-6
    assert shortfall["golden_mean"].max() == pytest.approx(0.0163, abs=1e-4)


def test_close_splits_come_by_falling_lam():
    rng = np.random.default_rng(2)
    table = rng.random((40, 40)) * (rng.random((40, 40)) < 0.05)  # two splits show out of order
    found = pi.phase_transitions(table, lowest=0.85)
    assert len(found) > 5
    assert all(a.lam >= b.lam and a.states_below == b.states_above for a, b in pairwise(found))
    assert found[-1].states_below == pi.bottleneck(table, 0.85).n_states
