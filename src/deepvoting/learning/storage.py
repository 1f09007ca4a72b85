"""A learned rule as one safetensors file: weights, and JSON that describes them. No code."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import jax
import numpy as np
import safetensors
import safetensors.numpy

from deepvoting.arrays import Array
from deepvoting.axioms.exclusions import BY_WINS
from deepvoting.embeddings import EMBEDDINGS, Embedding
from deepvoting.errors import DeepVotingError
from deepvoting.files import PathLike, naming_errors
from deepvoting.learning.architectures import NETWORKS
from deepvoting.learning.card import Card
from deepvoting.learning.network import Network

FORMAT_VERSION = 1

_METADATA_KEY = "deepvoting.rule"


def serialised(embedding: Embedding, network: Network, card: Card) -> bytes:
    if EMBEDDINGS.get(embedding.name) is not embedding:
        raise DeepVotingError(
            f"a file holds only the name of its embedding; register {embedding.name!r} with "
            "deepvoting.register before saving, and before loading"
        )
    description = {"version": FORMAT_VERSION, "settings": network.settings(), "card": asdict(card)}
    metadata = {_METADATA_KEY: json.dumps(description)}
    return safetensors.numpy.save(_named_weights(network), metadata)


def read(path: PathLike) -> tuple[Embedding, Network, Card]:
    with naming_errors("read", path), Path(path).open("rb"):
        pass  # Python's reasons for a file that will not open are clearer than the library's.
    try:
        with safetensors.safe_open(path, "numpy") as file:
            description = json.loads((file.metadata() or {})[_METADATA_KEY])
            weights = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        version = description["version"]
        if version == FORMAT_VERSION:
            embedding, network, card = _contents(description, weights)
    except safetensors.SafetensorError:
        raise DeepVotingError(f"{path} is cut off, or is not a model file") from None
    except KeyError, TypeError, ValueError:
        raise DeepVotingError(f"{path} is not a deepvoting model, or is damaged") from None
    if version != FORMAT_VERSION:
        raise DeepVotingError(f"{path} has model format {version}; upgrade deepvoting")
    if embedding is None:
        raise DeepVotingError(
            f"{path} reads the embedding {card.embedding!r}; load the plugin that registers it"
        )
    return embedding, network, card


def _contents(
    description: dict[str, Any], weights: dict[str, Array]
) -> tuple[Embedding | None, Network, Card]:
    card, settings = Card.from_json(description["card"]), description["settings"]
    embedding = EMBEDDINGS.get(card.embedding)
    reads = settings.get("pairwise", False), NETWORKS[card.network].by_subsets
    if set(card.keeps) - BY_WINS.keys() or (
        embedding and (embedding.pairwise, embedding.by_subsets) != reads
    ):
        raise ValueError("the card does not fit the network")
    return embedding, _network(card.network, settings, weights), card


def _network(kind: str, settings: dict[str, Any], weights: dict[str, Array]) -> Network:
    template = NETWORKS[kind].network_class(**settings, rng=np.random.default_rng(0))
    expected = _named_weights(template)
    if weights.keys() != expected.keys() or not all(
        (array.shape, array.dtype) == (expected[name].shape, expected[name].dtype)
        and np.isfinite(array).all()
        for name, array in weights.items()
    ):
        raise ValueError("the weights do not fit the network")
    leaves = [jax.device_put(weights[name]) for name in expected]
    network: Network = jax.tree.unflatten(jax.tree.structure(template), leaves)
    return network


def _named_weights(network: Network) -> dict[str, Array]:
    return {
        jax.tree_util.keystr(path, simple=True, separator="."): np.asarray(weights)
        for path, weights in jax.tree.leaves_with_path(network)
    }
