"""From a CSV of ballots to the winner, whole process, against VoteKit and pref_voting."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

import deepvoting as dv
from benchmarks.harness import (
    COMMAND,
    PEER_PYTHON,
    print_table,
    process_seconds,
    ratio,
    seconds_and_megabytes,
)


def write_record(path, voters):
    """A cast vote record: an id, and five ranks over eight candidates."""
    orders = dv.sample("mallows:phi=0.9", candidates=8, voters=voters).ranks.argsort()[:, :5]
    names = np.array([f"Candidate {letter}" for letter in "ABCDEFGH"], object)[orders].tolist()
    lines = (f"{number},{','.join(row)}\n" for number, row in enumerate(names))
    path.write_text("ballot id,rank1,rank2,rank3,rank4,rank5\n" + "".join(lines))


def rows(folder):
    peers = ["votekit", "pref_voting"]
    for voters in (100_000, 1_000_000):
        write_record(file := folder / f"{voters}.csv", voters)
        script = PEER_PYTHON, "benchmarks/peers/csv_script.py"
        theirs = {name: process_seconds(*script, name, file) for name in peers}
        ours, peak = min(
            seconds_and_megabytes(COMMAND, "tally", file, "-r", "irv") for _ in range(3)
        )
        shown = ", ".join(f"{seconds:.1f} ({name})" for name, seconds in theirs.items())
        peers = [min(theirs, key=theirs.get)]  # Only the faster one goes on.
        target = 10 if voters == 1_000_000 else 2
        yield (
            f"{voters:,}",
            shown,
            f"{ours:.2f}",
            f"{peak:.0f}",
            *ratio(min(theirs.values()), ours, target),
        )


def run():
    with TemporaryDirectory() as folder:
        headings = ["ballots", "peers", "deepvoting", "peak MB", "speed-up", "target"]
        print_table(
            "A CSV to its IRV winner, whole process, in seconds", headings, rows(Path(folder))
        )
