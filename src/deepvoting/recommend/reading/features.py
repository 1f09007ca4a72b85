"""Reading a table of items or users: ids, titles, tag lists and degrees."""

import re
from collections.abc import Container, Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import hstack

from deepvoting.arrays import Floats, Integers
from deepvoting.errors import DeepVotingError
from deepvoting.formats.lines import quoted
from deepvoting.formats.names import key, tidy
from deepvoting.formats.numerals import HOLES, is_number, numbers_in
from deepvoting.formats.table import Column, Table
from deepvoting.recommend.dataset import Cells
from deepvoting.recommend.features import Features, Labels
from deepvoting.recommend.ids import Ids, id_texts
from deepvoting.recommend.limits import MAX_FEATURES, check_size
from deepvoting.recommend.matrices import Sparse, empty, sparse
from deepvoting.recommend.reading.sources import Source, id_column, is_frame, opened, role_of

_NO_TAG = HOLES | {"(no genres listed)"}
_TRUTH = {"yes": 1.0, "true": 1.0, "x": 1.0, "y": 1.0, "no": 0.0, "false": 0.0, "n": 0.0}
_FEW_TAGS = 50  # More tags than this that hardly ever recur are free text or codes.


def read_features(
    source: Source, side: str, known: Container[str], cuts: Mapping[str, list[float]] = {}
) -> Features:
    """Read a table of the `side` "item" or "user". Some of its ids may be `known` from ratings.

    A column of numbers from 0 to 1 is one feature. Other numbers are cut into four tags at their
    quartiles, or at `cuts`. Text is a list of tags. A mapping gives each id its tags, or
    a mapping of its own from features to values.
    """
    if source is None:
        return Features.none()
    if isinstance(source, Mapping):
        source = _as_rows(source, side)
    with opened(source, rarer=("::",)) as table:
        if is_frame(source) or _has_header(table, known):
            table = table.under_header(0)
        if not len(table):
            raise DeepVotingError(f"it has a header and no {side}s")
        roles = [role_of(heading) for heading in table.header]
        roles += [side if key(heading) == "id" else "" for heading in table.header]
        place = roles.index(side) % len(table.header) if side in roles else 0
        ids, rows = Ids.of(id_column(table, place, side))
        columns = [table.column(k) for k in range(table.cells.shape[1]) if k != place]
        columns = [column for column in columns if any(column.texts)]
        if table.header:  # A column with no heading is a frame's saved index.
            columns = [column for column in columns if column.header]
        titles = {}
        if title := next(filter(_holds_titles, columns), None):
            columns.remove(title)
            named = zip(ids.texts[rows], title.which, strict=True)
            titles = {id: tidy(title.texts[text]) for id, text in named if title.texts[text]}
        reader = _Reader(table, dict(cuts))
        names, degrees = reader.features(columns)
        check_size("features", len(names), MAX_FEATURES, "take out columns of free text")
    labels = Labels(ids, titles, Ids(names), reader.cuts)
    return Features(labels, _merged(degrees, rows, len(ids)), tuple(reader.notes))


def _as_rows(described: Mapping[object, Any], side: str) -> list[list[object]]:
    records = [
        each if isinstance(each, Mapping) else {"tags": "|".join(id_texts(each))}
        for each in described.values()
    ]
    headings = list(dict.fromkeys(heading for record in records for heading in record))
    rows = ([id, *map(record.get, headings)] for id, record in zip(described, records, strict=True))
    return [[side, *headings], *rows]


