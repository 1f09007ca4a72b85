"""Judgment aggregation against jaggpy, and the largest panels and markets."""

import json
import random
import subprocess
import time
from contextlib import suppress
from functools import partial
from itertools import combinations, product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.harness import COMMAND, ROOT, print_table, process_seconds, ratio
from benchmarks.timing import best_seconds, random_orders
from deepvoting import allocation, judgments

JAGGPY = ROOT / ".venv-jaggpy/bin/python"
RULES = ["kemeny", "slater", "leximax", "young", "max_hamming"]
SEARCHES = ["kemeny", "slater", "leximax", "ranked_agenda", "young", "max_hamming"]
JUDGES = 15
PATIENCE = 5  # The seconds in which jaggpy must finish an agenda.
OUR_PATIENCE = 2
ALL_OUTCOMES = 100_000


def preferences(candidates, judges=JUDGES, seed=0):
    """The variables, issues, constraints and answers of a panel under impartial culture."""
    name = {pair: f"v{pair[0]:02}x{pair[1]:02}" for pair in combinations(range(candidates), 2)}
    constraints = [
        f"{one}{name[a, b]} | {one}{name[b, c]} | {other}{name[a, c]}"
        for a, b, c in combinations(range(candidates), 3)
        for one, other in (("~", ""), ("", "~"))
    ]
    ranks = np.random.default_rng(seed).random((judges, candidates))
    answers = [[row[a] < row[b] for a, b in name] for row in ranks]
    return list(name.values()), list(name.values()), constraints, answers


