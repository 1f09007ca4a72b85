"""From a name, a file or a function to a rule, an embedding, a culture or an axiom."""

import inspect
import os
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from os.path import isfile  # Unlike Path.is_file, it never raises.
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from deepvoting.arrays import Array
from deepvoting.axioms import AXIOM_ALIASES, AXIOMS, Axiom
from deepvoting.cultures import CULTURE_ALIASES, CULTURES, Culture, mixture
from deepvoting.embeddings import EMBEDDINGS, Embedding
from deepvoting.errors import DeepVotingError, unknown
from deepvoting.files import PathLike
from deepvoting.interop import is_pref_voting_method, pref_voting_rule
from deepvoting.learning.architectures import NETWORKS
from deepvoting.learning.goals import GOALS, Welfare
from deepvoting.naming import name_key, spelled, split_options
from deepvoting.profile import Profile
from deepvoting.rules import RULE_ALIASES, RULES, FunctionRule, Rule
from deepvoting.rules.function import summary_of, without_padding
from deepvoting.rules.positional import SCORING_PREFIX, scoring_rule

type RuleLike = Rule | PathLike | Callable[[Profile], object]
type EmbeddingLike = Embedding | str | Callable[[Profile], ArrayLike]
type CultureLike = Culture | str | Sequence[Culture | str] | Mapping[Culture | str, float]

# Trained rules that come with the package, in its folder `models`.
SHIPPED = {"showup": "a Condorcet rule tuned so that voters almost never gain by staying home"}


def rule(source: RuleLike, *, batched: bool = False) -> Rule:
    """A rule from its name, a model file or a function.

    A function gets one election and returns a lottery or the winners' names. If `batched`, it gets
    a profile with one batch axis and returns the lotteries.
    """
    if isinstance(source, Rule):
        return source
    if is_pref_voting_method(source):
        return pref_voting_rule(source)
    if callable(source):
        return FunctionRule(source, batched=batched)
    if isinstance(source, str) and name_key(source).startswith(SCORING_PREFIX):
        return scoring_rule(source.partition(":")[2].split(","))
    if isinstance(source, os.PathLike) or (isinstance(source, str) and _names_a_model(source)):
        from deepvoting.learning.learned_rule import LearnedRule

        return LearnedRule.load(source)
    name = spelled("rule", source, RULES | SHIPPED, RULE_ALIASES)
    return RULES[name] if name in RULES else _shipped(name)


def rules(sources: RuleLike | Iterable[RuleLike]) -> list[Rule]:
    """One rule or several, as a list."""
    if isinstance(sources, str) or not isinstance(sources, Iterable):
        return [rule(sources)]
    return [rule(source) for source in sources]


def labelled(rules: Iterable[Rule]) -> dict[Rule, str]:
    """A key for each distinct rule: its name, numbered where two share one."""
    labels: dict[Rule, str] = {}
    uses: Counter[str] = Counter()
    for each in dict.fromkeys(rules):
        uses[each.name] += 1
        labels[each] = each.name if uses[each.name] == 1 else f"{each.name} ({uses[each.name]})"
    return labels


def goal(source: RuleLike) -> Rule | Welfare:
    """What to learn: a kind of welfare, or a rule to imitate."""
    if isinstance(source, str) and name_key(source).partition(":")[0] == "welfare":
        return GOALS[spelled("goal", source, GOALS, {"welfare:total": "welfare"})]
    return rule(source)


def embedding(source: EmbeddingLike, *, pairwise: bool = True, batched: bool = False) -> Embedding:
    """An embedding from its name, or from a function of one election that returns an array.

    For a network that array is m × m, with a row for each candidate. Its columns are candidates
    too if `pairwise`, and positions otherwise. `batched` is as for a rule.
    """
    if isinstance(source, Embedding):
        return source
    if callable(source):
        name = getattr(source, "__name__", type(source).__name__)
        return Embedding(
            name, partial(_embed_by, name, source, batched), summary_of(source), pairwise
        )
    return EMBEDDINGS[spelled("embedding", source, EMBEDDINGS)]


def axiom(source: Axiom | str) -> Axiom:
    if isinstance(source, Axiom):
        return source
    return AXIOMS[spelled("axiom", source, AXIOMS, AXIOM_ALIASES)]


def axioms(sources: Axiom | str | Iterable[Axiom | str]) -> list[Axiom]:
    """One axiom or several, as a list."""
    return [axiom(each) for each in ([sources] if isinstance(sources, str | Axiom) else sources)]


def network(name: str) -> str:
    return spelled("network", name, NETWORKS)


