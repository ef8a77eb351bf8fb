"""Improve rules of any size, by the two moves whose effect can be read from counts.

Copying a state, or merging two whose edges lead to the same places, leaves the rest of
the state sequence as it was. So many such moves can be judged, and made, at once.
"""

import numpy as np

from predinf_lite.arrays import Floats, Integers
from predinf_lite.causal.rules import UNKNOWN, Rule, Series, count_pairs, evidence, run, wiring_cost

MAX_STATES = 500  # copying stops here
MAX_ENTRIES = 2_000_000  # in the table of edges against next symbols
ROUNDS = 30


def regroup(rule: Rule, series: Series) -> Rule:
    """Merge and copy states for as long as the score rises. `rule` was run along `series`."""
    if (smaller := merge_twins(rule)) is not rule:
        rule = max(rule, run(smaller, series), key=lambda rule: rule.score)
    for _ in range(ROUNDS):
        if (larger := copy_states(rule, series)) is rule:
            break
        if (new := run(merge_twins(larger), series)).score <= rule.score:
            break
        rule = new
    return rule


def gain_of_split(one: Integers, other: Integers, rule: Rule) -> Floats:
    """How much higher the score is if two rows of counts are two states, and not one."""
    n_states, n_edges = rule.n_states, np.count_nonzero(rule.counts)
    new_edges = ((one > 0) & (other > 0)).sum(-1)
    cost = wiring_cost(n_states + 1, n_edges + new_edges) - wiring_cost(n_states, n_edges)
    return (evidence(one) + evidence(other) - evidence(one + other) - cost).round(6)


def copy_states(rule: Rule, series: Series) -> Rule:
    """Give an edge its own copy of the state that it leads to, wherever that pays."""
    n_symbols, sizes = series.n_symbols, rule.counts.ravel()
    room = min(MAX_STATES, series.most_states) - rule.n_states
    if room <= 0:
        return rule
    edges = np.argsort(-sizes, kind="stable")[
        : min(np.count_nonzero(sizes), MAX_ENTRIES // n_symbols)
    ]
    places = np.full(len(sizes) + n_symbols + 1, UNKNOWN)  # gaps index this from its end
    places[edges] = np.arange(len(edges))
    taken = places[rule.states[:-1] * n_symbols + series.codes[:-1]]
    following = count_pairs(taken, series.codes[1:], (len(edges), n_symbols))
    targets = rule.successors.ravel()[edges]
    gains = gain_of_split(following, rule.counts[targets] - following, rule)
    promising = np.argsort(-gains, kind="stable")[: np.count_nonzero(gains > 0)]
    # A state is copied once in a round, since a second copy would be judged on stale counts.
    chosen = promising[np.sort(np.unique(targets[promising], return_index=True)[1])][:room]
    if not len(chosen):
        return rule
    successors, counts = rule.successors.copy(), rule.counts.copy()
    successors.flat[edges[chosen]] = rule.n_states + np.arange(len(chosen))
    counts[targets[chosen]] -= following[chosen]
    successors = np.vstack([successors, successors[targets[chosen]]])
    return Rule(successors, np.vstack([counts, following[chosen]]))


def twins(rule: Rule) -> tuple[Integers, Integers]:
    """The pairs of states that share a symbol, and agree on where each shared symbol leads."""
    from scipy.sparse import csr_array, triu  # slow to import

    state, symbol = np.nonzero(rule.counts)
    ones = np.ones(len(state), dtype=np.int32)
    uses = csr_array((ones, (state, symbol)))
    leads = csr_array((ones, (state, symbol * rule.n_states + rule.successors[state, symbol])))
    agreed = triu(leads @ leads.T, k=1, format="csr").sorted_indices().tocoo()
    same = (uses @ uses.T).toarray()[agreed.row, agreed.col] == agreed.data
    return agreed.row[same], agreed.col[same]


def merge_twins(rule: Rule) -> Rule:
    """Merge twins that are not worth telling apart. That may make twins of earlier states."""
    while True:
        first, second = twins(rule)
        parts = np.array_split(
            np.arange(len(first)), 1 + first.size * rule.counts.shape[1] // MAX_ENTRIES
        )
        gains = np.concatenate(
            [gain_of_split(rule.counts[first[i]], rule.counts[second[i]], rule) for i in parts]
        )
        order = np.argsort(gains, kind="stable")[: np.count_nonzero(gains < 0)]
        if not len(order):
            return rule
        successors, counts = rule.successors.copy(), rule.counts.copy()
        names, merged = np.arange(rule.n_states), set()
        for kept, gone in zip(first[order].tolist(), second[order].tolist(), strict=True):
            if kept not in merged and gone not in merged:
                merged |= {kept, gone}
                successors[kept] = np.where(counts[kept], successors[kept], successors[gone])
                counts[kept] += counts[gone]
                names[gone] = kept
        left, names = np.unique(names, return_inverse=True)
        rule = Rule(names[successors[left]], counts[left])
