"""Running things in other processes, and printing tables."""

import json
import resource
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parent.parent
PEER_PYTHON = ROOT / ".venv-peers/bin/python"
COMMAND = Path(sys.executable).with_name("deepvoting")
MODELS = ROOT / "build/models"
REAL_BALLOTS = ROOT.parent / "shared/data/ballots"


def call(python, module, function, *arguments):
    """Call a function of `benchmarks.module` in a fresh process. Arguments and result are JSON."""
    code = (
        f"import json, sys; from benchmarks.{module} import {function} as f; "
        "print(json.dumps(f(*json.loads(sys.argv[1]))))"
    )
    return json.loads(
        subprocess.check_output([python, "-c", code, json.dumps(arguments)], cwd=ROOT)
    )


def peer(module, function, *arguments):
    return call(PEER_PYTHON, f"peers.{module}", function, *arguments)


def process_seconds(*command, env=None):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, cwd=ROOT, env=env)
    return time.perf_counter() - start


def seconds_and_megabytes(*command):
    """Started from a small process, since a child's peak memory is never below its parent's."""
    return tuple(call(sys.executable, "harness", "_cost", *map(str, command)))


def _cost(*command):
    return process_seconds(*command), resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024


def ratio(theirs, ours, target):
    """The cells for a speed-up and its target."""
    speed_up = theirs / ours
    shown = f"{speed_up:,.0f}×" if speed_up >= 20 else f"{speed_up:.1f}×"
    return shown, f"{target}×" + ("" if speed_up >= target else " MISSED")


def print_table(title, headings, rows):
    print(f"\n### {title}\n\n| {' | '.join(headings)} |\n|{'---|' * len(headings)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
