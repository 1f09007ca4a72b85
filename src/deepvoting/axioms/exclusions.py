"""Axioms that need no edit: each rules some candidates out, and counts the chance they get."""

from collections.abc import Callable, Iterator

import numpy as np

from deepvoting.arrays import Bools, Integers
from deepvoting.axioms.base import Axiom, Cases, Search, Story, Tensor, listed
from deepvoting.embeddings import pairwise_wins
from deepvoting.profile import Profile
from deepvoting.rules.majority import condorcet_positions, margins_of, smith_sets


def exclusion(
    name: str,
    summary: str,
    ruled_out: Callable[[Profile], Bools],
    reason: Callable[[Story], str],
) -> Axiom:
    """The axiom that the candidates marked by `ruled_out(batch)` get no chance."""

    def cases(batch: Profile, search: Search) -> Iterator[Cases]:
        yield Cases(np.arange(len(batch)), facts={"ruled_out": ruled_out(batch)})

    def violation(p: Tensor, *, ruled_out: Tensor) -> Tensor:
        return (p * ruled_out).sum(axis=-1)

    return Axiom(name, summary, cases, violation, lambda s: f"{reason(s)}, yet {s.result()}.")


def not_the_condorcet_winner(wins: Integers) -> Bools:
    winner = condorcet_positions(wins)[:, None]
    ruled_out: Bools = (winner >= 0) & (winner != np.arange(wins.shape[-1]))
    return ruled_out


def the_condorcet_loser(wins: Integers) -> Bools:
    m = wins.shape[-1]
    loser = condorcet_positions(np.ascontiguousarray(wins.swapaxes(1, 2)))[:, None]
    ruled_out: Bools = (loser == np.arange(m)) & (m > 1)
    return ruled_out


def outside_the_smith_set(wins: Integers) -> Bools:
    return ~smith_sets(margins_of(wins))


def pareto_dominated(wins: Integers) -> Bools:
    return np.asarray(_dominates(wins).any(axis=1))


def _dominates(wins: Integers) -> Bools:
    """[a, b]: some voter prefers a to b, and none prefers b to a."""
    return np.asarray((wins > 0) & (wins.swapaxes(-2, -1) == 0))


def _not_the_majoritys_favourite(batch: Profile) -> Bools:
    is_first = batch.ranks == 0
    sole_firsts = np.einsum("eb,eba->ea", batch.counts * (is_first.sum(axis=-1) == 1), is_first)
    has_majority = 2 * sole_firsts > batch.voters[:, None]
    ruled_out: Bools = has_majority.any(axis=-1, keepdims=True) & ~has_majority
    return ruled_out


def _by_wins(ruled_out: Callable[[Integers], Bools]) -> Callable[[Profile], Bools]:
    return lambda batch: ruled_out(batch.derived(pairwise_wins))


def _allowed(story: Story) -> str:
    return listed([story.names[a] for a in np.flatnonzero(~story.facts["ruled_out"])])


def _offender(story: Story) -> int:
    return int((story.lotteries[0] * story.facts["ruled_out"]).argmax())


def _tell_domination(story: Story) -> str:
    worse = _offender(story)
    better = _dominates(pairwise_wins(story.profiles[0].flat())[0])[:, worse].argmax()
    return f"Every voter with a preference puts {story.names[better]} above {story.names[worse]}"


condorcet_winner = exclusion(
    "condorcet_winner",
    "a candidate who beats every rival head to head wins",
    _by_wins(not_the_condorcet_winner),
    lambda story: f"Head to head, {_allowed(story)} beats every rival",
)
condorcet_loser = exclusion(
    "condorcet_loser",
    "a candidate who loses to every rival head to head does not win",
    _by_wins(the_condorcet_loser),
    lambda story: f"Head to head, {story.names[_offender(story)]} loses to every rival",
)
smith = exclusion(
    "smith",
    "the winner is in the smallest group that beats everyone outside it",
    _by_wins(outside_the_smith_set),
    lambda story: f"Head to head, everyone else loses to {_allowed(story)}",
)
majority = exclusion(
    "majority",
    "the sole first choice of most voters wins",
    _not_the_majoritys_favourite,
    lambda story: f"Most voters put {_allowed(story)} first",
)
pareto = exclusion(
    "pareto",
    "nobody wins whom the voters unanimously put below another",
    _by_wins(pareto_dominated),
    _tell_domination,
)

# Those that a learned rule can keep by construction, from its own embedding.
BY_WINS: dict[str, Callable[[Integers], Bools]] = {
    condorcet_winner.name: not_the_condorcet_winner,
    condorcet_loser.name: the_condorcet_loser,
    smith.name: outside_the_smith_set,
    pareto.name: pareto_dominated,
}