def random_agenda(issues, judges=JUDGES, seed=0):
    """Half the issues are variables, and each of the rest joins three literals by & or by |."""
    rng = random.Random(seed)
    variables = [f"v{number:04}" for number in range(issues // 2)]
    worlds = [{name: rng.random() < 0.5 for name in variables} for _ in range(judges)]
    columns = {name: [world[name] for world in worlds] for name in variables}
    while len(columns) < issues:
        literals = [(rng.choice(["", "~"]), name) for name in sorted(rng.sample(variables, 3))]
        operator, holds = rng.choice([(" & ", all), (" | ", any)])
        columns[operator.join(map("".join, literals))] = [
            holds(world[name] != bool(sign) for sign, name in literals) for world in worlds
        ]
    return variables, list(columns), [], list(zip(*columns.values(), strict=True))


def write_scenario(path, variables, issues, constraints, answers):
    accepted = ([str(n) for n, yes in enumerate(row, start=1) if yes] for row in answers)
    lines = [
        ", ".join(variables),
        str(len(issues)),
        *(f"{label}, {issue}" for label, issue in enumerate(issues, start=1)),
        *(f"{kind}, {formula}" for kind, formula in product(("In", "Out"), constraints or [""])),
        f"{len(answers)}, {len(answers)}",
        *(f"1, {';'.join(labels)}" for labels in accepted),
    ]
    path.write_text("\n".join(lines))
    return path


def jaggpy(path, rule, patience):
    """Its seconds to read and to solve, and its outcomes; None if it runs out of time."""
    code = (
        "import json, sys; from benchmarks.peers.judgments import outcomes; "
        "print(json.dumps(outcomes(*sys.argv[1:])))"
    )
    command = [JAGGPY, "-c", code, path, rule]
    try:
        done = subprocess.run(command, cwd=ROOT, capture_output=True, timeout=patience, check=True)
    except subprocess.TimeoutExpired:
        return None
    return json.loads(done.stdout)


def compared(path, rule, theirs, target):
    """The cells for one scenario, after a check that both find the same outcomes."""
    reading, solving, expected = theirs

    def solve(panel):
        return judgments.aggregate(panel, rule, max_outcomes=ALL_OUTCOMES)

    panel = judgments.read_panel(path)
    found = {tuple(outcome.values()) for outcome in solve(panel).outcomes}
    if found != set(map(tuple, expected)):
        raise SystemExit(f"{rule} differs from jaggpy on {len(panel.agenda.names)} issues")
    ours = best_seconds(lambda: solve(judgments.read_panel(path)), repeats=3)
    ours_solving = best_seconds(lambda: solve(panel), repeats=3)
    times = (f"{seconds * 1e3:,.1f}" for seconds in (reading + solving, ours))
    speed_up, goal = ratio(reading + solving, ours, target)
    solving_alone, _ = ratio(solving, ours_solving, target)
    return len(panel.agenda.names), len(found), *times, speed_up, goal, solving_alone


def against_jaggpy(folder):
    path = write_scenario(folder / "seven.jagg", *preferences(7))
    yield "kemeny", "7 candidates", *compared(path, "kemeny", jaggpy(path, "kemeny", 120), 100)
    for rule, (kind, agenda, sizes) in product(RULES, LADDERS):
        largest = None
        for size in sizes:
            path = write_scenario(folder / f"{kind}{size}.jagg", *agenda(size))
            theirs = None
            with suppress(subprocess.CalledProcessError):  # It fails on large agendas.
                theirs = jaggpy(path, rule, PATIENCE)
            if not theirs:
                break
            largest = path, rule, theirs
        yield rule, kind, *compared(*largest, 10)


def seconds_cell(panel, rule):
    start = time.perf_counter()
    with suppress(judgments.OutOfTimeError):
        if judgments.aggregate(panel, rule, time_limit=OUR_PATIENCE).cut_short != "time":
            return f"{time.perf_counter() - start:.3f}"
    return f"over {OUR_PATIENCE}"


def large_panels(folder):
    """Each is solved in Python, and read from its file and solved by the whole command."""
    panels = {f"25 candidates, seed {seed}": preferences(25, 1_000, seed) for seed in range(3)}
    panels |= {f"random, {size:,} issues": random_agenda(size, 1_000) for size in (30, 300, 1_000)}
    for name, scenario in panels.items():
        path = write_scenario(folder / "large.jagg", *scenario)
        panel = judgments.read_panel(path)
        is_consistent = judgments.aggregate(panel, "majority").consistent
        whole = process_seconds(COMMAND, "judge", path, "--rule", "kemeny", "--json")
        cells = (seconds_cell(panel, rule) for rule in SEARCHES)
        yield name, "yes" if is_consistent else "no", *cells, f"{whole:.2f}"


def markets(folder):
    for length in (10, 1_000):
        header = ",".join(["person", "own", *(f"choice {k + 1}" for k in range(length))])
        rows = (
            ",".join([f"person {k}", *(f"room {item}" for item in [k, *order[:length]])])
            for k, order in enumerate(random_orders(1_000, 1_000).tolist())
        )
        (path := folder / "market.csv").write_text("\n".join([header, *rows]))
        market = allocation.read_market(path)
        seconds = [
            best_seconds(partial(allocation.read_market, path), repeats=2),
            *(best_seconds(partial(allocation.allocate, market, r)) for r in allocation.RULES),
            process_seconds(COMMAND, "allocate", path),
        ]
        yield f"{length:,}", *(f"{each:.3f}" for each in seconds)


LADDERS = [
    ("preferences", preferences, [4, 5, *range(8, 26)]),
    ("random", random_agenda, [9, 20, 30, 45, 70, 100, 150, 220, 330]),
]


def run():
    with TemporaryDirectory() as name:
        folder = Path(name)
        print_table(
            f"Judgments of {JUDGES} judges, from the file to all outcomes, in ms. After the first "
            f"row, the largest agenda that jaggpy finishes in {PATIENCE} s",
            [
                "rule",
                "agenda",
                "issues",
                "outcomes",
                "jaggpy",
                "ours",
                "speed-up",
                "target",
                "without reading",
            ],
            against_jaggpy(folder),
        )
        print_table(
            "Judgments of 1,000 judges, in seconds for up to 100 tied outcomes",
            ["agenda", "majority consistent", *SEARCHES, "kemeny, whole command"],
            large_panels(folder),
        )
        print_table(
            "Allocating 1,000 items to 1,000 people, in seconds",
            ["items ranked", "reading", *allocation.RULES, "whole command"],
            markets(folder),
        )
