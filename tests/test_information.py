import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from known import TABLES, random_table, table_of
from scipy import stats

import predinf_lite as pi


@pytest.mark.parametrize("name", TABLES)
def test_mutual_information_matches_reference(name):
    assert pi.mutual_information(table_of(name)) == pytest.approx(TABLES[name]["information"])


@given(st.integers(0, 10**6))
def test_entropy_and_divergence_match_scipy(seed):
    p, q = 7 * random_table(2, 6, seed)
    assert pi.entropy(p) == pytest.approx(stats.entropy(p))
    assert pi.kl_divergence(p, q) == pytest.approx(stats.entropy(p, q))


@given(st.integers(0, 10**6))
def test_processing_cannot_add_information(seed):
    joint, channel = random_table(5, 4, seed), np.random.default_rng(seed).dirichlet([1] * 3, 5)
    assert pi.mutual_information(channel.T @ joint) <= pi.mutual_information(joint) + 1e-12


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ([[1, -1], [1, 1]], "negative"),
        ([[1, np.nan], [1, 1]], "NaN"),
        ([[0, 0], [0, 0]], "zero everywhere"),
        ([1, 2], "2-D"),
        ([[1, 2], [3]], "rectangular"),
        ([[]], "empty"),
    ],
)
def test_bad_tables_are_refused(table, message):
    with pytest.raises(ValueError, match=message):
        pi.mutual_information(table)
