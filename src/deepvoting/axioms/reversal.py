"""Reversal symmetry: the best candidate is not also the worst."""

from collections.abc import Iterator

import numpy as np

from deepvoting.axioms.base import Axiom, Cases, Search, Story, Tensor
from deepvoting.axioms.edits import Rewrite
from deepvoting.profile import Profile


def _reversals(batch: Profile, search: Search) -> Iterator[Cases]:
    """The unranked become tied for first, except on a blank ballot."""
    m = len(batch.candidates)
    if m > 1:
        is_blank = (batch.ranks == m).all(axis=-1, keepdims=True)
        last = batch.ranks.max(axis=-1, keepdims=True)
        levels = np.where(is_blank, m + 1, (last - batch.ranks).astype(np.int16))
        yield Cases(np.arange(len(batch)), (Rewrite(batch.reranked(levels, unranked=m + 1)),))


def _wins_both(p: Tensor, q: Tensor) -> Tensor:
    return (p + q).max(axis=-1) - 1


def _explain(story: Story) -> str:
    return f"As cast, {story.result()}. With every ballot reversed, {story.result(1)} too."


reversal_symmetry = Axiom(
    "reversal_symmetry",
    "the winner does not also win with every ballot reversed",
    _reversals,
    _wins_both,
    _explain,
)
