"""An allocation in the terminal, or as CSV."""

from rich.console import Group

from deepvoting.allocation import Allocation
from deepvoting.errors import printable
from deepvoting.reports.spreadsheet import csv_text
from deepvoting.reports.terminal import LongTable, plain


def allocation_report(allocation: Allocation, source: str) -> Group:
    shown = LongTable(_grid(allocation, nothing="-"), numbers=("choice", "turn", "cycle"))
    people = "1 person" if len(allocation.items) == 1 else f"{len(allocation.items):,} people"
    title = f"{source}: {allocation.rule.replace('_', ' ')}, {people}"
    remarks = []
    if None in allocation.items.values():
        remarks = ["", "A dash marks a person for whom no acceptable item was left."]
    if allocation.order and allocation.market.owns:
        remarks += ["", "This rule gives owners no claim to their own items."]
    return Group(plain(title, "bold"), "", shown, *remarks)


def allocation_csv(allocation: Allocation) -> str:
    return csv_text(map(printable, row) for row in _grid(allocation, nothing=""))


def _grid(allocation: Allocation, nothing: str) -> list[list[str]]:
    groups = allocation.cycles or [[person] for person in allocation.order]
    step = {person: number for number, group in enumerate(groups, start=1) for person in group}
    return [
        ["person", "item", "choice", "cycle" if allocation.cycles else "turn"],
        *(
            [person, item or nothing, str(allocation.choice(person) or nothing), str(step[person])]
            for person, item in allocation.items.items()
        ),
    ]
