"""The terminal's conventions: results on standard output, notes on standard error."""

import json

from rich import box
from rich.console import Console, RenderableType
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


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def number(loss: float) -> str:
    return "0" if loss < 1e-12 else f"{loss:.3g}" if loss >= 1e-3 else f"{loss:.1e}"
