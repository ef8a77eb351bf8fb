"""The example processes, and three learners that each turn symbols into a set of edges."""

import networkx as nx
import numpy as np
from emic.inference import CSSR, CSSRConfig
from random_machines import edges
from sofic.generators.epsilon_inference import cssr

import predinf_lite as pi
from predinf_lite import processes

HISTORY, SIGNIFICANCE = 5, 0.001  # for both implementations of CSSR


def alternating(first, second):
    """Two states that take turns, and emit a 1 with these probabilities."""
    ones = np.array([[0, first], [second, 0]])
    return pi.Machine([1 - np.eye(2) - ones, ones])


EXAMPLES = {
    "coin": processes.coin(),
    "golden mean": processes.golden_mean(),
    "even": processes.even(),
    "period 01": processes.periodic([0, 1]),
    "period 0011": processes.periodic([0, 0, 1, 1]),
    "noisy period 2": alternating(1, 0.5),
    "flipped period 2": alternating(0.9, 0.1),
    "RRXOR": processes.rrxor(),
}


def ours(symbols):
    return edges(pi.learn_machine(symbols))


def sofic(symbols, history=HISTORY):
    graph = cssr(symbols, Lmax=history, alpha=SIGNIFICANCE).to_networkx()
    return {(s, x, t) for s, t, x in graph.edges(data="emission")}


def emic(symbols, history=HISTORY):
    """It keeps transient states, which we do not hold against it."""
    machine = CSSR(CSSRConfig(history, SIGNIFICANCE)).infer(symbols).machine
    found = {(s.id, e.symbol, e.target) for s in machine.states for e in s.transitions}
    recurrent = set().union(*nx.attracting_components(nx.DiGraph([(s, t) for s, _, t in found])))
    return {edge for edge in found if edge[0] in recurrent}


def n_states(topology):
    return len({state for state, _, _ in topology})
