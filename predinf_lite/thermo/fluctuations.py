"""The exact statistics of single runs: Eqs 10 and 13 (chapter 12)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_softmax

from predinf_lite.arrays import Floats, check_size
from predinf_lite.sources.machine import Machine
from predinf_lite.thermo.device import Device
from predinf_lite.thermo.drives import Drive, Schedule, indices

SAME_WORK = 1e-9  # in kT
MAX_TERMS_A_STEP, MAX_TERMS = 4_000_000, 400_000_000
MAX_TILTED_GAP = 600  # in kT; exp(−745) is the smallest float


@dataclass(frozen=True, eq=False, repr=False)
class WorkDistribution:
    """Each possible total work, in rising order of `values`, with its `probabilities`."""

    values: Floats
    probabilities: Floats

    def __repr__(self) -> str:
        return f"WorkDistribution({len(self.values)} values, mean={self.mean:z.3f})"

    @property
    def mean(self) -> float:
        return float(self.values @ self.probabilities)


def work_distribution(
    device: Device, drive: Drive, steps: int | None = None, reverse: bool = False
) -> WorkDistribution:
    """The exact distribution of the total work; with `reverse`, of the protocol run backwards.

    The number of values can multiply at every step, unless the changes of energy share a
    common unit. A step of more than four million terms is refused before it is taken.

    >>> law = work_distribution(Device.relaxing([[0, 0], [0, 2]]), [0, 1])
    >>> law.values.tolist(), law.probabilities.tolist()
    ([0.0, 2.0], [0.5, 0.5])
    """
    schedule = Schedule.of(device, drive, steps)
    if reverse:
        if isinstance(drive, Machine):
            raise ValueError("Only a fixed protocol can be reversed. Give a list of inputs.")
        return work_distribution(device.reversed(), schedule.inputs[::-1, 0])
    inputs, advice = schedule.inputs, "Use thermo.sample, or fewer steps."
    values, joint = np.zeros(1), schedule.first(device)[None]  # [work, symbol, hidden state, s]
    for t in range(1, len(inputs)):
        terms = joint.size * inputs.shape[1]
        check_size(terms, "A step of the exact work distribution", advice, MAX_TERMS_A_STEP)
        check_size(terms * (len(inputs) - t), "The exact work distribution", advice, MAX_TERMS)
        moved = np.einsum("wius,juv->wijvs", joint, schedule.transitions)
        w, old, new, hidden, s = possible = np.nonzero(moved)
        rises = device.energies[inputs[t, new], s] - device.energies[inputs[t - 1, old], s]
        values, place = merge(values[w] + rises, SAME_WORK / device.beta)
        joint = np.zeros((len(values), *joint.shape[1:]))
        np.add.at(joint, (place, new, hidden, s), moved[possible])
        joint = joint @ device.kernels[inputs[t]]
    return WorkDistribution(values, joint.sum((1, 2, 3)))


def merge(values: Floats, tolerance: float) -> tuple[Floats, Floats]:
    """Like `np.unique` with its inverse, for values that differ by rounding."""
    distinct, place = np.unique(values, return_inverse=True)
    is_new = np.diff(distinct, prepend=-np.inf) > tolerance
    return distinct[is_new], (np.cumsum(is_new) - 1)[place]


def jarzynski_average(device: Device, drive: Drive, steps: int | None = None) -> float:
    """⟨exp(−β(W − ΔF))⟩ over all runs, each with its own ΔF. Eq. 10 says that it is 1.

    It weights the runs as it goes and lists no work values, so any length will do.

    >>> round(jarzynski_average(Device.relaxing([[0, 0], [0, 2]]), [0, 1, 0, 1]), 9)
    1.0
    """
    schedule = Schedule.of(device, drive, steps)
    excess = device.beta * (device.energies - device.free_energy[:, None])
    advice = "The runs that carry the average are too rare for floating point."
    check_size(excess.max(), "The largest energy gap in kT", advice, MAX_TILTED_GAP)
    joint, arrivals = schedule.first(device), schedule.transitions.transpose(0, 2, 1)
    for old, new in zip(schedule.inputs[:-1], schedule.inputs[1:], strict=True):
        leaving = (joint * np.exp(excess[old, None])).sum(0)
        joint = (arrivals @ leaving * np.exp(-excess[new, None])) @ device.kernels[new]
    return float(joint.sum())


def path_log_probabilities(
    device: Device, protocol: ArrayLike, states: ArrayLike
) -> tuple[float, float]:
    """ln p_F of the path s₀ … s_τ, and ln p_R of its reverse. By Eq. 13 they differ by β(W − ΔF).

    Both runs start in equilibrium. The reverse run relaxes first and switches second.

    >>> forward, reverse = path_log_probabilities(Device.relaxing([[0, 0], [0, 2]]), [0, 1], [1, 0])
    >>> round(forward - reverse, 3)
    1.434
    """
    x, s = (
        indices(protocol, "protocol", device.n_inputs),
        indices(states, "states", device.n_states),
    )
    if len(x) != len(s):
        raise ValueError(f"Give one state for each of the {len(x)} inputs, not {len(s)}.")
    first, last = log_softmax(-device.beta * device.energies[x[[0, -1]]], axis=1)
    with np.errstate(divide="ignore"):  # an impossible path has the logarithm −∞
        forward = first[s[0]] + np.log(device.kernels[x[1:], s[:-1], s[1:]]).sum()
        reverse = last[s[-1]] + np.log(device.reversed().kernels[x[1:], s[1:], s[:-1]]).sum()
    return float(forward), float(reverse)
