"""The table reader's fast lane: large text without quotation marks, cut up by a kernel."""

import numpy as np

from deepvoting.arrays import Array, Integers
from deepvoting.kernels import kernel, kernel_helper

_NEWLINE, _SPACE = 10, 32
_LOW_BITS = 2**31 - 1


def shape_of(content: bytes, separator: str) -> tuple[int, int]:
    """The number of lines, and at least the most cells in one."""
    return _measure(np.frombuffer(content, np.uint8), ord(separator))


def cut(content: bytes, separator: str, shape: tuple[int, int]) -> tuple[list[str], Integers]:
    """The distinct texts, the first being empty, and each line's cells as indices into them.

    `content` ends in a newline. As in `csv` with `skipinitialspace`, leading spaces are dropped.
    """
    cells = np.zeros(shape, np.int32)
    # Untouched pages cost no memory, so these may be as long as they could ever need to be.
    pool, ends = np.empty(len(content) + 1, np.uint8), np.empty(len(content) + 2, np.int32)
    used, width = _intern(np.frombuffer(content, np.uint8), ord(separator), cells, pool, ends)
    return str(pool[: used - 1].data, "utf-8").split("\n"), cells[:, :width]


@kernel
def _measure(text: Array, separator: int) -> tuple[int, int]:
    lines, widest, width, previous = 0, 1, 1, _NEWLINE
    for byte in text:
        if byte == _NEWLINE:
            lines, widest, width = lines + 1, max(widest, width), 1
        elif byte == separator and not byte == previous == _SPACE:
            width += 1
        previous = byte
    return lines, widest


@kernel
def _intern(
    text: Array, separator: int, cells: Integers, pool: Array, ends: Integers
) -> tuple[int, int]:
    """Copy each distinct text to `pool`, with a newline after it: text k ends before `ends[k]`."""
    slots = np.zeros(2**10, np.int64)  # A hash table. A slot holds a text's digest and its number.
    pool[0], ends[0] = _NEWLINE, 1
    count, at, widest = 1, 0, 1
    for line in range(len(cells)):
        for column in range(cells.shape[1]):
            while text[at] == _SPACE:
                at += 1
            start, digest = at, 0
            while text[at] != separator and text[at] != _NEWLINE:
                digest = (digest ^ digest >> 15 ^ int(text[at])) * 0x9E3779B1 & _LOW_BITS
                at += 1
            if at > start:
                cell, slot = text[start:at], _home(digest, slots)
                while slots[slot] and not (
                    slots[slot] >> 31 == digest
                    and _holds(pool, ends, slots[slot] & _LOW_BITS, cell)
                ):
                    slot = (slot + 1) & (len(slots) - 1)
                if not slots[slot]:
                    slots[slot], ends[count] = digest << 31 | count, ends[count - 1] + len(cell) + 1
                    pool[ends[count - 1] : ends[count] - 1], pool[ends[count] - 1] = cell, _NEWLINE
                    count += 1
                cells[line, column] = slots[slot] & _LOW_BITS
                if 2 * count > len(slots):
                    slots = _doubled(slots)
            widest, at = max(widest, column + 1), at + 1
            if text[at - 1] == _NEWLINE:
                break
    return int(ends[count - 1]), widest


@kernel_helper
def _home(digest: int, slots: Integers) -> int:
    return int(digest) * len(slots) >> 31


@kernel_helper
def _holds(pool: Array, ends: Integers, code: int, cell: Array) -> bool:
    start = ends[code - 1]
    if ends[code] - start != len(cell) + 1:
        return False
    for at in range(len(cell)):  # noqa: SIM110  # numba compiles no generators.
        if pool[start + at] != cell[at]:
            return False
    return True


@kernel_helper
def _doubled(slots: Integers) -> Integers:
    larger = np.zeros(2 * len(slots), np.int64)
    for entry in slots:
        if entry:
            slot = _home(entry >> 31, larger)
            while larger[slot]:
                slot = (slot + 1) & (len(larger) - 1)
            larger[slot] = entry
    return larger
