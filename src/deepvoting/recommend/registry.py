"""From a name with settings to a method."""

from collections.abc import Iterable
from dataclasses import fields, replace
from typing import Any

from deepvoting import catalog
from deepvoting.errors import DeepVotingError, unknown
from deepvoting.naming import spelled, split_options
from deepvoting.recommend.methods.base import Method
from deepvoting.recommend.methods.baselines import Baseline, FeatureBiases, Popular
from deepvoting.recommend.methods.bayes import Bayes, HybridBayes
from deepvoting.recommend.methods.content import Content
from deepvoting.recommend.methods.ease import Ease
from deepvoting.recommend.methods.ensembles import Auto, Blend, Vote
from deepvoting.recommend.methods.factorisation import Factorisation
from deepvoting.recommend.methods.neighbours import ItemBased, UserBased

type MethodLike = Method | str

METHODS: dict[str, type[Method]] = {
    kind.name: kind
    for kind in (
        Auto,
        Popular,
        Baseline,
        FeatureBiases,
        Content,
        Bayes,
        HybridBayes,
        UserBased,
        ItemBased,
        Factorisation,
        Ease,
        Blend,
        Vote,
    )
}

_ALIASES = {"factorization": "factorisation", "user_based": "user", "item_based": "item"}


def method(source: MethodLike = "auto", **settings: Any) -> Method:
    """A method from its name and settings, which may follow the name after a colon.

    >>> method("ease:penalty=500", prior=0).penalty
    500.0
    >>> method("vote", rule="schulze", members=["ease", "item:similarity=cosine"]).rule
    <Rule schulze>
    """
    if not isinstance(source, Method):
        name, written = split_options(str(source))
        source = METHODS[spelled("method", name, METHODS, _ALIASES)]()
        settings = written | settings
    for name in settings.keys() - (known := settings_of(source)):
        if not known:
            raise DeepVotingError(f"{source.name} has no settings, so none called {name!r}")
        raise unknown(f"setting of {source.name}:", name, known)
    if "rule" in settings:
        settings["rule"] = catalog.rule(settings["rule"])
    if "members" in settings:
        settings["members"] = _members(settings["members"])
    return replace(source, **settings)


def settings_of(chosen: Method) -> dict[str, Any]:
    return {each.name: getattr(chosen, each.name) for each in fields(chosen) if each.init}


def _members(sources: MethodLike | Iterable[MethodLike]) -> tuple[Method, ...]:
    several = (
        [sources] if isinstance(sources, str) or not isinstance(sources, Iterable) else sources
    )
    if not (members := tuple(map(method, several))):
        raise DeepVotingError("members needs at least one method")
    return members
