"""Audits of exact rules against pref_voting, and their growth on a real election."""

import deepvoting as dv
from benchmarks.counting import NAMES
from benchmarks.harness import REAL_BALLOTS, peer, print_table, ratio
from benchmarks.timing import best_seconds, random_orders

PROFILES = 5_000


def seconds(rule, axiom):
    orders = random_orders(PROFILES, 29, 7)
    return best_seconds(lambda: dv.audit(rule, dv.Profile.from_orders(orders), axioms=axiom), 2)


def rows():
    for rule in NAMES:
        cells = [rule]
        for axiom in ("participation", "monotonicity"):
            theirs, ours = peer("auditing", "seconds", rule, axiom), seconds(rule, axiom) / PROFILES
            cells += [f"{theirs * 1e6:,.0f}", f"{ours * 1e6:.0f}", *ratio(theirs, ours, 200)]
        yield cells


def real_seconds(rule, election):
    def audit():
        return dv.audit(rule, election, axioms="participation")["participation"].verdict

    return f"{best_seconds(audit, repeats=1):.2f}"


def real_rows():
    dublin = dv.read_ballots(REAL_BALLOTS / "dublin_west_2002.soi")
    for ballots, factor in [(1_000, 1), (1_000, 10**6), (10_335, 1), (10_335, 10**6)]:
        election = dv.Profile(dublin.ranks[:ballots], dublin.counts[:ballots] * factor)
        times = (real_seconds(rule, election) for rule in ("schulze", "irv"))
        yield f"{ballots:,}", f"{election.voters:,}", *times


def run():
    each = ["ours", "speed-up", "target"]
    headings = ["rule", "participation: pref_voting", *each, "monotonicity: pref_voting", *each]
    print_table("Audits of m=7, n=29, in µs a profile", headings, rows())
    if REAL_BALLOTS.exists():
        title = "Participation in Dublin West 2002, coalitions included, in seconds"
        print_table(title, ["distinct ballots", "voters", "schulze", "irv"], real_rows())
