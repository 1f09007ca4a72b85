"""To and from pref_voting, which is imported only when one of these is called."""

from typing import Any

import numpy as np

from deepvoting.ballots import tiers_of
from deepvoting.errors import DeepVotingError
from deepvoting.profile import Profile
from deepvoting.rules import FunctionRule


def to_pref_voting(profile: Profile) -> Any:
    """A pref_voting `Profile`, or a `ProfileWithTies` that treats the unranked as ours does."""
    try:
        from pref_voting import profiles, profiles_with_ties
    except ImportError:
        raise DeepVotingError("this needs pref_voting; see docs/formats.md to install it") from None
    profile, names = profile.merged(), dict(enumerate(profile.candidates))
    counts = profile.counts.tolist()
    if profile.is_linear:
        return profiles.Profile(profile.ranks.argsort().tolist(), counts, names)
    ballots = [
        {a: level for level, tier in enumerate(tiers_of(ranks), start=1) for a in tier}
        for ranks in profile.ranks.tolist()
    ]
    theirs = profiles_with_ties.ProfileWithTies(ballots, counts, list(names), names)
    if profile.unranked == "last":
        theirs.use_extended_strict_preference()
    return theirs


def from_pref_voting(theirs: Any) -> Profile:
    """From a pref_voting `Profile` or `ProfileWithTies`."""
    rankings, counts = theirs.rankings_counts
    names = [str(theirs.cmap[candidate]) for candidate in theirs.candidates]
    if isinstance(rankings, np.ndarray):
        return Profile.from_orders(rankings, counts, names)
    named = dict(zip(theirs.candidates, names, strict=True))
    tiers = (
        [[named[c] for c in one.cands_at_rank(rank)] for rank in one.ranks] for one in rankings
    )
    return Profile.from_rankings(tiers, counts, names)


def is_pref_voting_method(function: object) -> bool:
    return type(function).__module__.startswith("pref_voting.")


def pref_voting_rule(method: Any) -> FunctionRule:
    """One of its voting methods, which give winners, or its probabilistic ones."""

    def decide(profile: Profile) -> object:
        try:
            outcome = method(to_pref_voting(profile))
        except (AssertionError, AttributeError, TypeError, ValueError) as error:
            if profile.is_linear:
                raise
            raise DeepVotingError(f"{method.name} does not take short or tied ballots") from error
        if isinstance(outcome, dict):
            return {profile.candidates[a]: chance for a, chance in outcome.items()}
        return [profile.candidates[a] for a in outcome]

    decide.__name__ = method.name
    rule = FunctionRule(decide)
    rule.takes_rough_ballots = False
    return rule
