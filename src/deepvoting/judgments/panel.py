"""The judges' answers to an agenda."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from deepvoting.arrays import Integers
from deepvoting.errors import DeepVotingError
from deepvoting.formats.lines import quoted
from deepvoting.formats.names import key
from deepvoting.judgments.agenda import Agenda, Statement
from deepvoting.judgments.clashes import smallest_clash
from deepvoting.judgments.formulas import compound
from deepvoting.judgments.limits import DEFAULT_SECONDS, MAX_ANSWERS, MAX_PREFERENCE_CANDIDATES
from deepvoting.judgments.solver import Deadline, Solver
from deepvoting.profile import Profile, check_profile
from deepvoting.ranks import counts_from_weights

# From the number of a row and what is wrong with its judge, to the error that names the judge.
type Blame = Callable[[int, str], DeepVotingError]

VOTES = dict.fromkeys(["y", "yes", "true", "1"], 1) | dict.fromkeys(["n", "no", "false", "0"], -1)
VOTE_FORMS = "Y/N, yes/no, true/false or 1/0"


class Panel:
    """Judges who each accept or reject every issue of an agenda, consistently.

    `answers` has a row for each judge, or maps judges' names to rows. A row follows the agenda's
    order, or maps the issues' names to answers. `counts` says how many judges each row stands for.

    >>> panel = Panel(["p", "q", "p & q"], [[1, 1, 1], [1, 0, 0], [0, 1, 0]])
    >>> panel.yes.tolist(), panel.judges
    ([2, 2, 1], 3)
    """

    agenda: Agenda
    votes: Integers  # Distinct rows of 1 for yes and -1 for no. 0 is a ballot's tie on a pair.
    counts: Integers
    notes: tuple[str, ...] = ()  # On how a file was read.

    def __init__(
        self,
        agenda: Agenda | Iterable[str],
        answers: Iterable[Any] | Mapping[Any, Any],
        counts: ArrayLike | None = None,
        *,
        time_limit: float = DEFAULT_SECONDS,
    ) -> None:
        agenda = agenda if isinstance(agenda, Agenda) else Agenda(agenda)
        rows = dict(answers if isinstance(answers, Mapping) else enumerate(answers, start=1))
        check_size(len(rows), len(agenda.names))
        judges = list(rows)

        def blame(row: int, fault: str) -> DeepVotingError:
            return DeepVotingError(f"judge {judges[row]!r} {fault}")

        votes = np.zeros((len(rows), len(agenda.names)), np.int8)
        for index, row in enumerate(rows.values()):
            try:
                votes[index] = _votes_in(row, agenda)
            except DeepVotingError as error:
                raise blame(index, str(error)) from None
        self._fill(agenda, votes, counts)
        _check_logic(agenda, votes, blame, time_limit)

    @classmethod
    def from_votes(
        cls, agenda: Agenda, votes: Integers, counts: ArrayLike | None, blame: Blame, seconds: float
    ) -> Self:
        """For the readers of files, which have their own way to point at a judge."""
        panel = cls.__new__(cls)
        panel._fill(agenda, votes, counts)
        _check_logic(agenda, votes, blame, seconds)
        return panel

    @classmethod
    def from_profile(cls, profile: Profile) -> Self:
        """The preference agenda: an issue `a > b` for each pair, and no cycle of three.

        A ballot abstains on a pair that it ties, and on one with a candidate unknown to it.
        """
        check_profile(profile)
        profile = profile.merged()
        m = len(profile.candidates)
        if not 2 <= m <= MAX_PREFERENCE_CANDIDATES:
            raise DeepVotingError(
                f"a preference agenda has 2 to {MAX_PREFERENCE_CANDIDATES} candidates, not {m}"
            )
        upper, lower = np.triu_indices(m, 1)
        check_size(len(profile.ranks), len(upper))
        ranks = profile.ranks.astype(np.int8)
        votes = np.sign(ranks[:, lower] - ranks[:, upper])
        if profile.unranked == "unknown":
            votes[np.maximum(ranks[:, lower], ranks[:, upper]) == m] = 0
        panel = cls.__new__(cls)
        panel._fill(_preference_agenda(profile.candidates), votes, profile.counts)
        return panel

    def _fill(self, agenda: Agenda, votes: Integers, counts: ArrayLike | None) -> None:
        weights = counts_from_weights(counts, (len(votes),))
        if counts is not None and (weights != np.asarray(counts)).any():
            raise DeepVotingError("a count is a whole number of judges; scale the counts up")
        if not (is_present := weights > 0).any():
            raise DeepVotingError("the panel has no judges")
        first, which = _distinct(votes[is_present])
        self.agenda, self.votes = agenda, votes[is_present][first]
        self.counts = np.bincount(which, weights[is_present]).astype(np.int64)
        self.votes.setflags(write=False)
        self.counts.setflags(write=False)

    @property
    def judges(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def yes(self) -> Integers:
        """How many judges accept each issue."""
        return np.asarray(self.counts @ (self.votes > 0))

    @cached_property
    def no(self) -> Integers:
        return np.asarray(self.counts @ (self.votes < 0))

    @cached_property
    def margins(self) -> Integers:
        return self.yes - self.no

    def __repr__(self) -> str:
        return f"<Panel: {len(self.agenda.names)} issues, {self.judges} judges>"


def claims_in(votes: Integers) -> list[int]:
    """The claims that one row of votes, or of margins, makes."""
    issues = np.flatnonzero(votes)
    return list(((issues + 1) * np.sign(votes[issues])).tolist())


def check_size(rows: int, issues: int) -> None:
    if rows * issues > MAX_ANSWERS:
        raise DeepVotingError(
            f"{rows:,} rows × {issues:,} issues are past the limit of {MAX_ANSWERS:,} answers; "
            "merge equal rows, with a count for each"
        )


def vote_in(answer: object) -> int:
    """1 for yes, -1 for no, and 0 for anything else."""
    return VOTES.get(key(str(answer)).removesuffix(".0"), 0)


def answer_fault(answer: str, issue: str) -> str:
    if not answer:
        return f"has no answer for {quoted(issue)}; write yes or no"
    return f"answers {quoted(answer)} for {quoted(issue)}; write {VOTE_FORMS}"


def clash_text(clash: Mapping[str, bool]) -> str:
    claims = ", ".join(f"{'yes' if yes else 'no'} to {name!r}" for name, yes in clash.items())
    return f"{'these cannot all hold' if len(clash) > 1 else 'this cannot hold'}: {claims}"


def _votes_in(row: object, agenda: Agenda) -> list[int]:
    if isinstance(row, Mapping):
        given = {agenda.position(name): answer for name, answer in row.items()}
        row = [given.get(position) for position in range(len(agenda.names))]
    answers = list(row) if isinstance(row, Iterable) else [row]
    if len(answers) != len(agenda.names):
        raise DeepVotingError(f"needs {len(agenda.names)} answers, and has {len(answers)}")
    if 0 in (votes := list(map(vote_in, answers))):
        answer, issue = answers[votes.index(0)], agenda.names[votes.index(0)]
        raise DeepVotingError(answer_fault("" if answer is None else str(answer), issue))
    return votes


def _distinct(votes: Integers) -> tuple[Integers, Integers]:
    """The first of each set of equal rows, and the set that each row is in."""
    as_bytes = np.ascontiguousarray(votes).view(np.dtype((np.void, votes.shape[1]))).ravel()
    _, first, which = np.unique(as_bytes, return_index=True, return_inverse=True)
    return first, which


def _check_logic(agenda: Agenda, votes: Integers, blame: Blame, seconds: float) -> None:
    deadline = Deadline(seconds, "the check of the judges")
    agenda.check_satisfiable(deadline)
    logic = Solver.of(agenda.judges_encoding, deadline)
    for row in sorted(_distinct(votes)[0].tolist()):
        if not logic.allows(claims := claims_in(votes[row])):
            clash, _ = smallest_clash(agenda.judges_encoding, logic.core(), claims)
            reason = clash_text(agenda.answers(clash))
            raise blame(row, f"contradicts the logic, as {reason}; correct an answer")


def _preference_agenda(candidates: Sequence[str]) -> Agenda:
    names = {(a, b): f"{a} > {b}" for a, b in combinations(candidates, 2)}
    above = {pair: key(name) for pair, name in names.items()}
    below = {pair: compound("not", variable) for pair, variable in above.items()}
    no_cycles = [
        Statement(
            f"no cycle of {a}, {b} and {c}", compound("or", one[a, b], one[b, c], other[a, c])
        )
        for a, b, c in combinations(candidates, 3)
        for one, other in ((above, below), (below, above))
    ]
    return Agenda([Statement(name, above[pair]) for pair, name in names.items()], no_cycles)
