"""The one table reader: CSV, TSV, xlsx and data frames, as a header and numbered rows of text."""

import csv
import io
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, count, islice
from typing import Any

import numpy as np

from deepvoting.arrays import Array, Integers
from deepvoting.errors import DeepVotingError, unknown
from deepvoting.files import PathLike, read_bytes
from deepvoting.formats import plain
from deepvoting.formats.lines import LineError, naming_file, text_of
from deepvoting.formats.names import key, tidy
from deepvoting.limits import MAX_FILE_BYTES, MAX_TABLE_CELLS

_SEPARATORS = ",;\t"
_SAMPLE_ROWS = 200
_ROWS_AT_ONCE = 250  # Few enough to stay in the cache, and out of the garbage collector's way.
_PLAIN_FROM = 2**23  # Characters from which a kernel repays the time that it takes to load.


@dataclass(frozen=True, eq=False)
class Column:
    """`texts[which]` are the cells, and `uses` counts the rows that hold each text."""

    header: str
    number: int  # From 1.
    texts: list[str]
    which: Integers
    uses: Integers


@dataclass(frozen=True, eq=False)
class Table:
    """`cells` index into `texts`, in which 0 is the empty cell. No row is wholly empty."""

    texts: list[str]
    cells: Integers
    lines: Integers
    header: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.cells)

    def row(self, index: int) -> list[str]:
        return [tidy(self.texts[code]) for code in self.cells[index]]

    def __getitem__(self, rows: slice | Integers) -> Table:
        return replace(self, cells=self.cells[rows], lines=self.lines[rows])

    def under_header(self, index: int) -> Table:
        """The rows below row `index`, which names the columns."""
        return replace(self[index + 1 :], header=self.row(index))

    def header_index(self) -> int:
        """The first row that is as wide as the body and mostly filled. Any above it are a title."""
        is_filled = self.cells[:_SAMPLE_ROWS] != 0
        extent = is_filled.shape[1] - is_filled[:, ::-1].argmax(axis=1)
        width = np.percentile(extent, 80, method="lower")
        used = is_filled[:, :width].any(axis=0).sum()
        return int(((extent >= width) & (2 * is_filled.sum(axis=1) > used)).argmax())

    def column(self, index: int) -> Column:
        codes = self.cells[:, index]
        if len(self.texts) > 20 * len(codes):
            present, which, uses = np.unique(codes, return_inverse=True, return_counts=True)
        else:
            present, which, uses = _tallied(codes)
        texts = [self.texts[code].strip() for code in present.tolist()]
        return Column(self.header[index] if self.header else "", index + 1, texts, which, uses)


def read_table(source: PathLike | Any, sheet: str = "", rarer: Sequence[str] = ()) -> Table:
    """All rows of a CSV, TSV or xlsx file, or of a pandas or polars frame, header included.

    `rarer` are further separators to try, such as `::` or a space.
    """
    if hasattr(source, "columns"):
        return from_frame(source)
    content = read_bytes(source)
    with naming_file(source):
        if is_workbook(content):
            return from_workbook(content, sheet)
        text = text_of(content)
        return from_text(text, separator_of(text, rarer))


