"""When ratings were given. Only the order of the times matters."""

import re
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
from dateutil import parser

from deepvoting.arrays import Floats, Integers
from deepvoting.formats.lines import LineError, quoted
from deepvoting.formats.table import Column

_DAY_AND_MONTH = re.compile(r"([0-9]{1,2})([./-])([0-9]{1,2})\2[0-9]{2,4}\b")
_DEFAULTS = datetime(2000, 1, 1)


def times_in(column: Column, lines: Integers) -> Floats:
    """Numbers as they are, and dates as seconds. A missing time is the earliest."""
    with suppress(ValueError):
        return np.array([float(text or "-inf") for text in column.texts])[column.which]

    def fault(index: int, cause: str) -> LineError:
        line = int(lines[(column.which == index).argmax()])
        return LineError(line, f"{quoted(column.texts[index])} {cause}; write it as 2024-01-31")

    def seconds(day_first: bool) -> Floats:
        result = np.full(len(column.texts), -np.inf)
        for index, text in enumerate(column.texts):
            try:
                result[index] = _seconds(text, day_first) if text else -np.inf
            except ValueError, OverflowError:
                raise fault(index, "is not a time") from None
        return result

    dates = {k: m for k, text in enumerate(column.texts) if (m := _DAY_AND_MONTH.match(text))}
    day_first = any(date[2] == "." or int(date[1]) > 12 for date in dates.values())
    month_first = [index for index, date in dates.items() if int(date[3]) > 12]
    if day_first and month_first:
        raise fault(month_first[0], "has the month first, unlike other dates")
    result = seconds(day_first)
    if dates and not day_first and not month_first:
        order, other = np.argsort(result), np.argsort(seconds(day_first=True))
        if (order != other).any():
            raise fault(
                next(k for k in dates if dates[k][1] != dates[k][3]), "could be day or month first"
            )
    return result[column.which]


def _seconds(text: str, day_first: bool) -> float:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        day_first = day_first and _DAY_AND_MONTH.match(text) is not None
        moment = parser.parse(text, default=_DEFAULTS, dayfirst=day_first)
    return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
