"""Cultures against prefsampling."""

import deepvoting as dv
from benchmarks.harness import peer, print_table, ratio
from benchmarks.timing import best_seconds

# Ours: prefsampling's function and its arguments
CULTURES = {
    "impartial": ("impartial", []),
    "impartial_anonymous": ("impartial_anonymous", []),
    "urn:alpha=0.1": ("urn", [0.1]),
    "mallows:phi=0.8": ("mallows", [0.8]),
    "normalised_mallows:phi=0.8": ("norm_mallows", [0.8]),
    "plackett_luce:strengths=1,2,3,4,5,6,7": ("plackett_luce", [[1, 2, 3, 4, 5, 6, 7]]),
    "spatial:dimensions=2": ("euclidean", [2, "uniform_cube", "uniform_cube"]),
    "single_peaked_walsh": ("single_peaked_walsh", []),
    "single_peaked_conitzer": ("single_peaked_conitzer", []),
}


def seconds(culture, size=100_000):
    return best_seconds(lambda: dv.sample(culture, candidates=7, voters=29, size=size)) / size


def rows():
    for culture, (function, arguments) in CULTURES.items():
        theirs, ours = peer("sampling", "seconds", function, 29, 7, arguments), seconds(culture)
        name = culture.partition(":")[0]
        yield name, f"{theirs * 1e6:,.0f}", f"{ours * 1e6:.2f}", *ratio(theirs, ours, 50)


def run():
    headings = ["culture", "prefsampling", "batch of 100,000", "speed-up", "target"]
    print_table("Sampling m=7, n=29, in µs an election", headings, rows())
