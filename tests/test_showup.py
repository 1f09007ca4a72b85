"""The shipped rule. Opening it also shows that a stored model of format 1 still loads."""

import numpy as np
import pytest
from definitions import rough_batch

import deepvoting as dv


@pytest.mark.parametrize("m", [1, 2, 5, 12])
def test_what_holds_by_construction(m):
    batch = rough_batch(m, 6, 100, seed=m)
    axioms = ["condorcet", "pareto", "neutrality"]
    assert max(finding.loss for finding in dv.audit("showup", batch, axioms=axioms).values()) < 1e-9
    shuffled = dv.Profile(batch.ranks[:, ::-1], batch.counts[:, ::-1])
    assert np.array_equal(dv.rule("showup")(shuffled), dv.rule("showup")(batch))


def test_it_beats_leximin_on_participation():
    findings = dv.audit(["leximin", "showup"], axioms="participation", voters=(8, 13), size=20_000)
    leximin, showup = (each["participation"].loss for each in findings.values())
    assert showup < leximin / 5


def test_it_counts_a_large_cycle():
    profile = dv.Profile.from_rankings(map(list, ["abcd", "bcad", "cabd"]), [10**12] * 3)
    assert dv.rule("showup")(profile) == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])
    assert list(dv.tally(profile, "showup").results) == ["showup"]
