"""The geometry of the page's two charts. The templates draw them."""

import math
from typing import NamedTuple

from deepvoting.counting.explanations import longest_standing_first, strongest_first, votes_text
from deepvoting.profile import Profile
from deepvoting.rules.elimination import Round
from deepvoting.rules.pairwise import copeland

# More than this many candidates make a graph a tangle, and colours hard to tell apart.
MOST_DRAWN = 7

_RADIUS, _NODE = 120, 17


class Node(NamedTuple):
    number: int
    name: str
    x: float
    y: float


class Arrow(NamedTuple):
    ends: tuple[float, float, float, float]
    width: float
    label: str


class Slice(NamedTuple):
    colour: str
    percent: float
    label: str
    votes: str


def majority_graph(profile: Profile) -> tuple[list[Node], list[Arrow]]:
    """The strongest candidates on a circle, with an arrow from each pair's winner."""
    drawn, margins = strongest_first(profile)[:MOST_DRAWN], copeland.margins_in(profile)
    nodes = {}
    for index, a in enumerate(drawn):
        angle = math.tau * index / len(drawn)
        x, y = _RADIUS * math.sin(angle), -_RADIUS * math.cos(angle)
        nodes[a] = Node(index + 1, profile.candidates[a], round(x, 1), round(y, 1))
    victories = [(a, b) for a in drawn for b in drawn if margins[a, b] > 0]
    largest = max((margins[pair] for pair in victories), default=1)
    arrows = [
        Arrow(
            _between(nodes[a], nodes[b]),
            round(1 + 2.5 * margins[a, b] / largest, 1),
            f"{nodes[a].name} beats {nodes[b].name} by {margins[a, b]:,}",
        )
        for a, b in victories
    ]
    return list(nodes.values()), arrows


def _between(start: Node, end: Node) -> tuple[float, float, float, float]:
    """From the edge of one node to an arrowhead's length before the other."""
    length = math.dist(start[2:], end[2:])
    dx, dy, back = (end.x - start.x) / length, (end.y - start.y) / length, _NODE + 10
    ends = start.x + _NODE * dx, start.y + _NODE * dy, end.x - back * dx, end.y - back * dy
    return round(ends[0], 1), round(ends[1], 1), round(ends[2], 1), round(ends[3], 1)


def round_bars(profile: Profile, rounds: list[Round]) -> list[list[Slice]]:
    """For each round, all ballots as one bar: the leading candidates, the rest, the exhausted."""
    leaders, voters = longest_standing_first(rounds)[:MOST_DRAWN], int(profile.voters)
    bars = []
    for each in rounds:
        parts = [
            (f"c{k}", profile.candidates[a], each.votes.get(a, 0)) for k, a in enumerate(leaders)
        ]
        parts.append(
            ("rest", "all others", sum(v for a, v in each.votes.items() if a not in leaders))
        )
        parts.append(("spent", "exhausted", voters - sum(each.votes.values())))
        bars.append(
            [
                Slice(c, float(100 * v / voters), name, votes_text(v))
                for c, name, v in parts
                if v > 0
            ]
        )
    return bars
