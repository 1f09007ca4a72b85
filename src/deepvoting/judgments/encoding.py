"""The one encoding that every rule shares: an agenda's logic as clauses.

A literal is a variable's number, negative for its negation. Issue i is variable i + 1, so a claim,
which accepts or rejects one issue, is a literal too.
"""

from collections.abc import Iterable, Sequence

from deepvoting.judgments.formulas import Formula

type Clause = list[int]


class Encoding:
    """Clauses that can be satisfied with exactly those claims that `conditions` allow.

    `issues` are the variables that stand for the issues. A subformula gets a variable of its own
    (Tseitin's encoding) only where a clause cannot spell it out.
    """

    def __init__(self, issues: Sequence[str], conditions: Iterable[Formula]) -> None:
        self.issues = len(issues)
        self.clauses: list[Clause] = []
        self._numbers: dict[Formula, int] = {name: n for n, name in enumerate(issues, start=1)}
        for condition in conditions:
            self._require(condition, 1)

    @property
    def variables(self) -> int:
        return len(self._numbers)

    @property
    def unasked(self) -> list[str]:
        """The named variables that are no issue."""
        return [name for name in list(self._numbers)[self.issues :] if isinstance(name, str)]

    def _require(self, formula: Formula, sign: int) -> None:
        """Add clauses that make `formula` true, or false if `sign` is -1."""
        if isinstance(formula, str):
            self.clauses.append([sign * self._literal(formula)])
        elif formula.operator == "not":
            self._require(formula.operands[0], -sign)
        elif formula.operator == "iff":
            left, right = map(self._literal, formula.operands)
            self.clauses += [[-left, sign * right], [left, -sign * right]]
        elif formula.operator == ("and" if sign > 0 else "or"):
            for operand in formula.operands:
                self._require(operand, sign)
        else:
            self.clauses.append(self._alternatives(formula, sign))

    def _alternatives(self, formula: Formula, sign: int) -> Clause:
        """Literals of which one holds exactly when `formula` has this sign."""
        if not isinstance(formula, str):
            if formula.operator == "not":
                return self._alternatives(formula.operands[0], -sign)
            if formula.operator == ("or" if sign > 0 else "and"):
                return [
                    each for part in formula.operands for each in self._alternatives(part, sign)
                ]
        return [sign * self._literal(formula)]

    def _literal(self, formula: Formula) -> int:
        if isinstance(formula, str):
            return self._numbers.setdefault(formula, self.variables + 1)
        if formula.operator == "not":
            return -self._literal(formula.operands[0])
        if known := self._numbers.get(formula):
            return known
        gate = self._numbers[formula] = self.variables + 1
        if formula.operator == "iff":
            a, b = map(self._literal, formula.operands)
            self.clauses += [[-gate, -a, b], [-gate, a, -b], [gate, a, b], [gate, -a, -b]]
        else:
            sign = 1 if formula.operator == "or" else -1
            alternatives = self._alternatives(formula, sign)
            self.clauses.append([-sign * gate, *alternatives])
            self.clauses += [[sign * gate, -each] for each in alternatives]
        return gate
