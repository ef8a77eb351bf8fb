"""Learn a machine from data, with nothing to tune (chapter 8)."""

from predinf_lite.causal.chains import best_chain
from predinf_lite.causal.proposals import proposals
from predinf_lite.causal.regroup import regroup
from predinf_lite.causal.rules import Rule, Series, run
from predinf_lite.causal.search import Search
from predinf_lite.sources.machine import Machine
from predinf_lite.sources.symbols import Data

STAGES = (10_000, 100_000)


def learn_machine(data: Data) -> Machine:
    """The unifilar `Machine` that best explains `data`, smoothed for scoring new data.

    The paper's recursive bottleneck, at λ → 0, proposes machines. Our extension chooses
    among them and the Markov chain by a Bayesian score, and refines them by local moves.
    """
    series = Series.read(data)
    best: list[Rule] = []
    for length in STAGES:
        search = Search(series.first(length))
        for guess in [*best, *proposals(search.series), best_chain(search.series)]:
            search.add(guess)
        if not best:
            search.add_smallest()
        search.improve()
        best = search.ranked()[:4]
        if len(series.codes) <= length + 1:
            break
    rules = [regroup(run(guess, series), series) for guess in (best[0], best_chain(series))]
    return max(rules, key=lambda rule: rule.score).machine(series.alphabet)
