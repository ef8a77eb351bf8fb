"""Where the states, arrows and labels of a machine go, so that they keep clear of each other.

Points are complex numbers, and the unit of length is the radius of a state. Only the
shape of the graph is used, never a probability, so a picture holds still under a slider.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import Any

import networkx as nx
import numpy as np
from numpy.typing import NDArray

Points = NDArray[Any]
Arrow = tuple[int, int]

ALONG = np.linspace(0, 1, 41)
BENDS = np.array([0, 0.17, -0.17, 0.3, -0.3, 0.45, -0.45, 0.65, -0.65])
DIRECTIONS = 1j * np.exp(2j * np.pi * np.arange(24) / 24)
SPACINGS = (5.2, 6, 7, 8, 9.5, 11, 13, 16)  # between the closest states; the first that fits wins
FEW_ARROWS = 12  # beyond this a label sits on its arrow, so that its owner is never in doubt


@dataclass(frozen=True)
class Layout:
    states: Points
    curves: list[Points]
    labels: Points  # their centres; empty if the arrows have none
    clashes: float = 0


@lru_cache(maxsize=64)
def layout(
    n_states: int,
    arrows: tuple[Arrow, ...],
    sizes: tuple[complex, ...],
    given: tuple[complex, ...] | None,
) -> Layout:
    """`sizes` has the width + height·j of each arrow's label, or is empty for no labels."""
    options = [np.array(given)] if given else arrangements(n_states, arrows)
    if not sizes:
        states = spaced(options[0], 4.5)
        return Layout(states, plain_curves(states, arrows), np.array([]))
    tried = []
    # Try the most compact pictures first, since their type comes out largest.
    choices = [spaced(option, spacing) for option, spacing in product(options[:3], SPACINGS)]
    ranks = np.repeat(1 + 0.2 * np.arange(3), len(SPACINGS))
    extents = [max(np.ptp(z.real), 1.3 * np.ptp(z.imag)) for z in choices]
    for i in np.argsort(ranks[: len(choices)] * extents, kind="stable"):
        tried.append(labelled(choices[i], routed(choices[i], arrows), sizes))
        if not tried[-1].clashes:
            break
    return min(tried, key=lambda attempt: attempt.clashes)


def arrangements(n_states: int, arrows: tuple[Arrow, ...]) -> list[Points]:
    """Ways to place the states, the tidiest first."""
    if n_states <= 2:
        return [np.arange(n_states) + 0j]
    graph = nx.empty_graph(n_states)
    graph.add_edges_from((s, t) for s, t in arrows if s != t)
    if n_states > 200:
        return [levelled(nx.spring_layout(graph, seed=0))]
    lengths = dict(nx.shortest_path_length(graph))
    far = 1 + max(max(row.values()) for row in lengths.values())  # between separate parts
    lengths = {s: {t: lengths[s].get(t, far) for t in graph} for s in graph}
    starts = [nx.circular_layout(graph)]
    starts += [nx.random_layout(graph, seed=seed) for seed in range(8 if n_states <= 16 else 0)]
    found = [levelled(nx.kamada_kawai_layout(graph, lengths, start)) for start in starts]
    found += [levelled(starts[0])] if n_states <= 16 else []
    scores = [round(untidiness(states, np.array(graph.edges)), 1) for states in found]
    return [found[i] for i in np.unique(scores, return_index=True)[1]]


def levelled(places: dict[int, Any]) -> Points:
    """Turn the picture to lie along the page, with the first states at the left and top."""
    z = np.array([complex(*places[s]) for s in sorted(places)])
    z -= z.mean()
    stretch = (z**2).sum()
    is_round = abs(stretch) < 0.1 * (abs(z) ** 2).sum()
    z *= np.exp(-1j * (np.angle(z[0]) if is_round else np.angle(stretch) / 2))
    z = -z if z[0].real > 0 else z
    return z.conj() if z[1].imag < 0 else z


def untidiness(states: Points, links: Points) -> float:
    """Crossings, links that graze a state, and sheer size."""
    if not len(links):
        return 0.0
    states = spaced(states, 1)
    start, span = states[links[:, 0], None], np.diff(states[links])
    seen = (states - start) / span  # each state, as seen from a link that runs from 0 to 1
    straddles = seen[:, links[:, 0]].imag * seen[:, links[:, 1]].imag < -1e-9
    grazes = (abs(seen.real - 0.5) < 0.49) & (abs(seen.imag * span) < 0.35)
    return float((straddles & straddles.T).sum() / 2 + 2 * grazes.sum() + 2 * abs(span).mean())


def spaced(states: Points, spacing: float) -> Points:
    """Scale the picture so that neighbours are `spacing` apart, bar a few in a large one."""
    if len(states) == 1:
        return states
    nearest = np.partition(abs(states[:, None] - states), 1)[:, 1]
    usual = nearest.min() if len(states) <= 30 else np.quantile(nearest, 0.25)
    return states * spacing / max(usual, 1e-3 * abs(states - states.mean()).max())


