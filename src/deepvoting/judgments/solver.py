"""A SAT solver with a deadline. Nothing else in the package touches python-sat."""

import time
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

from deepvoting.errors import DeepVotingError, check_number
from deepvoting.judgments.encoding import Clause, Encoding
from deepvoting.judgments.limits import MAX_SECONDS

# The solver works in slices of a fraction of a second, between which Python sees the clock and
# Ctrl-C. A brief try is for a question whose answer only saves time.
_SLICE_SECONDS = 0.1
_FIRST_SLICE_PROPAGATIONS = 10_000
_CONFLICTS_IN_A_BRIEF_TRY = 200


class OutOfTimeError(DeepVotingError):
    """A search passed its time limit before it had proved anything."""


class Deadline:
    def __init__(self, seconds: float, task: str) -> None:
        self._seconds = check_number("the time limit in seconds", seconds, 0.001, MAX_SECONDS)
        self._task, self._end = task, time.monotonic() + self._seconds

    def check(self) -> None:
        if time.monotonic() >= self._end:
            raise OutOfTimeError(
                f"{self._task} did not finish within the time limit of {self._seconds:g} s; "
                "allow more with --time-limit"
            )


class Solver:
    """Variables, of which the first are issues. A search adds its own, and conditions on them."""

    def __init__(self, issues: int, variables: int, deadline: Deadline) -> None:
        from pysat.solvers import Minicard

        self._issues, self._variables, self.deadline = issues, variables, deadline
        self._sat, self._propagations = Minicard(), _FIRST_SLICE_PROPAGATIONS
        self.add([variables, -variables])  # A model omits the variables that no clause reaches.

    @classmethod
    def of(cls, encoding: Encoding, deadline: Deadline) -> Self:
        solver = cls(encoding.issues, encoding.variables, deadline)
        solver.add(*encoding.clauses)
        return solver

    def new_variable(self) -> int:
        self._variables += 1
        return self._variables

    def add(self, *clauses: Clause) -> None:
        for clause in clauses:
            self._sat.add_clause(clause)

    def insist(self, literals: Iterable[int]) -> None:
        self.add(*([literal] for literal in literals))

    def at_most(self, literals: Sequence[int], bound: int) -> int:
        """A new literal that, where it holds, lets at most `bound` of `literals` hold."""
        self.deadline.check()
        switch, total = self.new_variable(), len(literals)
        if bound < 0:
            self.add([-switch])
        elif bound < total:  # Switched on, its copies use up all the room but `bound`.
            self._sat.add_atmost([*literals, *[switch] * (total - bound)], total)
        return switch

    def prefer(self, literals: Sequence[int]) -> None:
        """Try these first, where there is a choice."""
        self._sat.set_phases(literals)

    def allows(self, literals: Sequence[int] = ()) -> bool:
        """Whether `literals` can all hold. If so see `claims`, and if not `core`."""
        while True:
            self._sat.conf_budget(-1)
            start = time.monotonic()
            if (answer := self._slice(literals)) is not None:
                return answer
            if time.monotonic() - start < _SLICE_SECONDS:
                self._propagations *= 2

    def briefly_refutes(self, literals: Sequence[int]) -> bool:
        self._sat.conf_budget(_CONFLICTS_IN_A_BRIEF_TRY)
        return self._slice(literals) is False

    def claims(self) -> list[int]:
        """The model's verdict on each issue."""
        return list(self._sat.get_model()[: self._issues])

    def core(self) -> list[int]:
        """Some of the literals last asked about that cannot all hold."""
        return list(self._sat.get_core() or [])

    def all_claims(self) -> Iterator[list[int]]:
        """Each allowed verdict on the issues, once. This uses the solver up."""
        while self.allows():
            yield (claims := self.claims())
            self.add([-claim for claim in claims])

    def _slice(self, literals: Sequence[int]) -> bool | None:
        self.deadline.check()
        self._sat.prop_budget(self._propagations)
        # Unless told to expect an interrupt, python-sat takes Ctrl-C away from Python.
        answer: bool | None = self._sat.solve_limited(literals, expect_interrupt=True)
        return answer
