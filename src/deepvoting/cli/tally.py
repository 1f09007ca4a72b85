"""`deepvoting tally`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from deepvoting.catalog import RuleLike
from deepvoting.cli.options import BallotFile, Json, Plugins, Seed, check_one_format
from deepvoting.cli.reading import with_reading_options
from deepvoting.counting.tally import tally, usual_rules
from deepvoting.errors import DeepVotingError
from deepvoting.files import check_output
from deepvoting.formats import read_election
from deepvoting.reports.ranking import interval_plot, ranking_csv
from deepvoting.reports.tally import reading_lines, tally_report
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
    ranking: Annotated[bool, typer.Option("--ranking", help="Rank all candidates.")] = False,
    bootstrap: Annotated[
        int | None,
        typer.Option(metavar="N", help="Resample the voters N times, to see how sure ranks are."),
    ] = None,
    seed: Seed = 0,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help="Draw the bootstrap.")] = None,
    as_csv: Annotated[bool, typer.Option("--csv", help="Print the ranking as CSV.")] = False,
    as_json: Json = False,
    plugins: Plugins = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Count an election under several rules, side by side."""
    if not rules and (html or compare):
        raise DeepVotingError("--html and --compare need the official rule, as in --rule irv")
    check_one_format(as_csv, as_json)
    if plot and bootstrap is None:
        raise DeepVotingError("--plot draws a bootstrap; add --bootstrap 1000")
    inputs: list[str | Path] = [file, *(rules or []), *(plugins or [])]
    if html:
        check_output(html, inputs)
    if plot:
        from deepvoting.reports.plots import check_plot

        check_plot(plot, inputs)
    election = read_election(file, **reading)
    chosen: list[RuleLike] = [*(rules or []), *(usual_rules(election.profile) if compare else ())]
    result = tally(
        election,
        chosen,
        tie_break=tie_break,
        draw=draw,
        ranking=ranking or as_csv,
        bootstrap=bootstrap,
        seed=seed,
    )
    if as_csv:
        for line in reading_lines(result):
            note(plain(line, "dim"))
        print(ranking_csv(result), end="")
    elif as_json:
        show_json(result.to_dict(explain=explain, compare=compare))
    else:
        show(tally_report(result, explain=explain, compare=compare))
    if html:
        result.save_html(html)
        note(plain(f"Saved {html}."))
    if plot:
        interval_plot(result, plot)
        note(plain(f"Saved {plot}."))
