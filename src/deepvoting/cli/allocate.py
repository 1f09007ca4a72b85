"""`deepvoting allocate`."""

from pathlib import Path
from typing import Annotated

import typer

from deepvoting.allocation import allocate, read_market
from deepvoting.cli.options import Csv, Json, Sheet, check_one_format
from deepvoting.reports.allocation import allocation_csv, allocation_report
from deepvoting.reports.terminal import show, show_json


def run(
    file: Annotated[Path, typer.Argument(help="A row for each person: CSV, TSV or xlsx.")],
    rule: Annotated[
        str | None,
        typer.Option(
            "--rule",
            "-r",
            metavar="NAME",
            help="serial-dictatorship, or top-trading-cycles (the default if people own items).",
        ),
    ] = None,
    order: Annotated[
        str | None,
        typer.Option(metavar="A,B,C", help="Who chooses when; by default the order of the rows."),
    ] = None,
    seed: Annotated[int | None, typer.Option(help="Draw the order by lot, with this seed.")] = None,
    sheet: Sheet = "",
    as_csv: Csv = False,
    as_json: Json = False,
) -> None:
    """Give each person at most one item, by serial dictatorship or top trading cycles."""
    check_one_format(as_csv, as_json)
    allocation = allocate(read_market(file, sheet=sheet), rule, order=order, seed=seed)
    if as_json:
        show_json(allocation.to_dict())
    elif as_csv:
        print(allocation_csv(allocation), end="")
    else:
        show(allocation_report(allocation, file.name))
