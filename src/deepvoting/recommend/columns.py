"""Results as tables."""

from collections.abc import Iterator
from typing import Any

from deepvoting.arrays import Array

_SHOWN_ROWS = 20


class Columns(dict[str, Array]):
    """Named NumPy columns of one length. `pandas.DataFrame` and `polars.DataFrame` take them."""

    def rows(self) -> Iterator[dict[str, Any]]:
        """Each row as a dictionary of plain values."""
        rows = zip(*(column.tolist() for column in self.values()), strict=True)
        return (dict(zip(self, row, strict=True)) for row in rows)

    def __repr__(self) -> str:
        cells = [[name, *map(_shown, column[:_SHOWN_ROWS])] for name, column in self.items()]
        padded = [[cell.ljust(max(map(len, each))) for cell in each] for each in cells]
        lines = ["  ".join(row).rstrip() for row in zip(*padded, strict=True)]
        more = max(map(len, self.values()), default=0) - _SHOWN_ROWS
        return "\n".join(lines + [f"and {more:,} more rows"] * (more > 0))


def _shown(cell: object) -> str:
    text = f"{cell:.4g}" if isinstance(cell, float) else str(cell)
    return text if text.isprintable() else repr(text)
