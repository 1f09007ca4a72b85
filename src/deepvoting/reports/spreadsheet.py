"""Results as CSV."""

import csv
import io
from collections.abc import Iterable

from deepvoting.formats.numerals import is_number


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(inert, row) for row in rows)
    return text.getvalue()


def inert(cell: object) -> object:
    """Text that a spreadsheet would run as a formula gets an apostrophe in front."""
    if isinstance(cell, str) and cell.startswith(tuple("=+-@\t\r")) and not is_number(cell):
        return f"'{cell}"
    return cell
