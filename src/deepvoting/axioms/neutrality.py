"""Renaming the candidates renames the lottery."""

from collections.abc import Iterator

import numpy as np

from deepvoting.axioms.base import Axiom, Cases, Search, Story, Tensor
from deepvoting.axioms.edits import Rewrite
from deepvoting.profile import Profile


def _renamings(batch: Profile, search: Search) -> Iterator[Cases]:
    """Swap each two neighbours in the list of candidates, and reverse it. Each undoes itself."""
    m = len(batch.candidates)
    swaps = ([*range(a), a + 1, a, *range(a + 2, m)] for a in range(m - 1))
    for partner in (*swaps, range(m - 1, -1, -1)):
        renamed = batch.reranked(batch.ranks[..., partner])
        facts = {"partner": np.tile(partner, (len(batch), 1))}
        yield Cases(np.arange(len(batch)), (Rewrite(renamed),), facts)


def _difference(p: Tensor, q: Tensor, *, partner: Tensor) -> Tensor:
    return abs(p - p.__array_namespace__().take_along_axis(q, partner, axis=-1)).max(axis=-1)


def _explain(story: Story) -> str:
    pairs = [(a, b) for a, b in enumerate(story.facts["partner"]) if a < b]
    swaps = ", ".join(f"{story.names[a]} with {story.names[b]}" for a, b in pairs)
    return (
        f"As cast, {story.result()}. If every ballot swaps {swaps}, {story.result(1)}, "
        "which is not the same result renamed."
    )


neutrality = Axiom(
    "neutrality",
    "renaming the candidates renames the result",
    _renamings,
    _difference,
    _explain,
    lambda m, counts, exhaustive: m,
)
