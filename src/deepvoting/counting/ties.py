"""Ties along the way in rules such as IRV: settling them, and seeing whether they matter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice, permutations

import numpy as np

from deepvoting.arrays import Bools, Integers
from deepvoting.errors import DeepVotingError, check_seed, unknown
from deepvoting.formats.names import key
from deepvoting.kernels import spread
from deepvoting.profile import Profile
from deepvoting.rules import Rule
from deepvoting.rules.elimination import Round, irv_rounds
from deepvoting.rules.majority import smith_sets

# The other ways of breaking ties that a count may try, in elections recounted and in their ranks.
MOST_TRIES = 2_000
_MOST_RANKS_RECOUNTED = 3 * 10**8


@dataclass(frozen=True)
class TieBreak:
    """An `order` of all candidates, the favoured first; or by the previous round; or neither."""

    description: str = ""
    order: list[int] | None = None
    by_previous_round: bool = False

    def text(self, profile: Profile) -> str:
        order = " > ".join(profile.candidates[a] for a in self.order or ())
        return f"{self.description}: {order}" if order else self.description or "none"

    @classmethod
    def chosen(cls, choice: str | Sequence[str] | None, profile: Profile) -> TieBreak:
        names = profile.candidates
        if choice is None:
            return cls()
        if isinstance(choice, str):
            word, _, seed = key(choice).replace("_", "-").partition(":")
            if word == "previous-round":
                return cls("the previous round", by_previous_round=True)
            if word == "listed":
                return cls("the order listed", list(range(len(names))))
            if word == "lot":
                drawn = check_seed(
                    int(seed) if seed.isdecimal() and len(seed) < 30 else seed or None
                )
                # By name, so that the lot does not depend on how a file lists its candidates.
                by_name = sorted(range(len(names)), key=lambda a: key(names[a]))
                return cls(
                    f"lot:{drawn}", np.random.default_rng(drawn).permutation(by_name).tolist()
                )
            choice = choice.split(next((sign for sign in (" > ", ";") if sign in choice), ","))
        positions = {key(name): a for a, name in enumerate(names)}
        for name in choice:
            if key(name) not in positions:
                raise unknown(
                    "tie-break", name.strip(), [*names, "previous-round", "lot:SEED", "listed"]
                )
        order = [positions[key(name)] for name in choice]
        if sorted(order) != list(range(len(names))):
            missing = ", ".join(name for a, name in enumerate(names) if a not in order)
            fault = f"lacks {missing}" if missing else "repeats one"
            raise DeepVotingError(f"a tie-break order names each candidate once; this {fault}")
        return cls("the given order", order)


@dataclass
class Search:
    """Who wins under some way of breaking the ties that are left, as far as a budget reaches."""

    tries_left: int
    winners: set[int] = field(default_factory=set)
    is_complete: bool = True

    def may_try(self) -> bool:
        self.tries_left -= 1
        self.is_complete &= self.tries_left >= 0
        return self.is_complete


def settled_rounds(
    profile: Profile, tie_break: TieBreak, past: Sequence[Round] = ()
) -> list[Round]:
    """IRV's rounds after those in `past`, with ties settled by `tie_break` or else as listed."""
    order = tie_break.order or range(len(profile.candidates))
    rounds = list(past)
    while True:
        out = {each.loser for each in rounds}
        for each in irv_rounds(profile, [a for a in order if a not in out]):
            doomed = still_tied(each, rounds, tie_break)
            rounds.append(each if each.loser in doomed else each._replace(loser=doomed[-1]))
            if each.loser not in doomed:
                break
        else:
            return rounds


def still_tied(current: Round, past: Sequence[Round], tie_break: TieBreak) -> list[int]:
    """Who may drop out in this round, as far as `tie_break` settles it."""
    tied = current.weakest
    if tie_break.order:
        return [max(tied, key=tie_break.order.index)]
    for earlier in reversed(past) if tie_break.by_previous_round else ():
        fewest = min(earlier.votes[a] for a in tied)
        tied = [a for a in tied if earlier.votes[a] == fewest]
    return tied


