"""A market in a spreadsheet: a row for each person."""

import re
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np

from deepvoting.allocation.market import NO_TIES, Market, strict_ranking
from deepvoting.arrays import Integers
from deepvoting.errors import DeepVotingError
from deepvoting.files import PathLike
from deepvoting.formats.lines import LineError, naming_file, quoted
from deepvoting.formats.names import key, tidy
from deepvoting.formats.sheets import vocabulary as words
from deepvoting.formats.table import Table, read_table

_PERSON = ("person", "name", "student", "agent")
_OWN = ("own", "owns")
_BOOKKEEPING = re.compile(f"{words.BOOKKEEPING.pattern}|{words.IDENTITY.pattern}")
_TITLE_ROWS = 50


def read_market(source: PathLike | Any, *, sheet: str = "") -> Market:
    """From a CSV, TSV or xlsx file or a data frame, with a row for each `person`.

    A ranking stands in columns `1st`, `2nd`, ..., in one column as `a > b`, or as ranks under a
    column for each item. A column `own` is optional.
    """
    table = read_table(source, sheet)
    with naming_file(source):
        return _market_in(_body(table))


def _body(table: Table) -> Table:
    for index in range(min(len(table), _TITLE_ROWS)):
        if _column(table.row(index), _PERSON) is not None:
            if index + 1 == len(table):
                raise DeepVotingError("it has a header, but no people")
            return table.under_header(index)
    raise DeepVotingError("it needs a header with a column 'person', as in 'person,1st,2nd'")


def _column(header: Sequence[str], names: Sequence[str]) -> int | None:
    keys = list(map(key, header))
    return next((keys.index(name) for name in names if name in keys), None)


def _market_in(table: Table) -> Market:
    spellings = dict.fromkeys(words.SKIPS, "")

    @cache
    def item(text: str) -> str:
        return spellings.setdefault(key(text), tidy(text))

    who, own = _column(table.header, _PERSON), _column(table.header, _OWN)
    read = _layout(table, [k for k in range(len(table.header)) if k not in (who, own)])
    rankings, owns, lines = {}, {}, dict[str, int]()
    for line, cells in zip(table.lines.tolist(), table.cells, strict=True):
        try:
            if not (person := tidy(table.texts[cells[who]])):
                raise DeepVotingError("this row names no person")
            if lines.setdefault(key(person), line) != line:
                raise DeepVotingError(f"{person!r} is also on line {lines[key(person)]}; keep one")
            if own is not None and (owned := item(table.texts[cells[own]])):
                owns[person] = owned
            rankings[person] = strict_ranking(person, filter(None, map(item, read(cells))))
        except DeepVotingError as error:
            raise LineError(line, str(error)) from None
    ties = {name for name in spellings.values() if _is_tie(name, spellings)}
    for person, ranking in rankings.items() if ties else ():
        if tie := next(filter(ties.__contains__, ranking), None):
            raise LineError(lines[key(person)], f"{quoted(tie)} is a tie; {NO_TIES}")
    return Market(rankings, owns)


def _is_tie(name: str, known: Container[str]) -> bool:
    """Several names in a place are a tie only if each also stands alone, unlike "Flat 2, left"."""
    pieces = re.split("[;|,/~]", name.strip("{}"))
    return "=" in name or (len(pieces) > 1 and all(key(piece) in known for piece in pieces))


def _layout(table: Table, others: list[int]) -> Callable[[Integers], Iterable[str]]:
    """How to get from a row's cells to its ranking."""
    texts, header, is_used = table.texts, table.header, table.cells.max(axis=0)
    for k in others:
        if is_used[k] and not header[k]:
            line = table.lines[table.cells[:, k].nonzero()[0][0]]
            raise LineError(int(line), f"column {k + 1} has no header; name it or empty it")
    rank = cache(lambda code: words.rank_in_cell(texts[code]))

    def holds_ranks(k: int) -> bool:
        return all(0 < (rank(code) or 0) <= len(others) for code in table.cells[:, k] if code)

    def is_bookkeeping(k: int) -> bool:
        return bool(_BOOKKEEPING.fullmatch(key(header[k]))) and (k == 0 or not holds_ranks(k))

    columns = [k for k in others if header[k] and not is_bookkeeping(k)]
    places = {found[1]: k for k in columns if (found := words.rank_in_header(header[k]))}
    if not columns:
        raise DeepVotingError("it has no rankings; add columns such as '1st' and '2nd'")
    if sorted(places) == list(range(1, len(columns) + 1)):
        if header[columns[-1]].isdigit() and all(map(holds_ranks, columns)):
            raise DeepVotingError(
                "the numbers in the header could be ranks or items; write '1st' or 'room 1'"
            )
        in_order = np.array([places[place] for place in sorted(places)])
        return lambda cells: map(texts.__getitem__, cells[in_order].tolist())
    if len(columns) == 1 and not holds_ranks(columns[0]):
        cells_text = "".join(table.column(columns[0]).texts)
        sign = next((sign for sign in ">;" if sign in cells_text), ",")
        return lambda cells: texts[cells[columns[0]]].split(sign)

    def by_rank(cells: Integers) -> list[str]:
        ranked: dict[int, str] = {}
        for k, code in zip(columns, cells[columns].tolist(), strict=True):
            if (place := rank(code)) in ranked:
                raise DeepVotingError(f"{ranked[place]!r} and {header[k]!r} tie; {NO_TIES}")
            if place:
                ranked[place] = header[k]
            elif code and key(texts[code]) not in words.SKIPS:
                raise DeepVotingError(
                    f"{quoted(texts[code])} under {quoted(header[k])} is not a rank; the columns "
                    "must be 1st, 2nd, ... with items, or items with ranks from 1"
                )
        return [ranked[place] for place in sorted(ranked)]

    return by_rank
