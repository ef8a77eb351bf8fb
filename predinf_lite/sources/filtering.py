"""Follow a series with a machine, keeping a belief about its hidden state."""

from functools import lru_cache
from math import inf, log
from typing import TYPE_CHECKING

import numpy as np

from predinf_lite.arrays import Floats
from predinf_lite.sources.symbols import GAP, Symbols

if TYPE_CHECKING:
    from predinf_lite.sources.machine import Machine


def emissions(machine: "Machine") -> Floats:
    """p(symbol | state) as ``[x, s]``, with the machine's smoothing."""
    exact = machine.transitions.sum(2)
    return (1 - machine.smoothing) * exact + machine.smoothing / len(machine.alphabet)


def follow(machine: "Machine", symbols: Symbols) -> tuple[Floats, float]:
    """The belief after the last symbol, and the log-probability of all the symbols."""
    chances = emissions(machine)

    @lru_cache(maxsize=2**16)  # most machines meet the same few beliefs again and again
    def step(packed: bytes, code: int) -> tuple[bytes, float]:
        if code == GAP:
            return machine.start.tobytes(), 0.0
        belief = np.frombuffer(packed)
        chance = belief @ chances[code]
        after = belief @ machine.transitions[code]
        if not after.any():  # an unseen transition: keep only what this one symbol tells
            after = machine.start @ machine.transitions[code]
        if not after.any():
            after = machine.start
        return (after / after.sum()).tobytes(), log(chance) if chance else -inf

    packed, total = machine.start.tobytes(), 0.0
    for code in symbols.codes.tolist():
        packed, log_chance = step(packed, code)
        total += log_chance
    return np.frombuffer(packed), total


def log_likelihood(machine: "Machine", symbols: Symbols) -> float:
    return follow(machine, symbols)[1]


def forecast(machine: "Machine", history: Symbols) -> Floats:
    belief, log_probability = follow(machine, history)
    if log_probability == -inf:
        raise ValueError("This machine can never produce that history, so nothing follows it.")
    return emissions(machine) @ belief
