"""From the cells of a question to marks, for each layout. Each distinct text is read once."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from deepvoting.arrays import Array, Floats, Integers
from deepvoting.errors import DeepVotingError
from deepvoting.formats.election import Layout, ReadOptions
from deepvoting.formats.lines import LineError, quoted
from deepvoting.formats.marks import OVERVOTE, Marks, check_dimensions
from deepvoting.formats.names import key, roster
from deepvoting.formats.scores import EVERY_TASK, ranks_from_scores
from deepvoting.formats.sheets import vocabulary as words
from deepvoting.formats.sheets.questions import Question
from deepvoting.formats.table import Column
from deepvoting.limits import MAX_CANDIDATES

# What one text says: the names marked at each place, from the column's own place on.
type Places = list[list[str]]

_SEVERAL_NAMES = re.compile(r"[;|=,]")


class Sheet(NamedTuple):
    question: Question
    lines: Integers
    options: ReadOptions

    def skips(self) -> set[str]:
        return words.SKIPS | set(map(key, self.options.skip_labels))

    def overvotes(self) -> set[str]:
        return words.OVERVOTES | set(map(key, self.options.overvote_labels))

    def fault(self, column: Column, text_index: int, cause: str) -> LineError:
        line, text = self.lines[(column.which == text_index).argmax()], column.texts[text_index]
        return LineError(int(line), f"{quoted(text)} under {quoted(column.header)} {cause}")


class Ballots(NamedTuple):
    marks: list[Marks]
    names: list[str]
    are_scores: bool = False


def _rank_columns(sheet: Sheet) -> Ballots:
    parts = sheet.question.parts
    _check_distinct(sheet, [str(part.rank) for part in parts], "the rank")
    first = min(part.rank for part in parts)
    for column, _, _ in parts:
        if column.header in column.texts and not column.header.isdigit():
            raise sheet.fault(column, column.texts.index(column.header), "repeats the header")
    known = {key(text) for part in parts for text in part.column.texts}

    def names_in(text: str) -> Places:
        """Several names are a tie only if each also stands alone, unlike "Lee, Ada"."""
        pieces = [piece for piece in _SEVERAL_NAMES.split(text) if piece.strip()]
        is_tie = len(pieces) > 1 and all(key(piece) in known for piece in pieces)
        return [pieces if is_tie else [text]]

    return _named(sheet, [(part.column, part.rank - first) for part in parts], names_in)


def _one_cell(sheet: Sheet) -> Ballots:
    column = sheet.question.parts[0].column
    # Spaced signs come first, so that a name may hold a bare one.
    signs = sorted([";", " > ", ">", ","], key=lambda s: -sum(s in t for t in column.texts[:500]))
    present = [sign for sign in signs if any(sign in text for text in column.texts)]
    order = next((sign for sign in present if sign != ","), ",")
    if order == ">" and not any(">" in text.replace(" > ", "") for text in column.texts):
        order = " > "
    tie = {" > ": " = ", ";": " = "}.get(order, "=")

    def places_in(text: str) -> Places:
        return [place.split(tie) for place in text.removesuffix(order).split(order)]

    return _named(sheet, [(column, 0)], places_in)


def _named(
    sheet: Sheet, columns: list[tuple[Column, int]], read: Callable[[str], Places]
) -> Ballots:
    """Marks from cells that hold names."""
    spellings: dict[str, int] = {}
    # For each column, a row of (text, place, spelling) for each name in its texts.
    entries = [
        np.fromiter(
            (
                number
                for index, text in enumerate(column.texts)
                for place, names in enumerate(read(text), start)
                for name in names
                for number in (index, place, spellings.setdefault(name, len(spellings)))
            ),
            np.int32,
        ).reshape(-1, 3)
        for column, start in columns
    ]
    uses = sum(
        np.bincount(rows[:, 2], column.uses[rows[:, 0]], len(spellings))
        for (column, _), rows in zip(columns, entries, strict=True)
    )
    skips, overvotes, used = sheet.skips(), sheet.overvotes(), np.asarray(uses, np.int64).tolist()
    names = roster(
        p for p in zip(spellings, used, strict=True) if key(p[0]) not in skips | overvotes
    )
    check_dimensions(len(sheet.lines), len(names))
    position = {name: index for index, name in enumerate(names)} | dict.fromkeys(
        overvotes, OVERVOTE
    )
    candidate = np.array([position.get(key(spelling), -2) for spelling in spellings], np.int16)
    marks = []
    for (column, _), rows in zip(columns, entries, strict=True):
        text, place, spelling = rows[candidate[rows[:, 2]] != -2].T
        marks.append(_for_each_row(column, Marks(text, place, candidate[spelling])))
    return Ballots(marks, list(names.values()))


def _for_each_row(column: Column, by_text: Marks) -> Marks:
    """Repeat the marks of each text, which are in order, for every row that holds it."""
    sizes = np.bincount(by_text.row, minlength=len(column.texts)).astype(np.int32)
    starts, each = sizes.cumsum(dtype=np.int32) - sizes, sizes[column.which]
    check_dimensions(len(each), 1, int(sizes.max()))
    row = np.arange(len(each), dtype=np.int32).repeat(each)
    shift = starts[column.which] - (each.cumsum(dtype=np.int32) - each)
    source = np.arange(len(row), dtype=np.int32) + shift[row]
    return Marks(row, by_text.place.astype(np.int16)[source], by_text.candidate[source])


def _candidate_columns(sheet: Sheet) -> Ballots:
    parts, cells = sheet.question.parts, sheet.options.cells
    names = [part.name for part in parts]
    _check_distinct(sheet, names, "the candidate")
    check_dimensions(len(sheet.lines), len(names))
    values = np.stack([_numbers(sheet, part.column) for part in parts], axis=1)
    if cells == "scores":
        levels = _places_by_score(values, names, sheet.options)
    else:
        _check_they_are_ranks(sheet, values)
        levels = np.nan_to_num(values, copy=False).astype(np.int16) - 1
    rows = [np.flatnonzero(column >= 0).astype(np.int32) for column in levels.T]
    marks = [
        Marks(row, levels[row, a], np.full(len(row), a, np.int16)) for a, row in enumerate(rows)
    ]
    return Ballots(marks, names, are_scores=cells == "scores")


def _numbers(sheet: Sheet, column: Column) -> Array:
    """Each row's rank or score, or NaN."""
    as_scores, skips, values = sheet.options.cells == "scores", sheet.skips(), []
    for index, text in enumerate(column.texts):
        value = words.score_in_cell(text)
        if value is None and not as_scores:
            value = words.rank_in_cell(text)
        if value is None and key(text) not in skips:
            raise sheet.fault(
                column,
                index,
                f"is not a {'score' if as_scores else 'rank'}; correct it, or if it means "
                "unranked, name it with --skip-label",
            )
        values.append(np.nan if value is None else value)
    return np.array(values, np.float64 if as_scores else np.float32)[column.which]


