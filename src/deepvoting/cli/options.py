"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

import typer

from deepvoting.errors import DeepVotingError
from deepvoting.files import read_bytes
from deepvoting.naming import span
from deepvoting.plugins import run_plugin

CULTURE_HELP = (
    "A culture, with any options after a colon: mallows:phi=0.5,short=0.2. Several make a "
    "mixture, in which each may have a weight=W."
)


def _run_plugins(paths: list[Path] | None) -> list[Path] | None:
    for path in paths or []:
        run_plugin(read_bytes(path), path)
    return paths


BallotFile = Annotated[Path, typer.Argument(help="PrefLib, ABIF, BLT, CSV, TSV or xlsx.")]
Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print the result as CSV.")]
Sheet = Annotated[str, typer.Option(metavar="NAME", help="The sheet of a workbook.")]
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


def check_one_format(as_csv: bool, as_json: bool) -> None:
    if as_csv and as_json:
        raise DeepVotingError("choose one of --csv and --json")


def voter_range(text: str | None) -> int | tuple[int, int] | None:
    """Read `29` or `8..13`."""
    if text is None:
        return None
    fewest, most = span(text)
    return most if text.strip().isdigit() else (fewest, most)


def weighted(text: str) -> tuple[str, float | None]:
    """Read `NAME=WEIGHT`, or `NAME` alone."""
    name, has_weight, weight = text.rpartition("=")
    try:
        return (name, float(weight)) if has_weight else (text, None)
    except ValueError:
        raise DeepVotingError(f"the weight of {name} must be a number, not {weight!r}") from None
