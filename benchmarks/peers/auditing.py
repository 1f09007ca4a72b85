"""Seconds for pref_voting to audit one profile, stopping at its first violation."""

from pref_voting import voting_methods
from pref_voting.monotonicity_axioms import has_monotonicity_violation
from pref_voting.profiles import Profile
from pref_voting.variable_voter_axioms import has_participation_violation

from benchmarks.peers.counting import NAMES
from benchmarks.timing import best_seconds, random_orders

CHECKS = {
    "participation": lambda profile, rule: has_participation_violation(
        profile, rule, set_preference="weak-dominance"
    ),
    "monotonicity": lambda profile, rule: has_monotonicity_violation(
        profile, rule, one_rank_monotonicity=True
    ),
}


def seconds(name, axiom, elections=20):
    rule, check = getattr(voting_methods, NAMES[name][1]), CHECKS[axiom]
    orders = random_orders(elections, 29, 7).tolist()
    return (
        best_seconds(lambda: [check(Profile(one), rule) for one in orders], repeats=1) / elections
    )