def _places_by_score(scores: Floats, names: list[str], options: ReadOptions) -> Integers:
    if options.weights or any(key(name) != EVERY_TASK for name in options.lower_is_better):
        raise DeepVotingError(
            "no column names its rows; head one 'task', or give --candidates rows"
        )
    for name in filter(lambda name: key(name) in words.TOTALS, names):
        raise DeepVotingError(f"{name!r} is no candidate; leave it out with --ignore")
    ranks = ranks_from_scores(-scores if options.lower_is_better else scores, options)
    return np.where(ranks == len(names), np.int16(-1), ranks)


def _check_they_are_ranks(sheet: Sheet, values: Floats) -> None:
    question, is_told = sheet.question, sheet.options.cells == "ranks"
    choose = "; say which with --ranks or --scores"
    most = MAX_CANDIDATES if is_told else max(len(question.parts), 1)
    is_worded = all(words.score_in_cell(t) is None for p in question.parts for t in p.column.texts)
    is_odd = (
        (values % 1 > 0)
        | (values < 1 - is_told)
        | (values > (MAX_CANDIDATES if is_worded else most))
    )
    if is_odd.any():
        row, index = np.argwhere(is_odd)[0]
        column = question.parts[index].column
        cause = f"is not a rank from 1 to {most}. If the cells are scores, give --scores; "
        cause += "" if is_told else "if they are ranks, --ranks; "
        raise sheet.fault(column, column.which[row], cause + "if it is no candidate, --ignore")
    if is_told or is_worded:
        return
    for part in question.parts:
        if not question.text and words.DOUBTFUL.fullmatch(key(part.name)):
            raise DeepVotingError(
                f"{quoted(part.name)} may not be a candidate; leave it out with --ignore, "
                "or count it with --ranks"
            )
    if words.SCORING.search(key(question.text)):
        raise DeepVotingError(f"{question} may hold scores and not ranks{choose}")
    if not _are_mostly_rankings(values):
        raise DeepVotingError(
            f"many rows repeat a number or have no 1, so they may be scores and not ranks{choose}, "
            "or leave out a column that is no candidate with --ignore"
        )


def _are_mostly_rankings(values: Floats) -> bool:
    ordered = np.sort(values[~np.isnan(values).all(axis=1)], axis=1)
    is_unusual = (ordered[:, 1:] == ordered[:, :-1]).any(axis=1) | (ordered[:, 0] != 1)
    return bool(is_unusual.sum() <= max(len(ordered) / 3, min(1, len(ordered) - 2)))


def _mark_columns(sheet: Sheet) -> Ballots:
    parts = sheet.question.parts
    _check_distinct(sheet, [f"{part.name} at rank {part.rank}" for part in parts], "the mark for")
    names: dict[str, str] = {}
    first, marks = min(part.rank for part in parts), []
    position: dict[str, int] = {}
    for column, name, rank in parts:
        for index, text in enumerate(column.texts):
            if key(text) not in words.MARKED | words.UNMARKED:
                raise sheet.fault(column, index, "is not a mark; write 1, x or nothing")
        names.setdefault(key(name), name)
        candidate = position.setdefault(key(name), len(position))
        is_marked = np.array([key(text) in words.MARKED for text in column.texts])
        row = np.flatnonzero(is_marked[column.which]).astype(np.int32)
        marks.append(Marks(row, *np.full((len(row), 2), [rank - first, candidate], np.int16).T))
    return Ballots(marks, list(names.values()))


def _check_distinct(sheet: Sheet, labels: Iterable[str], what: str) -> None:
    seen: dict[str, int] = {}
    for part, label in zip(sheet.question.parts, labels, strict=True):
        if (earlier := seen.setdefault(key(label), part.column.number)) != part.column.number:
            raise DeepVotingError(
                f"columns {earlier} and {part.column.number} are both for {what} {quoted(label)}; "
                "if they belong to two questions, leave one out with --ignore and its number"
            )


READERS: dict[Layout, Callable[[Sheet], Ballots]] = {
    "rank_columns": _rank_columns,
    "candidate_columns": _candidate_columns,
    "one_cell": _one_cell,
    "marks": _mark_columns,
}
