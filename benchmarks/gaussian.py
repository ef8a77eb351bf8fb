"""CCA beside scikit-learn, and slow features beside sklearn-sfa, on 100,000 × 50 values.

An error is the largest one in the correlations (or slownesses) that the fitted features
really have, against a QR factorisation of the whole data. scikit-learn finds one pair at a
time, so it is asked for a few only; we always find all 50. It is run with its default
tolerance, and with one that nearly matches our accuracy. Our slow features weigh the first
and last samples by half, which shows as an error near 1/SAMPLES or below.
"""

from timing import print_header, print_row, timed  # isort: skip

import tracemalloc
from functools import partial

import numpy as np
from sklearn.cross_decomposition import CCA
from sksfa import SFA

from predinf_lite import gaussian

SAMPLES, CHANNELS = 100_000, 50


def mixed_signals() -> np.ndarray:
    """Signals of well separated slowness, which is the easy case for an iterative method."""
    mixing = np.random.default_rng(0).normal(size=(CHANNELS, CHANNELS))
    poles = 0.95 * 0.85 ** np.arange(CHANNELS)
    return gaussian.LinearSystem(np.diag(poles), C=mixing).sample(SAMPLES, seed=1)


def basis(data: np.ndarray) -> np.ndarray:
    return np.linalg.qr(data - data.mean(0))[0]


def report(job: str, ours: float, theirs: float, errors: list[float]) -> None:
    times = f"{1000 * ours:.0f}", f"{1000 * theirs:.0f}", f"{theirs / ours:.1f}"
    print_row(job, *times, *(f"{error:.0e}" for error in errors))


def compare_cca(data: np.ndarray) -> None:
    past, future = data[:-1], data[1:]
    truth = np.linalg.svd(basis(future).T @ basis(past), compute_uv=False)
    ours, canonical = timed(lambda: gaussian.cca(gaussian.covariances(data)))
    for n, tolerance in [(2, 1e-6), (2, 1e-12), (10, 1e-6), (10, 1e-12)]:
        theirs, peer = timed(partial(CCA(n, tol=tolerance).fit, past, future))
        pairs = [(past @ canonical.directions[:n].T, future @ canonical.future_directions[:n].T)]
        pairs.append(peer.transform(past, future))
        errors = [np.abs(np.diag(np.corrcoef(x.T, y.T), n) - truth[:n]).max() for x, y in pairs]
        report(f"CCA, {n} pairs, tol={tolerance:g}", ours, theirs, errors)


def compare_slow_features(data: np.ndarray) -> None:
    truth = np.linalg.svd(np.diff(basis(data), axis=0), compute_uv=False)[::-1] ** 2
    ours, features = timed(partial(gaussian.slow_features, data))
    theirs, peer = timed(partial(SFA(CHANNELS).fit, data))
    outputs = [fitted.transform(data) for fitted in (features, peer)]
    found = [np.sum(np.diff(y, axis=0) ** 2, axis=0) / (len(y) * y.var(0)) for y in outputs]
    report("slow features", ours, theirs, [np.abs(each - truth).max() for each in found])


def measure_memory(data: np.ndarray) -> None:
    print_header("window (steps)", "data (MB)", "windows copied out (MB)", "our peak (MB)")
    for half in (1, 10, 100):
        tracemalloc.start()
        gaussian.cca(gaussian.covariances(data, half, half))
        sizes = data.nbytes, 2 * half * data.nbytes, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print_row(2 * half, *(f"{size / 1e6:.0f}" for size in sizes))


if __name__ == "__main__":
    signals = mixed_signals()
    print_header("job", "ours (ms)", "peer (ms)", "their time ÷ ours", "our error", "their error")
    compare_cca(signals)
    compare_slow_features(signals)
    print()
    measure_memory(signals[:, :5].copy())
