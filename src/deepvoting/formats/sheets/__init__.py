"""Ballots in tables: exports of forms, and cast vote records."""

import csv
import io
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from deepvoting.errors import DeepVotingError, unknown
from deepvoting.formats import table as tables
from deepvoting.formats.election import Election, ReadOptions
from deepvoting.formats.lines import LineError, quoted, some_quoted
from deepvoting.formats.marks import repaired
from deepvoting.formats.names import key
from deepvoting.formats.sheets import vocabulary as words
from deepvoting.formats.sheets.battles import columns_of_log, read_log
from deepvoting.formats.sheets.layouts import READERS, Sheet
from deepvoting.formats.sheets.leaderboards import is_leaderboard, read_leaderboard
from deepvoting.formats.sheets.questions import DESCRIPTIONS, fills_gaps, the_question
from deepvoting.formats.sheets.voters import counts_in, rows_to_keep
from deepvoting.formats.table import Column, Table

_MOST_COLUMNS = 20_000
_SAMPLE_ROWS = 500


def parse(text: str, path: Path, options: ReadOptions) -> Election:
    separator = tables.separator_of(text)
    table = tables.from_text(text, separator)
    if (
        separator == ";"
        and not columns_of_log(table)
        and _lacks_header(table, table.header_index())
    ):
        table = tables.from_text(text, ",")  # One column of orders such as A;B;C.
    return from_table(table, options)


def from_table(table: Table, options: ReadOptions) -> Election:
    if log := columns_of_log(table):
        return read_log(table, log, options)
    table, notes = _body(table)
    if table.cells.shape[1] > _MOST_COLUMNS:
        raise DeepVotingError(f"it is past the limit of {_MOST_COLUMNS:,} columns")
    if options.cells == "scores" and is_leaderboard(table, options):
        election = read_leaderboard(table, options)
        return replace(election, notes=(*notes, *election.notes))
    _check_no_totals(table)
    roles = _roles(table, options)
    identities = [table.column(index) for index in roles["identity"]]
    keep = rows_to_keep(identities, table.lines, options.duplicates)
    if not keep.all():
        table = table[np.flatnonzero(keep)]

    columns = [table.column(index) for index in roles["other"]]
    question = the_question(columns, options)
    start = table[:_SAMPLE_ROWS]
    if misnamed := [k for k in roles["bookkeeping"] if fills_gaps(start.column(k), question)]:
        columns = [table.column(index) for index in sorted([*roles["other"], *misnamed])]
        question = the_question(columns, options)
    used = [part.column for part in question.parts]
    _check_nothing_spills(table, [column for column in columns if column not in used])
    ballots = READERS[question.layout](Sheet(question, table.lines, options))
    counts = np.ones(len(table), np.int64)
    if len(roles["count"]) > 1:
        raise DeepVotingError("several columns could be the count; leave some out with --ignore")
    for column in map(table.column, roles["count"]):
        counts = counts_in(column, table.lines)
        notes.append(f"Each row counts as many times as {quoted(column.header)} says.")
    election = repaired(ballots.marks, counts, ballots.names, options)

    if private := table.cells.shape[1] - len(columns) - len(roles["count"]):
        notes.append(f"Bookkeeping columns, which are not read into the count: {private}.")
    if unread := [c.header for c in columns if c not in used and c.header]:
        notes.append(f"Other columns left out: {some_quoted(unread)}.")
    cells = ", whose scores are taken as rankings" if ballots.are_scores else ""
    return replace(
        election,
        read_as=f"a table with {DESCRIPTIONS[question.layout]}{cells}",
        account=replace(election.account, duplicates=int((~keep).sum())),
        notes=(*notes, *election.notes),
        had_scores=ballots.are_scores,
    )


