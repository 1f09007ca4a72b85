"""Sparse matrices in which a stored 0 is a value, and the inner loops that all methods share.

SciPy's arithmetic drops stored zeros, so values are changed through `with_values`.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import scipy.linalg  # noqa: F401  # Loads SciPy's own BLAS, for the thread pools to find.
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

from deepvoting.arrays import Array, Floats, Integers
from deepvoting.kernels import CHUNK_ELEMENTS, kernel, kernel_helper, spread

type Sparse = Any  # A csr_array of float32, with sorted int32 indices.
type Scores = NDArray[np.float32]  # NaN where there is nothing to go by.
type Parts = tuple[Integers, Integers, Scores]  # A matrix, as kernels take it.

_BLOCK_ROWS = 128  # Enough for BLAS to run at full speed.
_BLOCK_ELEMENTS = 2**23


class Shortlists(NamedTuple):
    """The best columns of each row, best first. A short list ends in −1 with the score NaN."""

    columns: Integers
    scores: Scores

    def as_matrix(self, width: int) -> Sparse:
        filled = self.columns >= 0
        shape = (len(filled), width)
        return sparse(filled.nonzero()[0], self.columns[filled], self.scores[filled], shape)


def sparse(rows: ArrayLike, columns: ArrayLike, values: ArrayLike, shape: tuple[int, int]) -> Any:
    places = np.asarray(rows, np.int32), np.asarray(columns, np.int32)
    return csr_array((np.asarray(values, np.float32), places), shape)


def empty(rows: int, columns: int) -> Sparse:
    return sparse([], [], [], (rows, columns))


def parts(matrix: Sparse) -> Parts:
    return matrix.indptr, matrix.indices, matrix.data


def with_values(matrix: Sparse, values: ArrayLike) -> Sparse:
    """The same cells with other values, or all with one."""
    data = np.empty(matrix.nnz, np.float32)
    data[:] = values
    return type(matrix)((data, matrix.indices, matrix.indptr), matrix.shape)


def transposed(matrix: Sparse) -> Sparse:
    return matrix.T.tocsr()


def row_sizes(matrix: Sparse) -> Integers:
    return np.asarray(np.diff(matrix.indptr))


def per_cell(matrix: Sparse, by_row: Array) -> Array:
    """For each stored cell, its row's entry of `by_row`."""
    return np.repeat(by_row, row_sizes(matrix))


def row_sums(matrix: Sparse) -> Floats:
    return np.asarray(matrix @ np.ones(matrix.shape[1]))


def row_norms(matrix: Sparse) -> Floats:
    return np.sqrt(row_sums(with_values(matrix, matrix.data**2)))


def rows_divided(matrix: Sparse, divisors: Array) -> Sparse:
    return with_values(matrix, ratio(matrix.data, per_cell(matrix, divisors), otherwise=0))


def ratio(above: Array, below: Array, otherwise: float = np.nan) -> Scores:
    result = np.full(np.broadcast_shapes(above.shape, below.shape), otherwise, np.float32)
    np.divide(above, below, out=result, where=below > 0)
    return result


def serial_blas() -> Any:
    """A context in which BLAS has one thread, so that no result depends on the cores at hand."""
    return _thread_pools().limit(limits=1, user_api="blas")


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()


def in_blocks[T](work: Callable[[slice], T], rows: int, width: int) -> list[T]:
    """Run `work` in threads, on blocks of rows few enough to hold `width` numbers for each."""
    block = max(1, min(_BLOCK_ROWS, _BLOCK_ELEMENTS // max(1, width)))
    with serial_blas():
        return spread(work, rows, CHUNK_ELEMENTS // block)


def product(left: Sparse, right: Sparse) -> Scores:
    """`left @ right` as a dense block, without the sparse result that SciPy would make first."""
    result = np.zeros((left.shape[0], right.shape[1]), np.float32)
    _multiply(*parts(left), *parts(right), result)
    return result


def best(scores: Scores, count: int, above: float = -np.inf) -> Shortlists:
    """The `count` highest scores of each row, of those `above`. Ties go to the earlier column."""
    columns = np.full((len(scores), count), -1, np.int32)
    kept = np.full(columns.shape, above, np.float32)
    _select(np.ascontiguousarray(scores, np.float32), columns, kept)
    kept[columns < 0] = np.nan
    return Shortlists(columns, kept)


def joined(blocks: list[Shortlists]) -> Shortlists:
    return Shortlists(*map(np.concatenate, zip(*blocks, strict=True)))


@kernel
def _multiply(
    starts: Integers,
    middles: Integers,
    values: Scores,
    right_starts: Integers,
    columns: Integers,
    right_values: Scores,
    result: Scores,
) -> None:
    for row in range(len(result)):
        sums = result[row]
        for cell in range(starts[row], starts[row + 1]):
            value = values[cell]
            start = right_starts[middles[cell]]
            end = right_starts[middles[cell] + 1]
            # An unsigned index spares numba its check for counting from the end.
            for other in range(np.uint32(start), np.uint32(end)):
                sums[np.uint32(columns[other])] += value * right_values[other]


@kernel
def _select(scores: Scores, columns: Integers, kept: Scores) -> None:
    """Keep each row's best in a heap with the worst on top, then sort the heap."""
    count = columns.shape[1]
    for row in range(len(scores)):
        line, heap, which = scores[row], kept[row], columns[row]
        worst = heap[0]
        for column in range(len(line)):
            if line[column] > worst:
                _sink(heap, which, count, line[column], column)
                worst = heap[0]
        for size in range(count - 1, 0, -1):
            score, column = heap[size], which[size]
            heap[size], which[size] = heap[0], which[0]
            _sink(heap, which, size, score, column)


@kernel_helper
def _sink(heap: Scores, which: Integers, size: int, score: float, column: int) -> None:
    """Put an entry in place of the top of the heap."""
    place, child = 0, 1
    while child < size:
        if child + 1 < size:
            child += int(_is_worse(heap[child + 1], which[child + 1], heap[child], which[child]))
        if not _is_worse(heap[child], which[child], score, column):
            break
        heap[place], which[place] = heap[child], which[child]
        place, child = child, 2 * child + 1
    heap[place], which[place] = score, column


@kernel_helper
def _is_worse(score: float, column: int, other_score: float, other_column: int) -> bool:
    return (score < other_score) | ((score == other_score) & (column > other_column))
