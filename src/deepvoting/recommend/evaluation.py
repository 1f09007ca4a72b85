"""Comparing methods on ratings that they never saw."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.errors import DeepVotingError, check_integer
from deepvoting.recommend import fitting, registry
from deepvoting.recommend.dataset import Cells
from deepvoting.recommend.limits import MAX_LISTED, check_size
from deepvoting.recommend.methods.base import Method
from deepvoting.recommend.metrics import list_quality
from deepvoting.recommend.model import Model
from deepvoting.recommend.ratings import Ratings
from deepvoting.recommend.reading.features import read_features
from deepvoting.recommend.reading.ratings import read_ratings
from deepvoting.recommend.reading.sources import Source

# The fewest and the most ratings in a history. A longer one is cut to a length drawn between them.
BANDS = {"1": (1, 1), "2 to 4": (2, 4), "5 or more": (5, None)}

_FOR_RATINGS = ("popular", "baseline", "user", "item", "factorisation", "auto")
_FOR_PURCHASES = ("popular", "user", "item", "auto")


@dataclass(frozen=True)
class Quality:
    """One method's figures. A figure that does not apply is None."""

    rmse: float | None
    mae: float | None
    ndcg: float | None
    recall: float | None
    coverage: float  # The share of items that are on some list.
    ndcg_by_history: dict[str, float | None] = field(default_factory=dict)


@dataclass(frozen=True)
class Evaluation:
    training_rows: int
    test_rows: int
    split: str
    count: int
    liked_from: float | None  # The least rating that makes a hit. Every purchase does.
    results: dict[str, Quality]
    notes: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def evaluate(
    ratings: Source,
    methods: registry.MethodLike | Iterable[registry.MethodLike] = (),
    *,
    items: Source = None,
    users: Source = None,
    scale: Sequence[float] | None = None,
    test: float = 0.2,
    by_time: bool = False,
    by_history: bool = False,
    count: int = 10,
    seed: int = 0,
) -> Evaluation:
    """Fit each method on most rows, and judge it on the share `test`: random rows, or the latest.

    With `by_history`, lists are also judged for newcomers whose histories are cut short.
    """
    chosen = _labelled([methods] if isinstance(methods, str | Method) else methods)
    count, table = check_integer("the count", count, 1, 1_000), read_ratings(ratings)
    chosen = chosen or _labelled(_FOR_PURCHASES if table.purchases else _FOR_RATINGS)
    check_size("rows", len(table.users) * count, MAX_LISTED, "take a lower count")
    training, held = table.split(test, by_time=by_time, seed=seed)
    by_user = read_features(users, "user", table.users)
    by_item = read_features(items, "item", table.items)
    scale, results = fitting.scale_of(training, scale), {}
    for label, method in chosen.items():
        fit = partial(fitting.fitted, method, users=by_user, items=by_item, scale=scale, seed=seed)
        model = fitting.with_users(fit(training), held.users)
        bands = _by_history(fit, training, held, count, seed) if by_history else {}
        (rmse, mae), (ndcg, recall, coverage) = _errors(model, held), _of_lists(model, held, count)
        results[label] = Quality(rmse, mae, ndcg, recall, coverage, bands)
    return Evaluation(
        len(training),
        len(held),
        "by time" if by_time else f"at random, with seed {seed}",
        count,
        _least_hit(table, model.data.liked_from),
        results,
        (*table.notes, *by_item.notes, *by_user.notes),
    )


def _labelled(sources: Iterable[registry.MethodLike]) -> dict[str, Method]:
    methods: dict[str, Method] = {}
    for source in sources:
        label = source.name if isinstance(source, Method) else str(source)
        methods[f"{label} ({len(methods) + 1})" if label in methods else label] = registry.method(
            source
        )
    return methods


def _least_hit(table: Ratings, liked_from: float) -> float | None:
    """The threshold as a rating that occurs: 4 stars, and not 3.875."""
    if table.purchases:
        return None
    hits = table.cells.values[table.cells.values >= liked_from]
    return float(hits.min()) if len(hits) else liked_from


def _errors(model: Model, held: Ratings) -> tuple[float | None, float | None]:
    if held.purchases or not model.method.predicts:
        return None, None
    cells = held.numbered(model.users.ids, model.items.ids)
    errors = model.predict(model.histories, cells.users, cells.items)[0] - cells.values
    return float(np.sqrt(np.mean(errors**2))), float(np.mean(abs(errors)))


def _of_lists(model: Model, held: Ratings, count: int) -> tuple[float | None, float | None, float]:
    lists, liked = _lists(model, held, count)
    coverage = len(np.unique(lists[lists >= 0])) / model.data.item_count
    return (
        (*list_quality(lists, liked, count), coverage)
        if len(liked.users)
        else (None, None, coverage)
    )


def _lists(model: Model, held: Ratings, count: int) -> tuple[Integers, Cells]:
    """The lists of the users in `held`, and what they like there."""
    histories = model.histories[model.users.ids.find(held.users)]
    cells = held.numbered(held.users, model.items.ids)
    lists, _ = model.top(histories, None, count)
    return lists.columns, cells.where(cells.values >= model.data.liked_from)


def _by_history(
    fit: Callable[[Ratings], Model], training: Ratings, held: Ratings, count: int, seed: int
) -> dict[str, float | None]:
    """Each half of the users is in turn new to a model of the other half, and is folded in."""
    rng, by_user = np.random.default_rng(seed), training.cells.users
    if len(training.users) < 2:
        raise DeepVotingError("judging by history needs at least two users")
    in_first_half = rng.permutation(len(training.users)) % 2 == 0
    lengths, order = np.bincount(by_user), np.lexsort((rng.random(len(training)), by_user))
    positions = np.empty(len(training), int)  # Of each row in its user's shuffled history.
    positions[order] = np.arange(len(training)) - (lengths.cumsum() - lengths)[by_user[order]]
    judged: dict[str, list[tuple[float, int]]] = {band: [] for band in BANDS}
    for is_new in (in_first_half, ~in_first_half):
        model = fit(training[~is_new[by_user]])
        for band, (fewest, most) in BANDS.items():
            kept = rng.integers(fewest, most + 1, len(lengths)) if most else lengths
            told = training[(is_new & (lengths >= fewest))[by_user] & (positions < kept[by_user])]
            theirs = held[(told.users.find(held.users) >= 0)[held.cells.users]]
            if (theirs.cells.values >= model.data.liked_from).any():
                lists, liked = _lists(fitting.with_ratings(model, told), theirs, count)
                judged[band].append(
                    (list_quality(lists, liked, count).ndcg, len(np.unique(liked.users)))
                )
    return {band: _weighted_mean(halves) for band, halves in judged.items()}


def _weighted_mean(parts: list[tuple[float, int]]) -> float | None:
    return (
        sum(mean * size for mean, size in parts) / sum(size for _, size in parts) if parts else None
    )
