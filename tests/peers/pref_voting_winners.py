"""Runs in the peers' environment: pref_voting's winners for the elections on standard input."""

import json
import sys

from pref_voting import voting_methods as methods
from pref_voting.profiles import Profile
from pref_voting.profiles_with_ties import ProfileWithTies

NAMES = {
    "plurality": "plurality",
    "borda": "borda",
    "copeland": "copeland",
    "schulze": "beat_path",
    "minimax": "minimax",
    "irv": "instant_runoff_tb",
    "black": "blacks",
    "ranked_pairs": "ranked_pairs_tb",
    "leximin": "leximax",
    "coombs": "coombs_tb",
    "baldwin": "baldwin_tb",
    "nanson": "strict_nanson",
    "benham": "benham_tb",
    "smith_set": "top_cycle",
    "uncovered_set": "uc_gill",
    "scoring:5,3,1/2": "scoring_rule",
}


def profile_of(ranks):
    m = len(ranks[0])
    if all(sorted(row) == list(range(m)) for row in ranks):
        return Profile([sorted(range(m), key=row.__getitem__) for row in ranks])
    ballots = [{a: rank for a, rank in enumerate(row) if rank < m} for row in ranks]
    profile = ProfileWithTies(ballots, candidates=list(range(m)))
    profile.use_extended_strict_preference()
    return profile


def winners(rule, profile):
    options = {}
    if rule in ("irv", "coombs", "baldwin", "benham"):
        options = {"tie_breaker": list(profile.candidates)[::-1]}
    elif rule.startswith("scoring:"):
        options = {"score": lambda m, rank: [10, 6, 1, *[0] * m][rank - 1]}
    return [int(winner) for winner in getattr(methods, NAMES.get(rule, rule))(profile, **options)]


job = json.load(sys.stdin)
profiles = [profile_of(ranks) for ranks in job["elections"]]
json.dump({rule: [winners(rule, p) for p in profiles] for rule in job["rules"]}, sys.stdout)
