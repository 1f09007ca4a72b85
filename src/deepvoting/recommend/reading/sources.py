"""Opening a table, and the words that name its columns."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from deepvoting.errors import DeepVotingError
from deepvoting.formats.lines import LineError, naming_file
from deepvoting.formats.names import key
from deepvoting.formats.numerals import is_number
from deepvoting.formats.table import Column, Table, from_array, from_rows, read_table

type Source = Any  # A path, a pandas or polars frame, an array, or rows of Python values.

SAMPLE_ROWS = 200

_WORDS = {
    "user": "user u uid customer client member person reviewer rater reader visitor buyer account",
    "item": "item i iid movie film product article book isbn sku asin song track game stockcode",
    "rating": "rating ratings rate score stars star grade bookrating",
    "quantity": "quantity qty count units plays playcount purchases clicks views",
    "time": "time timestamp ts date datetime when rated ratedat createdat orderdate invoicedate",
    "title": "title name",
}
_ROLES = {word: role for role, words in _WORDS.items() for word in words.split()}


def role_of(heading: str) -> str:
    """What a heading such as `userId` or `Product ID` stands for, or the empty string."""
    word = re.sub(r"[\W_]", "", key(heading))
    if re.fullmatch(r"(item|movie|film|product|book)(title|name)", word):
        return "title"
    return _ROLES.get(word) or _ROLES.get(re.sub("(id|name|number|no|code)$", "", word), "")


def roles_in(header: Sequence[str]) -> dict[str, int]:
    """The first column with each role. With no other, a title or a name serves as the id."""
    roles = {role_of(heading): index for index, heading in reversed(list(enumerate(header)))}
    roles.pop("", None)
    if "title" in roles and ("user" in roles) != ("item" in roles):
        roles["item" if "user" in roles else "user"] = roles["title"]
    return roles


def is_file(source: Source) -> bool:
    return isinstance(source, str | os.PathLike)


def is_frame(source: Source) -> bool:
    return hasattr(source, "columns")


@contextmanager
def opened(
    source: Source, sheet: str = "", rarer: Sequence[str] = ("::", "|", " ")
) -> Iterator[Table]:
    """The table without any title above it. An error in the block gets the file's name."""
    if is_file(source) or is_frame(source):
        table = read_table(source, sheet, rarer)
    elif isinstance(source, np.ndarray) and source.ndim == 2:
        table = from_array(source)
    elif isinstance(source, Iterable):
        table = from_rows(map(_checked_row, source))
    else:
        raise DeepVotingError(f"expected a file, a frame or rows, not {type(source).__name__}")
    with naming_file(source):
        yield _trimmed(table) if is_file(source) else table


def id_column(table: Table, index: int, what: str) -> Column:
    if not (filled := table.cells[:, index] != 0).all():
        raise LineError(int(table.lines[filled.argmin()]), f"the {what} is missing")
    return table.column(index)


def stands_out(table: Table, index: int) -> bool:
    """Whether a column's first cell is a word above numbers, as a heading would be."""
    first, *rest = (table.texts[code].strip() for code in table.cells[:SAMPLE_ROWS, index])
    numbers = [is_number(text) for text in rest if text]
    return bool(first) and not is_number(first) and 2 * sum(numbers) > len(numbers)


def _checked_row(row: object) -> Iterable[object]:
    if isinstance(row, str) or not isinstance(row, Iterable):
        raise DeepVotingError(f"expected rows such as (user, item), not {row!r}")
    return row


def _trimmed(table: Table) -> Table:
    """Without empty columns at the left, and without rows at the top that cannot be data."""
    if margin := int(table.cells.any(axis=0).argmax()) if not table.cells[0, 0] else 0:
        table = Table(table.texts, table.cells[:, margin:], table.lines)
    rows = [table.row(index) for index in range(min(20, len(table)))]
    for index, row in enumerate(rows):
        if {"user", "item"} <= roles_in(row).keys() and not any(map(is_number, row)):
            return table[index:]
    filled = np.count_nonzero(table.cells[:20], axis=1)
    for index in range(table.header_index()):
        if filled[index] > 2 or (filled[index] == 2 and np.median(filled) <= 2):
            return table[index:]
    return table[table.header_index() :]
