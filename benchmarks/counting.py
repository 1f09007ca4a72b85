"""Exact rules against SVVAMP and pref_voting, from an integer array to lotteries."""

import os
import resource
import sys
from tempfile import TemporaryDirectory

import deepvoting as dv
from benchmarks.harness import (
    COMMAND,
    PEER_PYTHON,
    REAL_BALLOTS,
    call,
    peer,
    print_table,
    process_seconds,
    ratio,
)
from benchmarks.timing import best_seconds, random_orders
from deepvoting.kernels import spread
from deepvoting.rules import BASIC_RULES

NAMES = [rule.name for rule in BASIC_RULES]
PAPERS_EIGHT = [name for name in NAMES if name != "leximin"]


def batch_seconds(names, elections, n, m):
    """Seconds for each election, when all are counted in one call."""
    return _seconds(names, [random_orders(elections, n, m)]) / elections


def single_seconds(names, elections, n, m):
    """Seconds for each election, when each is counted in a call of its own."""
    return _seconds(names, list(random_orders(elections, n, m))) / elections


def _seconds(names, arrays):
    rules = [dv.rule(name) for name in names]

    def count():
        for profile in map(dv.Profile.from_orders, arrays):
            for rule in rules:
                rule(profile)

    return best_seconds(count)


def seconds_and_megabytes(name):
    seconds = single_seconds([name], 1, 1_000_000, 10)
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def reading_seconds():
    """One pass over the input on all cores, which no count that checks every ballot can beat."""
    orders = random_orders(1_000_000, 10)
    return best_seconds(lambda: spread(lambda part: orders[part].sum(), *orders.shape))


def huge_election():
    floor = call(sys.executable, "counting", "reading_seconds")
    yield "(only reading the array)", f"{floor * 1e3:.1f}", "", "", "", ""
    for name in NAMES:
        theirs = peer("counting", "with_svvamp", [name], 1, 1_000_000, 10)
        ours, peak = call(sys.executable, "counting", "seconds_and_megabytes", name)
        compared = (f"{theirs * 1e3:.0f}", *ratio(theirs, ours, 5)) if theirs else ("", "", "")
        yield name, f"{ours * 1e3:.1f}", f"{peak:.0f}", *compared


def usual_elections():
    for name in NAMES:
        who, theirs = peer("counting", "fastest", [name], 500, 29, 7)
        batched = batch_seconds([name], 100_000, 29, 7)
        single = single_seconds([name], 2_000, 29, 7)
        yield (
            name,
            f"{theirs * 1e6:.1f} ({who})",
            f"{batched * 1e6:.2f}",
            *ratio(theirs, batched, 25 if name == "plurality" else 50),
            f"{single * 1e6:.1f}",
            ratio(theirs, single, 2)[0],
        )


def all_eight():
    for n, m, elections in [(29, 7, 500), (2, 3, 500), (1_001, 4, 100), (50, 60, 3)]:
        who, theirs = peer("counting", "fastest", PAPERS_EIGHT, elections, n, m)
        ours = single_seconds(PAPERS_EIGHT, max(elections, 100), n, m)
        yield m, n, f"{theirs * 1e6:,.0f} ({who})", f"{ours * 1e6:,.0f}", *ratio(theirs, ours, 2)


def whole_tally():
    for name, target in [
        ("burlington_2009_mayor.toi", 4),
        ("dublin_west_2002.soi", 2),
        ("san_francisco_2011_mayor.toi", 5),
    ]:
        file = REAL_BALLOTS / name
        script = [PEER_PYTHON, "benchmarks/peers/tally_script.py", file]
        theirs = min(process_seconds(*script) for _ in range(4))
        ours = min(process_seconds(COMMAND, "tally", file) for _ in range(4))
        with TemporaryDirectory() as empty:
            first = process_seconds(
                COMMAND, "tally", file, env=os.environ | {"NUMBA_CACHE_DIR": empty}
            )
        yield name, f"{theirs:.2f}", f"{ours:.2f}", *ratio(theirs, ours, target), f"{first:.2f}"


def run():
    print_table(
        "One election of m=10, n=1,000,000",
        ["rule", "ms", "peak MB", "SVVAMP, ms", "speed-up", "target"],
        huge_election(),
    )
    print_table(
        "Elections of m=7, n=29, in µs each",
        [
            "rule",
            "fastest peer",
            "batch of 100,000",
            "speed-up",
            "target",
            "one a call",
            "speed-up",
        ],
        usual_elections(),
    )
    print_table(
        "The paper's eight rules on one election a call, in µs",
        ["m", "n", "fastest peer", "deepvoting", "speed-up", "target"],
        all_eight(),
    )
    if not REAL_BALLOTS.exists():
        print(f"\nSkipped the tally of real elections: {REAL_BALLOTS} is absent.")
        return
    print_table(
        "`deepvoting tally`, whole process, in seconds",
        ["file", "pref_voting script", "deepvoting", "speed-up", "target", "first run"],
        whole_tally(),
    )
