"""Seconds for each election, from an array of orders to the winners."""

import svvamp
from pref_voting import voting_methods
from pref_voting.profiles import Profile

from benchmarks.timing import best_seconds, random_orders

# Ours: (SVVAMP's, pref_voting's)
NAMES = {
    "plurality": ("Plurality", "plurality"),
    "borda": ("Borda", "borda"),
    "copeland": ("Copeland", "copeland"),
    "schulze": ("Schulze", "beat_path"),
    "minimax": ("Maximin", "minimax"),
    "irv": ("IRV", "instant_runoff_tb"),
    "black": ("Black", "blacks"),
    "ranked_pairs": ("RankedPairs", "ranked_pairs_tb"),
    "leximin": (None, "leximax"),
}


def with_svvamp(names, elections, n, m):
    if not all(NAMES[name][0] for name in names):
        return None
    rules = [getattr(svvamp, f"Rule{NAMES[name][0]}")() for name in names]
    return _seconds(
        lambda orders: svvamp.Profile(preferences_rk=orders),
        [lambda profile, rule=rule: rule(profile).w_ for rule in rules],
        random_orders(elections, n, m),
    )


def with_pref_voting(names, elections, n, m):
    rules = [getattr(voting_methods, NAMES[name][1]) for name in names]
    return _seconds(lambda orders: Profile(orders.tolist()), rules, random_orders(elections, n, m))


def fastest(names, elections, n, m):
    """The quicker peer's name and time."""
    times = {
        "SVVAMP": with_svvamp(names, elections, n, m),
        "pref_voting": with_pref_voting(names, elections, n, m),
    }
    return min(((peer, time) for peer, time in times.items() if time), key=lambda pair: pair[1])


def _seconds(make_profile, rules, elections):
    def count():
        for profile in map(make_profile, elections):
            for rule in rules:
                rule(profile)

    return best_seconds(count, repeats=3) / len(elections)