def culture(source: CultureLike, *, short: float = 0, ties: float = 0, **options: Any) -> Culture:
    """A culture from its name and options, or a mixture of several.

    Options may follow the name, as in `"mallows:phi=0.5,short=0.2"`. A mixture is a mapping from
    cultures to weights, or a list of cultures that may each have the option `weight`.
    """
    if isinstance(source, str):
        name, written = split_options(source)
        options = written | options
        options.pop("weight", None)
        short, ties = options.pop("short", 0) or short, options.pop("ties", 0) or ties
        found = _make_culture(spelled("culture", name, CULTURES, CULTURE_ALIASES), options)
    elif options:
        raise DeepVotingError(f"the option {next(iter(options))!r} needs a single culture's name")
    elif isinstance(source, Culture):
        found = source
    elif isinstance(source, Mapping):
        found = mixture((culture(part), weight) for part, weight in source.items())
    elif isinstance(source, Sequence):
        found = mixture((culture(part), _weight(part)) for part in source)
    else:
        raise unknown("culture", source, CULTURES)
    return found.roughened(short=short, ties=ties)


def register[Entry: Rule | Embedding | Culture | Axiom](entry: Entry) -> Entry:
    """Make a rule, an embedding, a culture or an axiom of your own available by its name."""
    if isinstance(entry, Rule):
        _add(RULES, entry.name, entry)
    elif isinstance(entry, Embedding):
        _add(EMBEDDINGS, entry.name, entry)
    elif isinstance(entry, Axiom):
        _add(AXIOMS, entry.name, entry)
    elif isinstance(entry, Culture):
        _add(CULTURES, entry.name, lambda: entry)
    else:
        raise DeepVotingError("register takes a Rule (see dv.rule), Embedding, Culture or Axiom")
    return entry


def contents(kind: str | None = None) -> dict[str, dict[str, dict[str, Any]]]:
    """What can be named, by kind, or of one kind."""
    kinds: dict[str, dict[str, dict[str, Any]]] = {
        "rules": {
            name: {"summary": rule.summary, "preserved_by": [e.name for e in rule.preserved_by]}
            for name, rule in RULES.items()
        }
        | {
            name: {"summary": summary, "preserved_by": ["weighted_tournament"]}
            for name, summary in SHIPPED.items()
        },
        "embeddings": {name: {"summary": entry.summary} for name, entry in EMBEDDINGS.items()},
        "cultures": {
            name: {"summary": summary_of(make), "options": _culture_options(name)}
            for name, make in CULTURES.items()
        },
        "axioms": {name: {"summary": entry.summary} for name, entry in AXIOMS.items()},
        "goals": {name: {"summary": entry.summary} for name, entry in GOALS.items()},
        "networks": {name: {"summary": entry.summary} for name, entry in NETWORKS.items()},
    }
    if kind is None:
        return kinds
    kind = spelled("kind", kind, kinds, {name[:-1]: name for name in kinds})
    return {kind: kinds[kind]}


def _embed_by(
    name: str, function: Callable[[Profile], ArrayLike], batched: bool, batch: Profile
) -> Array:
    arrays = function(batch) if batched else [function(without_padding(one)) for one in batch]
    with suppress(TypeError, ValueError):
        if len(embedded := np.array(arrays, np.float64)) == len(batch):
            return embedded
    raise DeepVotingError(f"embedding {name!r} must return numbers, in one shape for each election")


def _culture_options(name: str) -> dict[str, Any]:
    """A listed culture's own options, with their defaults."""
    parameters = inspect.signature(CULTURES[name]).parameters
    return {option: parameter.default for option, parameter in parameters.items()}


@cache
def _shipped(name: str) -> Rule:
    shipped = rule(Path(__file__).parent / "models" / f"{name}.safetensors")
    # It is a rule in its own right, and is meant to differ from the teacher that it began with.
    shipped.name, shipped.summary, shipped.teacher = name, SHIPPED[name], None
    return shipped


def _add(table: dict[str, Any], name: str, entry: object) -> None:
    if name in _BUILT_IN:
        raise DeepVotingError(f"the name {name!r} is built in; choose another")
    table[name] = entry


def names_a_ballot_file(source: object) -> bool:
    """Whether this is a path, and not a culture with a number or a file among its options."""
    if not isinstance(source, str) or name_key(source.partition(":")[0]) in (*CULTURES, "all"):
        return False
    return _looks_like_a_path(source.partition(":")[0]) or isfile(source)


def _looks_like_a_path(text: str) -> bool:
    return bool(Path(text).suffix) or os.sep in text


def _names_a_model(text: str) -> bool:
    if name_key(text) in map(name_key, [*RULES, *SHIPPED, *RULE_ALIASES]):
        return False
    return _looks_like_a_path(text) or isfile(text)


def _make_culture(name: str, options: dict[str, Any]) -> Culture:
    known = _culture_options(name)
    for option in options.keys() - known.keys():
        raise unknown(f"option of {name}:", option, [*known, "short", "ties"])
    return CULTURES[name](**options)


def _weight(part: Culture | str) -> Any:
    return split_options(part)[1].get("weight", 1) if isinstance(part, str) else 1


_BUILT_IN = frozenset(
    [
        *RULES,
        *SHIPPED,
        *GOALS,
        *RULE_ALIASES,
        *EMBEDDINGS,
        *CULTURES,
        *CULTURE_ALIASES,
        *AXIOMS,
        *AXIOM_ALIASES,
    ]
)
