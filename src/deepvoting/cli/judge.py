"""`deepvoting judge`."""

from pathlib import Path
from typing import Annotated

import typer

from deepvoting.cli.options import Json, Sheet
from deepvoting.judgments import RULES, judge, read_panel
from deepvoting.judgments.limits import DEFAULT_OUTCOMES, DEFAULT_SECONDS
from deepvoting.reports.judgments import hearing_report
from deepvoting.reports.terminal import note, plain, show, show_json


def _repeatable(flags: str, metavar: str, text: str) -> object:
    return typer.Option(*flags.split(), metavar=metavar, help=f"{text} Repeat it for several.")


def run(
    file: Annotated[Path, typer.Argument(help="A panel: CSV, TSV, xlsx or .jagg.")],
    rules: Annotated[
        list[str] | None,
        _repeatable("--rule -r", "NAME", f"One of {', '.join(RULES)}; by default all."),
    ] = None,
    constraints: Annotated[
        list[str] | None,
        _repeatable("--constraint", "FORMULA", "What must always hold, such as 'p -> q'."),
    ] = None,
    quota: Annotated[
        list[str] | None,
        _repeatable(
            "--quota",
            "[ISSUE=]K",
            "The percentage (50 by default), or a share such as 2/3, at which `quota` accepts.",
        ),
    ] = None,
    premises: Annotated[
        list[str] | None,
        _repeatable("--premise", "ISSUE", "A premise; by default the plain variables are."),
    ] = None,
    conclusions: Annotated[
        list[str] | None,
        _repeatable("--conclusion", "ISSUE", "A conclusion; by default all but the premises are."),
    ] = None,
    max_outcomes: Annotated[
        int, typer.Option(metavar="N", help="The most tied outcomes that a rule lists.")
    ] = DEFAULT_OUTCOMES,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="How long each rule may search.")
    ] = DEFAULT_SECONDS,
    sheet: Sheet = "",
    ignore: Annotated[
        list[str] | None, _repeatable("--ignore", "COLUMN", "A column that is no issue.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Aggregate a panel's yes/no judgments on linked questions, under several rules."""
    panel = read_panel(
        file, constraints or (), sheet=sheet, ignore=ignore or (), time_limit=time_limit
    )
    for line in panel.notes:
        note(plain(line))
    hearing = judge(
        panel,
        rules,
        quota=quota,
        premises=premises,
        conclusions=conclusions,
        max_outcomes=max_outcomes,
        time_limit=time_limit,
    )
    if as_json:
        show_json(hearing.to_dict())
    else:
        show(hearing_report(hearing, file.name))
