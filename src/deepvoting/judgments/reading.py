"""A panel from a file or a data frame."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from deepvoting.files import PathLike, read_bytes
from deepvoting.formats.lines import naming_file, text_of
from deepvoting.formats.table import read_table
from deepvoting.judgments import jagg
from deepvoting.judgments import sheet as sheets
from deepvoting.judgments.agenda import as_list, parse_constraints
from deepvoting.judgments.limits import DEFAULT_SECONDS
from deepvoting.judgments.panel import Panel


def read_panel(
    source: PathLike | Any,
    constraints: Iterable[str] = (),
    *,
    sheet: str = "",
    ignore: Iterable[str] = (),
    time_limit: float = DEFAULT_SECONDS,
) -> Panel:
    """The panel in a CSV, TSV, xlsx or `.jagg` file, or in a pandas or polars frame.

    `sheet` picks a workbook's sheet, and `ignore` names columns that are no issue. `time_limit`
    is for checking that each judge is consistent.
    """
    parsed = parse_constraints(constraints)
    if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".jagg":
        content = read_bytes(source)
        with naming_file(source):
            return jagg.panel_in(text_of(content), parsed, time_limit)
    table = read_table(source, sheet)
    with naming_file(source):
        return sheets.panel_in(table, parsed, as_list(ignore), time_limit)
