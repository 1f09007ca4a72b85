"""Independence of clones: a near copy of one candidate changes nobody else's chances."""

from collections.abc import Iterator

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.axioms.base import Axiom, Cases, Search, Story, Tensor
from deepvoting.axioms.edits import Rewrite
from deepvoting.axioms.splits import split_count, splits
from deepvoting.profile import Profile
from deepvoting.ranks import ranks_from_levels

_SAMPLED_SPLITS = 4


def _clonings(batch: Profile, search: Search) -> Iterator[Cases]:
    """Some voters put the clone just above the original, and the rest just below."""
    for original, name in enumerate(batch.candidates):
        clone = f"{name}'"
        while clone in batch.candidates:
            clone += "'"
        names = (*batch.candidates[: original + 1], clone, *batch.candidates[original + 1 :])
        ranks = np.concatenate([_with_clone(batch.ranks, original, side) for side in (-1, 1)], 1)
        for election, above in splits(batch, search, _SAMPLED_SPLITS):
            counts = np.concatenate([above, batch.counts[election] - above], axis=1)
            cloned = Profile._trusted(ranks[election], counts, names, linear=batch.is_linear)
            yield Cases(election, (Rewrite(cloned),), {"original": np.full(len(cloned), original)})


def _with_clone(ranks: Integers, original: int, side: int) -> Integers:
    """Where the original is tied or unranked, so is the clone."""
    m = ranks.shape[-1]
    levels = 3 * ranks.astype(np.int16) + 1
    own = ranks[..., original]
    is_alone = ((ranks == own[..., None]).sum(axis=-1) == 1) & (own < m)
    clone = levels[..., original] + side * is_alone
    return ranks_from_levels(np.insert(levels, original + 1, clone, axis=-1), unranked=3 * m + 1)


def _change_for_others(p: Tensor, q: Tensor, *, original: Tensor) -> Tensor:
    xp = p.__array_namespace__()
    candidate, original = xp.arange(p.shape[-1]), original[:, None]
    after = xp.where(candidate < original, q[:, :-1], q[:, 1:])
    return (abs(p - after) * (candidate != original)).max(axis=-1)


def _explain(story: Story) -> str:
    original = int(story.facts["original"])
    name, clone = story.profiles[1].candidates[original : original + 2]
    return (
        f"As cast, {story.result()}. If {clone} also stands, next to {name} on every ballot, "
        f"{story.result(1)}."
    )


clones = Axiom(
    "clones",
    "independence of clones: a near copy of one candidate affects nobody else",
    _clonings,
    _change_for_others,
    _explain,
    lambda m, counts, exhaustive: m * split_count(counts, exhaustive, _SAMPLED_SPLITS),
    adds_candidates=True,
)
