"""Why claims cannot all hold, and whether a majority's claims ever could fail to."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import combinations

from deepvoting.judgments.encoding import Encoding
from deepvoting.judgments.limits import QUICK_SECONDS
from deepvoting.judgments.solver import Deadline, OutOfTimeError, Solver


def smallest_clash(
    encoding: Encoding, core: Sequence[int], claims: Sequence[int], at_least: int = 1
) -> tuple[list[int], bool]:
    """As few of `claims` as cannot all hold, and whether it was proved in time that no fewer do.

    `core` is some clash among them, and each has `at_least` so many claims. Every clash
    has a claim outside any set that can hold, so the search guesses a smaller clash that meets this
    for the sets found so far, until none is left.
    """
    deadline = Deadline(QUICK_SECONDS, "the search for a clash")
    logic, clash, is_smallest = Solver.of(encoding, deadline), list(core), False
    guesser = Solver(len(claims), len(claims), deadline)
    picks = dict(enumerate(claims, start=1))
    with suppress(OutOfTimeError):
        logic.prefer(claims)
        fewer = guesser.at_most(list(picks), len(clash) - 1)
        while len(clash) > at_least and guesser.allows([fewer]):
            guess = [picks[pick] for pick in guesser.claims() if pick > 0]
            while logic.allows(guess):
                holding = set(logic.claims())
                outside = [pick for pick, claim in picks.items() if claim not in holding]
                guesser.add(outside)
                guess.append(picks[outside[0]])
            if len(logic.core()) < len(clash):
                clash = logic.core()
                fewer = guesser.at_most(list(picks), len(clash) - 1)
        is_smallest = True
    return sorted(clash, key=abs), is_smallest


def admits_paradox(for_judges: Encoding, for_outcomes: Encoding) -> bool | None:
    """Whether consistent judges can have an inconsistent majority, or None if that is not quick.

    Where judges and outcomes obey the same logic, three judges are enough to show it: an agenda is
    safe exactly if it has the median property (Nehring and Puppe, 2007).
    """
    deadline = Deadline(QUICK_SECONDS, "the search for a paradox")
    is_same_logic = for_judges.clauses == for_outcomes.clauses
    with suppress(OutOfTimeError):
        logic = Solver.of(for_outcomes, deadline)
        majorities = _majorities_of_three(for_judges, deadline)
        if is_same_logic:
            _break_a_clause(majorities, for_outcomes)
        if any(not logic.allows(claims) for claims in majorities.all_claims()):
            return True
        if is_same_logic or not for_outcomes.clauses:
            return False
    return None


def _majorities_of_three(encoding: Encoding, deadline: Deadline) -> Solver:
    """A solver in which each variable follows the majority of three models of `encoding`."""
    variables = range(1, encoding.variables + 1)
    solver = Solver(encoding.issues, encoding.variables, deadline)
    judges = [{v: solver.new_variable() for v in variables} for _ in range(3)]
    for judge in judges:
        deadline.check()
        judge |= {-v: -copy for v, copy in judge.items()}
        solver.add(*([judge[literal] for literal in clause] for clause in encoding.clauses))
    for one, other in combinations(judges, 2):
        solver.add(*([-one[literal], -other[literal], literal] for literal in one))
    return solver


def _break_a_clause(solver: Solver, encoding: Encoding) -> None:
    """Skip the majorities that are models as they stand. They all keep a clause of two literals."""
    broken = []
    for clause in encoding.clauses:
        if len(clause) > 2:
            broken.append(solver.new_variable())
            solver.add(*([-broken[-1], -literal] for literal in clause))
    solver.add(broken)
