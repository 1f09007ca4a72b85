"""Why an item is on a user's list."""

import numpy as np

from deepvoting.arrays import Integers
from deepvoting.recommend.columns import Columns
from deepvoting.recommend.dataset import Histories
from deepvoting.recommend.matrices import row_sizes
from deepvoting.recommend.methods.base import Reasons
from deepvoting.recommend.model import Model

_IN_A_SENTENCE = 3


def reasons_for(model: Model, history: Histories, item: int) -> Reasons:
    """What speaks for or against the item, the most in favour first."""
    data = model.data
    if not history.ratings.nnz:
        reasons = model.popular.reasons(history, item)
    elif (
        not data.raters[item]
        and row_sizes(data.item_features)[item]
        and model.method.basis != "features"
    ):
        own = data.item_features[[item]]
        reasons = Reasons("item features", own.indices, own.data)
    else:
        reasons = model.method.reasons(history, item) or model.popular.reasons(history, item)
    order = np.argsort(-reasons.weights, kind="stable")
    order = order[reasons.weights[order] != 0]
    return Reasons(reasons.kind, reasons.which[order], reasons.weights[order])


def as_columns(model: Model, reasons: Reasons) -> Columns:
    labels = model.items if reasons.kind.startswith("item") else model.users
    ids = labels.features if reasons.kind.endswith("features") else labels.ids
    heading = reasons.kind.removesuffix("s").replace(" ", "_")
    return Columns({heading: ids.texts[reasons.which], "weight": reasons.weights.astype(float)})


def sentences(model: Model, histories: Histories, lists: Integers) -> list[str]:
    """For each listed item, its strongest reasons, such as `rated Heat (5); Fargo (4)`."""
    result = []
    for row, items in enumerate(lists):
        history = histories[row : row + 1]
        result += [_sentence(model, history, item) for item in items[items >= 0].tolist()]
    return result


def _sentence(model: Model, history: Histories, item: int) -> str:
    kind, which, weights = reasons_for(model, history, item)
    which, data = which[weights > 0][:_IN_A_SENTENCE], model.data
    verb = "rated" if data.scale else "bought"
    if not len(which):
        return f"{verb} by {data.raters[item]:,} of {data.user_count:,} users"
    if kind == "items":
        named = [(model.items.title(k), history.ratings[0, k]) for k in which]
    elif kind == "users":
        named = [(model.users.title(k), data.ratings[k, item]) for k in which]
    else:
        labels = model.items if kind == "item features" else model.users
        lead = "has" if kind == "item features" else "popular with"
        return f"{lead} {'; '.join(labels.features.texts[which])}"
    lead = verb if kind == "items" else f"{verb} by similar users"
    return f"{lead} " + "; ".join(
        f"{name} ({value:g})" if data.scale else name for name, value in named
    )
