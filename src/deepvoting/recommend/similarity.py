"""How alike two rows of a matrix are, be they users or items."""

from dataclasses import dataclass

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.kernels import kernel
from deepvoting.recommend.matrices import (
    Scores,
    Shortlists,
    Sparse,
    best,
    parts,
    product,
    row_norms,
    rows_divided,
    transposed,
)

_STEPS = np.float32(2**20)  # Correlations are rounded, so that noise breaks no tie between them.


@dataclass(frozen=True)
class Measure:
    """A similarity by ratings, of which the share `features` is given to the cosine of features.

    pearson: Σ x y / √(Σ x² Σ y²) × n / (n + shrinkage), summed over the n cells that both have
    cosine:  Σ x y / (‖x‖ ‖y‖), over all cells
    """

    kind: str = "cosine"
    shrinkage: float = 0.0
    features: float = 0.0


class Index:
    """Rows to compare other rows with. For Pearson's measure, their values are centred."""

    def __init__(self, measure: Measure, values: Sparse, features: Sparse) -> None:
        self.measure, self.size = measure, values.shape[0]
        self._by_column = transposed(values if measure.kind == "pearson" else _unit(values))
        self._by_feature = transposed(_unit(features))

    def similarities(self, values: Sparse, features: Sparse) -> Scores:
        """From each row of a block to each row of the index."""
        if self.measure.kind == "pearson":
            result = np.empty((values.shape[0], self.size), np.float32)
            shrinkage = np.float32(self.measure.shrinkage)
            _correlate(*parts(values), *parts(self._by_column), shrinkage, result)
        else:
            result = product(_unit(values), self._by_column)
        if share := self.measure.features:
            result *= 1 - share
            result += product(share * _unit(features), self._by_feature)
        return result

    def nearest(
        self, values: Sparse, features: Sparse, selves: Integers, count: int, above: float = 0
    ) -> Shortlists:
        """The most similar rows but `selves`, which is −1 for a row that the index lacks."""
        similarities = self.similarities(values, features)
        similarities[np.flatnonzero(selves >= 0), selves[selves >= 0]] = np.nan
        # Rounding must not lift a similarity of exactly 0 over the threshold.
        return best(similarities, min(count, self.size), above=above + 1e-6)


def _unit(rows: Sparse) -> Sparse:
    return rows_divided(rows, row_norms(rows))


@kernel
def _correlate(
    starts: Integers,
    columns: Integers,
    values: Scores,
    column_starts: Integers,
    others: Integers,
    other_values: Scores,
    shrinkage: np.float32,
    result: Scores,
) -> None:
    """Visit only the pairs of rows that share a column."""
    size, one, tiny = result.shape[1], np.float32(1), np.float32(1e-20)
    sums = np.empty(4 * size, np.float32)  # For each other row, side by side: x y, x², y² and 1.
    for row in range(len(result)):
        sums[:] = 0
        for cell in range(starts[row], starts[row + 1]):
            x = values[cell]
            start = column_starts[columns[cell]]
            end = column_starts[columns[cell] + 1]
            for other in range(np.uint32(start), np.uint32(end)):
                y, at = other_values[other], 4 * np.uint32(others[other])
                sums[at] += x * y
                sums[at + 1] += x * x
                sums[at + 2] += y * y
                sums[at + 3] += one
        line = result[row]
        for k in range(size):
            norms, shared = np.sqrt(sums[4 * k + 1] * sums[4 * k + 2]), sums[4 * k + 3]
            similarity = sums[4 * k] * shared / (norms * (shared + shrinkage) + tiny)
            line[k] = np.rint(similarity * _STEPS) / _STEPS