def _recounts_allowed(profile: Profile) -> int:
    ballots, m = profile.ranks.shape
    return min(MOST_TRIES, max(20, _MOST_RANKS_RECOUNTED // ((ballots + m * m) * m)))


def listed_winners(rule: Rule, profile: Profile) -> Search:
    """Who wins with the candidates listed in other orders: in all of them, or in a sample."""
    m, tries = len(profile.candidates), _recounts_allowed(profile)
    listings = np.array(list(islice(permutations(range(m)), tries + 1)))
    if not (is_complete := len(listings) <= tries):
        listings = np.random.default_rng(0).permuted(listings, axis=1)

    def winners(part: slice) -> Integers:
        lotteries = rule.decide_among(
            profile.flat(), np.zeros(len(listings[part]), np.int64), listings[part]
        )
        return listings[part][lotteries > 0]

    found = np.concatenate(spread(winners, len(listings), profile.ranks.size + m * m))
    return Search(0, set(found.tolist()), is_complete)


def irv_winners(profile: Profile, rounds: list[Round], tie_break: TieBreak) -> Search:
    search = Search(_recounts_allowed(profile))
    seen: set[object] = set()
    paths = [(rounds, 0)]
    while paths:
        path, start = paths.pop()
        (winner,) = set(range(len(profile.candidates))) - {each.loser for each in path}
        search.winners.add(winner)
        for index, current in enumerate(path[start:], start):
            if not _could_matter(current):
                continue
            for other in set(still_tied(current, path[:index], tie_break)) - {current.loser}:
                past = [*path[:index], current._replace(loser=other)]
                losers = [each.loser for each in past]
                state = tuple(losers) if tie_break.by_previous_round else frozenset(losers)
                if state not in seen and search.may_try():
                    seen.add(state)
                    paths.append((settled_rounds(profile, tie_break, past), len(past)))
    return search


def _could_matter(current: Round) -> bool:
    """Not if the weakest few together trail the next: they all drop out, in whatever order."""
    votes = sorted(current.votes.values())
    behind = np.cumsum(np.array(votes, object))
    return not any(behind[k - 1] < votes[k] for k in range(len(current.weakest), len(votes)))


def ranked_pairs_winners(margins: Integers) -> Search:
    """Try the orders of equal margins. Only the Smith set can win, and only its pairs matter."""
    smith = np.flatnonzero(smith_sets(margins[None])[0])
    margins = margins[np.ix_(smith, smith)]
    levels = list(equal_margins(margins))
    search, seen = Search(MOST_TRIES * 5 // max(1, len(smith) // 10) ** 2), set[bytes]()
    states = [(np.eye(len(smith), dtype=np.bool_), 0)]
    while states:
        reaches, level = states.pop()
        unbeaten = set(smith[reaches.sum(axis=0) == 1].tolist())
        if len(unbeaten) == 1:
            search.winners |= unbeaten
        if unbeaten <= search.winners:
            continue
        pending = [(a, b) for a, b in levels[level] if not reaches[a, b] and not reaches[b, a]]
        together = _locked(reaches, pending)
        if all(together[a, b] for a, b in pending):
            states.append((together, level + 1))
            continue
        for pair in reversed(pending):
            if (
                state := (after := _locked(reaches, [pair])).tobytes()
            ) not in seen and search.may_try():
                seen.add(state)
                states.append((after, level))
    return search


def equal_margins(margins: Integers) -> Iterator[list[tuple[int, int]]]:
    """The pairs (winner, loser), in groups of one margin, from the largest down to zero."""
    pairs = [(a, b) for a, b in np.argwhere(margins >= 0).tolist() if a != b]
    pairs.sort(key=lambda pair: -margins[pair])
    return (list(group) for _, group in groupby(pairs, key=margins.__getitem__))


def _locked(reaches: Bools, pairs: list[tuple[int, int]]) -> Bools:
    for winner, loser in pairs:
        if not reaches[loser, winner]:
            reaches = reaches | np.outer(reaches[:, winner], reaches[loser])
    return reaches
