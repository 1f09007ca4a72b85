"""Numbers in the cells of a table, as people and programs write them."""

import math
import re
from collections.abc import Collection, Sequence

import numpy as np

from deepvoting.arrays import Floats, Integers
from deepvoting.formats.lines import LineError, quoted
from deepvoting.formats.names import key
from deepvoting.formats.table import Column

HOLES = frozenset(["", "-", "--", "–", "—", "?", "∅", "n/a", "na", "#n/a", "nan", "none", "null"])

# A percent sign, a footnote's mark or an error bar may follow.
_NUMBER = re.compile(
    r"([-+−]?(?:[0-9]{1,3}(?:,[0-9]{3})+(?:\.[0-9]+)?|[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)"
    r"(?:[eE][-+]?[0-9]{1,3})?) ?%?[*†]*(?: ?± ?[0-9.,]+%?)?"
)
_LIKE_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?")


def is_number(text: str) -> bool:
    return _NUMBER.fullmatch(text) is not None


def numbers_in(
    columns: Sequence[Column], lines: Integers, what: str, holes: Collection[str] = HOLES
) -> list[Floats]:
    """Each column's cells as numbers, with NaN for `holes`. `what` names one in an error.

    Whether 1,234 is a decimal is settled by the other numbers in these columns.
    """

    def fault(column: Column, index: int, cause: str) -> LineError:
        line, text = lines[(column.which == index).argmax()], quoted(column.texts[index])
        place = f"under {quoted(column.header)}" if column.header else f"in column {column.number}"
        return LineError(int(line), f"{text} {place} {cause}")

    numerals = [[_numeral(text) for text in column.texts] for column in columns]
    decimal_marks = {
        "." if "." in numeral else ","
        for each in numerals
        for numeral in filter(None, each)
        if "." in numeral or ("," in numeral and not _LIKE_THOUSANDS.fullmatch(numeral))
    }
    result = []
    for column, each in zip(columns, numerals, strict=True):
        values = np.full(len(each), np.nan)
        for index, numeral in enumerate(each):
            if not numeral:
                if key(column.texts[index]) not in holes:
                    raise fault(column, index, f"is not {what}; write a number")
                continue
            if "," in numeral and _LIKE_THOUSANDS.fullmatch(numeral):
                if "." in numeral or numeral.count(",") > 1 or decimal_marks == {"."}:
                    numeral = numeral.replace(",", "")
                elif decimal_marks != {","}:
                    raise fault(
                        column, index, "could be thousands or a decimal; write 1234 or 1.234"
                    )
            values[index] = value = float(numeral.replace(",", ".").replace("−", "-"))
            if math.isinf(value):
                raise fault(column, index, "is too large")
        result.append(values[column.which])
    return result


def _numeral(text: str) -> str:
    return match[1] if (match := _NUMBER.fullmatch(text)) else ""
