"""Tables of scores with named tasks and candidates, wide or long. Each task is a voter."""

import re
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from deepvoting.arrays import Floats, Integers
from deepvoting.errors import DeepVotingError, unknown
from deepvoting.formats.election import Account, Election, ReadOptions
from deepvoting.formats.lines import LineError, quoted, some_quoted
from deepvoting.formats.marks import accounted, check_dimensions
from deepvoting.formats.names import key, roster
from deepvoting.formats.numerals import HOLES, is_number, numbers_in
from deepvoting.formats.scores import lower_is_better, scored_profile
from deepvoting.formats.sheets import vocabulary as words
from deepvoting.formats.sheets.questions import share_of
from deepvoting.formats.table import Column, Table

_NAMED = r"s?([ _-]?(name|id))?"
_CANDIDATE = re.compile(
    rf"(model|candidate|system|method|algorithm|agent|team|item|option){_NAMED}"
)
_TASK = re.compile(rf"(task|benchmark|data ?set|metric|criterion|voter|judge|fold|seed){_NAMED}")
_SCORE = re.compile(r"score|value|result|rating|accuracy")
_INDEX = re.compile(r"|#|index|id|unnamed: 0")
_SUMMARY = re.compile(r"\b(average|avg|mean|median|overall|total|sum|rank)\b")
_NO_TASK = re.compile(r"#?\s*(params?|parameters|(model )?size|year|votes|count|n)\b\s*(\(.*\))?")


class _Grid(NamedTuple):
    scores: Floats  # Tasks × candidates.
    tasks: list[str]
    candidates: list[str]
    shape: str
    weights: Any = 1
    weighted: bool = True


def is_leaderboard(table: Table, options: ReadOptions) -> bool:
    """Else its rows are plainly voters, as in a form's export."""
    labels, numeric = _columns(table, options)
    if key(options.candidates) not in ("", "columns") or _long_form(labels, numeric, options):
        return True
    headers = [key(header) for header in table.header]
    has_grid = any(words.question_and_name(column.header)[0] for column in numeric)
    if any(map(words.IDENTITY.fullmatch, headers)) or (has_grid and "timestamp" in headers):
        return False
    named = (key(column.header) for column in labels)
    return any(header == "name" or not words.BOOKKEEPING.fullmatch(header) for header in named)


def read_leaderboard(table: Table, options: ReadOptions) -> Election:
    labels, numeric = _columns(table, options)
    if not numeric:
        raise DeepVotingError("found no column of scores in it")
    if long_form := _long_form(labels, numeric, options):
        grid, used = _long(*long_form, numeric, table.lines), [long_form[0], *long_form[1]]
    else:
        used = [_names_column(labels, options)]
        grid = _wide(used[0], numeric, table.lines, options)
    grid = _without_ignored(
        grid, [*table.header, *map(str, range(1, len(table.header) + 1))], options
    )
    _check_no_summary(grid, options)
    order = sorted(range(len(grid.candidates)), key=lambda a: key(grid.candidates[a]))
    scores, names = grid.scores[:, order], [grid.candidates[a] for a in order]
    if options.missing == "unknown" and (unscored := np.isnan(scores).all(axis=0)).any():
        name = quoted(names[unscored.argmax()])
        raise DeepVotingError(f"{name} has no score at all; leave it out with --ignore")
    profile = scored_profile(
        scores, grid.tasks, names, options, grid.weights, weighted=grid.weighted
    )
    election = accounted(profile, options, {})

    lower = [
        t for t, low in zip(grid.tasks, lower_is_better(grid.tasks, options), strict=True) if low
    ]
    notes = [f"Tasks: {len(grid.tasks):,}. Lower is better in {some_quoted(lower) or 'none'}."]
    if holes := np.isnan(scores).sum():
        notes.append(f"Missing scores, taken as {options.missing}: {holes:,}.")
    if (profile.counts != 1).any():
        notes.append("Each task counts as a number of voters in proportion to its weight.")
    if unread := [column.header for column in labels if column not in used and column.header]:
        notes.append(f"Other columns left out: {some_quoted(unread)}.")
    return replace(
        election,
        read_as=f"a table of scores with {grid.shape}",
        account=Account(len(table)),
        notes=(*notes, *election.notes),
        had_scores=True,
    )


