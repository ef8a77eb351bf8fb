"""Fixed protocols and random drives, in one form that every calculation can follow."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from predinf_lite.arrays import Floats, Integers, check_size, whole_number
from predinf_lite.sources.machine import Machine
from predinf_lite.thermo.device import Device

Drive = Machine | ArrayLike


@dataclass(frozen=True)
class Schedule:
    """A machine whose symbol i means the device's input ``inputs[t, i]`` at time t.

    A random drive's symbols keep their meaning. A fixed protocol has one symbol, whose
    meaning changes, so that a step costs the same however many inputs the device has.
    """

    inputs: Integers
    transitions: Floats
    start: Floats

    @classmethod
    def of(cls, device: Device, drive: Drive, steps: int | None) -> "Schedule":
        if not isinstance(drive, Machine):
            protocol = indices(drive, "A protocol x₀ … x_τ", device.n_inputs)
            if steps not in (None, len(protocol) - 1):
                raise ValueError(f"This protocol has {len(protocol) - 1} steps; leave steps= out.")
            return cls(protocol[:, None], np.ones((1, 1, 1)), np.ones(1))
        if len(drive.alphabet) != device.n_inputs:
            raise ValueError(
                f"The drive has {len(drive.alphabet)} symbols and the device {device.n_inputs} "
                "inputs. Row i of the energies answers to drive.alphabet[i]."
            )
        times = whole_number(steps, "With a Machine as the drive, steps") + 1
        check_size(times, "The number of steps", "Use fewer.")
        inputs = np.broadcast_to(np.arange(device.n_inputs), (times, device.n_inputs))
        return cls(inputs, drive.transitions, drive.start)

    def first(self, device: Device) -> Floats:
        """p(symbol, hidden state, s) at time 0, when the device is in equilibrium."""
        shown = self.start @ self.transitions
        return shown[:, :, None] * device.equilibrium[self.inputs[0], None, :]


def indices(values: ArrayLike, name: str, count: int) -> Integers:
    """Two or more whole numbers below `count`."""
    array = np.asarray(values)
    whole = array.ndim == 1 and array.dtype.kind in "biuf" and (array == np.floor(array + 0)).all()
    if not whole or len(array) < 2 or array.min() < 0 or array.max() >= count:
        raise ValueError(f"{name} must be a list of two or more whole numbers, 0 to {count - 1}.")
    return array.astype(np.int64)
