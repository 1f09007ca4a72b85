"""The columns about voters: who they are, and how many a row stands for."""

import re
from fractions import Fraction

import numpy as np

from deepvoting.arrays import Array, Bools, Integers
from deepvoting.errors import DeepVotingError
from deepvoting.formats.lines import LineError, quoted
from deepvoting.formats.table import Column

_NOBODY = ("", "anonymous", "n/a", "-", "unknown", "redacted")
_COUNT = re.compile(r"[0-9]{1,30}(?:[.,][0-9]{1,20})?|[.,][0-9]{1,20}")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")


def rows_to_keep(identities: list[Column], lines: Integers, policy: str) -> Bools:
    """Which rows stand where a voter appears twice. Messages give lines, never identities."""
    keep = np.ones(len(lines), np.bool_)
    for column in identities if policy != "keep" else []:
        numbers = dict.fromkeys(_NOBODY, 0)
        by_text = [numbers.setdefault(text.casefold(), len(numbers)) for text in column.texts]
        voter = np.array(by_text)[column.which]
        rows = np.flatnonzero(keep & (voter > 0))[:: -1 if policy == "last" else 1]
        _, first, which = np.unique(voter[rows], return_index=True, return_inverse=True)
        again = np.flatnonzero(first[which] != np.arange(len(rows)))
        if len(again) and policy == "stop":
            pairs = (f"{lines[rows[first[which[k]]]]} and {lines[rows[k]]}" for k in again[:5])
            more = f", and {len(again) - 5:,} more" if len(again) > 5 else ""
            raise DeepVotingError(
                f"one voter has several rows, by column {column.number} (lines {'; '.join(pairs)}"
                f"{more}); choose with --duplicates first|last|keep"
            )
        keep[rows[again]] = False
    return keep


def counts_in(column: Column, lines: Integers) -> Array:
    counts: list[int | Fraction] = []
    for index, text in enumerate(column.texts):
        if not _COUNT.fullmatch(text) or _GROUPED.fullmatch(text):
            cause = "could be thousands or a decimal" if _GROUPED.fullmatch(text) else "is not one"
            raise LineError(
                int(lines[(column.which == index).argmax()]),
                f"{quoted(column.header)} needs a number of 0 or more, written like 1234 or "
                f"1.2340, and {quoted(text)} {cause}",
            )
        counts.append(int(text) if text.isdigit() else Fraction(text.replace(",", ".")))
    return np.array(counts)[column.which]