def _columns(table: Table, options: ReadOptions) -> tuple[list[Column], list[Column]]:
    """The columns of names, and those of numbers."""
    ignored, labels, numeric = set(map(key, options.ignore)), list[Column](), list[Column]()
    for column in map(table.column, range(len(table.header))):
        header = key(column.header)
        if header in ignored or str(column.number) in ignored or column.texts == [""] == [header]:
            continue
        is_named = any(p.fullmatch(header) for p in (_CANDIDATE, _TASK, _INDEX))
        is_text = share_of(column, HOLES, lambda text: not is_number(text)) > 0.5
        is_chosen = header == key(options.candidates)
        (labels if is_named or is_text or is_chosen else numeric).append(column)
    return labels, numeric


def _matching(columns: list[Column], pattern: re.Pattern[str]) -> list[Column]:
    return [column for column in columns if pattern.fullmatch(key(column.header))]


def _chosen(labels: list[Column], options: ReadOptions) -> list[Column]:
    """The column that --candidates names, if it names one."""
    if key(options.candidates) in ("", "rows", "columns"):
        return []
    if not (found := [c for c in labels if key(c.header) == key(options.candidates)]):
        choices = ["rows", "columns", *(column.header for column in labels)]
        raise unknown("choice for --candidates:", options.candidates, choices)
    return found


def _long_form(
    labels: list[Column], numeric: list[Column], options: ReadOptions
) -> tuple[Column, list[Column]] | None:
    """The columns of the candidates and of the tasks, if each row holds one score."""
    repeating = [column for column in labels if column.uses.max() > 1]
    is_narrow = len([c for c in numeric if not words.COUNT.fullmatch(key(c.header))]) == 1
    named = _chosen(labels, options) or _matching(labels, _CANDIDATE)
    if named and (tasks := [c for c in _matching(labels, _TASK) if c is not named[0]]):
        return named[0], tasks
    if not is_narrow or len(repeating) != 2 or (named and named[0] not in repeating):
        return None
    if not (named := named or [c for c in repeating if c not in _matching(repeating, _TASK)])[1:]:
        return (named[0], [c for c in repeating if c is not named[0]]) if named else None
    if not options.candidates:
        choices = " or ".join(f"--candidates {quoted(column.header)}" for column in repeating)
        raise DeepVotingError(f"say which column names the candidates: {choices}")
    rows, columns = repeating  # As they would stand in the wide table.
    return (rows, [columns]) if key(options.candidates) == "rows" else (columns, [rows])


def _long(candidate: Column, tasks: list[Column], numeric: list[Column], lines: Integers) -> _Grid:
    weights = [column for column in numeric if key(column.header).startswith("weight")]
    others = [column for column in numeric if column not in weights]
    if len(values := _matching(others, _SCORE) or others) != 1:
        found = some_quoted([column.header for column in values]) or "none"
        raise DeepVotingError(f"it needs one column of scores, and has {found}; use --ignore")
    names, column = _distinct(candidate, lines)
    parts = [_distinct(each, lines) for each in tasks]
    kinds, row = np.unique(np.stack([which for _, which in parts], 1), return_inverse=True, axis=0)
    check_dimensions(len(kinds), len(names))
    _check_once(row * len(names) + column, lines, "give a score for the same candidate and task")
    scores, weight = np.full((len(kinds), len(names)), np.nan), np.ones(len(kinds))
    scores[row, column] = numbers_in(values, lines, "a score")[0]
    for given in numbers_in(weights, lines, "a weight", holes=()):
        weight[row] = given
        if (differs := weight[row] != given).any():
            raise LineError(
                int(lines[differs.argmax()]), "this task has another weight further down"
            )
    titles = [
        " / ".join(texts[k] for (texts, _), k in zip(parts, kind, strict=True)) for kind in kinds
    ]
    shape = f"a row for each score, and the candidates under {quoted(candidate.header)}"
    return _Grid(scores, titles, names, shape, weight)


def _names_column(labels: list[Column], options: ReadOptions) -> Column:
    if not options.candidates:
        raise DeepVotingError("say where its candidates are, with --candidates rows|columns")
    if not labels:
        raise DeepVotingError("no column names the candidates; head one 'model' or 'candidate'")
    expected = _TASK if key(options.candidates) == "columns" else _CANDIDATE
    in_words = [column for column in labels if not all(map(is_number, column.texts))]
    distinct = [column for column in in_words if column.uses.max() == 1]
    return (
        _chosen(labels, options) or _matching(labels, expected) or distinct or in_words or labels
    )[0]


