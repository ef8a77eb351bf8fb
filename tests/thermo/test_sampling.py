"""Sampled runs, and the estimates of ΔF that are made from them."""

import numpy as np
import pytest
from pytest import approx

from predinf_lite import thermo
from predinf_lite.thermo.trajectories import Lottery


def test_sampling_agrees_with_the_ledger(device, machine, protocol):
    n = 40_000
    for drive in (protocol, machine):
        runs, book = thermo.sample(device, drive, n, 4, seed=1), thermo.ledger(device, drive, 4)
        for drawn, exact in [(runs.work, book.work), (runs.heat, book.heat)]:
            assert drawn.mean() == approx(exact.sum(), abs=4 * drawn.std() / np.sqrt(n) + 1e-12)
        ends = np.zeros_like(book.final)
        np.add.at(ends, (runs.inputs[:, -1], runs.states[:, -1]), 1 / n)
        assert ends == approx(book.final, abs=2 / np.sqrt(n))


def test_the_lottery_is_exact_below_one_ticket_and_in_late_rows():
    row, n = np.array([0, 1e-4, 0, 2e-3, 0.5, 0.4979 - 3e-4, 3e-4, 0]), 2_000_000
    lottery = Lottery(np.vstack([np.tile(row[::-1], (200, 1)), row]))
    counts = np.bincount(lottery.draw(np.full(n, 200), np.random.default_rng(0)), minlength=8)
    assert (np.abs(counts - n * row) <= 4 * np.sqrt(n * row)).all()


def test_a_seed_fixes_the_runs():
    first, again, other = (thermo.sample(*thermo.erasure(5), 50, seed=s).states for s in (1, 1, 2))
    assert (first == again).all() and (first != other).any()


def test_a_last_digit_does_not_change_what_a_seed_gives():
    rows = np.zeros(5000, dtype=int)
    exact, nudged = (Lottery(np.array([[0.5 + d, 0.3, 0.2 - d]])) for d in (0, 3e-16))
    draws = [lottery.draw(rows, np.random.default_rng(0)) for lottery in (exact, nudged)]
    assert (draws[0] == draws[1]).all()


def gaussian_work(rng, n, spread, change, beta):
    """Gaussian work that obeys Eq. 13. `spread` is in kT."""
    return change + rng.normal(spread**2 / 2, spread, n) / beta


@pytest.mark.parametrize(
    "estimate",
    [
        lambda there, _: thermo.jarzynski_estimate(there, beta=2.5),
        lambda there, _: thermo.gaussian_estimate(there, beta=2.5),
        lambda there, back: thermo.bennett_estimate(there, back, beta=2.5),
    ],
    ids=["jarzynski", "gaussian", "bennett"],
)
def test_the_error_bars_are_the_right_size(estimate):
    rng = np.random.default_rng(0)
    results = [
        estimate(gaussian_work(rng, 1000, 1, 3, 2.5), gaussian_work(rng, 300, 1, -3, 2.5))
        for _ in range(150)
    ]
    scores = np.array([(result.value - 3) / result.error for result in results])
    assert abs(scores.mean()) < 0.3 and 0.85 < scores.std() < 1.2
    assert np.mean([result.reliable for result in results]) > 0.9


def test_bennett_recovers_a_device_s_free_energy(device):
    there = thermo.sample(device, [0, 1, 2], 20_000, seed=0).work
    back = thermo.sample(device.reversed(), [2, 1, 0], 5_000, seed=1).work
    result = thermo.bennett_estimate(there, back, device.beta)
    change = device.free_energy[2] - device.free_energy[0]
    assert result.reliable and result.value == approx(change, abs=4 * result.error)


def test_estimates_say_when_the_runs_cannot_support_them():
    rng = np.random.default_rng(0)
    there, back = gaussian_work(rng, 5000, 9, 3, 1), gaussian_work(rng, 5000, 9, -3, 1)
    assert "a few runs carry" in repr(thermo.jarzynski_estimate(there))
    assert "overlap" in thermo.bennett_estimate(there, back).problem
    assert "not Gaussian" in thermo.gaussian_estimate(rng.exponential(2, 5000)).problem
    assert "fewer than" in thermo.gaussian_estimate(there[:10]).problem
    assert "same work" in thermo.jarzynski_estimate(np.ones(100)).problem
    assert "same work" in thermo.gaussian_estimate(np.ones(100)).problem
    there, back = gaussian_work(rng, 500, 1, -3, 1), gaussian_work(rng, 500, 1, 3, 1)
    assert "sign" in thermo.bennett_estimate(there, -back).problem


def test_work_of_thousands_of_kt_does_not_overflow():
    rng = np.random.default_rng(0)
    there, back = gaussian_work(rng, 2000, 1, -5000, 1), gaussian_work(rng, 2000, 1, 5000, 1)
    assert thermo.jarzynski_estimate(there).value == approx(-5000, abs=0.15)
    assert thermo.bennett_estimate(there, back).value == approx(-5000, abs=0.15)
    assert not thermo.bennett_estimate(there + 10_000, back).reliable
