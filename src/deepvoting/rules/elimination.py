"""Rules that drop the weakest candidates round by round."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

import numpy as np

from deepvoting.arrays import Array, Bools, Floats, Integers
from deepvoting.embeddings import Embedding, pairwise_wins, subset_plurality
from deepvoting.profile import Profile
from deepvoting.rules.base import BallotRule, Rule, ScoreRule, uniform_over_best
from deepvoting.rules.majority import margins_of, smith_sets
from deepvoting.rules.pairwise import PairwiseRule
from deepvoting.rules.rounds import (
    ALL_BUT_TWO,
    BELOW_AVERAGE,
    CONDORCET_WINNER,
    MAJORITY_WINNER,
    NOBODY,
    WEAKEST,
    eliminate,
    may_save_loser,
)
from deepvoting.shares import SplitVotes


class _Procedure(NamedTuple):
    """A count by first places, or by last places: the more of those, the weaker.

    A vote is split among the standing candidates tied at the top of its ballot, and is exhausted
    once all that it ranks are out. Of the equally weak, the last listed drops out.
    """

    drops: int = WEAKEST
    crowns: int = NOBODY
    by_last_places: bool = False
    within_smith_set: bool = False


class Round(NamedTuple):
    """The votes of the candidates still standing, by their positions, and who drops out."""

    votes: dict[int, Fraction | int]
    loser: int

    @property
    def weakest(self) -> list[int]:
        fewest = min(self.votes.values())
        return sorted(a for a, votes in self.votes.items() if votes == fewest)

    @property
    def has_majority(self) -> bool:
        return 2 * max(self.votes.values()) > sum(self.votes.values())


def irv_rounds(election: Profile, standing: Sequence[int]) -> list[Round]:
    """The count of one election among these candidates, listed in this order."""
    if list(standing) != list(range(len(election.candidates))):
        election = election.restrict(standing)
    _, trace, scale = _count(election.flat(), _Procedure(), traced=True)
    left, rounds = dict(enumerate(standing)), []
    as_votes = int if scale == 1 else partial(Fraction, denominator=scale)  # Fractions are slow.
    for *totals, loser in trace[0].tolist():
        rounds.append(Round({a: as_votes(totals[k]) for k, a in left.items()}, left[loser]))
        del left[loser]
    return rounds


def _rounds_lasted(procedure: _Procedure, batch: Profile) -> Integers:
    return _count(batch, procedure, traced=False)[0]


def _count(batch: Profile, procedure: _Procedure, traced: bool) -> tuple[Integers, Array, int]:
    """How long each lasts; if `traced`, each round's totals and then its loser; a vote's units."""
    batch.require_positions("a count of first places")
    elections, _, m = batch.ranks.shape
    ranks, (ties, unranked) = batch.ranks[None], batch.group_sizes
    if procedure.by_last_places:
        ranks = np.stack([batch.ranks, batch.reranked(m - batch.ranks, m + 1).ranks])
        ties = ties | unranked
    margins, lasted = np.empty((0, m, m), np.int64), np.full((elections, m), m)
    if procedure.within_smith_set or procedure.crowns == CONDORCET_WINNER:
        margins = margins_of(batch.derived(pairwise_wins))
    if procedure.within_smith_set:
        lasted *= smith_sets(margins)
    # As candidates drop out, a tie can shrink to any smaller size.
    votes = SplitVotes(batch, range(1, max(ties, default=1) + 1))
    totals = np.zeros((len(ranks), m), votes.shares.dtype)
    trace = np.zeros((elections * traced, m - 1, m + 1), totals.dtype)
    votes.runner(eliminate)(
        ranks, batch.counts, votes.shares, margins, *procedure[:2], totals, trace, lasted
    )
    return lasted, trace, votes.scale


def _by_borda(drops: int, margins: Integers, lasted: Integers) -> None:
    """The same count by Borda scores among the standing, which needs no ballots."""
    elections, m = lasted.shape
    ranks, counts = np.empty((0, elections, 0, m), np.int8), np.empty((elections, 0), np.int64)
    totals, trace = np.zeros((1, m), np.int64), np.empty((0, m - 1, m + 1), np.int64)
    lasted += m
    eliminate(ranks, counts, np.ones(2, np.int64), margins, drops, NOBODY, totals, trace, lasted)


def _may_change_count(
    batch: Profile, election: Integers, cast: Integers, replacement: Integers
) -> Bools:
    """Only a ballot that would go to someone else in a close round of IRV can change its count."""
    changes, pairs = np.zeros(len(election), np.bool_), np.stack([cast, replacement])[:, None]
    may_save_loser(*batch.derived(_losers_and_leads), election, pairs, changes)
    return changes


def _losers_and_leads(batch: Profile) -> tuple[Integers, Integers]:
    _, trace, scale = _count(batch, _Procedure(), traced=True)
    totals, losers = trace[..., :-1], trace[..., -1].astype(np.int64)
    leads = -((np.take_along_axis(totals, losers[..., None], axis=-1) - totals) // scale)
    return losers, leads.clip(0, 3).astype(np.int8)  # One voter can close a gap of two at most.


def _meets_tie(rounds_lasted: Callable[[Profile], Integers], election: Profile) -> bool:
    """Listing the candidates backwards would settle the first tie another way."""
    backwards = election.restrict(reversed(election.candidates))
    return not np.array_equal(election.map(rounds_lasted), backwards.map(rounds_lasted)[::-1])


def _rule(name: str, procedure: _Procedure, summary: str) -> Rule:
    def decide(batch: Profile) -> Floats:
        return uniform_over_best(_rounds_lasted(procedure, batch))

    preserved_by: tuple[Embedding, ...] = () if procedure.by_last_places else (subset_plurality,)
    rule = BallotRule(name, decide, summary, preserved_by)
    rule.meets_tie = partial(_meets_tie, partial(_rounds_lasted, procedure))
    return rule


irv = ScoreRule(
    "irv",
    partial(_rounds_lasted, _Procedure()),
    "instant runoff: drops the weakest until one is left",
    preserved_by=(subset_plurality,),
    may_change=_may_change_count,
)
irv.meets_tie = partial(_meets_tie, irv.merits)
plurality_with_runoff = _rule(
    "plurality_with_runoff",
    _Procedure(drops=ALL_BUT_TWO),
    "a runoff between the two with most first places",
)
coombs = _rule(
    "coombs",
    _Procedure(crowns=MAJORITY_WINNER, by_last_places=True),
    "drops whoever has most last places, until one has a majority",
)
smith_irv = _rule("smith_irv", _Procedure(within_smith_set=True), "irv within the Smith set")
benham = _rule(
    "benham", _Procedure(crowns=CONDORCET_WINNER), "irv until one beats all who still stand"
)
baldwin = PairwiseRule(
    "baldwin",
    partial(_by_borda, WEAKEST),
    "drops the lowest Borda score until one is left",
    condorcet=True,
    rank=True,
)
baldwin.meets_tie = partial(_meets_tie, baldwin.scores)
nanson = PairwiseRule(
    "nanson",
    partial(_by_borda, BELOW_AVERAGE),
    "drops all below the average Borda score, round by round",
    condorcet=True,
    rank=True,
)
