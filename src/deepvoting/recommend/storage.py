"""A model as one safetensors file: arrays, and JSON that describes them. No code.

Kernels trust their indices, so reading checks every array's type and shape.
"""

import json
from dataclasses import Field, fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import numpy as np
import safetensors
import safetensors.numpy
from scipy.sparse import csr_array, issparse

from deepvoting import catalog
from deepvoting.arrays import Array
from deepvoting.errors import DeepVotingError
from deepvoting.files import PathLike, naming_errors, write_atomically
from deepvoting.recommend.dataset import Dataset, Histories
from deepvoting.recommend.features import Labels
from deepvoting.recommend.ids import Ids
from deepvoting.recommend.matrices import Sparse, parts
from deepvoting.recommend.methods.base import Method
from deepvoting.recommend.model import Model
from deepvoting.recommend.registry import METHODS
from deepvoting.rules import Rule, is_listed, listed_rule

FORMAT_VERSION = 1

_METADATA_KEY = "deepvoting.recommender"
_DESCRIPTION = "description"  # An array, since ids can outgrow the room for metadata.


def write(path: PathLike, model: Model) -> None:
    writer, data, histories = _Writer(), model.data, model.histories
    matrices = (
        data.ratings,
        data.user_features,
        data.item_features,
        histories.ratings,
        histories.features,
    )
    description = {
        "scale": data.scale,
        "users": _labels_as_json(model.users),
        "items": _labels_as_json(model.items),
        "matrices": writer.encoded(matrices),
        "method": writer.encoded(model.method),
    }
    writer.arrays[_DESCRIPTION] = np.frombuffer(json.dumps(description).encode(), np.uint8)
    metadata = {_METADATA_KEY: str(FORMAT_VERSION)}
    write_atomically(path, safetensors.numpy.save(writer.arrays, metadata))


def read(path: PathLike) -> Model:
    with naming_errors("read", path), Path(path).open("rb"):
        pass  # Python's reasons for a file that will not open are clearer than the library's.
    try:
        with safetensors.safe_open(path, "numpy") as file:
            if (version := int((file.metadata() or {})[_METADATA_KEY])) == FORMAT_VERSION:
                return _Reader(file).model()
    except _MissingRuleError as error:
        raise DeepVotingError(
            f"{path} votes by {error}; load the plugin that registers it"
        ) from None
    except safetensors.SafetensorError:
        raise DeepVotingError(
            f"{path} is cut off, or is not a model from `recommend fit`"
        ) from None
    except AttributeError, LookupError, RecursionError, TypeError, ValueError:
        raise DeepVotingError(f"{path} is not a recommender, or is damaged") from None
    raise DeepVotingError(f"{path} has model format {version}; upgrade deepvoting")


class _MissingRuleError(Exception):
    pass


class _Writer:
    """Turns values into JSON that names arrays. An array met twice is kept once."""

    def __init__(self) -> None:
        self.arrays: dict[str, Array] = {}
        self._names: dict[int, tuple[str, Array]] = {}

    def encoded(self, value: Any) -> Any:
        if isinstance(value, tuple):
            return [self.encoded(each) for each in value]
        if isinstance(value, Method):
            if METHODS.get(value.name) is not type(value):
                raise DeepVotingError(f"to save a {type(value).__name__}, list it in METHODS")
            stored = {each.name: self.encoded(getattr(value, each.name)) for each in _stored(value)}
            return {"method": value.name, "fields": stored}
        if isinstance(value, Rule):
            return self._rule(value)
        if issparse(value):
            return {
                "sparse": list(map(self._kept, parts(value))),
                "shape": list(map(int, value.shape)),
            }
        return {"array": self._kept(value)} if isinstance(value, np.ndarray) else value

    def _rule(self, rule: Rule) -> dict[str, str]:
        """A learned rule goes in whole, so that the file needs no other."""
        if is_listed(rule):
            return {"rule": rule.name}
        if not hasattr(rule, "to_bytes"):
            raise DeepVotingError(f"to save a vote by {rule.name}, first deepvoting.register it")
        return {"rule": rule.name, "file": self._kept(np.frombuffer(rule.to_bytes(), np.uint8))}

    def _kept(self, array: Array) -> str:
        name, _ = self._names.setdefault(id(array), (str(len(self._names)), array))
        self.arrays[name] = np.ascontiguousarray(array)
        return name


