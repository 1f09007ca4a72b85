"""Raising a candidate on a ballot never hurts them."""

from deepvoting.axioms.base import Axiom, Story, Tensor
from deepvoting.axioms.voters import raises, raises_breadth


def _harm(p: Tensor, q: Tensor, *, raised: Tensor, **_: Tensor) -> Tensor:
    return p.__array_namespace__().take_along_axis(p - q, raised[:, None], axis=-1)[:, 0]


def _explain(story: Story) -> str:
    name = story.names[story.facts["raised"]]
    return (
        f"As cast, {story.result()}. If one voter raises {name}, from "
        f"{story.ballot(story.facts['ballot'])} to {story.ballot(story.facts['reported'])}, "
        f"{story.result(1)}: more support hurts {name}."
    )


monotonicity = Axiom(
    "monotonicity", "raising a candidate never hurts them", raises, _harm, _explain, raises_breadth
)
