"""The terminal's conventions: results on standard output, notes on standard error."""

import json
from collections.abc import Sequence
from dataclasses import dataclass

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType, RenderResult
from rich.segment import Segment
from rich.style import Style
from rich.table import Column, Table
from rich.text import Text

from deepvoting.errors import printable


def console(*, stderr: bool = False) -> Console:
    """A console that gives no meaning to brackets or colons, since users' names may hold them."""
    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def show(result: RenderableType) -> None:
    console().print(result)


def note(message: RenderableType) -> None:
    console(stderr=True).print(message, soft_wrap=isinstance(message, Text))


def show_json(result: object) -> None:
    print(json.dumps(result, indent=2, allow_nan=False))


def plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def table(*headings: str, numbers: tuple[str, ...] = ()) -> Table:
    """A table whose cells wrap and are never cut, with the `numbers` columns set to the right."""
    columns = [
        Column(plain(heading), overflow="fold", justify="right" if heading in numbers else "left")
        for heading in headings
    ]
    return Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)


@dataclass(frozen=True)
class LongTable:
    """Looks like `table`. Where no cell needs to wrap, it skips Rich's half a millisecond a row."""

    rows: Sequence[Sequence[str]]  # The headings are the first.
    numbers: tuple[str, ...] = ()

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        headings, *body = rows = [list(map(printable, row)) for row in self.rows]
        widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
        if (width := sum(widths) + 3 * (len(widths) - 1)) > options.max_width or options.ascii_only:
            wrapping = table(*headings, numbers=self.numbers)
            for row in body:
                wrapping.add_row(*map(Text, row))
            yield wrapping
            return

        def line(row: list[str]) -> str:
            gaps = (" " * (room - cell_len(cell)) for cell, room in zip(row, widths, strict=True))
            cells = zip(row, gaps, headings, strict=True)
            return (
                "   ".join(g + c if name in self.numbers else c + g for c, g, name in cells) + "\n"
            )

        yield Segment(line(headings), Style(bold=True))
        yield from map(Segment, ["─" * width + "\n", *map(line, body)])


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def number(loss: float) -> str:
    return "0" if loss < 1e-12 else f"{loss:.3g}" if loss >= 1e-3 else f"{loss:.1e}"
