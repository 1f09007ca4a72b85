"""Sampling and embedding."""

from typing import Any

from deepvoting import catalog
from deepvoting.arrays import Array
from deepvoting.profile import Profile


def sample(
    culture: catalog.CultureLike = "impartial",
    *,
    candidates: int,
    voters: int | tuple[int, int],
    size: int | None = None,
    seed: int = 0,
    **options: Any,
) -> Profile:
    """Draw one election from a culture, or a batch of `size`.

    A pair `voters` is a range, ends included. `options` are the culture's own, and `short` and
    `ties`: the chance that a ballot stops early, and that a place is tied with the one above.

    >>> sample("mallows", phi=0.5, candidates=4, voters=9, size=100).ranks.shape
    (100, 9, 4)
    """
    source = catalog.culture(culture, **options)
    return source.sample(candidates=candidates, voters=voters, size=size, seed=seed)


def embed(profile: Profile, embedding: catalog.EmbeddingLike) -> Array:
    """The embedding of each election, of shape `(..., m, m)`.

    >>> embed(Profile.from_orders([[0, 1], [0, 1], [1, 0]]), "weighted_tournament").tolist()
    [[0, 2], [1, 0]]
    """
    return catalog.embedding(embedding)(profile)
