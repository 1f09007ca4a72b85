"""Telling which column is which in a table of ratings."""

import re
from typing import NamedTuple

import numpy as np

from deepvoting.errors import DeepVotingError, unknown
from deepvoting.formats.lines import LineError, quoted
from deepvoting.formats.names import key
from deepvoting.formats.numerals import HOLES, is_number
from deepvoting.formats.table import Table
from deepvoting.recommend.reading.sources import SAMPLE_ROWS, role_of, roles_in, stands_out

ROLES = ("user", "item", "rating", "quantity", "time")

_TIME = re.compile(r"[0-9]{9,}(\.[0-9]*)?|[0-9]{1,4}([./-])[0-9]{1,2}\2[0-9]{1,4}\b.*")
_SAY_WHICH = "say which is which, as in --columns user,item,-,rating"


class Layout(NamedTuple):
    """With no `roles`, the table is wide: a row for each user and a column for each item."""

    has_header: bool
    roles: dict[str, int]


def layout_of(table: Table, columns: str | None, wide: bool, has_header: bool) -> Layout:
    """Go by `columns` or `wide` if given, else by the header's words, else by the cells."""
    first, width = table.row(0), int(np.flatnonzero(table.cells.any(axis=0))[-1]) + 1
    named = {role: index for role, index in roles_in(first).items() if role in ROLES}
    if width < 2:
        raise DeepVotingError("it has one column; it needs user, item and rating side by side")
    if wide and columns:
        raise DeepVotingError("a wide table has no columns to name; leave --columns out")
    is_named = {"user", "item"} <= named.keys() and (has_header or not any(map(is_number, first)))
    if wide or (not columns and not is_named and _looks_wide(table, width, named)):
        has_corner = not first[0] or key(first[0]) == "id" or bool(role_of(_first_word(first[0])))
        has_words = not all(map(_is_value, first[1:]))
        return Layout(has_header or has_corner or has_words, {})
    if columns:
        roles = _given(columns, width)
    elif is_named:
        _check_no_rating_is_missed(table, named)
        roles = named
    else:
        roles = _by_position(table, width, named)
    if roles.keys() >= {"rating", "quantity"}:
        del roles["quantity"]
    return Layout(has_header or is_named or is_header(table, roles), roles)


def is_header(table: Table, roles: dict[str, int]) -> bool:
    """Whether the first row names the columns. A row of data with a bad rating does not."""
    cells, first = table.cells, table.row(0)
    recurs = any((cells[1:, k] == cells[0, k]).any() for k in (roles["user"], roles["item"]))
    if recurs or any(is_number(first[k]) for k in roles.values()):
        return False
    return any(stands_out(table, k) or role_of(first[k]) == role for role, k in roles.items())


def _first_word(text: str) -> str:
    return re.split(r"[\\/ ]", text)[0].removesuffix("s")


def _is_value(text: str) -> bool:
    return is_number(text) or key(text) in HOLES


def _sample(table: Table, index: int) -> list[str]:
    """Some cells of a column, from below any header."""
    codes = table.cells[int(len(table) > 1) : SAMPLE_ROWS, index]
    return [table.texts[code].strip() for code in codes]


def _holds_times(table: Table, index: int) -> bool:
    filled = list(filter(None, _sample(table, index)))
    return 2 * sum(_TIME.fullmatch(text) is not None for text in filled) > len(filled)


def _looks_wide(table: Table, width: int, named: dict[str, int]) -> bool:
    """Whether values stand where a long table has items, and each user has one row."""
    first, second = table.row(0), _sample(table, 1)
    if named.keys() - {"user"} and width <= 4:
        return False
    if 2 * sum(map(_is_value, second)) <= len(second):
        return False
    if not first[0]:
        return True
    if len(np.unique(table.cells[:, 0])) < len(table):
        return width > 6
    if width <= 4 and _holds_times(table, width - 1):
        return False
    has_gaps = any(key(text) in HOLES for text in second)
    return width > 4 or has_gaps or (width > 2 and (not _is_value(first[1]) or "user" in named))


def _given(columns: str, width: int) -> dict[str, int]:
    names = [key(name) for name in columns.split(",")]
    for name in set(names) - {*ROLES, "-", ""}:
        raise unknown("column", name, [*ROLES, "-"])
    if len(names) > width or names.count("user") != 1 or names.count("item") != 1:
        raise DeepVotingError(f"--columns must name user and item once, among {width} columns")
    return {name: index for index, name in enumerate(names) if name in ROLES}


def _by_position(table: Table, width: int, named: dict[str, int]) -> dict[str, int]:
    """User, item, rating and time in this order, but for the columns that a header names."""
    if width > 4:
        line = table.lines[table.cells[:, 4:].any(axis=1).argmax()]
        raise LineError(int(line), f"there are more than four columns; {_SAY_WHICH}")
    roles = dict(named) if any(stands_out(table, index) for index in range(width)) else {}
    free = [index for index in range(width) if index not in roles.values()]
    if len(free) > 2 and _holds_times(table, free[-1]):
        roles.setdefault("time", free.pop())
    wanted = ["user", "item", *([] if "quantity" in roles else ["rating"]), "time"]
    roles |= dict(zip([role for role in wanted if role not in roles], free, strict=False))
    if not {"user", "item"} <= roles.keys():
        raise DeepVotingError(f"it needs a column of users and one of items; {_SAY_WHICH}")
    return roles


def _check_no_rating_is_missed(table: Table, named: dict[str, int]) -> None:
    """Reading ratings as mere purchases would turn every dislike into a like."""
    if named.keys() & {"rating", "quantity"}:
        return
    for index, heading in enumerate(table.row(0)):
        is_unread = index not in named.values() and not re.search(r"(?i)(id|no|number)$", heading)
        if is_unread and stands_out(table, index) and not _holds_times(table, index):
            raise DeepVotingError(f"{quoted(heading)} may or may not be a rating; {_SAY_WHICH}")
