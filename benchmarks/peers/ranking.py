"""pref_voting's seconds for each election, from an array of orders to the result."""

import time

from pref_voting import probabilistic_methods, voting_methods
from pref_voting.margin_based_methods import beat_path_defeat, ranked_pairs_defeat_tb
from pref_voting.profiles import Profile

from benchmarks.timing import best_seconds, random_orders

# Where it has several forms of a rule, the quickest, which settles ties one way as ours does.
NAMES = {
    "scoring:5,3,1": "scoring_rule",
    "plurality_with_runoff": "plurality_with_runoff_put",
    "coombs": "coombs_tb",
    "baldwin": "baldwin_tb",
    "nanson": "strict_nanson",
    "smith_set": "top_cycle",
    "benham": "benham_tb",
    "uncovered_set": "uc_gill",
    "random_dictatorship": "random_dictator",
    "river": "river_tb",
    "kemeny": "kemeny_young",
}


def rule_seconds(name, elections, n, m):
    methods = (
        probabilistic_methods
        if name in ("maximal_lottery", "random_dictatorship")
        else voting_methods
    )
    rule, orders = getattr(methods, NAMES.get(name, name)), random_orders(elections, n, m)
    return best_seconds(lambda: [rule(Profile(each.tolist())) for each in orders], 2) / elections


def ranking_seconds(name, n, m):
    defeats = {"schulze": beat_path_defeat, "ranked_pairs": ranked_pairs_defeat_tb}[name]
    defeats(Profile(random_orders(n, 5).tolist()))
    orders, start = random_orders(n, m), time.perf_counter()
    defeats(Profile(orders.tolist()))
    return time.perf_counter() - start