class _Reader:
    def __init__(self, file: Any) -> None:
        self._arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        self._data: Dataset

    def model(self) -> Model:
        stored = json.loads(self._arrays[_DESCRIPTION].tobytes())
        users, items = _labels_from_json(stored["users"]), _labels_from_json(stored["items"])
        ratings, by_user, by_item, *histories = self._decoded(stored["matrices"])
        trained, known = ratings.shape[0], len(users.ids)
        shapes = [(trained, len(items.ids)), (trained, len(users.features))]
        shapes += [(len(items.ids), len(items.features)), *((known, width) for _, width in shapes)]
        matrices = ratings, by_user, by_item, *histories
        _require(all(map(issparse, matrices)) and [each.shape for each in matrices] == shapes)
        _require(ratings.nnz > 0 and trained <= known)
        scale = stored["scale"] and (float(stored["scale"][0]), float(stored["scale"][1]))
        self._data = Dataset(ratings, by_user, by_item, scale)
        _require(isinstance(method := self._decoded(stored["method"]), Method))
        return Model(method, users, items, Histories.of(histories[0], histories[1], trained))

    def _decoded(self, stored: Any) -> Any:
        match stored:
            case list():
                return tuple(map(self._decoded, stored))
            case {"method": name, "fields": values}:
                return self._method(METHODS[name], {k: self._decoded(v) for k, v in values.items()})
            case {"rule": name, "file": file}:
                return self._learned_rule(name, self._arrays[file])
            case {"rule": name}:
                if (rule := listed_rule(name)) is None:
                    raise _MissingRuleError(repr(name))
                return rule
            case {"sparse": [starts, columns, values], "shape": shape}:
                held = self._numbers(values), self._arrays[columns], self._arrays[starts]
                _require(held[1].dtype.kind == held[2].dtype.kind == "i")
                (matrix := csr_array(held, tuple(shape))).check_format(full_check=True)
                return matrix
            case {"array": name}:
                return self._numbers(name)
        return stored

    def _method(self, kind: type[Method], values: dict[str, Any]) -> Method:
        method = kind(**{each.name: values[each.name] for each in _stored(kind) if each.init})
        method.data = data = self._data
        sizes = {
            "items": data.item_count,
            "user features": data.user_features.shape[1],
            "members": len(values.get("members", ())),
        }
        for each in _stored(kind):
            setattr(method, each.name, value := values[each.name])
            if axes := each.metadata.get("axes"):
                expected = tuple(map(sizes.setdefault, axes, value.shape, strict=False))
                _require(value.shape == expected and issparse(value) == (each.type is Sparse))
            elif each.name == "members":
                _require(len(value) > 0 and all(isinstance(member, Method) for member in value))
            else:
                _require(isinstance(value, cast(type, each.type)))
        return method

    def _learned_rule(self, name: str, content: Array) -> Rule:
        with TemporaryDirectory() as folder:
            content.tofile(file := Path(folder, "rule"))
            rule = catalog.rule(file)
        rule.name = str(name)
        return rule

    def _numbers(self, name: str) -> Array:
        array: Array = self._arrays[name]
        _require(array.dtype == np.float32 and bool(np.isfinite(array).all()))
        return array


def _stored(method: Method | type[Method]) -> list[Field[Any]]:
    return [each for each in fields(method) if each.name != "data"]


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("the parts of the model do not fit together")


def _labels_as_json(labels: Labels) -> list[object]:
    return [list(labels.ids), labels.titles, list(labels.features), labels.cuts]


def _labels_from_json(stored: list[Any]) -> Labels:
    ids, titles, features, cuts = stored
    _require(all(isinstance(text, str) for text in (*ids, *titles.values(), *features)))
    cuts = {heading: list(map(float, bounds)) for heading, bounds in cuts.items()}
    return Labels(Ids(ids), titles, Ids(features), cuts)
