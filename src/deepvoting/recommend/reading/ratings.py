"""Reading ratings or purchases, from a long table or a wide one."""

from collections import Counter
from dataclasses import replace
from itertools import filterfalse

import numpy as np

from deepvoting.arrays import Bools, Floats, Integers
from deepvoting.errors import DeepVotingError
from deepvoting.formats.lines import LineError, naming_file, quoted, some_quoted
from deepvoting.formats.names import key
from deepvoting.formats.numerals import numbers_in
from deepvoting.formats.sheets.vocabulary import TOTALS
from deepvoting.formats.table import Table
from deepvoting.recommend.dataset import Cells
from deepvoting.recommend.ids import Ids
from deepvoting.recommend.limits import MAX_RATING
from deepvoting.recommend.ratings import Ratings
from deepvoting.recommend.reading.layouts import layout_of
from deepvoting.recommend.reading.sources import Source, id_column, is_frame, opened
from deepvoting.recommend.reading.times import times_in


def read_ratings(
    source: Source, *, columns: str | None = None, wide: bool = False, sheet: str = ""
) -> Ratings:
    """Read a file, a pandas or polars frame, or rows such as `(user, item, rating)`.

    The layout is found from the header or the cells. To settle it yourself, give `columns`, such
    as `"item,user,-,quantity"`, or `wide` for a matrix with a row for each user.
    """
    if isinstance(source, Ratings):
        return source
    with opened(source, sheet) as table:
        has_header, roles = layout_of(table, columns, wide, is_frame(source))
        body = table.under_header(0) if has_header else table
        if not len(body):
            raise DeepVotingError("it has a header and no ratings")
        ratings = _long(body, roles, source) if roles else _wide(body)
        if not len(ratings):
            raise DeepVotingError("it has no ratings")
    notes = (*ratings.notes, *_lookalikes(ratings.users), *_lookalikes(ratings.items))
    return replace(ratings, notes=notes).without_repeats()


def _lookalikes(ids: Ids) -> list[str]:
    """A note if two ids may be one, spelled in two ways."""
    first: dict[str, str] = {}
    for text in filterfalse(str.isdecimal, ids):
        if (other := first.setdefault(key(text), text)) != text:
            return [f"Kept apart ids that look alike, such as {some_quoted([other, text])}."]
    return []


def _long(table: Table, roles: dict[str, int], source: Source) -> Ratings:
    users, by_user = Ids.of(id_column(table, roles["user"], "user"))
    items, by_item = Ids.of(id_column(table, roles["item"], "item"))
    _check_nothing_spills(table)
    values = np.ones(len(table))
    if kind := next((role for role in ("rating", "quantity") if role in roles), None):
        [values] = numbers_in([table.column(roles[kind])], table.lines, f"a {kind}", holes=())
        _refuse(abs(values) > MAX_RATING, table.lines, f"the {kind} is past ±{MAX_RATING:,}")
    if kind == "quantity":
        _refuse(values < 0, table.lines, "the quantity is below 0; take returns out")

    def times() -> Floats:
        with naming_file(source):
            return times_in(table.column(roles["time"]), table.lines)

    places = ", ".join(
        f"{role} from {quoted(table.header[k]) if table.header else f'column {k + 1}'}"
        for role, k in sorted(roles.items(), key=lambda role: role[1])
    )
    cells, timed = Cells(by_user, by_item, values), times if "time" in roles else None
    ratings = Ratings(users, items, cells, kind != "rating", times=timed)
    if ratings.purchases and not values.all():
        ratings = ratings[values > 0]
    return replace(ratings, notes=(f"Took {places}.",))


def _wide(table: Table) -> Ratings:
    _check_nothing_spills(table)
    users, by_user = Ids.of(id_column(table, 0, "user"))
    width = table.cells.shape[1]
    for name in (users.texts[by_user[-1]], table.header[-1] if table.header else ""):
        if key(name) in {*TOTALS, "mean"}:
            raise DeepVotingError(f"{quoted(name)} looks like totals, not ratings; delete it")
    names = list(table.header) or [str(index) for index in range(width)]
    kept = [index for index in range(1, width) if names[index]]
    for name, uses in Counter(names[index] for index in kept).items():
        if uses > 1:
            raise DeepVotingError(f"the item {quoted(name)} heads two columns; merge them")
    for index in set(range(1, width)) - set(kept):
        _refuse(table.cells[:, index] != 0, table.lines, f"column {index + 1} has no heading")
    items = Ids.sorted(names[index] for index in kept)
    matrix = np.array(numbers_in([table.column(k) for k in kept], table.lines, "a rating")).T
    matrix = matrix.reshape(len(table), len(kept))
    _refuse(
        (abs(matrix) > MAX_RATING).any(axis=1), table.lines, f"a rating is past ±{MAX_RATING:,}"
    )
    rows, columns = np.nonzero(~np.isnan(matrix))
    cells = Cells(by_user[rows], items.find(names[k] for k in kept)[columns], matrix[rows, columns])
    note = "Took each row for a user and each column for an item. If not, give --columns."
    return Ratings(users, items, cells, notes=(note,))


def _check_nothing_spills(table: Table) -> None:
    """A decimal comma in a comma-separated file would otherwise lose half a star unseen."""
    if table.header:
        width = max(index for index, name in enumerate(["-", *table.header]) if name)
        spills = table.cells[:, width:].any(axis=1)
        _refuse(spills, table.lines, "it has more cells than the header; quote any with a comma")


def _refuse(faulty: Bools | np.bool_, lines: Integers, cause: str) -> None:
    if faulty.any():
        raise LineError(int(lines[faulty.argmax()]), cause)
