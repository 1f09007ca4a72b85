"""Applies an axiom's edits to a batch of elections, and measures a rule's violations."""

from collections.abc import Iterator, Sequence

import numpy as np

from deepvoting.arrays import Floats, Integers
from deepvoting.axioms.base import Axiom, Cases, Search
from deepvoting.axioms.edits import Edit, VoterEdit
from deepvoting.errors import DeepVotingError
from deepvoting.kernels import spread
from deepvoting.profile import Profile
from deepvoting.rules import BallotRule, EmbeddingRule, Rule


def losses(rule: Rule, axioms: Sequence[Axiom], batch: Profile, search: Search) -> Floats:
    """Each election's largest violation of each axiom, as `(axioms, elections)`."""
    largest = np.zeros((len(axioms), len(batch)))
    for index, cases, sizes in violations(rule, axioms, batch, search):
        np.maximum.at(largest[index], cases.election, sizes)
    return largest


def worst_cases(
    rule: Rule, axiom: Axiom, batch: Profile, search: Search
) -> list[tuple[Cases, Floats]]:
    """The worst case of each election that has any, and its violation, in groups."""
    groups = []
    for _, cases, sizes in violations(rule, [axiom], batch, search):
        rows = _largest_of_each(cases.election, sizes)
        groups.append((cases[rows], sizes[rows]))
    if len(groups) <= 1:
        return groups
    elections = np.concatenate([cases.election for cases, _ in groups])
    is_worst = np.zeros(len(elections), np.bool_)
    is_worst[_largest_of_each(elections, np.concatenate([sizes for _, sizes in groups]))] = True
    kept = np.split(is_worst, np.cumsum([len(cases) for cases, _ in groups])[:-1])
    return [(c[rows], s[rows]) for (c, s), rows in zip(groups, kept, strict=True) if rows.any()]


def violations(
    rule: Rule, axioms: Sequence[Axiom], batch: Profile, search: Search
) -> Iterator[tuple[int, Cases, Floats]]:
    """Yield an axiom's index, some of its cases, and their violations, until all are done.

    Axioms with the same edits share the work of counting them.
    """
    before = rule(batch)
    for find_cases in dict.fromkeys(axiom.cases for axiom in axioms):
        sharing = {index: axiom for index, axiom in enumerate(axioms) if axiom.cases is find_cases}
        for cases in filter(len, find_cases(batch, search)):
            measured = _measure(rule, list(sharing.values()), batch, before, cases)
            for (index, axiom), sizes in zip(sharing.items(), measured, strict=True):
                if not np.isfinite(sizes).all():
                    raise DeepVotingError(f"{axiom.name} is not a number for rule {rule.name!r}")
                yield index, cases, sizes


def _measure(
    rule: Rule, axioms: list[Axiom], batch: Profile, before: Floats, cases: Cases
) -> Floats:
    def measure(rows: slice) -> Floats:
        part = cases[rows]
        p = before.take(part.election, axis=0)
        edited = [_lotteries_after(edit, rule, batch, part.election, p) for edit in part.edits]
        return np.array([axiom.violation(p, *edited, **part.facts) for axiom in axioms], np.float64)

    _, ballots, m = batch.ranks.shape
    by_difference = isinstance(rule, EmbeddingRule) and all(
        edit.is_cheap_for(rule.embedding, batch) for edit in cases.edits
    )
    elements_each = m * m if by_difference else (ballots + m) * m
    return np.concatenate(spread(measure, len(cases), elements_each, threads=rule.threads), axis=1)


def _lotteries_after(
    edit: Edit, rule: Rule, batch: Profile, election: Integers, before: Floats
) -> Floats:
    if isinstance(rule, EmbeddingRule):
        return rule.decide(edit.embed(rule.embedding, batch, election))
    may_change = rule.may_change if isinstance(rule, BallotRule) else None
    if not may_change or not isinstance(edit, VoterEdit) or edit.replacement is None:
        return rule.decide_batch(edit.rebuild(batch, election))
    rows = np.flatnonzero(may_change(batch, election, edit.cast(batch, election), edit.replacement))
    after = before.copy()
    after[rows] = rule.decide_batch(edit[rows].rebuild(batch, election[rows]))
    return after


def _largest_of_each(groups: Integers, values: Floats) -> Integers:
    """For each group, the first row with its largest value."""
    largest = np.full(groups.max() + 1, -np.inf)
    np.maximum.at(largest, groups, values)
    rows = np.flatnonzero(values == largest[groups])
    return rows[np.unique(groups[rows], return_index=True)[1]]
