"""The cultures, by name. Each entry takes the culture's options and returns a `Culture`."""

from collections.abc import Callable

from deepvoting.cultures import models
from deepvoting.cultures.base import Culture, mixture
from deepvoting.cultures.resampling import empirical

__all__ = ["CULTURES", "CULTURE_ALIASES", "Culture", "mixture"]

_MAKERS: tuple[Callable[..., Culture], ...] = (
    models.impartial,
    models.impartial_anonymous,
    models.urn,
    models.mallows,
    models.normalised_mallows,
    models.plackett_luce,
    models.spatial,
    models.single_peaked_walsh,
    models.single_peaked_conitzer,
    models.mixed,
    empirical,
)

CULTURES = {make.__name__: make for make in _MAKERS}

CULTURE_ALIASES = {
    "ic": "impartial",
    "iac": "impartial_anonymous",
    "normalized_mallows": "normalised_mallows",
    "euclidean": "spatial",
    "walsh": "single_peaked_walsh",
    "conitzer": "single_peaked_conitzer",
}
