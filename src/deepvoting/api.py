"""The library's verbs. They take names, and hand objects to the layers below."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from deepvoting import catalog
from deepvoting.arrays import Array
from deepvoting.embeddings import Embedding
from deepvoting.profile import Profile

if TYPE_CHECKING:
    from deepvoting.learning.learned_rule import LearnedRule
    from deepvoting.learning.training import Progress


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


def embed(profile: Profile, embedding: Embedding | str) -> Array:
    """The embedding of each election, of shape `(..., m, m)`.

    >>> embed(Profile.from_orders([[0, 1], [0, 1], [1, 0]]), "weighted_tournament").tolist()
    [[0, 2], [1, 0]]
    """
    return catalog.embedding(embedding)(profile)


def learn(
    teacher: catalog.RuleLike,
    *,
    embedding: Embedding | str | None = None,
    network: str = "equivariant",
    culture: catalog.CultureLike | None = None,
    candidates: int | Sequence[int] | None = None,
    voters: int | tuple[int, int] | None = None,
    steps: int | None = None,
    seed: int = 0,
    progress: "bool | Progress" = True,
) -> "LearnedRule":
    """Train a network to imitate `teacher`, and score it on fresh profiles.

    By default the embedding is one that preserves the teacher, and training mixes cultures and
    sizes, with short and tied ballots. `culture`, `candidates` (the numbers to train on) and
    `voters` (a number or a range) narrow that. The scores are in the result's `card`.

    A progress bar and the scores go to standard error, unless `progress` is False or a function
    to call instead, with the steps done, the steps in all and the latest loss.
    """
    chosen: dict[str, Any] = {
        "teacher": catalog.rule(teacher),
        "embedding": None if embedding is None else catalog.embedding(embedding),
        "network": catalog.network(network),
        "culture": None if culture is None else catalog.culture(culture),
        "candidates": candidates if isinstance(candidates, Sequence | None) else [candidates],
        "voters": voters if isinstance(voters, Sequence | None) else (voters, voters),
    }
    from deepvoting.learning.learn import learn as train_student
    from deepvoting.reports import terminal, training

    if progress is not True:
        return train_student(**chosen, steps=steps, seed=seed, progress=progress or None)
    with training.progress_bar(f"learning {chosen['teacher'].name}") as advance:
        rule = train_student(**chosen, steps=steps, seed=seed, progress=advance)
    terminal.note(training.card_report(rule.card))
    return rule
