"""What a network sees of an embedding. Nothing here knows the teacher.

The features are free of scale, or bounded, which carries a network from 29 voters to millions.
They are computed in double precision, so that one vote in a billion still shows in an ordinal one.
"""

import numpy as np

from deepvoting.arrays import Array, Floats

PAIR_FEATURES = 13
POSITION_FEATURES = 7


def pair_features(matrices: Array, neutral: bool) -> list[Array]:
    """Features of each pair (a, b) of a pairwise embedding. Each broadcasts to its shape."""
    m = matrices.shape[-1]
    same = np.eye(m)
    support = matrices * (1 - same)
    margins = support - support.swapaxes(1, 2)
    own = matrices.diagonal(axis1=1, axis2=2)[..., None]
    margin_level, turn = _ordinal(margins)
    listed_first = np.sign(np.arange(m) - np.arange(m)[:, None])
    return [
        same,
        _scaled(margins),
        np.sign(margins),
        (margins == 0) - same,
        np.tanh(margins / 2),
        np.tanh(margins / 6),
        margin_level,
        _scaled(support),
        _ordinal(support)[0],
        _scaled(own),
        _ordinal(own)[0],
        # The order of the candidates, for tie-breaks. A neutral network is blind to it.
        turn * (1 - same) * (not neutral),
        listed_first * (not neutral),
    ]


def position_features(matrices: Array, neutral: bool) -> list[Array]:
    """Features of each candidate and position. Each broadcasts to the embedding's shape."""
    m = matrices.shape[-1]
    excess = matrices - matrices.mean(axis=1, keepdims=True)
    position = np.arange(m)
    along = position / max(1, m - 1)
    columns = matrices.swapaxes(1, 2).reshape(-1, m, 1)
    return [
        _scaled(excess),
        _scaled(excess.cumsum(axis=2)),
        _ordinal(columns)[0].reshape(matrices.shape).swapaxes(1, 2),
        along,
        position == 0,
        position == m - 1,
        along[:, None] * (not neutral),
    ]


def voter_shares(matrices: Array, pairwise: bool) -> Floats:
    """The paper's input: the embedding divided by the number of voters that it shows."""
    if pairwise:
        voters = (matrices + matrices.swapaxes(1, 2)) * (1 - np.eye(matrices.shape[-1]))
    else:
        voters = matrices.sum(axis=2, keepdims=True)
    return _over_largest(matrices, voters)


def _scaled(values: Array) -> Floats:
    return _over_largest(values, abs(values))


def _over_largest(values: Array, sizes: Array) -> Floats:
    largest = sizes.max(axis=(1, 2), keepdims=True)
    result: Floats = values / np.where(largest > 1e-9, largest, 1)
    return result


def _ordinal(values: Array) -> tuple[Floats, Floats]:
    """Each cell's place among its matrix's cells, evenly spaced from −1 up to 1 for the largest.

    First with equal values sharing a place, then with the earlier cell ahead.
    """
    elections, cells = len(values), values.shape[1] * values.shape[2]
    order = np.argsort(-values.reshape(elections, cells), kind="stable")
    order += np.arange(elections)[:, None] * cells
    descending = values.reshape(-1)[order]
    steps = np.zeros(order.shape)
    np.cumsum(descending[:, 1:] != descending[:, :-1], axis=1, out=steps[:, 1:])
    shared, strict = np.empty(values.size), np.empty(values.size)
    shared[order] = (steps[:, -1:] - 2 * steps) / np.maximum(steps[:, -1:], 1)
    strict[order] = np.linspace(1, -1, cells)
    return shared.reshape(values.shape), strict.reshape(values.shape)
