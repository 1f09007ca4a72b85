"""`deepvoting tally`."""

from pathlib import Path
from typing import Annotated

import typer

from deepvoting.cli.options import Json, Plugins
from deepvoting.formats import read_ballots
from deepvoting.reports.tally import tally_report
from deepvoting.reports.terminal import show, show_json
from deepvoting.rules import BASIC_RULES
from deepvoting.tallying import tally


def run(
    file: Annotated[Path, typer.Argument(help="A PrefLib file: soc, soi, toc or toi.")],
    rules: Annotated[
        list[str] | None,
        typer.Option(
            "--rule",
            "-r",
            metavar="NAME_OR_MODEL",
            help="A rule or a model file; repeat it for several. "
            f"By default: {', '.join(rule.name for rule in BASIC_RULES)}.",
        ),
    ] = None,
    draw: Annotated[
        int | None, typer.Option(metavar="SEED", help="Draw a winner where a lottery is split.")
    ] = None,
    as_json: Json = False,
    plugins: Plugins = None,
) -> None:
    """Count an election under several rules, side by side."""
    result = tally(read_ballots(file), rules or (), draw=draw)
    if as_json:
        show_json(result.to_dict())
    else:
        show(tally_report(result, file.name))
