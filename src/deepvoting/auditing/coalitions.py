"""Groups of voters, with different ballots, who together break an axiom in one real election.

The search treats the rule as a black box. It lines up the voters who could make a move, those whose
move costs the would-be winner least first, and tries the front of the line at many lengths. So what
it finds is real, but it can miss a coalition, and a smaller one may exist.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from deepvoting.arrays import Bools, Integers
from deepvoting.auditing.witnesses import Witness
from deepvoting.axioms.base import Story
from deepvoting.axioms.edits import pieces
from deepvoting.embeddings import weighted_firsts
from deepvoting.profile import Profile
from deepvoting.ranks import ranks_from_levels
from deepvoting.rules import Rule

_CONTENDERS = 6
_LENGTHS = 40


@dataclass(frozen=True)
class Move:
    """What a coalition does to make `target` win in place of the winner."""

    words: str
    target: int
    able: Bools  # The ballots whose voters can make the move.
    replacements: Integers | None  # What each ballot becomes, or None to stay home.


def _abstain(election: Profile, winner: int, target: int) -> Move:
    ranks, names = election.ranks, election.candidates
    words = f"who prefer {names[target]} to {names[winner]} stay home"
    return Move(words, target, ranks[:, target] < ranks[:, winner], None)


def _raise_winner(election: Profile, winner: int, target: int) -> Move:
    m = len(election.candidates)
    levels = election.ranks.astype(np.int16) + 1
    levels[:, winner] = 0
    words = f"raise {election.candidates[winner]} to first place"
    able = (election.ranks[:, winner] > 0) & (election.ranks < m).any(axis=1)
    return Move(words, target, able, ranks_from_levels(levels, unranked=m + 1))


def _lower_loser(election: Profile, winner: int, target: int) -> Move:
    """To the last place among those whom the ballot ranks."""
    m, ranks = len(election.candidates), election.ranks
    levels = np.where(ranks == m, m + 1, ranks.astype(np.int16))
    levels[:, target] = m
    able = np.asarray(((ranks > ranks[:, [target]]) & (ranks < m)).any(axis=1))
    words = f"lower {election.candidates[target]} to the end of their ballots"
    return Move(words, target, able, ranks_from_levels(levels, unranked=m + 1))


MOVES: dict[str, tuple[Callable[[Profile, int, int], Move], ...]] = {
    "participation": (_abstain,),
    "monotonicity": (_raise_winner, _lower_loser),
}


def coalitions(rule: Rule, axiom: str, election: Profile) -> list[Witness]:
    """For each kind of move against `axiom`, the smallest coalition found."""
    if axiom not in MOVES:
        return []
    lottery = rule(election)
    winner = int(lottery.argmax())
    witnesses = []
    for make_move in MOVES[axiom]:
        best: tuple[Move, Integers] | None = None
        for target in _contenders(election, besides=winner):
            move = make_move(election, winner, target)
            for line in _lines(election, move, winner):
                limit = int(best[1].sum()) - 1 if best else int(election.voters) - 1
                movers = _shortest_front(rule, election, move, line, limit)
                best = best if movers is None else (move, movers)
        if best:
            witnesses.append(_recount(rule, election, *best))
    return witnesses


def _contenders(election: Profile, besides: int) -> list[int]:
    """Those who do best by first places or by Borda."""
    matrix = weighted_firsts(election)
    scores = matrix.diagonal(), (matrix - matrix.T).sum(axis=1)
    place = np.min([np.argsort(np.argsort(-score, kind="stable")) for score in scores], axis=0)
    return [int(a) for a in np.argsort(place, kind="stable") if a != besides][:_CONTENDERS]


def _lines(election: Profile, move: Move, winner: int) -> Iterator[Integers]:
    """Orders of the ballots that can move: all of them, then each contender's supporters."""
    ranks = election.ranks

    def lead(ballots: Integers) -> Integers:
        return np.asarray(np.sign(ballots[:, winner] - ballots[:, move.target]))

    cost = lead(ranks) - (0 if move.replacements is None else lead(move.replacements))
    # Among equal costs, the target's keenest supporters go last, since it needs their transfers.
    order = np.lexsort((-ranks[:, move.target], cost))
    groups = [np.True_, *(ranks[:, a] == 0 for a in _contenders(election, besides=-1))]
    for group, direction in product(groups, (1, -1)):
        line = order[(move.able & group)[order]][::direction]
        if len(line):
            yield line


def _shortest_front(
    rule: Rule, election: Profile, move: Move, line: Integers, limit: int
) -> Integers | None:
    """How many voters of each ballot move, in the shortest front of the line found to work."""
    waiting = election.counts[line]
    ahead = waiting.cumsum() - waiting
    before = rule(election)

    def fronts(lengths: Integers) -> Integers:
        movers = np.zeros((len(lengths), len(election.counts)), np.int64)
        movers[:, line] = (lengths[:, None] - ahead).clip(0, waiting)
        return movers

    def works(lengths: Integers) -> Bools:
        after = rule(_after(election, move, fronts(lengths)))
        gain, loss = (after - before)[:, move.target], (before - after)[:, before.argmax()]
        return np.asarray(np.minimum(gain, loss) > 0.5)

    low, high, shortest = 1, min(limit, int(waiting.sum())), None
    while low <= high:
        spans = np.linspace(low, high, _LENGTHS), np.geomspace(low, high, _LENGTHS // 4)
        lengths = np.unique(np.concatenate(spans).round().astype(np.int64).clip(low, high))
        parts = pieces(len(lengths), 2 * election.ranks.size)
        hits = np.flatnonzero(np.concatenate([works(lengths[part]) for part in parts]))
        if not len(hits):
            break
        shortest = int(lengths[hits[0]])
        low, high = int(lengths[hits[0] - 1]) + 1 if hits[0] else shortest, shortest - 1
    return None if shortest is None else fronts(np.array([shortest]))[0]


def _after(election: Profile, move: Move, movers: Integers) -> Profile:
    """A batch with one election for each row of `movers`."""
    ranks, counts = election.ranks, election.counts - movers
    if move.replacements is not None:
        moving = movers.any(axis=0)
        ranks = np.concatenate([ranks, move.replacements[moving]])
        counts = np.concatenate([counts, movers[:, moving]], axis=1)
    return Profile._trusted(np.tile(ranks, (len(counts), 1, 1)), counts, election.candidates)


def _recount(rule: Rule, election: Profile, move: Move, movers: Integers) -> Witness:
    profiles = election, _after(election, move, movers[None])[0].merged()
    before, after = map(rule, profiles)
    story, voters = Story(profiles, (before, after), {}), int(movers.sum())
    firsts = np.flatnonzero((election.ranks[movers > 0] == 0).all(axis=0))
    who = (
        f"{voters:,} {election.candidates[firsts[0]]} voters"
        if len(firsts)
        else f"{voters:,} voters"
    )
    text = f"As cast, {story.result()}. If {who} {move.words}, {story.result(1)}."
    size = float((after - before)[move.target])
    return Witness(text, election, profiles[1:], (before, after), size)
