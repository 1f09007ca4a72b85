"""What two groups of voters each choose, they choose together."""

from collections.abc import Iterator

from deepvoting.axioms.base import Axiom, Cases, Search, Story, Tensor
from deepvoting.axioms.edits import Rewrite
from deepvoting.axioms.splits import split_count, splits
from deepvoting.profile import Profile

_SAMPLED_SPLITS = 32


def _two_groups(batch: Profile, search: Search) -> Iterator[Cases]:
    for election, counts in splits(batch, search, _SAMPLED_SPLITS):
        whole = batch[election]
        first, second = whole.recounted(counts), whole.recounted(whole.counts - counts)
        cases = Cases(election, (Rewrite(first), Rewrite(second)))
        yield cases[(first.voters > 0) & (second.voters > 0)]


def _shortfall(p: Tensor, first: Tensor, second: Tensor) -> Tensor:
    return (p.__array_namespace__().minimum(first, second) - p).max(axis=-1)


def _explain(story: Story) -> str:
    _, first, second = story.profiles
    return (
        f"Among {first.voters:,} of the voters {story.result(1)}, and among the other "
        f"{second.voters:,} {story.result(2)}. Together, {story.result()}."
    )


reinforcement = Axiom(
    "reinforcement",
    "what two groups each choose, they choose together",
    _two_groups,
    _shortfall,
    _explain,
    lambda m, counts, exhaustive: 2 * split_count(counts, exhaustive, _SAMPLED_SPLITS),
)
