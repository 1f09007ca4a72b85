"""The further rules, rankings of a leaderboard, and a log of battles."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import deepvoting as dv
from benchmarks.counting import batch_seconds
from benchmarks.harness import COMMAND, peer, print_table, ratio, seconds_and_megabytes
from benchmarks.timing import best_seconds, random_orders
from deepvoting.rules import BASIC_RULES, RULES

FURTHER = [
    "scoring:5,3,1",
    *(name for name, rule in RULES.items() if rule not in BASIC_RULES and "_wv" not in name),
]


def rules():
    for name in FURTHER:
        theirs = peer("ranking", "rule_seconds", name, 30 if name == "kemeny" else 200, 29, 7)
        ours, target = batch_seconds([name], 20_000, 29, 7), 5 if name == "maximal_lottery" else 30
        yield name, f"{theirs * 1e6:,.0f}", f"{ours * 1e6:.2f}", *ratio(theirs, ours, target)


def rankings():
    scores = -random_orders(50, 200).argsort()
    for name in ("schulze", "ranked_pairs"):
        theirs = peer("ranking", "ranking_seconds", name, 50, 200)
        ours = best_seconds(lambda name=name: dv.rank(dv.Profile.from_scores(scores), name))
        start = time.perf_counter()
        dv.bootstrap(dv.Profile.from_scores(scores), name, 1_000)
        rounds = time.perf_counter() - start
        yield name, f"{theirs:.2f}", f"{ours:.4f}", *ratio(theirs, ours, 20), f"{rounds:.1f}"


def kemeny_rankings():
    for m in (12, 16, 20, 25):
        cycle = dv.Profile.from_orders(
            [np.roll(np.arange(m), k) for k in range(m)], range(m, 2 * m)
        )
        yield m, f"{best_seconds(lambda cycle=cycle: dv.rank(cycle, 'kemeny'), 1):.3f}"


def battles(folder):
    rng = np.random.default_rng(0)
    for size, m in [(100_000, 200), (1_000_000, 20), (1_000_000, 200)]:
        a, b = rng.integers(m, size=(2, size))
        winner = np.where(rng.random(size) < 1 / (1 + np.exp((a - b) / m)), a, b)
        rows = (
            f"m{x},m{y},{'tie' if k % 9 == 0 else f'm{w}'}\n"
            for k, (x, y, w) in enumerate(zip(a, b, winner, strict=True))
        )
        (path := folder / "battles.csv").write_text("a,b,winner\n" + "".join(rows))
        command = COMMAND, "tally", path, "--rule", "schulze", "--ranking", "--json"
        seconds, megabytes = min(seconds_and_megabytes(*command) for _ in range(2))
        yield f"{size:,}", m, f"{seconds:.1f}", f"{megabytes:.0f}"


def run():
    speed = ["pref_voting", "deepvoting", "speed-up", "target"]
    print_table("Further rules, m=7, n=29, µs an election", ["rule", *speed], rules())
    headings = ["rule", *speed, "1,000 bootstrap rounds"]
    print_table("A ranking of 200 models × 50 tasks, seconds", headings, rankings())
    print_table("Kemeny's ranking of one cycle", ["candidates", "seconds"], kemeny_rankings())
    with TemporaryDirectory() as folder:
        headings = ["battles", "models", "seconds", "peak MB"]
        print_table("From a log to a ranking, as a command", headings, battles(Path(folder)))
