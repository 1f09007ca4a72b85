"""From embeddings to lotteries, through a network and the axioms that it keeps."""

from collections.abc import Callable, Sequence

import jax
import jax.numpy as jnp
import numpy as np

from deepvoting.arrays import Array, Bools, Floats
from deepvoting.axioms.exclusions import BY_WINS
from deepvoting.learning.network import Network

# Cells of embeddings in one call of a network. A fixed size is compiled once, and fits the cache.
_BLOCK_CELLS = 8192


def allowed(matrices: Array, keeps: Sequence[str]) -> Bools:
    """The candidates whom no kept axiom rules out. The Smith set always holds one of them."""
    mask = np.ones((len(matrices), matrices.shape[-1]), np.bool_)
    if keeps:
        # Doubling makes the tournament's halves whole, and changes no comparison.
        wins = matrices if matrices.dtype == np.int64 else (2 * matrices).astype(np.int64)
        for axiom in keeps:
            mask &= ~BY_WINS[axiom](wins)
    return mask


def masked_softmax(logits: jax.Array, mask: jax.Array | Bools) -> jax.Array:
    return jax.nn.softmax(jnp.where(mask, logits, -jnp.inf))


def lotteries(network: Network, matrices: Array, keeps: Sequence[str], dtype: type) -> Floats:
    mask = allowed(matrices, keeps)
    result = mask.astype(np.float64)
    contested = np.flatnonzero(mask.sum(axis=1) > 1)
    if len(contested):
        with jax.enable_x64(dtype is np.float64):
            inputs = network.features(matrices[contested], dtype), mask[contested]
            result[contested] = in_blocks(_lotteries, network, inputs, len(matrices) == 1)
    return result


def in_blocks(
    compiled: Callable[..., jax.Array], network: Network, inputs: Sequence[Array], singly: bool
) -> Array:
    """Call a function of the network on rows of `inputs`, whose last axis is the candidates."""
    rows, m = len(inputs[0]), inputs[0].shape[-1]
    size = 1 if singly else max(1, _BLOCK_CELLS // m**2)
    blocks = np.arange(-(-rows // size) * size).clip(max=rows - 1).reshape(-1, size)
    results = [compiled(network, *(array[block] for array in inputs)) for block in blocks]
    return np.concatenate(results)[:rows]


@jax.jit
def _lotteries(network: Network, features: jax.Array, mask: jax.Array) -> jax.Array:
    logits = jax.tree.map(lambda weights: weights.astype(features.dtype), network)(features)
    return masked_softmax(logits, mask)
