"""From scores to ballots. Only the order within each voter's scores counts, not their scale."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from deepvoting.arrays import Floats, Integers
from deepvoting.ballots import Name
from deepvoting.errors import DeepVotingError, unknown
from deepvoting.formats.election import ReadOptions
from deepvoting.formats.names import key
from deepvoting.kernels import kernel
from deepvoting.profile import Profile
from deepvoting.ranks import empty_ranks

EVERY_TASK = "all"


def ranks_from_scores(scores: Floats, options: ReadOptions) -> Integers:
    """Rank each row of scores, the highest first. NaN is a hole."""
    if options.missing == "auto" and (holes := np.isnan(scores)[~np.isnan(scores).all(-1)].sum()):
        raise DeepVotingError(
            f"it lacks {holes:,} of its scores; say whether those come last or are unknown, with "
            "--missing last|unknown, since the two can give different winners"
        )
    ranks, m = empty_ranks(scores.shape), scores.shape[-1]
    rows = scores.reshape(-1, m)
    _rank_in_order(rows, np.argsort(-rows), options.tolerance, ranks.reshape(-1, m))
    return ranks


@kernel
def _rank_in_order(scores: Floats, orders: Integers, tolerance: float, ranks: Integers) -> None:
    """A tie takes in all within `tolerance` of its best, so that ties do not chain."""
    voters, m = scores.shape
    for voter in range(voters):
        rank, least = 0, np.inf
        for place in range(m):
            score = scores[voter, orders[voter, place]]
            if score < least:
                # 0.3 − 0.1 is not 0.2 in floats, so a tolerance gets room for rounding.
                room = 1e-14 * (abs(score) + tolerance) if tolerance and np.isfinite(score) else 0.0
                rank, least = place, score - tolerance - room
            ranks[voter, orders[voter, place]] = m if np.isnan(score) else rank


def scored_profile(
    scores: Floats,
    tasks: Sequence[str],
    candidates: Iterable[Name] | None,
    options: ReadOptions,
    weights: Any = 1,
    *,
    weighted: bool = True,
) -> Profile:
    """From scores `(..., tasks, m)`. The options name tasks, and their weights come first."""
    signs = np.where(lower_is_better(tasks, options), -1, 1)
    weights = np.array(np.broadcast_to(weights, len(tasks)), object)
    for name, weight in options.weights.items():
        weights[_position(name, tasks)] = weight
    profile = Profile(ranks_from_scores(scores * signs[:, None], options), weights, candidates)
    return profile._like(profile.ranks, profile.counts, weighted=weighted or profile.is_weighted)


def lower_is_better(tasks: Sequence[str], options: ReadOptions) -> list[bool]:
    """For each task, whether the options say so, or an arrow in its name."""
    named = [name for name in options.lower_is_better if key(str(name)) != EVERY_TASK]
    chosen, every = (
        {_position(name, tasks) for name in named},
        len(named) < len(options.lower_is_better),
    )
    return [every or k in chosen or "↓" in task or "⬇" in task for k, task in enumerate(tasks)]


def from_array(values: Any, candidates: Any, **options: Any) -> Profile:
    """From numbers `(..., voters, m)`. The options give voters by position."""
    try:
        scores = np.atleast_2d(np.array(values, np.float64))
    except TypeError, ValueError:
        raise DeepVotingError(
            "scores must be a file, a data frame or an array of numbers"
        ) from None
    if isinstance(candidates, str):
        if key(candidates) not in ("rows", "columns"):
            raise unknown("choice for candidates:", candidates, ["rows", "columns"])
        scores, candidates = scores.swapaxes(-1, -2) if key(candidates) == "rows" else scores, None
    tasks = [str(position) for position in range(scores.shape[-2])]
    if not isinstance(weights := options.get("weights", {}), Mapping):
        if np.shape(weights) != (len(tasks),):
            raise DeepVotingError(f"weights must be {len(tasks)} numbers, one for each voter")
        options["weights"] = dict(enumerate(weights))
    chosen = ReadOptions.of(options)
    if chosen.ignore or chosen.withdrawn:
        raise DeepVotingError("an array has no names to leave out; slice it")
    return chosen.applied_to(scored_profile(scores, tasks, candidates, chosen))


def _position(name: object, tasks: Sequence[str]) -> int:
    keys = [key(task) for task in tasks]
    if key(str(name)) not in keys:
        raise unknown("task", name, tasks)
    return keys.index(key(str(name)))
