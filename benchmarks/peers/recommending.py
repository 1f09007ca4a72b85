"""Surprise and LensKit, given frames that are already in memory."""

import numpy as np
import pandas as pd
import surprise

from benchmarks.ratings import protocol_split, timed
from benchmarks.timing import best_seconds, peak_megabytes

COLUMNS = ["user_id", "item_id", "rating"]


def _lenskit(name, rows, predicts=False, **settings):
    """A trained pipeline. One that predicts falls back on the biases."""
    from lenskit import als, basic, data, knn, pipeline

    scorer = {
        "popular": basic.PopScorer,
        "baseline": lambda: basic.BiasScorer(damping=5),
        "user": lambda: knn.UserKNNScorer(max_nbrs=30),
        "item": lambda: knn.ItemKNNScorer(max_nbrs=20, **settings),
        "factorisation": lambda: als.BiasedMFScorer(**{"embedding_size": 50} | settings),
    }[name]()
    if predicts:
        model = pipeline.predict_pipeline(scorer, fallback=basic.BiasScorer(damping=5))
    else:
        model = pipeline.topn_pipeline(scorer)
    model.train(data.from_interactions_df(rows))
    return model


def _by_lenskit(name, training, test):
    from lenskit import batch, data

    asked = data.ItemListCollection.from_df(test[["user_id", "item_id"]], ["user_id"])
    found = batch.predict(_lenskit(name, training, predicts=True), asked).to_df()
    return test.merge(found, how="left", on=["user_id", "item_id"]).score.clip(0.5, 5)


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
    return [model.predict(*pair).est for pair in zip(test.user_id, test.item_id, strict=True)]


def predicting(library, name, path):
    """RMSE, the seconds to fit and predict once warm, and peak memory."""
    table = pd.read_csv(path, header=0, names=COLUMNS, usecols=range(3))
    training, test = (table.iloc[rows].reset_index(drop=True) for rows in protocol_split(table))
    predict = {"LensKit": _by_lenskit, "Surprise": _by_surprise}[library]
    if library == "LensKit":  # Its imports are slow.
        predict(name, training, test)
    predictions, seconds = timed(lambda: predict(name, training, test))
    return np.sqrt(np.mean((predictions - test.rating) ** 2)), seconds, peak_megabytes()


def listing(name, path):
    """Seconds to fit, and to list for all users as estimated from some, and peak memory."""
    from lenskit import recommend

    table = pd.DataFrame(np.load(path), columns=COLUMNS).astype({"rating": float})

    # As many factors and stored neighbours as ours has.
    alike = {"item": {"save_nbrs": 100}, "factorisation": {"embedding_size": 32}}.get(name, {})
    _lenskit(name, table[:50_000], **alike)
    model, fitting = timed(lambda: _lenskit(name, table, **alike))
    users = table.user_id.unique()
    some = np.random.default_rng(0).choice(users, 20 if name == "user" else 200, replace=False)
    seconds = best_seconds(lambda: [recommend(model, user, n=10) for user in some], repeats=1)
    return fitting, seconds * len(users) / len(some), peak_megabytes()
