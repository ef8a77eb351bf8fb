"""Every value of reference/thermo.json."""

from functools import partial

import numpy as np
import pytest
from known import reference

import predinf_lite as pi
from predinf_lite import thermo

CASES = {case["name"]: case for case in reference("thermo")["cases"]}
assert_close = partial(np.testing.assert_allclose, rtol=0, atol=1e-10)
each_case = pytest.mark.parametrize("case", CASES.values(), ids=CASES)


def cases_with(key):
    chosen = {name: case for name, case in CASES.items() if key in case["expected"]}
    return pytest.mark.parametrize("case", chosen.values(), ids=chosen)


def experiment(case):
    given = case["inputs"]
    device = thermo.Device(given["energies"], given["kernels"], given["beta"])
    if "protocol" in given:
        return device, given["protocol"], None
    # The file labels hidden states. One extra state leads into its initial distribution.
    drive, n = given["drive"], len(given["drive"]["label"])
    steps = np.pad([*drive["transition"], drive["initial"]], [(0, 0), (0, 1)])
    shows = np.pad(np.eye(device.n_inputs)[drive["label"]].T, [(0, 0), (0, 1)])
    return device, pi.Machine(steps * shows[:, None, :], start=np.eye(n + 1)[n]), given["steps"]


def assert_steps(book, expected):
    for name in ("work", "heat", "memory", "nostalgia"):
        assert_close(getattr(book, name), expected[name])
    assert_close(book.predictive_power, expected["predictive"])
    assert_close(book.beta * book.relaxation_dissipation, expected["beta_relaxation_dissipation"])
    assert_close(book.beta * book.work_step_dissipation, expected["nostalgia"])


@each_case
def test_ledger(case):
    book, expected = thermo.ledger(*experiment(case)), case["expected"]
    assert_steps(book, expected["per_step"])
    totals = {
        "final_joint": book.final,
        "work": book.work.sum(),
        "heat": book.heat.sum(),
        "delta_F": book.free_energy_change,
        "excess_work": book.excess_work,
        "I_nonpred": book.total_nostalgia,
        "dissipated_work": book.dissipated_work,
        "final_F_add": book.additional_free_energy[-1],
        "I_erased": book.erased_information,
    }
    for name, value in totals.items():
        assert_close(value, expected[name], err_msg=name)


@each_case
def test_work_distribution(case):
    run, expected = experiment(case), case["expected"]
    law = thermo.work_distribution(*run)
    assert_close(np.column_stack([law.values, law.probabilities]), expected["work_distribution"])
    average = law.probabilities @ np.exp(-run[0].beta * law.values)
    assert_close(average, expected["mean_exp_minus_beta_W"])
    assert_close(thermo.jarzynski_average(*run), expected["mean_exp_minus_beta_W_minus_dF"])


@cases_with("reverse_work_distribution")
def test_reverse_work_distribution(case):
    law = thermo.work_distribution(*experiment(case), reverse=True)
    rows = np.column_stack([law.values, law.probabilities])
    assert_close(rows, case["expected"]["reverse_work_distribution"])


@cases_with("steady_state")
def test_steady_state(case):
    assert_steps(thermo.ledger(*experiment(case)[:2]), case["expected"]["steady_state"])


@pytest.mark.parametrize("name", ["fixed_protocol", "markov_drive", "cue_blank_echo"])
def test_relaxing_kernels(name):
    given = CASES[name]["inputs"]
    device = thermo.Device.relaxing(given["energies"], given["relax_fraction"], given["beta"])
    assert_close(device.kernels, given["kernels"])


def test_erasure():
    given, expected = CASES["erasure"]["inputs"], CASES["erasure"]["expected"]
    device, protocol = thermo.erasure(given["ramp_steps"], given["top_energy"])
    assert_close(device.energies, given["energies"])
    assert_close(device.kernels, given["kernels"])
    assert list(protocol) == given["protocol"]
    for row in expected["sweep"]:
        book = thermo.ledger(*thermo.erasure(row["N"], 8, schedule=row["schedule"]))
        assert_close(-book.heat.sum(), row["heat_released"])
        assert_close(book.final[-1, 1], row["error"])
        assert_close(book.least_heat_released, row["landauer_floor"])