def arc(start: complex, end: complex, bend: float) -> Points:
    """A curve from rim to rim, which bulges to its left by `bend` / 2 of its length."""
    fine = np.linspace(0, 1, 400)
    path = start + (end - start) * (fine + 2j * bend * fine * (1 - fine))
    outside = fine[(abs(path - start) >= 1) & (abs(path - end) >= 1.05)]
    first, last = outside[[0, -1]] if len(outside) > 1 else (0, 1)
    return np.interp(first + (last - first) * ALONG, fine, path)


def loop(state: complex, direction: complex) -> Points:
    turn = np.exp(2.42j * (1 - 2 * ALONG))
    return state + direction * (1.45 + 0.78 * turn)


def plain_curves(states: Points, arrows: tuple[Arrow, ...]) -> list[Points]:
    """Quick routes for a large machine: opposed arrows bend, and loops point outwards."""
    present, outwards = set(arrows), np.exp(1j * np.angle(states - states.mean()))
    return [
        loop(states[s], outwards[s])
        if s == t
        else arc(states[s], states[t], 0.17 * ((t, s) in present))
        for s, t in arrows
    ]


def routed(states: Points, arrows: tuple[Arrow, ...]) -> list[Points]:
    """Give each arrow in turn the route that keeps clearest of the states and other arrows."""
    curves = plain_curves(states, arrows)
    choices = []
    for s, t in arrows:
        if s == t:
            routes = [loop(states[s], direction) for direction in DIRECTIONS]
            outwards = np.exp(1j * np.angle(states[s] - states.mean() + 0.01j))
            taste = 0.3 * abs(DIRECTIONS - outwards)
        else:
            opposed = (t, s) in arrows
            bends = BENDS[BENDS > 0] if opposed else BENDS
            routes, taste = [arc(states[s], states[t], bend) for bend in bends], 5 * abs(bends)
        to_states = abs(np.array(routes)[..., None] - np.delete(states, [s, t]))
        grazing = np.maximum(1.9 - to_states.min(1), 0).sum(1)
        choices.append((np.array(routes), taste + 60 * grazing))
    for _, (i, (options, taste)) in product(range(2), enumerate(choices)):
        others = np.array(curves[:i] + curves[i + 1 :]).reshape(-1, len(ALONG))[:, ::2].ravel()
        apart = abs(options[:, ::2, None] - others).min(2, initial=np.inf)
        room = 1.6 if arrows[i][0] == arrows[i][1] else 0.7
        crowding = np.maximum(1 - apart / room, 0)
        # An arrowhead needs room most of all.
        curves[i] = options[(taste + crowding.sum(1) + 3 * crowding[:, -1]).round(6).argmin()]
    return curves


def outside(points: Points, centres: Points, size: complex | Points) -> Points:
    """The distance from a box at each centre to each point, which is negative inside it."""
    offsets = points - centres[:, None]
    x, y = abs(offsets.real) - np.real(size) / 2, abs(offsets.imag) - np.imag(size) / 2
    return np.hypot(np.maximum(x, 0), np.maximum(y, 0)) + np.minimum(np.maximum(x, y), 0)


def spots(curve: Points, size: complex, beside: bool) -> tuple[Points, Points]:
    """Places for an arrow's label, and how much each is disliked."""
    at = np.arange(8, 33, 2)
    taste = abs(at - 20) / 40
    if not beside and abs(curve[20] - curve[0]) > 1.5:  # a loop is too small to carry a label
        return curve[at], taste
    left = 1j * np.exp(1j * np.angle(curve[at + 1] - curve[at - 1]))
    reach = 0.2 + (abs(left.real) * size.real + abs(left.imag) * size.imag) / 2
    return np.append(curve[at] + reach * left, curve[at] - reach * left), np.append(
        taste, taste + 0.05
    )


def labelled(states: Points, curves: list[Points], sizes: tuple[complex, ...]) -> Layout:
    """Put each label in turn where it is clearest, and count what still collides."""
    beside, boxes = len(curves) <= FEW_ARROWS, np.array(sizes)
    choices = []
    for i, (curve, size) in enumerate(zip(curves, sizes, strict=True)):
        centres, taste = spots(curve, size, beside)
        others = np.array(curves[:i] + curves[i + 1 :]).ravel()
        to_arrows = outside(others, centres, size).min(1, initial=np.inf)
        to_states = outside(states, centres, size).min(1) - 1
        to_own = outside(curve if beside else curve[-1:], centres, size).min(1)
        clashes = 1.0 * (to_arrows < (0.45 if beside else 0.15)) + (to_states < 0.1)
        clashes += to_own < (0.1 if beside else 0.8)
        choices.append((centres, clashes, taste + 0.5 * np.maximum(1.2 - to_arrows, 0)))
    labels, counts = np.full(len(curves), 1e9 + 0j), np.zeros(len(curves))
    for _, (i, (centres, clashes, taste)) in product(range(3), enumerate(choices)):
        labels[i] = 1e9
        clashes = clashes + (outside(labels, centres, boxes + boxes[i]) < 0.15).sum(1)
        best = (10 * clashes + taste).round(6).argmin()
        labels[i], counts[i] = centres[best], clashes[best]
    through_states = (abs(np.array(curves)[..., None] - states) < 0.95).any(1).sum()
    return Layout(states, curves, labels, counts.sum() + through_states)
