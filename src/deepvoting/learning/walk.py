"""An elimination network in use: it follows its own eliminations, and never builds all subsets."""

import jax
import numpy as np

from deepvoting.arrays import Array, Bools, Floats, Integers
from deepvoting.embeddings import pairwise_wins
from deepvoting.kernels import checkpoint
from deepvoting.learning.elimination import Elimination
from deepvoting.learning.inference import in_blocks
from deepvoting.profile import Profile
from deepvoting.rules.majority import margins_of
from deepvoting.subsets import firsts_among

# A network that is sure follows one path. One in doubt also follows those that are at least this
# likely beside the likeliest, up to a number that holds every subset of one size among seven.
_LEAST_CHANCE = 1e-3
_MOST_PATHS = 35


def lotteries(network: Elimination, batch: Profile) -> Floats:
    size, _, m = batch.ranks.shape
    election, standing, chance = np.arange(size), np.ones((size, m), np.bool_), np.ones(size)
    first_votes = firsts_among(batch, election, standing)
    margins = margins_of(batch.derived(pairwise_wins)).astype(np.float64)
    for _ in range(m - 1 if size else 0):
        checkpoint()
        votes = firsts_among(batch, election, standing)
        with jax.enable_x64():
            facts = standing, votes, first_votes[election], margins[election]
            flow = chance[:, None] * in_blocks(_drop_chances, network, facts, size == 1)
        likeliest = np.zeros(size)
        np.maximum.at(likeliest, election, flow.max(axis=1))
        if not (likeliest > 0).all():
            return np.full((size, m), np.nan)
        row, loser = np.nonzero(flow >= _LEAST_CHANCE * likeliest[election, None])
        election, standing, chance = election[row], standing[row], flow[row, loser]
        standing[np.arange(len(row)), loser] = False
        if len(row) > size:
            election, standing, chance = _likeliest(*_merged(election, standing, chance))
    result = np.zeros((size, m))
    np.add.at(result, (election, standing.argmax(axis=1)), chance)
    return np.asarray(result / result.sum(axis=1, keepdims=True))


@jax.jit
def _drop_chances(network: Elimination, *facts: jax.Array) -> jax.Array:
    return network.drop_chances(*(jax.numpy.moveaxis(fact, 0, -1) for fact in facts)).T


def _merged(election: Integers, standing: Bools, chance: Floats) -> tuple[Integers, Bools, Floats]:
    """Paths that have come to the same subset go on as one."""
    keys = np.hstack([election[:, None].view(np.uint8), np.packbits(standing, axis=1)])
    _, first, which = np.unique(keys.view(f"V{keys.shape[1]}").ravel(), True, True)
    return election[first], standing[first], np.bincount(which, chance).astype(np.float64)


def _likeliest(election: Array, standing: Bools, chance: Floats) -> tuple[Integers, Bools, Floats]:
    order = np.lexsort((-chance, election))
    place = np.arange(len(order)) - election[order].searchsorted(election[order])
    kept = order[place < _MOST_PATHS]
    return election[kept], standing[kept], chance[kept]
