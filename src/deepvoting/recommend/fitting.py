"""From tables to a model, and from further tables to a model that knows more users."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import vstack

from deepvoting.arrays import Floats, Integers
from deepvoting.errors import DeepVotingError, check_number, check_seed
from deepvoting.recommend.dataset import Cells, Dataset
from deepvoting.recommend.features import Features, Labels
from deepvoting.recommend.ids import Ids
from deepvoting.recommend.limits import MAX_ITEMS, MAX_RATING, MAX_USERS, check_size
from deepvoting.recommend.matrices import Sparse
from deepvoting.recommend.methods.base import Method
from deepvoting.recommend.model import Model
from deepvoting.recommend.ratings import Ratings


def fitted(
    method: Method,
    ratings: Ratings,
    users: Features,
    items: Features,
    scale: Sequence[float] | None,
    seed: int,
) -> Model:
    user_labels, user_features = _side("users", ratings.users, users, MAX_USERS)
    item_labels, item_features = _side("items", ratings.items, items, MAX_ITEMS)
    cells = ratings.numbered(user_labels.ids, item_labels.ids)
    matrix = cells.as_matrix((len(user_labels.ids), len(item_labels.ids)))
    data = Dataset(matrix, user_features, item_features, scale_of(ratings, scale))
    return Model(method.fit(data, check_seed(seed)), user_labels, item_labels, data.histories)


def scale_of(ratings: Ratings, given: Sequence[float] | None) -> tuple[float, float] | None:
    """The lowest and the highest rating, unless they are given. Purchases have none."""
    values = ratings.cells.values
    if given is None:
        return None if ratings.purchases else (float(values.min()), float(values.max()))
    if ratings.purchases:
        raise DeepVotingError("purchases have no scale; for ratings, name them with --columns")
    if np.shape(given) != (2,):
        raise DeepVotingError(f"a scale is the lowest and the highest rating, not {given!r}")
    low = check_number("the scale's bottom", given[0], -MAX_RATING, MAX_RATING)
    high = check_number("the scale's top", given[1], low, MAX_RATING)
    check_values(values, (low, high))
    return low, high


def check_values(values: Floats, scale: tuple[float, float] | None) -> None:
    low, high = scale or (0, MAX_RATING)
    for value in values[(values < low) | (values > high)]:
        if scale is None:
            raise DeepVotingError(f"a quantity must be from 0 to {MAX_RATING:,}, not {value:g}")
        raise DeepVotingError(
            f"the rating {value:g} is outside the scale {low:g} to {high:g}; "
            "if it is right, fit with a wider --scale"
        )


def with_ratings(model: Model, ratings: Ratings) -> Model:
    """New ratings replace a user's old ones of the same items, and new purchases add to them."""
    if ratings.purchases != (model.data.scale is None):
        kinds = ("purchases", "ratings") if ratings.purchases else ("ratings", "purchases")
        raise DeepVotingError("these are {}, but the model was fitted on {}".format(*kinds))
    check_values(ratings.cells.values, model.data.scale)
    model = with_users(model, ratings.users)
    rows, width = model.users.ids.find(ratings.users), model.data.item_count
    new = ratings.numbered(ratings.users, model.items.ids)
    old = Cells.of(model.histories.ratings[rows])
    new = new.where(new.items >= 0)
    if not ratings.purchases:
        old_pairs, new_pairs = (np.int64(width) * each.users + each.items for each in (old, new))
        old = old.where(~np.isin(old_pairs, new_pairs))
    merged = Cells._make(map(np.append, old, new, strict=True)).as_matrix((len(rows), width))
    matrix = _with_rows(model.histories.ratings, rows, merged)
    return replace(model, histories=replace(model.histories, ratings=matrix))


def with_features(model: Model, users: Features) -> Model:
    ids = users.labels.ids
    degrees = users.numbered(ids, model.users.features)
    if not degrees.nnz:
        raise DeepVotingError("the model knows none of these users' features; fit it with --users")
    model = with_users(model, ids)
    matrix = _with_rows(model.histories.features, model.users.ids.find(ids), degrees)
    return replace(model, histories=replace(model.histories, features=matrix))


def with_users(model: Model, users: Ids) -> Model:
    """Any of `users` whom the model lacks join it with an empty history."""
    if all(user in model.users.ids for user in users):
        return model
    ids = model.users.ids.extended(users)
    histories = model.histories.padded(len(ids))
    return replace(model, users=replace(model.users, ids=ids), histories=histories)


def _side(side: str, rated: Ids, described: Features, limit: int) -> tuple[Labels, Sparse]:
    labels = described.labels
    if len(labels.ids) and labels.ids.find(rated).max() < 0:
        raise DeepVotingError(
            f"the table of {side} shares no id with the ratings: it has {labels.ids.texts[0]!r}, "
            f"and they have {rated.texts[0]!r}"
        )
    ids = Ids.sorted(rated, labels.ids)
    check_size(side, len(ids), limit)
    return replace(labels, ids=ids), described.numbered(ids, labels.features)


def _with_rows(matrix: Sparse, rows: Integers, replacement: Sparse) -> Sparse:
    order = np.arange(matrix.shape[0])
    order[rows] = len(order) + np.arange(len(rows))
    return vstack([matrix, replacement], format="csr")[order]
