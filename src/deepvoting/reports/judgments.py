"""A panel's verdicts in the terminal."""

from collections.abc import Iterator, Sequence

from rich.cells import cell_len
from rich.console import Group, RenderableType
from rich.table import Table

from deepvoting.axioms.base import listed
from deepvoting.errors import printable
from deepvoting.judgments import Hearing, Verdict
from deepvoting.judgments.panel import clash_text
from deepvoting.reports.terminal import console, counted, plain, table

_TIES_SHOWN = 5
_WIDEST_COLUMN = 30
_HEADING_LINES = 3
_GAP = 3  # Between two columns.
_NAMES_IN_A_SENTENCE = 8
_CELLS = {True: "yes", False: "no", None: "-"}
_LEFT_OPEN = {
    "majority": "a tie",
    "quota": "an issue without votes",
    "premise": "a tied premise, or what the premises do not settle",
    "conclusion": "a premise, or a tie",
}
_PARADOX = {
    True: "On this agenda, consistent judges can have an inconsistent majority.",
    False: "This agenda is safe: the majority of consistent judges is always consistent.",
    None: "Whether a majority can be inconsistent on this agenda was not quick to decide.",
}


def hearing_report(hearing: Hearing, source: str) -> Group:
    panel = hearing.panel
    size = f"{counted(panel.judges, 'judge')}, {counted(len(panel.agenda.names), 'issue')}"
    parts: list[RenderableType] = [plain(f"{source}: {size}", "bold")]
    for rows in _tables(_grid(hearing)):
        parts += ["", rows]
    parts.append("")
    for rule, verdict in hearing.results.items():
        parts += [plain(f"{rule}: {remark}") for remark in _remarks(hearing, rule, verdict)]
    parts += [
        plain(f"{rule}: No outcome was proved best in time. Allow more with --time-limit.")
        for rule in hearing.out_of_time
    ]
    return Group(*parts, plain(_PARADOX[hearing.paradox_possible]))


def _grid(hearing: Hearing) -> list[list[str]]:
    """The headings, the votes, and a row for each outcome."""
    panel = hearing.panel
    votes = zip(panel.yes.tolist(), panel.no.tolist(), strict=True)
    grid = [["rule", *panel.agenda.names], ["votes yes–no", *(f"{y:,}–{n:,}" for y, n in votes)]]
    for rule, verdict in hearing.results.items():
        for number, outcome in enumerate(verdict.outcomes[:_TIES_SHOWN]):
            label = "  or" if number else rule + ("" if verdict.consistent else " (!)")
            grid.append([label, *(_CELLS[answer] for answer in outcome.values())])
    return grid


def _tables(grid: list[list[str]]) -> Iterator[Table]:
    """The grid, with its issues cut into bands that fit the terminal."""
    room, columns = console().width + _GAP, list(zip(*grid, strict=True))
    widths = [max(cell_len(printable(cell)) for cell in column) for column in columns]
    if sum(widths) + _GAP * len(widths) > room:
        widths = list(map(_wrapped_width, columns))
    bands = [[0]]
    for column in range(1, len(widths)):
        if len(bands[-1]) > 1 and sum(widths[k] + _GAP for k in (*bands[-1], column)) > room:
            bands.append([0])
        bands[-1].append(column)
    for band in bands:
        rows = table(*(grid[0][k] for k in band))
        for shown, k in zip(rows.columns, band, strict=True):
            shown.max_width = widths[k]
        for number, row in enumerate(grid[1:]):
            rows.add_row(*(plain(row[k]) for k in band), style="" if number else "dim")
        yield rows


def _wrapped_width(column: Sequence[str]) -> int:
    """Room for the cells, and for the heading on a few lines."""
    heading, *cells = map(printable, column)
    width = max(cell_len(heading) // _HEADING_LINES, *map(cell_len, [*heading.split(), *cells]))
    return min(width, _WIDEST_COLUMN)


def _remarks(hearing: Hearing, rule: str, verdict: Verdict) -> Iterator[str]:
    names, terms, ties = hearing.panel.agenda.names, hearing.terms, len(verdict.outcomes)
    if not verdict.consistent:
        doubt = (
            "" if verdict.clash_is_smallest else " There was no time to rule out a smaller clash."
        )
        yield f"Inconsistent (!), as {clash_text(verdict.clash)}.{doubt}"
    if rule == "quota":
        percents = [f"{float(percent):.4g}%" for percent in terms.quotas]
        each = [f"{name} at {percent}" for name, percent in zip(names, percents, strict=True)]
        yield f"Accepts {f'at {percents[0]}' if len(set(percents)) == 1 else _some(each)} or more."
    if rule == "premise" and not terms.premises:
        yield "No issue is a plain variable. Name the premises with --premise."
    elif rule == "conclusion" and not terms.conclusions:
        yield "Every issue is a premise. Name the conclusions with --conclusion."
    elif None in verdict.outcomes[0].values():
        yield f"A dash marks {_LEFT_OPEN[rule]}."
    if verdict.cut_short == "cap":
        yield f"More than {counted(ties, 'outcome')} tie. That is the cap; see --max-outcomes."
    elif verdict.cut_short == "time":
        yield f"Time ran out after {counted(ties, 'best outcome')}, so more may tie."
    if ties > _TIES_SHOWN:
        yield f"The table shows {_TIES_SHOWN} of {ties:,} tied outcomes; --json lists them."


def _some(texts: list[str]) -> str:
    more = len(texts) - _NAMES_IN_A_SENTENCE
    return listed([*texts[:_NAMES_IN_A_SENTENCE], f"{more:,} more"] if more > 0 else texts)
