from itertools import pairwise, product

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import deepvoting as dv
from deepvoting.embeddings import EMBEDDINGS
from deepvoting.learning.features import voter_shares
from deepvoting.learning.mlp import Mlp
from deepvoting.learning.paths import widest_paths


def widest_by_enumeration(edges):
    def width(walk):
        return min(edges[a, b] for a, b in pairwise(walk))

    m = len(edges)
    detours = [via for stops in range(m) for via in product(range(m), repeat=stops)]
    return [[max(width((a, *via, b)) for via in detours) for b in range(m)] for a in range(m)]


def test_widest_paths_and_their_gradient():
    edges = np.random.default_rng(0).normal(size=(4, 4)).astype(np.float32)
    expected = np.array(widest_by_enumeration(edges))
    laid_out = jnp.asarray(edges)[None, :, :, None]
    assert np.array_equal(widest_paths(laid_out)[0, :, :, 0], expected)
    gradient = jax.grad(lambda e: widest_paths(e).sum())(laid_out)[0, :, :, 0]
    assert np.array_equal(gradient, [[(expected == edge).sum() for edge in row] for row in edges])


def test_the_mlp_has_the_papers_size():
    network = Mlp(candidates=7, pairwise=True, rng=np.random.default_rng(0))
    assert sum(weights.size for weights in jax.tree.leaves(network)) == 50_407


@pytest.mark.parametrize("name", [name for name, e in EMBEDDINGS.items() if not e.by_subsets])
def test_the_mlp_sees_shares_of_the_voters(name):
    matrices = dv.embed(dv.sample(candidates=5, voters=29, size=9), name)
    expected = matrices if name == "tournament" else matrices / 29
    assert voter_shares(matrices, EMBEDDINGS[name].pairwise) == pytest.approx(expected)
