"""Improve small rules by trying every way to change one edge or one state."""

from functools import cache

import numpy as np

from predinf_lite.arrays import Integers
from predinf_lite.causal.lanes import Lanes
from predinf_lite.causal.rules import Rule, Series, log_posterior, run

LANE = 128  # words
BUDGET = 4e7  # the work of one search, in array entries; a clock would not be repeatable
MAX_STEP = 1e7  # the work of looking at the neighbours of one rule
STARTS = 8
PATIENCE = 12
KEEP = 2
CATALOGUE = True


def neighbours(rule: Rule) -> list[Integers]:
    """Tables of successors: with a state removed, with an edge moved, and with a state added.

    Each has one spare row, which only the last kind uses.
    """
    n_states, n_symbols = rule.counts.shape
    table, used = np.vstack([rule.successors, rule.successors[:1]]), rule.counts > 0

    gone, kept = np.nonzero(~np.eye(n_states, dtype=bool))
    removed = np.tile(table, (len(gone), 1, 1))
    removed[range(len(gone)), kept] = np.where(used[kept], table[kept], table[gone])
    removed = np.where(removed == gone[:, None, None], kept[:, None, None], removed)

    elsewhere = rule.successors[..., None] != np.arange(n_states)
    state, symbol, target = np.nonzero(used[..., None] & elsewhere)
    moved = np.tile(table, (len(state), 1, 1))
    moved[range(len(state)), state, symbol] = target

    # The new state takes over one edge, and has the successors of any old state.
    state, symbol, model = np.nonzero(used[..., None].repeat(n_states, 2))
    added = np.tile(table, (len(state), 1, 1))
    added[range(len(state)), state, symbol] = n_states
    added[:, n_states] = added[range(len(state)), model]
    return [removed, moved, added]


@cache
def all_tables(n_states: int, n_symbols: int) -> Integers:
    """Every table of successors whose states are numbered as they are reached from state 0."""
    size = n_states * n_symbols
    tables = np.indices((n_states,) * size).reshape(size, -1).T
    highest = np.maximum.accumulate(tables, axis=1)
    in_order = (np.diff(highest, prepend=0) <= 1).all(1)
    reached = (highest[:, n_symbols - 1 : -1 : n_symbols] >= np.arange(1, n_states)).all(1)
    return tables[in_order & reached].reshape(-1, n_states, n_symbols)


class Search:
    """The rules that have been run along one series, and the way to their best neighbours."""

    def __init__(self, series: Series) -> None:
        self.series, self.lanes, self.budget = series, Lanes(series, LANE), BUDGET
        self.found: dict[float, Rule] = {}  # by score, which ignores the names of states
        self.steps: dict[float, Rule] = {}  # where the climb goes from each explored rule
        self.tried: dict[bytes, Rule] = {}

    def add(self, guess: Rule) -> Rule:
        """Run a rule along the series, unless that has been done."""
        if (key := guess.successors.tobytes()) not in self.tried:
            rule = run(guess, self.series)
            self.tried[key] = self.found.setdefault(rule.score, rule)
        return self.tried[key]

    def add_promising(self, tables: Integers, counts: Integers) -> list[Rule]:
        """Run the tables whose rough counts score highest."""
        best = np.unique(-log_posterior(counts).round(6), return_index=True)[1][:KEEP]
        return [self.add(Rule(tables[i], counts[i])) for i in best]

    def add_smallest(self) -> None:
        """Try every rule of a very few states: those that forget slowly are easily missed."""
        lanes, n_symbols = Lanes(self.series, len(self.series.codes)), self.series.n_symbols
        for n_states in range(2, 5):
            if n_states ** (n_states * n_symbols) <= 4**8 and lanes.words.size and CATALOGUE:
                tables = all_tables(n_states, n_symbols)
                parts = np.array_split(tables, 1 + len(tables) // 500)
                first = np.zeros_like(lanes.begins)
                self.add_promising(tables, np.concatenate([lanes.counts(p, first) for p in parts]))

    def ranked(self) -> list[Rule]:
        return [self.found[score] for score in sorted(self.found, reverse=True)]

    def step(self, rule: Rule) -> Rule:
        """The best of a rule and its neighbours, if there is time to look at them."""
        if rule.score in self.steps:
            return self.steps[rule.score]
        n_tables = rule.n_states * (rule.n_states + 2 * np.count_nonzero(rule.counts))
        work, tried = self.lanes.work(n_tables, rule.n_states + 1), [rule]
        if work <= min(self.budget, MAX_STEP) and self.lanes.words.size:
            self.budget -= work + 100_000
            kinds = neighbours(rule)
            counts = self.lanes.counts(np.concatenate(kinds), rule.states[self.lanes.begins])
            ends = np.cumsum([len(kind) for kind in kinds])
            for tables, end in zip(kinds, ends, strict=True):
                tried += self.add_promising(tables, counts[end - len(tables) : end])
        return self.steps.setdefault(rule.score, max(tried, key=lambda rule: rule.score))

    def improve(self) -> None:
        """Climb from the best few rules; then look around the best, downhill too."""
        for rule in self.ranked()[:STARTS]:
            while (better := self.step(rule)) is not rule:
                rule = better
        failures = 0
        while failures < PATIENCE and (waiting := self.found.keys() - self.steps.keys()):
            record = max(self.found)
            self.step(self.found[max(waiting)])
            failures = 0 if max(self.found) > record + 0.5 else failures + 1
