"""The library's verbs. They take names, and hand objects to the layers below."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar, overload

from deepvoting import catalog
from deepvoting.arrays import Array
from deepvoting.auditing import sources
from deepvoting.auditing.audit import audit as audit_rules
from deepvoting.auditing.findings import Finding
from deepvoting.axioms import Axiom
from deepvoting.embeddings import Embedding
from deepvoting.errors import DeepVotingError
from deepvoting.files import PathLike
from deepvoting.formats import read_ballots
from deepvoting.profile import Profile
from deepvoting.reports.terminal import note
from deepvoting.reports.training import card_report, sweep_report, tuning_report

if TYPE_CHECKING:
    from deepvoting.learning.learned_rule import LearnedRule
    from deepvoting.learning.sweep import Sweep
    from deepvoting.learning.training import Progress
    from deepvoting.learning.tune import Settings

T = TypeVar("T")
Weights: TypeAlias = Axiom | str | Iterable[Axiom | str] | Mapping[Axiom | str, float | None]


def sample(
    culture: catalog.CultureLike = "impartial",
    *,
    candidates: int,
    voters: int | tuple[int, int],
    size: int | None = None,
    seed: int = 0,
    **options: Any,
) -> Profile:
    """Draw one election from a culture, or a batch of `size`.

    A pair `voters` is a range, ends included. `options` are the culture's own, and `short` and
    `ties`: the chance that a ballot stops early, and that a place is tied with the one above.

    >>> sample("mallows", phi=0.5, candidates=4, voters=9, size=100).ranks.shape
    (100, 9, 4)
    """
    source = catalog.culture(culture, **options)
    return source.sample(candidates=candidates, voters=voters, size=size, seed=seed)


def embed(profile: Profile, embedding: Embedding | str) -> Array:
    """The embedding of each election, of shape `(..., m, m)`.

    >>> embed(Profile.from_orders([[0, 1], [0, 1], [1, 0]]), "weighted_tournament").tolist()
    [[0, 2], [1, 0]]
    """
    return catalog.embedding(embedding)(profile)


def learn(
    teacher: catalog.RuleLike,
    *,
    embedding: Embedding | str | None = None,
    network: str = "equivariant",
    culture: catalog.CultureLike | None = None,
    candidates: int | Sequence[int] | None = None,
    voters: int | tuple[int, int] | None = None,
    steps: int | None = None,
    seed: int = 0,
    progress: "bool | Progress" = True,
) -> "LearnedRule":
    """Train a network to imitate `teacher`, and score it on fresh profiles.

    By default the embedding is one that preserves the teacher, and training mixes cultures and
    sizes, with short and tied ballots. `culture`, `candidates` (the numbers to train on) and
    `voters` (a number or a range) narrow that. The scores are in the result's `card`.

    A progress bar and the scores go to standard error, unless `progress` is False or a function
    to call instead, with the steps done, the steps in all and the latest loss.
    """
    rule = catalog.rule(teacher)
    settings = {
        "embedding": None if embedding is None else catalog.embedding(embedding),
        "network": catalog.network(network),
        **_training_settings(culture, candidates, voters, steps, seed),
    }
    from deepvoting.learning.learn import learn as learn_rule

    work = partial(learn_rule, rule, **settings)
    return _shown(work, progress, f"learning {rule.name}", lambda done: card_report(done.card))


def tune(
    rule: catalog.RuleLike,
    axioms: Weights,
    *,
    keep: Axiom | str | Iterable[Axiom | str] = (),
    culture: catalog.CultureLike | None = None,
    candidates: int | Sequence[int] | None = None,
    voters: int | tuple[int, int] | None = None,
    steps: int | None = None,
    seed: int = 0,
    progress: "bool | Progress" = True,
) -> "LearnedRule":
    """A new rule that minimises rule loss to the teacher plus weighted axiom losses.

    `rule` is a learned rule, or any other as the teacher. `axioms` maps names to weights. Given
    only names, tuning finds the weight at which the rule loss is 3/8 of the teacher's distance to
    Borda. The axioms in `keep` hold by construction. The rest is as in `learn`, and the card's
    `tunings` hold the losses before and after.
    """
    start = catalog.rule(rule)
    arguments = _tuning_arguments(axioms, keep, culture, candidates, voters, steps, seed)
    from deepvoting.learning.tune import tune as tune_rule

    work = partial(tune_rule, start, *arguments)
    return _shown(work, progress, f"tuning {start.name}", lambda done: tuning_report(done.card))


def sweep(
    rule: catalog.RuleLike,
    axioms: Weights,
    *,
    progress: "bool | Progress" = True,
    **settings: Any,
) -> "Sweep":
    """Rule loss and axiom loss after tuning at 0.1 to 10 times the weights. See `tune`."""
    start, arguments = catalog.rule(rule), _tuning_arguments(axioms, **settings)
    from deepvoting.learning.sweep import sweep as sweep_weights

    work = partial(sweep_weights, start, *arguments)
    return _shown(work, progress, f"tuning {start.name}", sweep_report)


def _training_settings(
    culture: catalog.CultureLike | None,
    candidates: int | Sequence[int] | None,
    voters: int | tuple[int, int] | None,
    steps: int | None,
    seed: int,
) -> dict[str, Any]:
    return {
        "culture": None if culture is None else catalog.culture(culture),
        "candidates": candidates if isinstance(candidates, Sequence | None) else [candidates],
        "voters": None if voters is None else _span(voters),
        "steps": steps,
        "seed": seed,
    }


def _tuning_arguments(
    axioms: Weights,
    keep: Axiom | str | Iterable[Axiom | str] = (),
    culture: catalog.CultureLike | None = None,
    candidates: int | Sequence[int] | None = None,
    voters: int | tuple[int, int] | None = None,
    steps: int | None = None,
    seed: int = 0,
) -> tuple[dict[Axiom, float | None], "Settings"]:
    weights: dict[Axiom, float | None] = dict.fromkeys(catalog.axioms(axioms))
    if isinstance(axioms, Mapping):
        weights = {catalog.axiom(name): weight for name, weight in axioms.items()}
    kept, rest = catalog.axioms(keep), _training_settings(culture, candidates, voters, steps, seed)
    from deepvoting.learning.tune import Settings

    return weights, Settings(kept, **rest)


def _shown(
    work: Callable[..., T], progress: "bool | Progress", title: str, report: Callable[[T], Any]
) -> T:
    """Do the work. If `progress` is True, show a bar and then the report on standard error."""
    if progress is not True:
        return work(progress=progress or None)
    from deepvoting.reports.progress import progress_bar

    with progress_bar(title) as advance:
        result = work(progress=advance)
    note(report(result))
    return result


@overload
def audit(  # type: ignore[overload-overlap]
    rules: catalog.RuleLike, profiles: Any = ..., **settings: Any
) -> dict[str, Finding]: ...
@overload
def audit(
    rules: Iterable[catalog.RuleLike], profiles: Any = ..., **settings: Any
) -> dict[str, dict[str, Finding]]: ...
def audit(  # type: ignore[misc]
    rules: catalog.RuleLike | Iterable[catalog.RuleLike],
    profiles: Profile | PathLike | catalog.CultureLike = "impartial",
    *,
    axioms: Axiom | str | Iterable[Axiom | str] | None = None,
    candidates: int | None = None,
    voters: int | tuple[int, int] | None = None,
    size: int | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> Any:
    """A `Finding` for each axiom, by its name. For a list of rules, such a mapping for each.

    `profiles` is a batch; one election or its file; a culture to sample (by default 1,000
    elections of 7 candidates and 9 voters); or "all", for every anonymous profile of `candidates`
    (3) and up to `voters` (6).

    >>> audit("borda", "all", axioms="participation")["participation"].verdict
    'holds at this size'
    """
    labels = catalog.labelled(catalog.rules(rules))
    chosen = None if axioms is None else catalog.axioms(axioms)
    source = _source(profiles, candidates, voters, size, seed)
    findings = audit_rules(list(labels), source, chosen, seed, progress)
    if isinstance(rules, str) or not isinstance(rules, Iterable):
        return next(iter(findings.values()))
    return {labels[rule]: each for rule, each in findings.items()}


def _source(
    profiles: Profile | PathLike | catalog.CultureLike,
    m: int | None,
    voters: int | tuple[int, int] | None,
    size: int | None,
    seed: int,
) -> sources.Source:
    if isinstance(profiles, Profile | os.PathLike) or catalog.names_a_ballot_file(profiles):
        if (m, voters, size) != (None, None, None):
            raise DeepVotingError("given ballots take no number of candidates, voters or profiles")
        if isinstance(profiles, Profile):
            return sources.given(profiles)
        return sources.given(read_ballots(str(profiles)), Path(str(profiles)).name)
    if profiles == "all":
        if size is not None:
            raise DeepVotingError("an audit of all profiles takes no sample size")
        span = voters if isinstance(voters, tuple) else (1, 6 if voters is None else voters)
        return sources.every_profile(3 if m is None else m, span)
    m, span = 7 if m is None else m, _span(9 if voters is None else voters)
    return sources.sampled(
        catalog.culture(profiles), m, span, 1_000 if size is None else size, seed
    )


def _span(voters: int | tuple[int, int]) -> tuple[int, int]:
    return (voters[0], voters[1]) if isinstance(voters, Sequence) else (voters, voters)
