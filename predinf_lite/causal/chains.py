"""Markov chains fitted to data: the baseline that a learned machine has to match."""

from collections.abc import Iterator

import numpy as np
from scipy.special import xlogy

from predinf_lite.arrays import Integers, whole_number
from predinf_lite.causal.rules import UNKNOWN, Rule, Series, count_pairs, rule_behind
from predinf_lite.sources.machine import Machine
from predinf_lite.sources.symbols import GAP, Data

MAX_ORDER = 64


def learn_markov_chain(data: Data, order: int | None = None) -> Machine:
    """The Markov chain of `data`, as a smoothed `Machine` with one state for each context seen.

    A context is the last `order` symbols. By default the order, up to 64, is the one
    with the least BIC: −ln(likelihood) + ½ ln N for each free probability of each context
    seen. No context crosses a gap or the end of a trial. States are numbered from the
    commonest context down, and symbols × contexts² may not exceed 50 million.

    >>> learn_markov_chain("aab" * 20)
    Machine(n_states=3, alphabet=('a', 'b'))
    >>> learn_markov_chain("aab" * 20, order=1).forecast("ba").round(2).tolist()
    [0.5, 0.5]
    """
    series = Series.read(data)
    if order is None:
        return best_chain(series).machine(series.alphabet)
    order = whole_number(order, "order", least=0)
    for length, contexts in enumerate(growing_contexts(series)):
        if length == order:
            return rule_behind(contexts, series).machine(series.alphabet)
    raise ValueError(
        f"The order can be at most {length} for this data, but it is {order}. Longer contexts "
        f"never occur, or number more than {series.most_states:,}."
    )


def growing_contexts(series: Series) -> Iterator[Integers]:
    """For orders 0, 1, 2, …: the number of the context of each symbol, where it has one."""
    gaps = np.flatnonzero(series.codes == GAP)
    width, digits = series.n_symbols + 1, series.codes[:-1] + series.n_symbols + 2
    contexts, n_contexts = np.where(series.codes == GAP, UNKNOWN, 0), 1
    while 0 < n_contexts <= series.most_states:
        yield contexts
        # A context and the symbol after it make the next symbol's longer context.
        longer = np.zeros_like(contexts)
        longer[1:] = contexts[:-1] * width + digits
        longer[gaps] = 0
        seen = np.bincount(longer, minlength=width) > 0
        seen[:width] = False  # these grew from an unknown context
        contexts, n_contexts = np.where(seen, np.cumsum(seen) - 1, UNKNOWN)[longer], seen.sum()


def best_chain(series: Series) -> Rule:
    """The chain with the least BIC.

    So that every order is judged on the same symbols, those too near the beginning of a
    stretch to have a whole context are predicted from the context that they do have.
    """
    begins, ends = series.stretches.T
    price = (series.n_symbols - 1) * np.log((ends - begins).sum()) / 2
    least, early_loss = np.inf, 0.0
    for order, contexts in zip(range(MAX_ORDER + 1), growing_contexts(series), strict=False):
        counts = count_pairs(contexts, series.codes, (contexts.max() + 1, series.n_symbols))
        chances = counts / counts.sum(1, keepdims=True)
        loss = early_loss - xlogy(counts, chances).sum()
        if loss + price * len(counts) < least - 1e-9:
            least, best = loss + price * len(counts), contexts
        if early_loss + price * len(counts) >= least - 1e-9:
            break  # a longer context could not win even by predicting perfectly
        early = (begins + order)[begins + order < ends]
        early_loss -= np.log(chances[contexts[early], series.codes[early]]).sum()
    return rule_behind(best, series)
