"""Auditing."""

import os
from collections.abc import Callable, Iterable
from typing import Any, overload

from deepvoting import catalog
from deepvoting.auditing import sources
from deepvoting.auditing.audit import audit as audit_rules
from deepvoting.auditing.findings import Finding
from deepvoting.axioms import Axiom
from deepvoting.errors import DeepVotingError
from deepvoting.files import PathLike
from deepvoting.formats import read_election
from deepvoting.formats.election import Election
from deepvoting.naming import span
from deepvoting.profile import Profile


@overload
def audit(rules: catalog.RuleLike, profiles: Any = ..., **settings: Any) -> dict[str, Finding]: ...
@overload
def audit(
    rules: Iterable[catalog.RuleLike], profiles: Any = ..., **settings: Any
) -> dict[str, dict[str, Finding]]: ...
def audit(  # type: ignore[misc]
    rules: catalog.RuleLike | Iterable[catalog.RuleLike],
    profiles: Profile | Election | PathLike | catalog.CultureLike = "impartial",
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
    profiles: Profile | Election | PathLike | catalog.CultureLike,
    m: int | None,
    voters: int | tuple[int, int] | None,
    size: int | None,
    seed: int,
) -> sources.Source:
    if isinstance(profiles, os.PathLike) or catalog.names_a_ballot_file(profiles):
        profiles = read_election(profiles)
    if isinstance(profiles, Profile | Election):
        if (m, voters, size) != (None, None, None):
            raise DeepVotingError("given ballots take no number of candidates, voters or profiles")
        if isinstance(profiles, Profile):
            return sources.given(profiles)
        return sources.given(profiles.profile, profiles.source)
    if profiles == "all":
        if size is not None:
            raise DeepVotingError("an audit of all profiles takes no sample size")
        turnout = voters if isinstance(voters, tuple) else (1, 6 if voters is None else voters)
        return sources.every_profile(3 if m is None else m, turnout)
    m, turnout = 7 if m is None else m, span(9 if voters is None else voters)
    return sources.sampled(
        catalog.culture(profiles), m, turnout, 1_000 if size is None else size, seed
    )
