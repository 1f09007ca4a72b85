"""The questions before a panel, and the logic that links them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from deepvoting.errors import DeepVotingError, unknown
from deepvoting.formats.lines import quoted
from deepvoting.formats.names import key, tidy
from deepvoting.judgments.encoding import Encoding
from deepvoting.judgments.formulas import Formula, compound, variables_in
from deepvoting.judgments.limits import MAX_ISSUES
from deepvoting.judgments.solver import Deadline, Solver
from deepvoting.judgments.syntax import KEYWORDS, QUOTED, is_name_character, parse

_NAMED = re.compile(rf"({QUOTED}|[^=~&|<>!]+)\s*=(?![=>])")
_UNASKED_NOTED = 5
_IN_PHRASES = " ?.,:#-'\u2019"
_QUESTION = re.compile(r"(?!not\b)[^~&|<>¬∧\u2228→↔]+\?\s*", re.IGNORECASE)


class Statement(NamedTuple):
    """An issue or a constraint, with what results and messages call it."""

    name: str
    formula: Formula

    @property
    def variable(self) -> str:
        """What stands for an issue in other formulas."""
        return key(self.name)


class Agenda:
    """Issues, each of which is accepted or rejected, and constraints that always hold.

    An issue is a variable, a formula, or `name = formula`. Other formulas may use that name.
    `for_judges` binds the judges in place of `constraints`, which then bind only the outcomes.

    >>> Agenda(["p", "q", "liable = p & q"], constraints=["p | q"]).names
    ('p', 'q', 'liable')
    """

    def __init__(
        self,
        issues: Iterable[str | Statement],
        constraints: Iterable[str | Statement] = (),
        *,
        for_judges: Iterable[str | Statement] | None = None,
    ) -> None:
        given = as_list(issues)
        check_issue_count(len(given))
        self.issues = tuple(_issue(each) for each in given)
        self.names = tuple(issue.name for issue in self.issues)
        self.constraints = parse_constraints(constraints)
        self.for_judges = self.constraints if for_judges is None else parse_constraints(for_judges)
        self._positions: dict[str, int] = {}
        for position, issue in enumerate(self.issues):
            if self._positions.setdefault(issue.variable, position) != position:
                raise DeepVotingError(f"two issues are named {quoted(issue.name)}; rename one")
        self._definitions = {i.variable: i.formula for i in self.issues if i.formula != i.variable}
        self._check_definitions()
        self._check_phrases(text for text in given if isinstance(text, str))

    @cached_property
    def encoding(self) -> Encoding:
        """The logic that an outcome must obey."""
        return self._encoded(self.constraints)

    @cached_property
    def judges_encoding(self) -> Encoding:
        is_same = self.for_judges == self.constraints
        return self.encoding if is_same else self._encoded(self.for_judges)

    @property
    def plain_variables(self) -> list[int]:
        """The positions of the issues that are no formula of others."""
        return [
            position
            for position, issue in enumerate(self.issues)
            if isinstance(issue.formula, str) and issue.formula not in self._definitions
        ]

    def unasked_notes(self) -> list[str]:
        """On variables that are no issue. They are allowed, but most are slips of the pen."""
        notes = []
        for name in self.encoding.unasked[:_UNASKED_NOTED]:
            nearest = get_close_matches(name, self._positions, n=1)
            ending = f"; did you mean {self.names[self.position(*nearest)]!r}?" if nearest else "."
            notes.append(f"No issue asks about {quoted(name)}, so it may be true or false{ending}")
        if (more := len(self.encoding.unasked) - len(notes)) > 0:
            notes.append(f"The same goes for {more:,} more.")
        return notes

    def position(self, name: str) -> int:
        if key(str(name)) not in self._positions:
            raise unknown("issue", name, self.names)
        return self._positions[key(str(name))]

    def answers(self, claims: Iterable[int]) -> dict[str, bool]:
        """Claims as a yes or no under each issue's name."""
        return {self.names[abs(claim) - 1]: claim > 0 for claim in claims}

    def check_satisfiable(self, deadline: Deadline) -> None:
        """Refuse constraints that nothing satisfies, naming the first that cannot be met."""
        logics = {self.encoding: self.constraints, self.judges_encoding: self.for_judges}
        for encoding, constraints in logics.items():
            if not Solver.of(encoding, deadline).allows():
                raise self._unsatisfiable(constraints, deadline)

    def __repr__(self) -> str:
        return f"<Agenda: {len(self.issues)} issues, {len(self.constraints)} constraints>"

    def _encoded(self, constraints: Sequence[Statement]) -> Encoding:
        definitions = [compound("iff", *definition) for definition in self._definitions.items()]
        return Encoding(list(self._positions), [*definitions, *(c.formula for c in constraints)])

    def _unsatisfiable(self, given: Sequence[Statement], deadline: Deadline) -> DeepVotingError:
        def fail(some: Sequence[Statement]) -> bool:
            return not Solver.of(self._encoded(some), deadline).allows()

        culprit = given[bisect_left(range(len(given)), True, key=lambda n: fail(given[: n + 1]))]
        company = "" if fail([culprit]) else " together with the constraints before it"
        return DeepVotingError(
            f"the constraint {quoted(culprit.name)} can never be satisfied{company}; correct it"
        )

    def _check_definitions(self) -> None:
        uses = {name: set(variables_in(formula)) for name, formula in self._definitions.items()}
        try:
            TopologicalSorter(uses).prepare()
        except CycleError as error:
            name = self.names[self._positions[error.args[1][0]]]
            raise DeepVotingError(
                f"the issue {quoted(name)} is defined in terms of itself; give it another name"
            ) from None

    def _check_phrases(self, texts: Iterable[str]) -> None:
        """Words that join two issues, as in `p xor q`, were meant as a formula."""
        for text in filter(_is_phrase, texts):
            if sum(key(word) in self._positions for word in re.split(r"[\s,.:?()-]+", text)) > 1:
                parse(text)


def check_issue_count(issues: int) -> None:
    if not 1 <= issues <= MAX_ISSUES:
        raise DeepVotingError(f"an agenda has 1 to {MAX_ISSUES:,} issues, not {issues:,}")


def as_list[T](items: Iterable[T] | str) -> list[T | str]:
    """One text stands for a list of one, and not for its letters."""
    return [items] if isinstance(items, str) else list(items)


def parse_constraints(constraints: Iterable[str | Statement]) -> tuple[Statement, ...]:
    return tuple(
        each if isinstance(each, Statement) else Statement(each, parse(each))
        for each in as_list(constraints)
    )


def _issue(text: str | Statement) -> Statement:
    if isinstance(text, Statement):
        return text
    if not isinstance(text, str):
        raise DeepVotingError(f"an issue is text, such as 'liable = p & q', not {text!r}")
    if (named := _NAMED.match(text)) and named[1].strip():
        return Statement(_unquoted(named[1]), parse(text, start=named.end()))
    formula = key(text) if _is_phrase(text) else parse(text)
    return Statement(_unquoted(text), formula)


def _is_phrase(text: str) -> bool:
    """A question, or words without an operator: one name, since a CSV cell loses its quotes."""
    return bool(_QUESTION.fullmatch(text)) or (
        any(map(is_name_character, text[:1]))
        and all(character in _IN_PHRASES or is_name_character(character) for character in text)
        and not KEYWORDS.keys() & text.lower().split()
    )


def _unquoted(text: str) -> str:
    return tidy(text.strip()[1:-1] if re.fullmatch(QUOTED, text.strip()) else text)
