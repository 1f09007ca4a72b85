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


Json = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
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


def voter_range(text: str) -> tuple[int, int]:
    """Read `29` or `8..13`."""
    if not (match := re.fullmatch(r"([0-9]{1,20})(?:(?:\.\.|-)([0-9]{1,20}))?", text.strip())):
        raise DeepVotingError(f"--voters takes a number or a range like 8..13, not {text!r}")
    return int(match[1]), int(match[2] or match[1])
