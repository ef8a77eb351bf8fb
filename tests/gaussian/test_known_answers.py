"""Reference values, direct optimisation, scikit-learn, and the discrete solver."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from known import reference
from scipy.linalg import solve_discrete_lyapunov
from scipy.optimize import minimize
from sklearn.cross_decomposition import CCA

import predinf_lite as pi
from predinf_lite import gaussian, plots

CASES = {case["name"]: case for case in reference("gaussian")["cases"]}


def close(got, expected, tolerance=1e-10):
    assert np.shape(got) == np.shape(expected)
    np.testing.assert_allclose(got, expected, rtol=tolerance, atol=tolerance)


def cases_with(key):
    return pytest.mark.parametrize("name", [n for n in CASES if key in CASES[n]["expected"]])


def system_of(name):
    return gaussian.LinearSystem(**{k: v for k, v in CASES[name]["inputs"].items() if k in "AQCRS"})


def covariances_of(name):
    inputs = CASES[name]["inputs"]
    windows = inputs["past_length"], inputs["future_length"]
    if "B" in inputs:
        return gaussian.input_output(inputs["A"], inputs["B"], inputs["C"], *windows)
    return gaussian.covariances(system_of(name), *windows)


def random_system(seed, order=3, channels=2):
    rng = np.random.default_rng(seed)
    A, C = rng.normal(size=(order, order)), rng.normal(size=(channels, order))
    A *= 0.85 / np.abs(np.linalg.eigvals(A)).max()
    return gaussian.LinearSystem(A, C=C, R=0.5 * np.eye(channels))


def informations(M, cov):
    """Memory and predictive power of any encoder, from determinants alone."""
    unexplained = cov.past - cov.cross.T @ np.linalg.solve(cov.future, cov.cross)
    total, left = (
        np.linalg.slogdet(M @ c @ M.T + np.eye(len(M)))[1] for c in (cov.past, unexplained)
    )
    return total / 2, (total - left) / 2


@pytest.mark.parametrize("name", CASES)
def test_reference_covariances_and_cca(name):
    cov, expected = covariances_of(name), CASES[name]["expected"]
    close(cov.past, expected["cov_past"])
    close(cov.future, expected["cov_future"])
    close(cov.cross, expected["cov_future_past"])
    canonical = gaussian.cca(cov)
    close(canonical.correlations, expected["canonical_correlations"])
    close(canonical.critical_lams, expected["critical_lambdas"])
    close(canonical.directions, expected["directions"])
    close(canonical.predictive_information, expected["predictive_information"])


@pytest.mark.parametrize("name", CASES)
def test_reference_bottlenecks(name):
    for solution in CASES[name]["expected"]["solutions"]:
        model = gaussian.bottleneck(covariances_of(name), solution["lambda"])
        assert model.n_states == solution["active"]
        close(model.gains**2, solution["squared_scales"][: model.n_states])
        close(model.projection.T @ model.projection, solution["MtM"])
        close(model.memory, solution["I_past"])
        close(model.predictive_power, solution["I_future"])
        close(model.objective, solution["objective"])


@cases_with("sfa_slowness")
def test_reference_slow_features(name):
    features, expected = gaussian.slow_features(system_of(name)), CASES[name]["expected"]
    close(features.slowness, expected["sfa_slowness"])
    close(features.directions, expected["sfa_directions"])


@cases_with("correct_matrix_eigenvalues")
def test_the_papers_matrix_needs_reversibility(name):
    cov, expected = covariances_of(name), CASES[name]["expected"]
    right = 1 - gaussian.cca(cov).critical_lams
    close(right, expected["correct_matrix_eigenvalues"])
    step = cov.cross.T @ np.linalg.inv(cov.past)
    printed = np.sort_complex(np.linalg.eigvals(np.eye(len(step)) - step @ step))
    close(
        np.column_stack([printed.real, printed.imag]), expected["printed_matrix_eigenvalues_re_im"]
    )
    assert np.allclose(printed, right) == np.allclose(cov.cross, cov.cross.T)


def test_reference_reduced_systems():
    expected = CASES["arma21"]["expected"]
    close([system_of("arma21").lag_covariance(k) for k in range(5)], expected["lag_covariances"])
    for known in expected["reduced"]:
        reduced = gaussian.reduced_system(covariances_of("arma21"), known["order"])
        for name in "ACG":
            close(getattr(reduced, name), known[f"{name}_r"])
        close(np.column_stack([reduced.poles.real, reduced.poles.imag]), known["poles_re_im"])
        close([reduced.lag_covariance(k) for k in range(1, 5)], known["lag_covariances_1_to_4"])


def test_input_output_form_gives_hankel_values_and_the_impulse_response():
    case, cov = CASES["input_output"], covariances_of("input_output")
    rho = gaussian.cca(cov).correlations
    close(rho / np.sqrt(1 - rho**2), case["expected"]["hankel_singular_values"])
    A, B, C = (np.array(case["inputs"][name]) for name in "ABC")
    for k in range(9):
        impulse = C @ np.linalg.matrix_power(A, k) @ B
        close(gaussian.reduced_system(cov, 2).lag_covariance(k + 1), impulse)


@pytest.mark.parametrize(("seed", "lam"), [(0, 0.5), (1, 0.2), (2, 0.05), (3, 0.01), (4, 0.99)])
def test_direct_optimisation_of_equation_9(seed, lam):
    cov = gaussian.covariances(random_system(seed), past=2, future=2)
    model = gaussian.bottleneck(cov, lam)

    def loss(entries):
        return np.dot(informations(entries.reshape(4, 4), cov), [lam, -1])

    found = minimize(loss, np.random.default_rng(seed).normal(size=16), jac="3-point", tol=1e-9)
    close(-found.fun, model.objective, 1e-9)
    M = found.x.reshape(4, 4)
    close(M.T @ M, model.projection.T @ model.projection, 1e-4)


def test_cca_agrees_with_scikit_learn():
    data = random_system(5, 4, 4).sample(2000, seed=0) + 7
    ours = gaussian.cca(gaussian.covariances(data))
    past, future = CCA(4, tol=1e-20, max_iter=5000).fit_transform(data[:-1], data[1:])
    close(np.diag(np.corrcoef(past.T, future.T), 4), ours.correlations, 1e-8)
    close(np.abs(ours.transform(data)[:-1]), np.abs(past / past.std(0)), 1e-6)
    future_variables = (data[1:] - data[1:].mean(0)) @ ours.future_directions.T
    close(future_variables.T @ ours.transform(data)[:-1] / 1999, np.diag(ours.correlations))


@given(st.integers(0, 10**6))
def test_any_system_is_recovered_at_full_order(seed):
    system = random_system(seed)
    close(system.P, solve_discrete_lyapunov(system.A, system.Q), 1e-8)
    cov = gaussian.covariances(system, past=4, future=4)
    assert len(gaussian.cca(cov).correlations) == 3
    reduced = gaussian.reduced_system(cov, 3)
    close(reduced.poles, system.poles, 1e-6)
    close(reduced.lag_covariance(11), system.lag_covariance(11), 1e-6)


@given(st.integers(0, 10**6))
def test_the_default_curve_climbs_to_the_ceiling_with_slope_lam(seed):
    cov = gaussian.covariances(random_system(seed), past=3, future=2)
    curve = gaussian.information_curve(cov)
    assert curve.n_states[0] == curve.memory[0] == 0
    assert 0.99 * curve.ceiling < curve.predictive_power[-1] < curve.ceiling
    slopes = np.diff(curve.predictive_power) / np.diff(curve.memory)
    assert (curve.lams[1:] < slopes).all() and (slopes < curve.lams[:-1]).all()
    close(informations(curve[30].projection, cov), (curve.memory[30], curve.predictive_power[30]))


def test_the_curve_uses_the_plots_of_the_discrete_one():
    curve = gaussian.information_curve(covariances_of("arma21"))
    assert isinstance(curve, pi.InformationCurve)
    ax = plots.mark(curve.at(0.2), plots.curve(curve, plots.plt.figure().gca()))
    close(ax.lines[0].get_xydata()[-1], [curve.memory[-1], curve.predictive_power[-1]])
    close(ax.lines[-1].get_xdata(), [curve.at(0.2).memory])
    plots.plt.close(ax.figure)


def test_finer_tables_approach_the_gaussian_objective_from_below():
    series = gaussian.LinearSystem(0.8).sample(100_000, seed=0)[:, 0]
    exact = gaussian.bottleneck(gaussian.covariances(series), 0.2).objective
    tables = [pi.past_future(pi.discretize(series, bins)) for bins in (2, 4, 8, 24)]
    gaps = [exact - pi.bottleneck(table, 0.2).objective for table in tables]
    assert gaps[0] > gaps[1] > gaps[2] > gaps[3] > 0 and gaps[3] < 0.01
