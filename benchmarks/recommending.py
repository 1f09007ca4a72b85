"""Recommenders: quality on MovieLens and on made-up ratings, and speed against the peers."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.harness import ROOT, call, print_table, ratio
from benchmarks.ratings import made_up, protocol_split, timed
from benchmarks.timing import peak_megabytes
from deepvoting import recommend
from deepvoting.kernels import Kernel, cores

PEER_PYTHON = ROOT / ".venv-recommenders/bin/python"
MOVIELENS = ROOT.parent / "shared/data/movielens"
RATINGS = str(MOVIELENS / "ratings.csv")

PREDICTORS = ["baseline", "user", "item", "factorisation", "auto"]
VOTERS = ["ease", "user:similarity=cosine", "item:similarity=cosine", "popular"]
RULES = ["borda", "schulze", "irv"]
BY_FEATURES = ["features", "content", "bayes", "bayes_hybrid"]

IN_LENSKIT = ["popular", "baseline", "user", "item", "factorisation"]


def shown(*figures):
    return ["" if figure is None else f"{figure:.4f}" for figure in figures]


def quality(title, ratings, methods, **options):
    results = recommend.evaluate(ratings, methods, **options).results
    rows = (
        (f"`{name}`", *shown(q.rmse, q.mae, q.ndcg, q.recall, q.coverage))
        for name, q in results.items()
    )
    print_table(title, ["method", "RMSE", "MAE", "nDCG@10", "recall@10", "coverage"], rows)


def by_history(title, ratings, **options):
    results = recommend.evaluate(ratings, ["popular", "auto"], by_history=True, **options).results
    rows = ((f"`{name}`", *shown(*q.ndcg_by_history.values())) for name, q in results.items())
    print_table(title, ["method", *results["auto"].ndcg_by_history], rows)


def predicting(name):
    """As the peers' function: from arrays in memory, once compiled."""
    table = np.loadtxt(RATINGS, delimiter=",", skiprows=1, usecols=range(3))
    training, test = (table[rows] for rows in protocol_split(table))

    def predict(training, test):
        return recommend.fit(training, name).predict(test[:, :2])["prediction"]

    Kernel.interpreter_budget = -1
    predict(training, test)
    predictions, seconds = timed(lambda: predict(training, test))
    return np.sqrt(np.mean((predictions - test[:, 2]) ** 2)), seconds, peak_megabytes()


def speed_rows():
    targets = {("user", "LensKit"): 2, ("item", "LensKit"): 2, ("item", "Surprise"): 10}
    for name in ("user", "item", "factorisation"):
        rmse, ours, peak = call(sys.executable, "recommending", "predicting", name)
        yield f"`{name}`", "deepvoting", *shown(rmse), f"{ours:.2f}", f"{peak:,.0f}", "", ""
        for peer in ("LensKit", "Surprise"):
            job = "peers.recommending", "predicting", peer, name, RATINGS
            rmse, theirs, peak = call(PEER_PYTHON, *job)
            speed_up, target = ratio(theirs, ours, targets.get((name, peer), 0))
            target = target if (name, peer) in targets else ""
            yield "", peer, *shown(rmse), f"{theirs:.2f}", f"{peak:,.0f}", speed_up, target


def listing(name, folder):
    """Seconds to fit from an array, and to list for all users, and peak memory."""
    table, tags = np.load(f"{folder}/ratings.npy"), np.load(f"{folder}/tags.npy")
    items = {item: map(str, np.flatnonzero(row)) for item, row in enumerate(tags)}
    features = {"items": items} if name in BY_FEATURES else {}
    model, fitting = timed(lambda: recommend.fit(table, name, **features))
    return fitting, timed(model.top)[1], peak_megabytes()


def write_large(folder):
    table, tags = made_up(70_000, 10_000, 10_000_000)
    np.save(Path(folder, "ratings.npy"), table.astype(np.int32))
    np.save(Path(folder, "tags.npy"), tags)
    return len(table)


def scale_rows(folder):
    for name in recommend.METHODS:
        *ours, peak = call(sys.executable, "recommending", "listing", name, folder)
        row = [f"`{name}`", "{:.1f} + {:.1f}".format(*ours), f"{peak:,.0f}"]
        if name not in IN_LENSKIT:
            yield *row, "", "", "", ""
            continue
        job = "peers.recommending", "listing", name, f"{folder}/ratings.npy"
        fitting, lists, peak = call(PEER_PYTHON, *job)
        theirs = fitting, lists / cores()  # As if its lists were spread perfectly over the cores.
        yield (
            *row,
            "{:.1f} + {:.1f}".format(*theirs),
            f"{peak:,.0f}",
            *ratio(sum(theirs), sum(ours), 2),
        )


def run():
    with TemporaryDirectory() as folder:
        headings = ["method", "library", "RMSE", "seconds", "peak MB", "speed-up", "target"]
        print_table("Fit and predict on MovieLens", headings, speed_rows())
        size = call(sys.executable, "recommending", "write_large", folder)
        print_table(
            f"Fit + top 10 for all, in seconds: {size:,} ratings, 70,000 users, 10,000 items",
            ["method", "deepvoting", "peak MB", "LensKit", "peak MB", "speed-up", "target"],
            scale_rows(folder),
        )
        print("\nLensKit's lists are timed on a sample of users.")
    votes = [f"vote:rule={rule}" for rule in RULES]
    quality("MovieLens", RATINGS, [*PREDICTORS, *VOTERS, *votes], seed=42)
    genres = {"items": MOVIELENS / "movies.csv", "seed": 42}
    quality("MovieLens with genres", RATINGS, [*BY_FEATURES, "auto"], **genres)
    by_history("MovieLens: nDCG@10 of newcomers, by ratings given", RATINGS, seed=42)
    table, _ = made_up(5_000, 2_000, 150_000, scale=(-10, 10))
    quality("Made-up ratings from −10 to 10", table, [*PREDICTORS, *VOTERS, "vote"])
    by_history("Made-up ratings: nDCG@10 of newcomers, by ratings given", table)
