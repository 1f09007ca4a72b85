"""The ratings that both environments are measured on, so it needs nothing but NumPy."""

import time

import numpy as np

_TASTES, _FACTORS, _TAGS = 100, 8, 20


def made_up(users, items, ratings, scale=(1, 5), seed=0):
    """Rows of user, item and rating, and each item's tags. Popularity and activity are skewed.

    Each user is near one of some tastes, which sways both what they choose and how they rate it.
    """
    rng = np.random.default_rng(seed)
    traits, tastes = rng.normal(size=(items, _FACTORS)), rng.normal(size=(_TASTES, _FACTORS))
    taste = np.sort(rng.integers(_TASTES, size=users))
    chances = np.exp(rng.normal(0, 1.4, items) + 0.4 * tastes @ traits.T)
    activity = rng.lognormal(0, 0.9, users)
    draws = np.ceil(1.6 * ratings * activity / activity.sum()).astype(int)
    chosen = [
        rng.choice(items, draws[taste == k].sum(), p=each / each.sum())
        for k, each in enumerate(chances)
    ]
    pairs = np.sort(np.repeat(np.arange(users), draws) * items + np.concatenate(chosen))
    pairs = rng.permutation(pairs[np.append(True, np.diff(pairs) > 0)])[:ratings]
    user, item = np.divmod(pairs, items)
    leanings = tastes[taste] + rng.normal(0, 0.7, (users, _FACTORS))
    value = rng.normal(0, 0.4, users)[user] + rng.normal(0, 0.5, items)[item]
    value += rng.normal(0, 0.7, len(user))
    for factor in range(_FACTORS):
        value += 0.15 * leanings[user, factor] * traits[item, factor]
    low, high = scale
    rating = np.rint(low + (high - low) * (0.5 + value / 5).clip(0, 1)).astype(int)
    tags = traits @ rng.normal(size=(_FACTORS, _TAGS)) > 3
    return np.column_stack([user, item, rating]), tags


def protocol_split(rows):
    order = np.random.default_rng(42).permutation(len(rows))
    cut = int(0.8 * len(rows))
    return order[:cut], order[cut:]


def timed(work):
    start = time.perf_counter()
    return work(), time.perf_counter() - start
