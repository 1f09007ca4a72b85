"""A user's own function as a rule."""

from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from deepvoting.arrays import Floats, Integers
from deepvoting.errors import DeepVotingError
from deepvoting.profile import Profile
from deepvoting.rules.base import Rule


class FunctionRule(Rule):
    """Calls `function` on each election, and checks what comes back.

    It may return a probability for each candidate (in their order, or as a mapping from names),
    the winner's name, or the names of tied winners. If `batched`, it is called on profiles with
    one batch axis instead, and returns their lotteries.
    """

    threads = False  # Nothing says that the function is thread-safe.

    def __init__(self, function: Callable[[Profile], object], *, batched: bool = False) -> None:
        name = getattr(function, "__name__", type(function).__name__)
        super().__init__(name, summary_of(function))
        self.function, self.batched = function, batched

    def decide_batch(self, batch: Profile) -> Floats:
        shape, source = (len(batch), len(batch.candidates)), f"rule {self.name!r}"
        if self.batched:
            return _checked(self.function(batch), shape, source)
        outcomes = (self.function(without_padding(one)) for one in batch)
        return np.reshape([as_lottery(each, batch.candidates, source) for each in outcomes], shape)

    def decide_among(self, batch: Profile, elections: Integers, standing: Integers) -> Floats:
        """Candidates keep their names, which the function may read."""
        lotteries = np.empty(standing.shape)
        fields, which = np.unique(standing, axis=0, return_inverse=True)
        for index, field in enumerate(fields.tolist()):
            lotteries[which == index] = self(batch[elections[which == index]].restrict(field))
        return lotteries


def as_lottery(outcome: object, candidates: Sequence[str], source: str) -> Floats:
    """From a winner, tied winners or probabilities. An error names `source`."""
    if isinstance(outcome, str):
        outcome = [outcome]
    if _are_names(outcome) and not isinstance(outcome, Mapping):
        outcome = dict.fromkeys(outcome, 1 / len(set(outcome)))  # type: ignore[call-overload]
    if isinstance(outcome, Mapping):
        if strangers := outcome.keys() - set(candidates):
            raise DeepVotingError(f"{source} chose {strangers.pop()!r}, who is not a candidate")
        outcome = [outcome.get(name, 0) for name in candidates]
    return _checked(outcome, (len(candidates),), source)


def _checked(outcome: object, shape: tuple[int, ...], source: str) -> Floats:
    try:
        lotteries = np.array(outcome, np.float64)
    except TypeError, ValueError:
        lotteries = np.array(np.nan)
    if not (
        lotteries.shape == shape
        and (lotteries >= 0).all()
        and (abs(lotteries.sum(axis=-1) - 1) <= 1e-6).all()
    ):
        returned = " ".join(repr(outcome).split())[:80]
        raise DeepVotingError(
            f"{source} returned {returned}, not a lottery: it needs probabilities "
            f"of shape {shape} that add up to 1, or the winners' names"
        )
    return lotteries


def summary_of(function: object) -> str:
    """The first line of a docstring, as a phrase."""
    line = (function.__doc__ or "").strip().partition("\n")[0].rstrip(".")
    return line[:1].lower() + line[1:]


def _are_names(outcome: object) -> bool:
    return (
        isinstance(outcome, Collection)
        and getattr(outcome, "ndim", 1) == 1
        and len(outcome) > 0
        and all(isinstance(item, str) for item in outcome)
    )


def without_padding(election: Profile) -> Profile:
    """Spare the function ballots that nobody cast."""
    cast = election.counts > 0
    if cast.all():
        return election
    return election._like(election.ranks[cast], election.counts[cast])