def _wide(label: Column, numeric: list[Column], lines: Integers, options: ReadOptions) -> _Grid:
    names, row = _distinct(label, lines)
    _check_once(row, lines, f"have the same name in column {label.number}")
    first_of: dict[str, int] = {}
    for column in numeric:
        if (first := first_of.setdefault(key(column.header), column.number)) != column.number:
            raise DeepVotingError(f"columns {first} and {column.number} have the same header")
    scores = np.stack(numbers_in(numeric, lines, "a score"))
    down, across = [names[k] for k in row], [column.header for column in numeric]
    grid = _Grid(scores, across, down, "a row for each candidate")
    if key(options.candidates) == "columns":
        grid = _Grid(scores.T, down, across, "a column for each candidate")
    check_dimensions(*grid.scores.shape)
    for a, name in enumerate(grid.candidates):
        if words.COUNT.fullmatch(key(name)) and key(name) not in map(key, options.ignore):
            if np.isnan(weights := grid.scores[:, a]).any():
                raise DeepVotingError(f"{quoted(name)} needs a number for every task")
            return grid._replace(
                scores=np.delete(grid.scores, a, axis=1),
                candidates=[other for other in grid.candidates if other != name],
                weights=weights,
                weighted=key(name).startswith("weight"),
            )
    return grid


def _distinct(column: Column, lines: Integers) -> tuple[list[str], Integers]:
    """The names in a column, whatever their spelling, and each row's."""
    if "" in column.texts:
        line = lines[(column.which == column.texts.index("")).argmax()]
        raise LineError(int(line), f"this row has no name in column {column.number}")
    names = roster(zip(column.texts, column.uses.tolist(), strict=True))
    position = {name: index for index, name in enumerate(names)}
    return list(names.values()), np.array([position[key(t)] for t in column.texts])[column.which]


def _check_once(cells: Integers, lines: Integers, fault: str) -> None:
    _, first, which = np.unique(cells, return_index=True, return_inverse=True)
    if len(again := np.flatnonzero(first[which] != np.arange(len(cells)))):
        both = f"{lines[first[which[again[0]]]]} and {lines[again[0]]}"
        raise DeepVotingError(f"lines {both} {fault}; keep one, or tell them apart")


def _without_ignored(grid: _Grid, columns: list[str], options: ReadOptions) -> _Grid:
    known, ignored = [*columns, *grid.tasks, *grid.candidates], set(map(key, options.ignore))
    for name in ignored - set(map(key, known)):
        raise unknown("name to ignore:", name, filter(None, known))
    tasks, candidates = (
        [k for k, name in enumerate(names) if key(name) not in ignored]
        for names in (grid.tasks, grid.candidates)
    )
    return grid._replace(
        scores=grid.scores[np.ix_(tasks, candidates)],
        tasks=[grid.tasks[k] for k in tasks],
        candidates=[grid.candidates[k] for k in candidates],
        weights=np.broadcast_to(grid.weights, len(grid.tasks))[tasks],
    )


def _check_no_summary(grid: _Grid, options: ReadOptions) -> None:
    """An average would vote for the very scales that a ranking sets aside."""
    confirmed = {key(str(name)) for name in (*options.weights, *options.lower_is_better)}
    for task, is_sum in zip(grid.tasks, _repeat_the_others(grid.scores), strict=True):
        text = key(task).replace("_", " ")
        if key(task) not in confirmed and (
            is_sum or _SUMMARY.search(text) or _NO_TASK.fullmatch(text)
        ):
            raise DeepVotingError(
                f"{quoted(task)} looks like a summary or a description, not a task; leave it out "
                f"with --ignore {task!r}, or count it with --weight {task + '=1'!r}"
            )
    for name in grid.candidates:
        if key(name) in words.TOTALS:
            raise DeepVotingError(f"{name!r} is no candidate; leave it out with --ignore {name!r}")


def _repeat_the_others(scores: Floats) -> list[bool]:
    """Which rows are the mean or the sum of all other rows, but for rounding."""
    full = scores[:, ~np.isnan(scores).any(axis=0)]
    if len(full) < 3 or full.shape[1] < 3:
        return [False] * len(scores)
    step = 10.0 ** -next((k for k in range(9) if (full == full.round(k)).all()), 9)
    rest, spread = full.sum(axis=0) - full, np.ptp(full, axis=1)
    gap = np.minimum(abs(rest - full).max(axis=1), abs(rest / (len(full) - 1) - full).max(axis=1))
    # Coarse scores can agree by chance, and equal tasks all agree with each other.
    is_sum = (gap <= 0.51 * step) & (spread > 30 * step)
    return list(is_sum & (is_sum.sum() == 1))
