"""A panel in a spreadsheet: a column for each issue, and a row for each judge."""

import re
from collections.abc import Sequence

import numpy as np

from deepvoting.arrays import Array, Integers
from deepvoting.errors import DeepVotingError, unknown
from deepvoting.formats.lines import LineError, quoted, some_quoted
from deepvoting.formats.names import key, tidy
from deepvoting.formats.sheets import vocabulary as words
from deepvoting.formats.sheets.voters import counts_in
from deepvoting.formats.table import Column, Table
from deepvoting.judgments.agenda import Agenda, Statement
from deepvoting.judgments.panel import VOTE_FORMS, Panel, answer_fault, check_size, vote_in

_JUDGE = re.compile(
    r"(judge|justice|juror|reviewer|referee|member|panell?ist|assessor|examiner|voter|expert)s?"
    r"([ _]name)?|name|"
)
_SUMMARIES = {"majority", "verdict", "outcome", "result", *words.TOTALS}


def panel_in(
    table: Table, constraints: Sequence[Statement], ignore: Sequence[str], seconds: float
) -> Panel:
    start = table.header_index()
    header_line, table = int(table.lines[start]), table.under_header(start)
    if 2 * sum(map(bool, map(vote_in, table.header))) > max(2, len(table.header)):
        raise LineError(header_line, "these look like answers; add a header, such as 'judge,p,q'")
    if not len(table):
        raise DeepVotingError("it has a header, but no judges")
    check_size(len(table), int(table.cells.any(axis=0).sum()))
    roles = _roles(table, ignore)
    issues, judges = roles["issue"], _judges(roles["judge"], table.lines)
    try:
        agenda = Agenda([column.header for column in issues], constraints)
    except DeepVotingError as error:
        raise LineError(header_line, str(error)) from None

    def blame(row: int, fault: str) -> DeepVotingError:
        judge = f"judge {quoted(judges[row])}" if judges[row] else "this judge"
        return LineError(int(table.lines[row]), f"{judge} {fault}")

    votes = np.stack([_votes(column) for column in issues], axis=1)
    if not votes.all():
        row, index = np.argwhere(votes == 0)[0]
        answer = issues[index].texts[issues[index].which[row]]
        raise blame(row, answer_fault(answer, agenda.names[index]))
    panel = Panel.from_votes(agenda, votes, _counts(roles["count"], table.lines), blame, seconds)
    unread = some_quoted([column.header for column in roles["other"]])
    panel.notes = (*([f"Columns left out: {unread}."] if unread else []), *agenda.unasked_notes())
    return panel


def _roles(table: Table, ignore: Sequence[str]) -> dict[str, list[Column]]:
    ignored = set(map(key, ignore))
    for name in ignored.difference(map(key, table.header)):
        raise unknown("column to ignore:", name, filter(None, table.header))
    roles: dict[str, list[Column]] = {"judge": [], "count": [], "issue": [], "other": []}
    for column in map(table.column, range(len(table.header))):
        if not column.header and column.number > 1 and any(column.texts):
            row = np.flatnonzero(table.cells[:, column.number - 1])[0]
            raise LineError(
                int(table.lines[row]), f"column {column.number} has no header; name it or empty it"
            )
        if column.header or any(column.texts):
            roles["other" if key(column.header) in ignored else _role(column)].append(column)
    return roles


def _role(column: Column) -> str:
    """Only `judge` and `count` are reserved. `status` is an issue if it holds answers."""
    header = key(column.header)
    if header in ("judge", "count"):
        return header
    answers = np.count_nonzero(_votes(column))
    if 2 * answers <= len(column.which) or column.texts == ["1"]:
        if words.COUNT.fullmatch(header):
            return "count"
        if _JUDGE.fullmatch(header) or words.IDENTITY.fullmatch(header):
            return "judge"
        if words.BOOKKEEPING.fullmatch(header) and column.texts != ["1"]:
            return "other"
    if not header:
        raise DeepVotingError("column 1 has no header; call it 'judge', or name its issue")
    if not answers and any(column.texts):
        raise DeepVotingError(
            f"no cell under {quoted(column.header)} is an answer; write {VOTE_FORMS}, call the "
            "column 'judge' if it names a judge in each row, or leave it out with --ignore"
        )
    return "issue"


def _votes(column: Column) -> Integers:
    return np.array(list(map(vote_in, column.texts)), np.int8)[column.which]


def _judges(columns: list[Column], lines: Integers) -> list[str]:
    """Each row's judge, by the column `judge` or else by the first one that names people."""
    if not columns:
        return [""] * len(lines)
    column = max(columns, key=lambda column: key(column.header) == "judge")
    judges = [tidy(column.texts[index]) for index in column.which.tolist()]
    seen: dict[str, int] = {}
    for judge, line in zip(judges, lines.tolist(), strict=True):
        if (name := key(judge)) in _SUMMARIES:
            raise LineError(line, f"{quoted(judge)} looks like a summary, not a judge; delete it")
        if name and seen.setdefault(name, line) != line:
            raise LineError(line, f"judge {quoted(judge)} is also on line {seen[name]}; keep one")
    return judges


def _counts(columns: list[Column], lines: Integers) -> Array | None:
    if len(columns) > 1:
        raise DeepVotingError("several columns could be the count; leave some out with --ignore")
    if not columns:
        return None
    counts = counts_in(columns[0], lines)
    if (is_broken := counts % 1 != 0).any():
        raise LineError(int(lines[is_broken.argmax()]), "a count is a whole number of judges")
    return counts
