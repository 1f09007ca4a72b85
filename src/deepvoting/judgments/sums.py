"""Bounds on weighted sums of literals."""

from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import product

from deepvoting.judgments.solver import Solver

# Up to this mean weight, repeating each literal is quicker than adding in binary.
_LIGHT = 20


def sum_at_most(solver: Solver, terms: Iterable[tuple[int, int]], bound: int) -> int:
    """A new literal that, where it holds, keeps Σ weight × literal within `bound`."""
    positive = []
    for weight, literal in terms:
        if weight < 0:  # As −x is (not x) − 1.
            weight, literal, bound = -weight, -literal, bound - weight
        positive.append((weight, literal))
    total = sum(weight for weight, _ in positive)
    if not 0 <= bound < total:
        return solver.at_most([], bound)
    if total <= _LIGHT * len(positive):
        return solver.at_most([lit for weight, lit in positive for _ in range(weight)], bound)

    switch, digits = solver.new_variable(), _binary_sum(solver, positive)
    # A sum is too large if it has a 1 where the bound has a 0, and all the bound's higher 1s.
    higher_ones: list[int] = []
    for place in reversed(range(len(digits))):
        if bound >> place & 1:
            higher_ones.append(digits[place])
        else:
            solver.add([-switch, -digits[place], *(-digit for digit in higher_ones)])
    return switch


def _binary_sum(solver: Solver, terms: list[tuple[int, int]]) -> list[int]:
    """The sum's binary digits, lowest first, by Warners' network of adders."""
    zero = solver.new_variable()
    solver.insist([-zero])
    columns: dict[int, deque[int]] = defaultdict(deque)
    for weight, literal in terms:
        for place in range(weight.bit_length()):
            if weight >> place & 1:
                columns[place].append(literal)
    digits: list[int] = []
    while columns:
        column = columns.pop(len(digits), deque([zero]))
        while len(column) > 1:
            digit, carry = _add(solver, [column.popleft() for _ in range(min(3, len(column)))])
            column.append(digit)
            columns[len(digits) + 1].append(carry)
        digits.append(column[0])
    return digits


def _add(solver: Solver, bits: list[int]) -> tuple[int, int]:
    """The digit and the carry of two or three bits, with a clause for each row of their tables."""
    solver.deadline.check()
    digit, carry = solver.new_variable(), solver.new_variable()
    for values in product((False, True), repeat=len(bits)):
        unless = [-bit if value else bit for bit, value in zip(bits, values, strict=True)]
        solver.add([*unless, digit if sum(values) % 2 else -digit])
        solver.add([*unless, carry if sum(values) > 1 else -carry])
    return digit, carry
