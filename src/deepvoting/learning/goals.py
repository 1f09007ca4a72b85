"""What a network can learn in place of a teacher. Free of JAX, so that bad input fails quickly."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from deepvoting.errors import DeepVotingError
from deepvoting.files import PathLike
from deepvoting.formats.decisions import read_decisions
from deepvoting.formats.lines import naming_file
from deepvoting.profile import Profile, check_profile
from deepvoting.rules.function import as_lottery

_FEWEST_EXAMPLES = 5


@dataclass(frozen=True)
class Welfare:
    """The candidate nearest the voters: in total, or to whoever is farthest from them."""

    name: str
    summary: str
    worst_off: bool


GOALS = {
    goal.name: goal
    for goal in (
        Welfare("welfare", "the best total utility in a spatial culture", worst_off=False),
        Welfare("welfare:worst_off", "the best utility for the worst-off voter", worst_off=True),
    )
}


class Examples:
    """Elections, and the outcome that someone chose in each.

    `elections` is a batch, or a list of profiles of any sizes. An outcome is the winner's name,
    the names of tied winners, or a lottery.
    """

    name = "examples"

    def __init__(self, elections: Iterable[Profile], outcomes: Iterable[Any]) -> None:
        self.elections, outcomes = list(elections), list(outcomes)
        self.files: list[Path] = []
        if len(outcomes) != len(self.elections):
            raise DeepVotingError(
                f"got {len(outcomes)} outcomes for {len(self.elections)} elections"
            )
        if len(outcomes) < _FEWEST_EXAMPLES:
            raise DeepVotingError(
                f"learning needs at least {_FEWEST_EXAMPLES} examples, not {len(outcomes)}"
            )
        for election in self.elections:
            check_profile(election)
            election.require_single("an example")
        self.lotteries = [
            as_lottery(outcome, election.candidates, f"example {number}")
            for number, (election, outcome) in enumerate(
                zip(self.elections, outcomes, strict=True), 1
            )
        ]

    @classmethod
    def read(cls, path: PathLike) -> Self:
        """From a table with a ballot `file` and a `winner` in each row."""
        decisions = read_decisions(path)
        with naming_file(path):
            examples = cls(*zip(*decisions.values(), strict=True))
        examples.files = [Path(path), *decisions]
        return examples