def _body(table: Table) -> tuple[Table, list[str]]:
    """The rows of ballots under their header, and a note on any lines above."""
    if table.cells.shape[1] == 1 or not table.cells[:, 1:].any():
        return _lone_column(table)
    index = table.header_index()
    if _lacks_header(table, index):
        raise LineError(
            int(table.lines[index]),
            "this looks like a ballot, where a header should be; add one, such as '1st,2nd,3rd'",
        )
    notes = [f"Lines above the header, taken as a title: {index}."] if index else []
    # Qualtrics has codes such as Q1_2, then the questions' texts, then perhaps ids in JSON.
    below = [table.row(k) for k in range(index + 1, min(index + 3, len(table)))]
    coded = [k for k, cell in enumerate(table.row(index)) if re.fullmatch(r"Q[\w.]*_\d+", cell)]
    has_ids = len(below) == 2 and any("ImportId" in cell for cell in below[1])
    if has_ids or (coded and below and all(" - " in below[0][k] for k in coded)):
        table = table.under_header(index + 1)[int(has_ids) :]
    else:
        table = table.under_header(index)
    if not len(table):
        raise DeepVotingError("it has a header, but no ballots")
    return table, notes


def _check_no_totals(table: Table) -> None:
    for code in table.cells[-1]:
        if key(table.texts[code]) in words.TOTALS and not (table.cells[:-1] == code).any():
            raise LineError(int(table.lines[-1]), "this looks like totals, not a ballot; delete it")


def _lone_column(table: Table) -> tuple[Table, list[str]]:
    """Orders with or without a header: they start at the first row that shares a name."""
    rows = [
        set(map(key, re.split("[>;,=]", table.row(k)[0]))) - {""}
        for k in range(min(200, len(table)))
    ]
    shared = (k for k, names in enumerate(rows) if any(names & later for later in rows[k + 1 :]))
    start = next(shared, len(rows) - 1)
    start = min([start, *(k for k in range(start) if ">" in table.row(k)[0])])
    notes = [f"Lines above the first ballot, taken as a header: {start}."] if start else []
    return replace(table[start:], cells=table.cells[start:, :1]), notes


def _lacks_header(table: Table, index: int) -> bool:
    """Whether the row's cells come again below it, as names do and headers do not."""
    cells = set(map(key, table.row(index))) - {""}
    below = {key(table.texts[code]) for code in np.unique(table.cells[index + 1 : index + 200])}
    are_ranks = all(words.rank_in_header(cell) for cell in cells)
    return 2 * len(cells & below) > len(cells) and not are_ranks


def _roles(table: Table, options: ReadOptions) -> dict[str, list[int]]:
    headers = [key(header) for header in table.header] or [""]
    ignored = set(map(key, options.ignore))
    for name in ignored - {*headers, *map(str, range(1, len(headers) + 1))}:
        raise unknown("column to ignore:", name, filter(None, table.header))
    roles: dict[str, list[int]] = {"identity": [], "count": [], "bookkeeping": [], "other": []}
    for index, header in enumerate(headers):
        sample = [table.texts[code].strip() for code in table.cells[:50, index] if code]
        has_emails = 2 * sum(bool(words.EMAIL.fullmatch(text)) for text in sample) > len(sample)
        has_orders = any(set(text) & set(">;,") for text in sample)
        if header in ignored or str(index + 1) in ignored:
            continue
        if words.IDENTITY.fullmatch(header) or (has_emails and not words.rank_in_header(header)):
            role = "identity"
        elif words.COUNT.fullmatch(header):
            role = "count"
        elif words.BOOKKEEPING.fullmatch(header) and not (header == "ballot" and has_orders):
            role = "bookkeeping"
        else:
            role = "other"
        roles[role].append(index)
    return roles


def _check_nothing_spills(table: Table, unread: list[Column]) -> None:
    """A cell past the last header is a row out of step with it, as after an unquoted comma."""
    width = max((index for index, header in enumerate(table.header, start=1) if header), default=1)
    for column in unread:
        if column.number > width and (filled := table.cells[:, column.number - 1] != 0).any():
            raise LineError(
                int(table.lines[filled.argmax()]),
                "this row has more cells than the header; put quotes around a name with a comma",
            )


def render(election: Election, path: Path) -> str:
    """A column for each candidate. No cell starts with a name, so none is run as a formula."""
    profile, text = election.profile, io.StringIO()
    labels = [*map(_ordinal, range(1, len(profile.candidates) + 1)), ""]
    writer = csv.writer(text, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
    writer.writerow(["Count", *(f"Rank [{name}]" for name in profile.candidates)])
    for ranks, count in zip(profile.ranks.tolist(), profile.counts.tolist(), strict=True):
        writer.writerow([count, *(labels[rank] for rank in ranks)])
    return text.getvalue()


def _ordinal(number: int) -> str:
    endings = {} if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"
