"""Whole rankings of one election, and how sure they are."""

from dataclasses import dataclass

import numpy as np

from deepvoting.arrays import Floats
from deepvoting.ballots import tiers_of
from deepvoting.counting.ties import TieBreak, settled_rounds
from deepvoting.embeddings import weighted_tournament
from deepvoting.errors import check_integer, check_seed
from deepvoting.kernels import spread
from deepvoting.limits import MAX_BOOTSTRAP_ROUNDS
from deepvoting.profile import Profile
from deepvoting.rules import Rule
from deepvoting.rules.elimination import irv

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Bootstrap:
    """What a rule makes of elections whose voters are drawn anew from the real ones.

    A rank counts from 1. In 95% of rounds, all ranks that a candidate's tier spans lie within
    their `rank_interval`.
    """

    rounds: int
    seed: int
    win_chance: dict[str, float]
    rank_interval: dict[str, tuple[int, int]]


def tiers(rule: Rule, profile: Profile, tie_break: TieBreak) -> list[list[str]]:
    names = profile.candidates
    if rule is irv:
        losers = [each.loser for each in settled_rounds(profile, tie_break)]
        return [[names[a]] for a in (*set(range(len(names))) - set(losers), *losers[::-1])]
    if tie_break.order and rule.meets_tie:
        profile = profile.restrict(tie_break.order)
    found = [[profile.candidates[a] for a in t] for t in tiers_of(rule.places(profile).tolist())]
    if not tie_break.order:
        return found
    favoured = [names[a] for a in tie_break.order]
    return [[name] for tier in found for name in sorted(tier, key=favoured.index)]


def ranks_of(ranking: list[list[str]]) -> dict[str, int]:
    """From 1, best first. Tied candidates share the best of their ranks."""
    ranks: dict[str, int] = {}
    for tier in ranking:
        ranks |= dict.fromkeys(tier, len(ranks) + 1)
    return ranks


def resample(rule: Rule, profile: Profile, rounds: int, seed: int) -> Bootstrap:
    rounds, seed = check_integer("rounds", rounds, 1, MAX_BOOTSTRAP_ROUNDS), check_seed(seed)
    ballots, m = profile.ranks.shape
    cast = profile.counts * (profile.ranks < m).any(axis=1)
    # A weighted voter, such as a task, is drawn as one and brings their weight along.
    voters, weights = (np.sign(cast), cast) if profile.is_weighted else (cast, np.sign(cast))

    def count(part: slice) -> Floats:
        rng, size = np.random.default_rng([seed, part.start]), part.stop - part.start
        counts = rng.multinomial(voters.sum(), voters / voters.sum(), size) * weights
        batch = profile._like(np.broadcast_to(profile.ranks, (size, ballots, m)), counts)
        listing = np.tile(np.arange(m), (size, 1))
        if rule.meets_tie:  # Or else whoever is listed first would take every tie.
            batch = batch.among(listing := rng.permuted(listing, axis=1))
        chances, places = rule(batch), rule.places(batch)
        last_places = (places[:, None] <= places[..., None]).sum(axis=2)
        return np.take_along_axis(
            np.stack([chances, places + 1, last_places]), listing.argsort()[None], 2
        )

    parts = spread(count, rounds, (ballots + m) * m, threads=rule.threads)
    chances, best, worst = np.concatenate(parts, axis=1)
    lows = np.quantile(best, (1 - CONFIDENCE) / 2, axis=0, method="lower")
    highs = np.quantile(worst, (1 + CONFIDENCE) / 2, axis=0, method="higher")
    names = profile.candidates
    return Bootstrap(
        rounds,
        seed,
        dict(zip(names, chances.mean(axis=0).tolist(), strict=True)),
        {name: (int(low), int(high)) for name, low, high in zip(names, lows, highs, strict=True)},
    )


def never_compared(profile: Profile) -> list[tuple[str, str]]:
    """Where the unranked are unknown, the pairs that no ballot ranks together."""
    if profile.unranked == "last":
        return []
    names, m = profile.candidates, len(profile.candidates)
    as_listed = np.where(profile.ranks < m, np.arange(m, dtype=profile.ranks.dtype), profile.ranks)
    together = weighted_tournament(profile.reranked(as_listed))
    return [(names[a], names[b]) for a, b in np.argwhere(np.triu(together == 0, 1)).tolist()]
