"""Formulas of propositional logic."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

type Operator = Literal["not", "and", "or", "iff"]


class Compound(NamedTuple):
    """An operator on its operands. `a -> b` is kept as `~a | b`."""

    operator: Operator
    operands: tuple[Formula, ...]
    depth: int


# A variable is the `key` of its name, so that letter case does not matter.
type Formula = str | Compound


def compound(operator: Operator, *operands: Formula) -> Compound:
    depth = max([part.depth for part in operands if isinstance(part, Compound)], default=0)
    return Compound(operator, operands, depth + 1)


def variables_in(formula: Formula) -> Iterator[str]:
    if isinstance(formula, str):
        yield formula
    else:
        for operand in formula.operands:
            yield from variables_in(operand)
