"""10⁵ runs of 100 steps beside two Python loops, and the ledger's time against its steps.

Each sampler records every state and adds up each run's work.
"""

from timing import print_header, print_row, timed  # isort: skip

import random
from bisect import bisect
from functools import partial

import numpy as np

from predinf_lite import processes, thermo

RUNS, STEPS = 100_000, 100
LOOP_RUNS = 5_000  # a loop's time is proportional to its runs, so it is timed on fewer


def plain_loop(device, protocol, n):
    """One run at a time, reading the device's arrays."""
    rng, energies, ends = np.random.default_rng(0), device.energies, device.kernels.cumsum(2)
    paths, works = [], []
    for _ in range(n):
        s = rng.choice(device.n_states, p=device.equilibrium[protocol[0]])
        path, work = [s], 0.0
        for old, new in zip(protocol, protocol[1:], strict=False):
            work += energies[new, s] - energies[old, s]
            s = bisect(ends[new, s], rng.random())
            path.append(s)
        paths.append(path)
        works.append(work)
    return np.array(works)


def tuned_loop(device, protocol, n):
    """The same with everything worked out beforehand, in lists, and no numpy in the loop."""
    draw, first = random.Random(0).random, device.equilibrium[protocol[0]].cumsum().tolist()
    rises = np.diff(device.energies[protocol], axis=0).tolist()
    steps = list(zip(rises, device.kernels[protocol[1:]].cumsum(2).tolist(), strict=True))
    paths, works = [], []
    for _ in range(n):
        s = bisect(first, draw())
        path, work = [s], 0.0
        for rise, ends in steps:
            work += rise[s]
            s = bisect(ends[s], draw())
            path.append(s)
        paths.append(path)
        works.append(work)
    return np.array(works)


def ours(device, protocol, n):
    return thermo.sample(device, protocol, n, seed=0).work


if __name__ == "__main__":
    protocol, ramp = list(range(STEPS + 1)), np.linspace(0, 4, STEPS + 1)
    devices = {
        "two states": thermo.Device.relaxing(np.outer(ramp, [0, 1]), rate=0.3),
        "double well, 41 states": thermo.double_well(5 - ramp, ramp, np.linspace(-1.6, 1.6, 41)),
    }
    print_header("device", "ours (ms)", "plain loop ÷ ours", "tuned loop ÷ ours")
    for name, device in devices.items():
        exact, seconds = thermo.ledger(device, protocol).work.sum(), []
        for sampler, n in [(ours, RUNS), (plain_loop, LOOP_RUNS), (tuned_loop, LOOP_RUNS)]:
            spent, work = timed(partial(sampler, device, protocol, n))
            assert abs(work.mean() - exact) < 5 * work.std() / np.sqrt(n)
            seconds.append(spent * RUNS / n)
        print_row(name, f"{1000 * seconds[0]:.0f}", *(f"{s / seconds[0]:.0f}" for s in seconds[1:]))

    print()
    print_header("steps", "ledger of a protocol (µs a step)", "of a Machine (µs a step)")
    follower = thermo.Device.relaxing([[0, 2], [2, 0]], rate=0.5)
    for steps in (10**3, 10**4, 10**5):
        jobs = [thermo.erasure(steps), (follower, processes.even(), steps)]
        times = [timed(partial(thermo.ledger, *job))[0] for job in jobs]
        print_row(f"{steps:,}", *(f"{1e6 * spent / steps:.1f}" for spent in times))