class _Reader:
    """Turns columns into features, and keeps account of how."""

    def __init__(self, table: Table, cuts: dict[str, list[float]]) -> None:
        self.table, self.cuts = table, cuts
        self.notes: list[str] = []

    def features(self, columns: list[Column]) -> tuple[list[str], Sparse]:
        names: list[str] = []
        blocks = [empty(len(self.table), 0)]
        for column in columns:
            heading = key(column.header) or f"column {column.number}"
            values = self._numbers(column)
            if values is None:
                own, block = self._tags(column, heading, f"{heading}: " if len(columns) > 1 else "")
            elif heading not in self.cuts and np.nanmin(values) >= 0 and np.nanmax(values) <= 1:
                rows = np.flatnonzero(values > 0)
                own, block = [heading], sparse(rows, 0 * rows, values[rows], (len(values), 1))
            else:
                own, block = self._bands(values, heading)
            if set(own) & set(names):
                raise DeepVotingError(f"two columns are headed {quoted(heading)}; rename one")
            names += own
            blocks.append(block)
        return names, hstack(blocks, format="csr")

    def _numbers(self, column: Column) -> Floats | None:
        """The column's values, if it is one of numbers or of yes and no."""
        words = [key(text) for text in column.texts]
        if not (filled := [word for word in words if word not in HOLES]):
            return None
        if set(filled) <= _TRUTH.keys():
            return np.array([_TRUTH.get(word, 0.0) for word in words])[column.which]
        # A word among fractions is a slip. Among whole numbers, such as postcodes, it is a tag.
        numerals = list(filter(is_number, filled))
        are_fractions = 2 * len(numerals) > len(filled) and not all(map(str.isdecimal, numerals))
        if len(numerals) < len(filled) and not are_fractions:
            return None
        return numbers_in([column], self.table.lines, "a number")[0]

    def _tags(self, column: Column, heading: str, prefix: str) -> tuple[list[str], Sparse]:
        lists = [{key(tag) for tag in re.split("[|;,]", text)} - _NO_TAG for text in column.texts]
        tags = Ids.sorted(*lists)
        if len(tags) > _FEW_TAGS and column.uses @ list(map(len, lists)) < 1.2 * len(tags):
            self.notes.append(f"Left out {quoted(heading)}, which differs in nearly every row.")
            return [], empty(len(self.table), 0)
        texts = np.repeat(np.arange(len(lists)), list(map(len, lists)))
        numbers = tags.find(tag for each in lists for tag in each)
        by_text = sparse(texts, numbers, np.ones(len(texts)), (len(lists), len(tags)))
        return [prefix + tag for tag in tags], by_text[column.which]

    def _bands(self, values: Floats, heading: str) -> tuple[list[str], Sparse]:
        rows = np.flatnonzero(~np.isnan(values))
        quartiles = np.quantile(values[rows], [0.25, 0.5, 0.75], method="higher")
        cuts = self.cuts.setdefault(heading, np.unique(quartiles).tolist())
        bands = np.searchsorted(cuts, values[rows], side="right")
        self.notes.append(f"Cut {quoted(heading)} into {len(cuts) + 1} bands.")
        names = [f"{heading}: {band}" for band in _band_names(cuts)]
        return names, sparse(rows, bands, np.ones(len(rows)), (len(values), len(names)))


def _band_names(cuts: list[float]) -> Iterator[str]:
    yield f"under {cuts[0]:.15g}"
    yield from (f"{low:.15g} to under {high:.15g}" for low, high in pairwise(cuts))
    yield f"{cuts[-1]:.15g} or more"


def _has_header(table: Table, known: Container[str]) -> bool:
    first = table.row(0)
    return not (first[0] in known or is_number(first[0]) or any("|" in cell for cell in first))


def _holds_titles(column: Column) -> bool:
    if column.header:
        return role_of(column.header) == "title"
    is_plain = not any("|" in text for text in column.texts) and not all(
        map(is_number, column.texts)
    )
    return column.number == 2 and is_plain and bool(column.uses.mean() < 1.1)


def _merged(by_line: Sparse, rows: Integers, count: int) -> Sparse:
    """One row for each id. An id on several lines has the features of them all."""
    cells = Cells.of(by_line)
    merged = cells._replace(users=rows[cells.users]).as_matrix((count, by_line.shape[1]))
    merged.data.clip(max=1, out=merged.data)
    return merged
