"""The paper's recipe against eager PyTorch, two workers against one, and the quick run."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import COMMAND, call, peer, print_table, process_seconds, ratio
from benchmarks.timing import keep_to_one_core
from benchmarks.training import PAPERS_STEPS

# Two of the 21 pairs at full length, one for each core.
RECIPE = 'task = "paper"\nrule = ["schulze", "minimax"]\nembedding = "weighted_tournament"\n'
GRID = 'task = "learn"\nrule = "schulze"\ncandidates = 7\nsteps = 3000\nseed = [0, 1, 2, 3]\n'


def study_seconds(text, *options):
    with TemporaryDirectory() as folder:
        (study := Path(folder, "study.toml")).write_text(text)
        return process_seconds(COMMAND, "run", study, "--out", folder, *options)


def grid_seconds(place, workers, cores):
    """It runs in a process of its own, whose children inherit its cores."""
    from distributed import LocalCluster

    if cores == 1:
        keep_to_one_core()
    if place == "local":
        return study_seconds(GRID, "--workers", str(workers))
    layout = {"n_workers": workers, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **layout) as cluster:
        return study_seconds(GRID, "--cluster", cluster.scheduler_address)


def table_1_seconds():
    code = "from deepvoting.reports.paper.tables import *; Tables(Results([], [], 0))"
    return process_seconds(sys.executable, "-c", code)


def rows():
    theirs, ours = 2 * PAPERS_STEPS * peer("training", "step_seconds"), study_seconds(RECIPE)
    yield (
        "two pairs of the recipe",
        f"{theirs:.0f} (PyTorch)",
        f"{ours:.0f}",
        *ratio(theirs, ours, 10),
    )
    for place in ("local", "Dask"):
        two = call(sys.executable, "studies", "grid_seconds", place, 2, 2)
        for cores, label in [(1, "one worker on one core"), (2, "one worker on both")]:
            one = call(sys.executable, "studies", "grid_seconds", place, 1, cores)
            times = f"{one:.0f} ({label})", f"{two:.0f}"
            yield f"four trainings, two {place} workers", *times, *ratio(one, two, 1.7)
    with TemporaryDirectory() as folder:
        quick = process_seconds(COMMAND, "reproduce", "--quick", "--out", folder)
    yield "`reproduce --quick`", "", f"{quick:.0f}", "", "about 120 s"
    yield "all of Table 1", "", f"{table_1_seconds():.1f}", "", "seconds"


def run():
    print_table(
        "Studies, seconds", ["work", "baseline", "deepvoting", "speed-up", "target"], rows()
    )
