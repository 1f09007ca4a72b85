"""Options that mean the same in every command."""

import re
import runpy
from pathlib import Path
from typing import Annotated

import typer

from deepvoting.errors import DeepVotingError
from deepvoting.files import naming_errors

CULTURE_HELP = (
    "A culture, with any options after a colon: mallows:phi=0.5,short=0.2. Several make a "
    "mixture, in which each may have a weight=W."
)


def _run_plugins(paths: list[Path] | None) -> list[Path] | None:
    for path in paths or []:
        with naming_errors("run", path):
            runpy.run_path(str(path))
    return paths


BallotFile = Annotated[Path, typer.Argument(help="PrefLib, ABIF, BLT, CSV, TSV or xlsx.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Cultures = Annotated[list[str] | None, typer.Option("--culture", help=CULTURE_HELP)]
Voters = Annotated[
    str | None, typer.Option(metavar="N[..N]", help="The number of voters, or a range.")
]
TrainingSizes = Annotated[
    list[int] | None,
    typer.Option(help="A number of candidates to train on; repeat it for several."),
]
Steps = Annotated[int | None, typer.Option(help="How many training steps to take.")]
Seed = Annotated[int, typer.Option(help="The seed of everything random.")]
Plugins = Annotated[
    list[Path] | None,
    typer.Option(
        "--plugin",
        metavar="FILE",
        help="Run this Python file first, to register things of your own.",
        callback=_run_plugins,
    ),
]


def voter_range(text: str | None) -> int | tuple[int, int] | None:
    """Read `29` or `8..13`."""
    if text is None:
        return None
    if not (match := re.fullmatch(r"([0-9]{1,20})(?:(?:\.\.|-)([0-9]{1,20}))?", text.strip())):
        raise DeepVotingError(f"--voters takes a number or a range like 8..13, not {text!r}")
    return (int(match[1]), int(match[2])) if match[2] else int(match[1])


def weighted(text: str) -> tuple[str, float | None]:
    """Read `NAME=WEIGHT`, or `NAME` alone."""
    name, has_weight, weight = text.rpartition("=")
    try:
        return (name, float(weight)) if has_weight else (text, None)
    except ValueError:
        raise DeepVotingError(f"the weight of {name} must be a number, not {weight!r}") from None
