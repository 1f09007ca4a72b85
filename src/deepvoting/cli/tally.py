"""`deepvoting tally`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from deepvoting.catalog import RuleLike
from deepvoting.cli.options import BallotFile, Json, Plugins
from deepvoting.cli.reading import with_reading_options
from deepvoting.counting.tally import tally
from deepvoting.errors import DeepVotingError
from deepvoting.files import check_output
from deepvoting.formats import read_election
from deepvoting.reports.tally import tally_report
from deepvoting.reports.terminal import note, plain, show, show_json
from deepvoting.rules import BASIC_RULES


@with_reading_options
def run(
    file: BallotFile,
    rules: Annotated[
        list[str] | None,
        typer.Option(
            "--rule",
            "-r",
            metavar="NAME_OR_MODEL",
            help="A rule or a model file; repeat it for several. The first is the official one. "
            f"By default: {', '.join(rule.name for rule in BASIC_RULES)}.",
        ),
    ] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show why each rule decided.")] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page to send to the members.")
    ] = None,
    compare: Annotated[
        bool,
        typer.Option("--compare", help="Add the other rules, and audit the official one here."),
    ] = False,
    tie_break: Annotated[
        str | None,
        typer.Option(
            metavar="HOW",
            help="All candidates in order of favour ('A,B,C'), listed, previous-round or lot:SEED.",
        ),
    ] = None,
    draw: Annotated[
        int | None, typer.Option(metavar="SEED", help="Draw a winner where a lottery is split.")
    ] = None,
    as_json: Json = False,
    plugins: Plugins = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Count an election under several rules, side by side."""
    if not rules and (html or compare):
        raise DeepVotingError("--html and --compare need the official rule, as in --rule irv")
    if html:
        check_output(html, inputs=[file, *(rules or []), *(plugins or [])])
    chosen: list[RuleLike] = [*(rules or []), *(BASIC_RULES if compare else ())]
    result = tally(read_election(file, **reading), chosen, tie_break=tie_break, draw=draw)
    if as_json:
        show_json(result.to_dict(explain=explain, compare=compare))
    else:
        show(tally_report(result, explain=explain, compare=compare))
    if html:
        result.save_html(html)
        note(plain(f"Saved {html}."))
