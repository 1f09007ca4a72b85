"""Widest paths, as a differentiable layer."""

import jax
import jax.numpy as jnp
from jax import lax


@jax.custom_jvp
def widest_paths(edges: jax.Array) -> jax.Array:
    """For `edges[channel, a, b, election]`, the best weakest edge over all paths from a to b."""
    return _floyd_warshall(edges)


def _floyd_warshall(edges: jax.Array) -> jax.Array:
    def allow(via: int, paths: jax.Array) -> jax.Array:
        to_via = lax.dynamic_slice_in_dim(paths, via, 1, axis=2)
        from_via = lax.dynamic_slice_in_dim(paths, via, 1, axis=1)
        return jnp.maximum(paths, jnp.minimum(to_via, from_via))

    paths: jax.Array = lax.fori_loop(0, edges.shape[1], allow, edges)
    return paths


@widest_paths.defjvp
def _follow_weakest_edges(
    primals: tuple[jax.Array], tangents: tuple[jax.Array]
) -> tuple[jax.Array, jax.Array]:
    """A path's width is the value of one edge, and so is its derivative.

    Each edge carries its index through the search in its lowest bits. That costs m² memory,
    where differentiating the loop would keep m³.
    """
    channels, m, _, elections = primals[0].shape
    index_mask = (1 << (m * m).bit_length()) - 1
    bits = lax.bitcast_convert_type(primals[0].astype(jnp.float32), jnp.int32)
    sortable = jnp.where(bits < 0, bits ^ 0x7FFFFFFF, bits)
    tagged = (sortable & ~index_mask) | jnp.arange(m * m, dtype=jnp.int32).reshape(m, m, 1)
    weakest = (_floyd_warshall(tagged) & index_mask).reshape(channels, m * m, elections)

    def pick(values: jax.Array) -> jax.Array:
        cells = values.reshape(weakest.shape)
        return jnp.take_along_axis(cells, weakest, 1, mode="promise_in_bounds").reshape(bits.shape)

    return pick(primals[0]), pick(tangents[0])
