import pytest
from rich.console import Console

from deepvoting.reports.terminal import LongTable, plain, table

ROWS = [
    ["person", "item", "turn"],
    ["李小龍", "[red]a room with a view", "1"],
    ["Zoë", "\x1b", "120"],
]


def rendered(renderable, width):
    console = Console(width=width, color_system=None)
    with console.capture() as capture:
        console.print(renderable)
    return capture.get()


@pytest.mark.parametrize("width", [20, 38, 39, 40, 80])
def test_a_long_table_looks_like_any_other(width):
    usual = table(*ROWS[0], numbers=("turn",))
    for row in ROWS[1:]:
        usual.add_row(*map(plain, row))
    assert rendered(LongTable(ROWS, ("turn",)), width) == rendered(usual, width)
