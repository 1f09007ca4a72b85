"""Surprise and LensKit, given frames that are already in memory."""

import numpy as np
import pandas as pd
import surprise

from benchmarks.ratings import protocol_split, timed
from benchmarks.timing import best_seconds, peak_megabytes


def _lenskit(name, **settings):
    from lenskit.algorithms import als, basic, bias, item_knn, user_knn

    return {
        "popular": basic.PopScore,
        "baseline": lambda: bias.Bias(damping=5),
        "user": lambda: user_knn.UserUser(30),
        "item": lambda: item_knn.ItemItem(20, **settings),
        "factorisation": lambda: als.BiasedMF(**{"features": 50, "rng_spec": 42} | settings),
    }[name]()


def _by_lenskit(name, training, test):
    from lenskit.algorithms.basic import Fallback

    model = Fallback(_lenskit(name), _lenskit("baseline")).fit(training)
    return model.predict(test[["user", "item"]]).clip(0.5, 5)


def _by_surprise(name, training, test):
    model = {
        "user": lambda: surprise.KNNWithMeans(sim_options={"name": "pearson"}, verbose=False),
        "item": lambda: surprise.KNNBaseline(
            sim_options={"name": "pearson_baseline", "user_based": False}, verbose=False
        ),
        "factorisation": lambda: surprise.SVD(random_state=42),
    }[name]()
    data = surprise.Dataset.load_from_df(training, surprise.Reader(rating_scale=(0.5, 5)))
    model.fit(data.build_full_trainset())
    return [model.predict(*pair).est for pair in zip(test.user, test.item, strict=True)]


def predicting(library, name, path):
    """RMSE, the seconds to fit and predict once compiled, and peak memory."""
    table = pd.read_csv(path, header=0, names=["user", "item", "rating"], usecols=range(3))
    training, test = (table.iloc[rows].reset_index(drop=True) for rows in protocol_split(table))
    predict = {"LensKit": _by_lenskit, "Surprise": _by_surprise}[library]
    if library == "LensKit":  # It compiles on first use.
        predict(name, training, test)
    predictions, seconds = timed(lambda: predict(name, training, test))
    return np.sqrt(np.mean((predictions - test.rating) ** 2)), seconds, peak_megabytes()


def listing(name, path):
    """Seconds to fit, and to list for all users as estimated from some, and peak memory."""
    from lenskit.algorithms import Recommender

    table = pd.DataFrame(np.load(path), columns=["user", "item", "rating"]).astype(
        {"rating": float}
    )

    def fit(rows, **settings):
        return timed(lambda: Recommender.adapt(_lenskit(name, **settings)).fit(rows))

    # As many factors and stored neighbours as ours has.
    alike = {"item": {"save_nbrs": 100}, "factorisation": {"features": 32}}.get(name, {})
    fit(table[:50_000], **alike)
    if name == "factorisation":  # Its 20 rounds, estimated from the first three.
        (_, one), (model, three) = (fit(table, iterations=k, **alike) for k in (1, 3))
        fitting = one + 19 * (three - one) / 2
    else:
        model, fitting = fit(table, **alike)
    users = table.user.unique()
    some = np.random.default_rng(0).choice(users, 10 if name == "user" else 200, replace=False)
    seconds = best_seconds(lambda: [model.recommend(user, 10) for user in some], repeats=1)
    return fitting, seconds * len(users) / len(some), peak_megabytes()
