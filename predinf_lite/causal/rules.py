"""Deterministic update rules s′ = δ(s, x): running one along data, and its Bayesian score."""

from dataclasses import dataclass, field
from functools import cached_property
from math import isqrt

import numpy as np
from scipy.special import gammaln

from predinf_lite.arrays import MAX_CELLS, Floats, Integers
from predinf_lite.sources.machine import Machine
from predinf_lite.sources.symbols import GAP, Data, Label, read_symbols

UNKNOWN = -1  # the state at a gap, or before a whole context has been seen
HEAD = 128  # the symbols of a stretch that are used to infer its first state
PRIOR = 1.0  # the Dirichlet weight of each symbol that a state allows


@dataclass(frozen=True, eq=False)
class Series:
    """Numbered symbols, seen as stretches without gaps. `codes` ends with a gap."""

    codes: Integers
    alphabet: tuple[Label, ...]

    @classmethod
    def read(cls, data: Data) -> "Series":
        symbols = read_symbols(data)
        if not symbols.alphabet:
            raise ValueError("There is nothing to learn from: the data is empty, or all gaps.")
        gap = symbols.codes == GAP
        needed = ~(gap & np.append(True, gap[:-1]))  # one gap says as much as a run of them
        return cls(np.append(symbols.codes[needed], GAP).astype(np.int64), symbols.alphabet)

    def first(self, n: int) -> "Series":
        return Series(np.append(self.codes[:n], GAP), self.alphabet)

    @property
    def n_symbols(self) -> int:
        return len(self.alphabet)

    @property
    def most_states(self) -> int:
        """The size of the largest `Machine` that can be stored for this alphabet."""
        return isqrt(MAX_CELLS // self.n_symbols)

    @cached_property
    def stretches(self) -> Integers:
        """A row (begin, end) for each stretch."""
        return np.flatnonzero(np.diff(self.codes != GAP, prepend=False)).reshape(-1, 2)

    @cached_property
    def heads(self) -> Integers:
        """The first symbols of every stretch as ``[step, stretch]``, padded with gaps."""
        begins, ends = self.stretches.T
        steps = np.arange(min(HEAD, (ends - begins).max(), 4 * len(self.codes) // len(begins)))
        return self.codes[np.minimum(begins + steps[:, None], ends)]

    @cached_property
    def as_lists(self) -> list[list[int]]:
        return [self.codes[begin:end].tolist() for begin, end in self.stretches.tolist()]


@dataclass(frozen=True, eq=False)
class Rule:
    """State s met symbol x ``counts[s, x]`` times, and then moved to ``successors[s, x]``.

    A rule that has been run along a series has a `score`, and the `states` that it held
    before each symbol.
    """

    successors: Integers
    counts: Integers
    score: float = -np.inf
    states: Integers = field(default_factory=lambda: np.zeros(0, dtype=np.int64))

    @property
    def n_states(self) -> int:
        return len(self.counts)

    def machine(self, alphabet: tuple[Label, ...]) -> Machine:
        """The edges that were used, with their frequencies. The busiest state comes first."""
        order = np.argsort(-self.counts.sum(1), kind="stable")
        counts, successors = self.counts[order], np.argsort(order)[self.successors[order]]
        visits, (state, symbol) = counts.sum(1), np.nonzero(counts)
        transitions = np.zeros((len(alphabet), self.n_states, self.n_states))
        transitions[symbol, state, successors[state, symbol]] = (
            counts[state, symbol] / visits[state]
        )
        # Half a count is set aside for each symbol that was once new to the state.
        reserve = np.count_nonzero(counts, axis=1) / 2
        return Machine(transitions, alphabet, visits, smoothing=reserve / (visits + reserve))


def evidence(counts: Integers) -> Floats:
    """ln p(the symbols that a state emitted), for each row of `counts`.

    Beforehand, the state is as likely to allow one number of symbols as another, any
    such set is as likely as any other, and their probabilities are Dirichlet distributed.
    """
    n_symbols, visits, used = counts.shape[-1], counts.sum(-1), np.count_nonzero(counts, axis=-1)
    sizes = np.arange(1, n_symbols + 1)
    log_sets = gammaln(n_symbols + 1) - gammaln(sizes + 1) - gammaln(n_symbols - sizes + 1)
    by_size = np.append(0, gammaln(sizes * PRIOR) - log_sets - np.log(n_symbols))
    symbols = (gammaln(counts + PRIOR) - gammaln(PRIOR)).sum(-1)
    return by_size[used] + symbols - gammaln(np.maximum(visits + used * PRIOR, 1))


def wiring_cost(n_states: Integers | int, n_edges: Integers | int) -> Floats:
    """The nats needed to say where each edge leads, when the names of states do not matter."""
    return n_edges * np.log(n_states) - gammaln(n_states + 1)


def log_posterior(counts: Integers) -> Floats:
    """The score of ``counts[..., s, x]``: ln p(data, rule), given the first states."""
    cost = wiring_cost(counts.any(-1).sum(-1), np.count_nonzero(counts, axis=(-2, -1)))
    return evidence(counts).sum(-1) - cost


def first_states(guess: Rule, series: Series) -> tuple[Integers, float]:
    """A first state for each stretch, drawn from its posterior, and ln(prior / posterior).

    Adding that logarithm to the score sums the unknown first states out of it. To take
    the likeliest state instead would bias the counts of short trials.
    """
    visits = guess.counts.sum(1, keepdims=True) + 1e-9
    # An edge used only once may be the work of a wrong first state, so it is doubted.
    chances = np.maximum(guess.counts - 0.9, 1e-6 / series.n_symbols) / np.maximum(visits, 1)
    # The last column answers to a gap, which costs nothing and goes nowhere.
    log_chances = np.column_stack([np.log(chances), np.zeros(guess.n_states)])
    successors = np.column_stack([guess.successors, np.arange(guess.n_states)])
    log_prior = np.log(visits / visits.sum())
    n_stretches = len(series.stretches)
    states = np.arange(guess.n_states)[:, None].repeat(n_stretches, 1)
    log_joint = log_prior.repeat(n_stretches, 1)
    for step, codes in enumerate(series.heads):
        log_joint += log_chances[states, codes]
        states = successors[states, codes]
        if step % 8 == 7 and ((states == states[0]) | (codes == GAP)).all():
            break  # every start has led to the same state
    posterior = np.exp(log_joint - log_joint.max(0))
    posterior /= posterior.sum(0)
    draws = (0.47 + np.arange(n_stretches) * 0.6180339887) % 1  # evenly spread, and repeatable
    first = (posterior.cumsum(0)[:-1] < draws).sum(0)
    return first, float((log_prior[first, 0] - np.log(posterior[first, range(n_stretches)])).sum())


def run(guess: Rule, series: Series) -> Rule:
    """Follow the series with the successors of `guess`, then count and score.

    The counts of `guess` serve only to infer first states. Unvisited states are dropped.
    """
    first, correction = first_states(guess, series)
    table, states = guess.successors.tolist(), np.full(len(series.codes), UNKNOWN)
    for state, begin, codes in zip(
        first.tolist(), series.stretches[:, 0].tolist(), series.as_lists, strict=True
    ):
        path = [state] + [state := table[state][code] for code in codes]
        states[begin : begin + len(codes)] = np.fromiter(path, np.int64, len(codes))
    counts = count_pairs(states, series.codes, guess.counts.shape)
    visited = counts.any(1)
    if not visited.all():
        names = np.append(np.maximum(np.cumsum(visited) - 1, 0), UNKNOWN)
        successors, counts, states = (
            names[guess.successors[visited]],
            counts[visited],
            names[states],
        )
    else:
        successors = guess.successors
    return Rule(successors, counts, round(float(log_posterior(counts)) + correction, 6), states)


def count_pairs(rows: Integers, columns: Integers, shape: tuple[int, ...]) -> Integers:
    """How often each (row, column) occurs, leaving out the times at which either is −1."""
    n_rows, n_columns = shape[0] + 1, shape[1] + 1
    counts = np.bincount(rows * n_columns + columns + n_columns + 1, minlength=n_rows * n_columns)
    return counts.reshape(n_rows, n_columns)[1:, 1:]


def rule_behind(states: Integers, series: Series) -> Rule:
    """The rule that best imitates a sequence of states: each edge goes where it most often went.

    An edge that was never seen to go anywhere leads to the usual state after its symbol.
    """
    n_states, n_symbols = int(states.max()) + 1, series.n_symbols
    counts = count_pairs(states, series.codes, (n_states, n_symbols))
    before, codes, after = states[:-1], series.codes[:-1], states[1:]
    usual = count_pairs(codes, after, (n_symbols, n_states)).argmax(1)
    known = (before != UNKNOWN) & (after != UNKNOWN)
    steps = ((before * n_symbols + codes) * n_states + after)[known]
    steps, times = np.unique(steps, return_counts=True)
    edges, targets = np.divmod(steps[np.argsort(-times, kind="stable")], n_states)
    edges, commonest = np.unique(edges, return_index=True)
    successors = np.tile(usual, (n_states, 1))
    successors.flat[edges] = targets[commonest]
    return Rule(successors, counts)
