"""Logs of pairwise battles. Each is a ballot on two candidates, with the others unknown."""

import re
from dataclasses import replace

import numpy as np

from deepvoting.arrays import Bools, Integers
from deepvoting.errors import DeepVotingError
from deepvoting.formats.election import Account, Election, ReadOptions
from deepvoting.formats.lines import LineError, quoted
from deepvoting.formats.marks import accounted, check_dimensions
from deepvoting.formats.names import key, roster
from deepvoting.formats.sheets import vocabulary as words
from deepvoting.formats.sheets.voters import counts_in
from deepvoting.formats.table import Column, Table
from deepvoting.profile import Profile
from deepvoting.ranks import counts_from_weights, empty_ranks

_WINNER = re.compile(r"winner|won|result|outcome")
_PLAYER = r"(?:(?:model|player|team|system|agent|item|option|candidate|method)[ _-]?)?"
_SIDES = (
    re.compile(rf"{_PLAYER}(a|1)|left|home|white"),
    re.compile(rf"{_PLAYER}(b|2)|right|away|black"),
)
_TIE = re.compile(r"(tie|tied|draw|equal|both|neither)\b.*|both_?bad|=|1/2-1/2|½-½")
_SCORELINES = ("1-0", "0-1")

_FIRST, _SECOND, _TIED, _UNDECIDED, _UNCLEAR = range(5)


def columns_of_log(table: Table) -> list[int] | None:
    """Where the two sides and the winner stand, if this is a log of battles."""
    headers = [key(header) for header in table.row(table.header_index())]
    if "winner" in headers and "loser" in headers:
        return [headers.index(name) for name in ("winner", "loser", "winner")]
    first, second, winner = (
        [k for k, header in enumerate(headers) if pattern.fullmatch(header)]
        for pattern in (*_SIDES, _WINNER)
    )
    if len(winner) == 1 == len(first) == len(second):
        return first + second + winner
    others = [k for k, header in enumerate(headers) if header and header != "winner"]
    return others + winner if "winner" in headers and len(others) == 2 else None


def read_log(table: Table, columns: list[int], options: ReadOptions) -> Election:
    table = table.under_header(table.header_index())
    if not len(table):
        raise DeepVotingError("it has a header, but no battles")
    *sides, winner = map(table.column, columns)
    for side in sides:
        if "" in side.texts:
            line = table.lines[(side.which == side.texts.index("")).argmax()]
            raise LineError(int(line), f"this battle has no name under {quoted(side.header)}")
    names = roster(pair for side in sides for pair in zip(side.texts, side.uses, strict=True))
    position = {name: index for index, name in enumerate(names)}
    first, second, named = (
        np.array([position.get(key(text), -1) for text in each.texts], np.int32)[each.which]
        for each in (*sides, winner)
    )
    results = _results(named == first, named == second, sides, winner, table.lines)
    counted = (results != _UNDECIDED) & (first != second)
    weights = np.ones(len(table), np.int64)
    for index, header in enumerate(table.header):
        if words.COUNT.fullmatch(key(header)) and key(header) not in map(key, options.ignore):
            weights = counts_from_weights(
                counts_in(table.column(index), table.lines), weights.shape
            )
    profile = _merged(first, second, results, weights * counted, names)
    return replace(
        accounted(profile.with_unranked("unknown"), options, {}),
        read_as="a log of battles",
        account=Account(int(counted.sum()), blank=int((~counted).sum())),
    )


def _results(
    names_first: Bools, names_second: Bools, sides: list[Column], winner: Column, lines: Integers
) -> Integers:
    """A winner is given by name, or by side: as `a`, `left` or the side's header."""

    def meaning(text: str) -> int:
        for result, side in enumerate(sides):
            is_side = _SIDES[result].fullmatch(text) and not text.isdigit()
            if is_side or text in (key(side.header), _SCORELINES[result]):
                return result
        return _TIED if _TIE.fullmatch(text) else _UNCLEAR if text else _UNDECIDED

    by_side = np.array([meaning(key(text)) for text in winner.texts], np.int8)[winner.which]
    by_name = np.select([names_first, names_second], [_FIRST, _SECOND], _UNCLEAR).astype(np.int8)
    is_decided = (by_side < _TIED) | (by_side == _UNCLEAR)
    names_fit, sides_fit = (_UNCLEAR not in each[is_decided] for each in (by_name, by_side))
    results = (
        by_side if sides_fit and not names_fit else np.where(by_name < _TIED, by_name, by_side)
    )
    is_unclear, cause = results == _UNCLEAR, "is neither side of this battle, nor a tie"
    if names_fit == sides_fit and not is_unclear.any():
        is_unclear = (by_side < _TIED) & (results != by_side) & ~(names_first & names_second)
        cause = "could be a name or a side; rename that candidate"
    if is_unclear.any():
        row = is_unclear.argmax()
        raise LineError(int(lines[row]), f"{quoted(winner.texts[winner.which[row]])} {cause}")
    return np.asarray(results)


def _merged(
    first: Integers, second: Integers, results: Integers, weights: Integers, names: dict[str, str]
) -> Profile:
    """One ballot for each distinct battle, however often it was fought."""
    m, is_tie = len(names), results == _TIED
    check_dimensions(1, m)
    is_swapped = np.where(is_tie, first > second, results == _SECOND)
    upper, lower = np.where(is_swapped, second, first), np.where(is_swapped, first, second)
    totals = np.bincount((upper * m + lower) * 2 + ~is_tie, weights, 2 * m * m).reshape(m, m, 2)
    uppers, lowers, gaps = np.nonzero(totals)
    check_dimensions(len(gaps), m)
    ranks, ballots = empty_ranks((len(gaps), m)), np.arange(len(gaps))
    ranks.fill(m)
    ranks[ballots, uppers], ranks[ballots, lowers] = 0, gaps
    counts = counts_from_weights(totals[uppers, lowers, gaps], ballots.shape)
    return Profile._trusted(ranks, counts, tuple(names.values()))
