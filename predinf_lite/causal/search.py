"""Improve small rules by trying every way to change one edge or one state."""

import numpy as np

from predinf_lite.arrays import Integers
from predinf_lite.causal.rules import Rule, Series, log_posterior, run

LANE = 32  # words
MAX_TRIED = 2_000  # neighbours of one rule
STARTS = 4
PATIENCE = 6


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


class Search:
    """The rules that have been run along one series, and the way to their best neighbours."""

    def __init__(self, series: Series, budget: float) -> None:
        self.series, self.budget = series, budget
        self.found: dict[float, Rule] = {}  # by score, which ignores the names of states
        self.steps: dict[float, Rule] = {}  # the best neighbour of each rule that was explored
        self.tried: set[bytes] = set()

        # For speed the series is cut into lanes of words, which are all followed at once.
        begins, ends = series.stretches.T
        typical = int(np.median(np.repeat(ends - begins, ends - begins)))
        fitting = np.log(len(series.codes) / 3) / 2 / np.log(max(series.n_symbols, 2))
        self.word = max(1, min(int(fitting), typical // 8))
        n_words = max(1, min(LANE, typical // self.word // 3))
        span = (n_words + 1) * self.word  # the first word of a lane is not counted
        self.begins = np.concatenate(
            [np.arange(b, e - span + 1, span - self.word) for b, e in series.stretches.tolist()]
        )
        lanes = series.codes[self.begins + np.arange(span).reshape(-1, self.word, 1)]
        self.words = series.n_symbols ** np.arange(self.word)[::-1] @ lanes

    def add(self, guess: Rule) -> Rule | None:
        """Run a rule along the series, unless that has been done."""
        if (key := guess.successors.tobytes()) in self.tried:
            return None
        self.tried.add(key)
        rule = run(guess, self.series)
        return self.found.setdefault(rule.score, rule)

    def ranked(self) -> list[Rule]:
        return [self.found[score] for score in sorted(self.found, reverse=True)]

    def rough_counts(self, tables: Integers, rule: Rule) -> Integers:
        """``counts[table, s, x]`` for many tables, if each enters a lane in the state of `rule`."""
        n_tables, n_rows, n_symbols = tables.shape
        offsets = np.arange(n_tables) * n_rows
        successors = (tables + offsets[:, None, None]).reshape(-1, n_symbols)
        after = [np.arange(len(successors))]  # for each state, after each word of each length
        for _ in range(self.word):
            after.append(successors.take(after[-1], axis=0).ravel())
        n_words = n_symbols**self.word
        jumps = after.pop() * n_words
        places = np.empty((*self.words.shape, n_tables), dtype=np.int64)
        now = (rule.states[self.begins, None] + offsets) * n_words
        for words, place in zip(self.words[..., None], places, strict=True):
            now = jumps.take(np.add(now, words, out=place))
        visits = np.bincount(places[1:].ravel(), minlength=len(jumps)).astype(float)
        counts = np.zeros(successors.shape)
        for states in reversed(after):
            by_symbol = visits.reshape(-1, n_symbols)
            for symbol in range(n_symbols):
                counts[:, symbol] += np.bincount(states, by_symbol[:, symbol], len(counts))
            visits = by_symbol @ np.ones(n_symbols)
        return counts.astype(np.int64).reshape(tables.shape)

    def step(self, rule: Rule) -> Rule:
        """The best of a rule and its neighbours. Only the promising ones are run in full."""
        n_tables = rule.n_states * (rule.n_states + 2 * np.count_nonzero(rule.counts))
        work = n_tables * (
            self.words.size + 4 * rule.counts.size * self.series.n_symbols ** (self.word - 1)
        )
        if rule.score in self.steps or work > min(self.budget, 1e7) or not self.words.size:
            return self.steps.setdefault(rule.score, rule)
        self.budget -= work + 100_000
        kinds, best = neighbours(rule), rule
        ends = np.cumsum([len(kind) for kind in kinds])[:-1]
        all_counts = self.rough_counts(np.concatenate(kinds), rule)
        all_scores = log_posterior(all_counts).round(6)
        for tables, counts, scores in zip(
            kinds, np.split(all_counts, ends), np.split(all_scores, ends), strict=True
        ):
            for i in np.unique(-scores, return_index=True)[1][:2]:
                new = self.add(Rule(tables[i], counts[i]))
                if new is not None and new.score > best.score:
                    best = new
        self.steps[rule.score] = best
        return best

    def improve(self, starts: int, patience: int) -> None:
        """Climb from the best few rules; then look around the best, downhill too."""
        for rule in self.ranked()[:starts]:
            while (better := self.step(rule)) is not rule:
                rule = better
        failures = 0
        while failures < patience:
            record = max(self.found)
            waiting = [score for score in self.found if score not in self.steps]
            if not waiting:
                break
            self.step(self.found[max(waiting)])
            failures = 0 if max(self.found) > record + 0.5 else failures + 1
