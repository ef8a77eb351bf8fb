import numpy as np
import pytest

import predinf_lite as pi
from predinf_lite import thermo


@pytest.fixture(params=range(12))
def rng(request):
    return np.random.default_rng(request.param)


@pytest.fixture
def device(rng):
    """Three inputs and β ≠ 1. Two kernels in turn keep balance, but break detailed balance."""
    beta, n = rng.choice([0.4, 1.7, 3.0]), rng.integers(2, 5)
    energies = rng.normal(0, 1.5, (3, n)) / beta
    ring = np.roll(np.eye(n), 1, axis=1)
    first = thermo.Device.metropolis(energies, (ring + ring.T) / 2, beta=beta)
    second = thermo.Device.metropolis(energies, beta=beta)
    lazy = thermo.Device.relaxing(energies, rng.uniform(0, 0.5, 3), beta)
    return thermo.Device(energies, first.kernels @ second.kernels @ lazy.kernels, beta)


@pytest.fixture
def machine(rng):
    """A hidden Markov drive that does not start in its stationary state."""
    edges = rng.dirichlet(np.full(6, 0.5), 2).reshape(2, 3, 2).transpose(1, 0, 2)
    return pi.Machine(edges, start=rng.dirichlet([1, 1]))


@pytest.fixture
def protocol(rng):
    return rng.integers(3, size=5).tolist()
