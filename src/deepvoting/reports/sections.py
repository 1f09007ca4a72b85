"""Titled tables in the terminal."""

from rich.cells import cell_len
from rich.console import RenderableType

from deepvoting.counting.explanations import Section
from deepvoting.reports.terminal import console, plain, table

_LONGEST_LABEL = 30


def section_parts(section: Section, prefix: str = "") -> list[RenderableType]:
    """A wide table is cut into several that fit the terminal."""
    parts: list[RenderableType] = [
        "",
        plain(prefix + section.title, "bold"),
        plain(section.text, "dim"),
    ]
    grid = [section.headings, *section.rows]
    widths = [max(map(cell_len, column)) + 3 for column in zip(*grid, strict=True)]
    room, bands = console().width - min(widths[0], _LONGEST_LABEL), [list[int]()]
    for column in range(1, len(widths)):
        if bands[-1] and sum(widths[k] for k in (*bands[-1], column)) > room:
            bands.append([])
        bands[-1].append(column)
    for part in map(section.part, bands):
        rows = table(*part.headings, numbers=tuple(part.headings[1:]))
        for cells in rows.columns[1:]:
            cells.no_wrap = True
        for row in part.rows:
            rows.add_row(*map(plain, row))
        parts += ["", rows]
    return parts
