"""Independence of irrelevant alternatives: the odds of a to b depend on a and b alone."""

import numpy as np

from deepvoting.axioms.base import Axiom, Story, Tensor
from deepvoting.axioms.voters import raises, raises_breadth


def _odds_changes(p: Tensor, q: Tensor, ballot: Tensor, reported: Tensor) -> Tensor:
    """|p(a) q(b) − p(b) q(a)| for each pair whose order the voter kept."""
    sign = p.__array_namespace__().sign
    before, after = (
        sign(ranks[..., :, None] - ranks[..., None, :]) for ranks in (ballot, reported)
    )
    cross = p[..., :, None] * q[..., None, :] - p[..., None, :] * q[..., :, None]
    return abs(cross) * (before == after)


def _violation(p: Tensor, q: Tensor, *, ballot: Tensor, reported: Tensor, **_: Tensor) -> Tensor:
    return _odds_changes(p, q, ballot, reported).max(axis=(-2, -1))


def _explain(story: Story) -> str:
    ballot, reported = story.facts["ballot"], story.facts["reported"]
    changes = _odds_changes(story.lotteries[0], story.lotteries[1], ballot, reported)
    a, b = (story.names[index] for index in np.unravel_index(changes.argmax(), changes.shape))
    return (
        f"As cast, {story.result()}. If one voter changes {story.ballot(ballot)} to "
        f"{story.ballot(reported)}, {story.result(1)}, "
        f"though nobody's order of {a} and {b} changed."
    )


iia = Axiom(
    "iia",
    "independence of irrelevant alternatives: moving others leaves the odds of a to b alone",
    raises,
    _violation,
    _explain,
    raises_breadth,
)
