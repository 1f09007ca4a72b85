"""Reading what a recommender is asked about: pairs, lists of items, and one person's answers."""

import math
from collections.abc import Container, Mapping

from deepvoting.errors import DeepVotingError
from deepvoting.formats.numerals import is_number, numbers_in
from deepvoting.formats.table import Column, Table
from deepvoting.recommend.ids import id_texts
from deepvoting.recommend.reading.layouts import is_header
from deepvoting.recommend.reading.sources import (
    Source,
    id_column,
    is_file,
    is_frame,
    opened,
    role_of,
    roles_in,
    stands_out,
)


def read_pairs(source: Source) -> tuple[Column, Column]:
    """The columns of users and of items. Others, such as a true rating, are not read."""
    with opened(source) as table:
        if table.cells.shape[1] < 2:
            raise DeepVotingError("it has one column; it needs a user and an item on each line")
        roles = roles_in(table.row(0))
        is_named = {"user", "item"} <= roles.keys() and (is_file(source) or is_frame(source))
        roles = roles if is_named else {"user": 0, "item": 1, "rating": table.cells.shape[1] - 1}
        if is_frame(source) or (is_file(source) and (is_named or is_header(table, roles))):
            table = table.under_header(0)
        if not len(table):
            raise DeepVotingError("it has a header and no pairs")
        return id_column(table, roles["user"], "user"), id_column(table, roles["item"], "item")


def read_items(source: Source, known: Container[str] = ()) -> list[str]:
    """The ids in a file's or frame's column of items, else in its first, or in a collection."""
    if not is_file(source) and not is_frame(source):
        return id_texts(source)
    with opened(source, rarer=("::",)) as table:
        body, roles = _below_header(table, known, source)
        return id_column(body, roles.get("item", 0), "item").texts


def read_answers(source: Source, known: Container[str] = ()) -> dict[str, float]:
    """One person's ratings, from a mapping or a table of item and rating. Blanks are skipped."""
    if isinstance(source, Mapping) and not source:
        return {}
    with opened(source.items() if isinstance(source, Mapping) else source) as table:
        body, roles = _below_header(table, known, source)
        if table.cells.shape[1] < 2:
            raise DeepVotingError("it needs an item and a rating on each line")
        items = id_column(body, roles.get("item", 0), "item")
        column = body.column(roles.get("rating", roles.get("quantity", table.cells.shape[1] - 1)))
        [values] = numbers_in([column], body.lines, "a rating")
    answers = zip(items.which.tolist(), values.tolist(), strict=True)
    return {items.texts[item]: value for item, value in answers if not math.isnan(value)}


def _below_header(
    table: Table, known: Container[str], source: Source
) -> tuple[Table, dict[str, int]]:
    first = table.row(0)
    is_data = first[0] in known or any(map(is_number, first))
    has_words = any(map(role_of, first)) or first[0].casefold() == "id" or stands_out(table, 0)
    if is_frame(source) or (is_file(source) and has_words and not is_data):
        return table.under_header(0), roles_in(first)
    return table, {}