def is_workbook(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def separator_of(text: str, rarer: Sequence[str] = ()) -> str:
    """The separator that cuts the most of the first rows into one number of cells.

    Names and dates hold spaces, so one of `rarer` must do far better than the usual ones.
    """

    def evenness(separator: str) -> tuple[int, int]:
        start, dialect = _in_dialect(text[:100_000], separator)
        rows = csv.reader(io.StringIO(start), **dialect, skipinitialspace=separator == " ")
        widths = Counter(map(len, islice(rows, _SAMPLE_ROWS)))
        return max(((rows, width) for width, rows in widths.items() if width > 1), default=(0, 0))

    best = max(_SEPARATORS, key=evenness)
    for separator in rarer:
        # No cell holds a separator of two characters by chance.
        if evenness(separator)[0] > evenness(best)[0] * (2 if len(separator) == 1 else 0.9):
            best = separator
    return best


def _in_dialect(text: str, separator: str) -> tuple[str, dict[str, Any]]:
    """The text and the options for `csv`, which takes separators of one character only."""
    if len(separator) == 1:
        return text, {"delimiter": separator}
    return text.replace(separator, "\x1f"), {"delimiter": "\x1f", "quoting": csv.QUOTE_NONE}


def from_text(text: str, separator: str) -> Table:
    text, dialect = _in_dialect(text, separator)
    if len(text) >= _PLAIN_FROM and '"' not in text and "\r" not in text:
        content = (text if text.endswith("\n") else text + "\n").encode()
        lines, width = plain.shape_of(content, dialect["delimiter"])
        if lines * width <= MAX_TABLE_CELLS:  # Else the slow lane finds the line to blame.
            texts, cells = plain.cut(content, dialect["delimiter"], (lines, width))
            return _without_blanks(texts, cells, np.arange(1, lines + 1))

    def rows() -> Iterator[tuple[int, list[str]]]:
        # Decoding as it goes, since a StringIO would hold four bytes for each character.
        stream = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
        reader, line = csv.reader(stream, **dialect, skipinitialspace=True, strict=True), 1
        try:
            for row in reader:
                yield line, row
                line = reader.line_num + 1
        except csv.Error as error:
            raise LineError(line, f"{error}; check the quotation marks") from None

    return _encoded(rows())


def from_workbook(content: bytes, sheet: str) -> Table:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
                raise DeepVotingError(f"unpacked, it is past {MAX_FILE_BYTES // 2**20:,} MB")
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [name for name in book.sheet_names if not sheet or key(name) == key(sheet)]
        if sheet and not names:
            raise unknown("sheet", sheet, book.sheet_names)
        opened = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
        filled = [each for each in opened if each.height]
    except CalamineError, zipfile.BadZipFile, NotImplementedError:
        raise DeepVotingError("it is not an xlsx workbook, or is damaged") from None
    if len(filled) > 1:
        sheets = ", ".join(repr(each.name) for each in filled)
        raise DeepVotingError(f"it has the sheets {sheets}; choose one with --sheet")
    rows = filled[0].to_python(skip_empty_area=False) if filled else []
    return from_rows(rows)


def from_rows(rows: Iterable[Iterable[object]]) -> Table:
    return _encoded(enumerate(([as_text(cell) for cell in row] for row in rows), start=1))


def from_frame(frame: Any) -> Table:
    """From pandas or polars. Lines are numbered as if the frame were saved with its header."""
    if hasattr(frame, "reset_index") and (any(frame.index.names) or frame.index.dtype.kind == "O"):
        frame = frame.reset_index(allow_duplicates=True)  # Such an index names the rows.
    columns = (
        frame.get_columns() if hasattr(frame, "get_columns") else [c for _, c in frame.items()]
    )
    return _from_columns(
        map(_values_of, columns), [str(each.name) for each in columns], (len(frame), len(columns))
    )


def from_array(array: Array) -> Table:
    """From a NumPy array of rows, which has no header."""
    return _from_columns(array.T, [], array.shape)


def _from_columns(
    columns: Iterable[Array | list[object]], header: list[str], shape: tuple[int, ...]
) -> Table:
    top, (rows, width) = int(bool(header)), shape
    if (top + rows) * width > MAX_TABLE_CELLS:
        raise DeepVotingError(f"the table is past the limit of {MAX_TABLE_CELLS:,} cells")
    code: dict[str, int] = defaultdict(count(1).__next__, {"": 0})
    cells = np.empty((top + rows, width), np.int32, order="F")
    cells[:top, : len(header)] = [code[name] for name in header]
    for index, column in enumerate(columns):
        values, which = _distinct(column)
        cells[top:, index] = np.fromiter(map(code.__getitem__, map(as_text, values)), np.int32)[
            which
        ]
    return _without_blanks(list(code), cells, np.arange(1, len(cells) + 1))


def _distinct(column: Array | list[object]) -> tuple[list[object], Integers | slice]:
    """Values, and which one each row has, so that each number is written out once."""
    if isinstance(column, list) or column.dtype.kind not in "iuf":
        return list(column), slice(None)
    if column.dtype.kind == "i" and len(column) and 0 <= column.min() <= column.max() < len(column):
        present, which, _ = _tallied(column)
        return present.tolist(), which
    present = np.unique(column)
    return present.tolist(), np.searchsorted(present, column)


def _tallied(codes: Integers) -> tuple[Integers, Integers, Integers]:
    """`np.unique` with the inverse and the counts, without sorting, for small whole numbers."""
    tally = np.bincount(codes)
    present = np.flatnonzero(tally)
    return present, ((tally > 0).cumsum(dtype=np.int32) - 1)[codes], tally[present]


def _values_of(column: Any) -> Array | list[object]:
    is_numeric = str(column.dtype).lower().startswith(("int", "uint", "float"))
    values: Array | list[object] = (
        column.to_numpy() if is_numeric and _is_full(column) else column.to_list()
    )
    return values


def _is_full(column: Any) -> bool:
    """Whether a column has no nulls, for which NumPy would round long integers to floats."""
    return not (column.null_count() if hasattr(column, "null_count") else column.hasnans)


def as_text(cell: object) -> str:
    """A Python value as the cell that a file would hold: 7.0 is `7`, and None is empty."""
    if isinstance(cell, str):
        return cell
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return "" if (text := str(cell)) in ("None", "nan", "<NA>", "NaT") else text


def _encoded(numbered: Iterable[tuple[int, list[str]]]) -> Table:
    """Number the distinct texts, so that later work is done once for each, not for each cell."""
    code: dict[str, int] = defaultdict(count().__next__)
    blocks: list[Integers] = []
    lines, width, numbered = [], code[""], iter(numbered)
    while block := list(islice(numbered, _ROWS_AT_ONCE)):
        numbers, rows = zip(*block, strict=True)
        lengths = np.fromiter(map(len, rows), np.int32, len(rows))
        width = max(width, int(lengths.max()))
        if (len(blocks) * _ROWS_AT_ONCE + len(rows)) * width > MAX_TABLE_CELLS:
            raise LineError(
                numbers[-1], f"the table is past the limit of {MAX_TABLE_CELLS:,} cells"
            )
        cells = np.zeros((len(rows), width), np.int32)
        codes = np.fromiter(map(code.__getitem__, chain.from_iterable(rows)), np.int32)
        cells[np.arange(width) < lengths[:, None]] = codes
        blocks.append(cells)
        lines.append(np.array(numbers))
    if not width:
        raise DeepVotingError("it is empty")
    cells = np.concatenate([np.pad(b, ((0, 0), (0, width - b.shape[1]))) for b in blocks])
    return _without_blanks(list(code), cells, np.concatenate(lines))


def _without_blanks(texts: list[str], cells: Integers, lines: Integers) -> Table:
    if spaces := list(compress(count(), map(str.isspace, texts))):
        cells[np.isin(cells, spaces)] = 0
    table = Table(texts, cells, lines)
    if not len(filled := np.flatnonzero(cells.any(axis=1))):
        raise DeepVotingError("it is empty")
    return table if len(filled) == len(table) else table[filled]
