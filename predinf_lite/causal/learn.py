"""Learn a machine from data, with nothing to tune (chapter 8)."""

from predinf_lite.causal.chains import best_chain
from predinf_lite.causal.proposals import proposals
from predinf_lite.causal.rules import Series, run
from predinf_lite.causal.search import Search
from predinf_lite.sources.machine import Machine
from predinf_lite.sources.symbols import Data


def learn_machine(data: Data) -> Machine:
    """The unifilar `Machine` that best explains `data`, smoothed for scoring new data.

    The paper's recursive bottleneck, at λ → 0, proposes machines. Our extension chooses
    among them and the Markov chain by a Bayesian score, and refines them by local moves.
    """
    series = Series.read(data)
    search = Search(series.first(20_000), 4e7)
    for guess in proposals(search.series):
        search.add(guess)
    search.add(best_chain(search.series))
    search.improve(4, 6)
    rules = [run(guess, series) for guess in (search.ranked()[0], best_chain(series))]
    return max(rules, key=lambda rule: rule.score).machine(series.alphabet)
