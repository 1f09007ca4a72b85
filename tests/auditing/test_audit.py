import dataclasses
import json
import math
import tracemalloc

import numpy as np
import pytest
from scipy import stats

import deepvoting as dv
from deepvoting.auditing.sources import every_profile
from deepvoting.axioms import AXIOMS, USUAL_AXIOMS, edits
from deepvoting.axioms.base import Search
from deepvoting.axioms.evaluator import losses
from deepvoting.rules.lotteries import blend


def test_a_finding_sums_up_the_losses_of_a_batch():
    batch = dv.sample(candidates=7, voters=9, size=5_000)
    finding = dv.audit("schulze", batch, axioms=["participation"])["participation"]
    each = losses(dv.rule("schulze"), [AXIOMS["participation"]], batch, Search())[0]
    assert finding.loss == pytest.approx(each.mean())
    assert finding.rates_above == {limit: (each > limit).mean() for limit in (1e-6, 0.01, 0.1)}
    wilson = stats.binomtest(finding.violations, 5_000).proportion_ci(method="wilson")
    assert finding.rate_interval == pytest.approx(tuple(wilson))
    assert finding.loss_interval == pytest.approx(
        stats.norm.interval(0.95, each.mean(), stats.sem(each))
    )


def test_only_an_exhaustive_audit_says_holds():
    sampled = dv.audit("borda", axioms="participation", size=200)["participation"]
    assert (sampled.holds, sampled.verdict, sampled.witness) == (None, "none found in 200", None)
    assert sampled.rate_interval[1] > 0
    assert dv.audit("borda", "all", axioms="participation")["participation"].holds


def test_minimax_has_the_paradox_from_four_candidates_on():
    # Moulin (1988): with three candidates, minimax with a fixed tie-break is free of it.
    def first_minimax_winner(batch):
        return np.eye(len(batch.candidates))[dv.rule("minimax")(batch).argmax(axis=1)]

    rule = dv.rule(first_minimax_winner, batched=True)
    three, four = (
        dv.audit(rule, "all", axioms="participation", candidates=m, voters=n)["participation"]
        for m, n in [(3, 12), (4, 5)]
    )
    assert (three.holds, four.holds) == (True, False)


@pytest.mark.parametrize(("m", "voters"), [(1, (1, 3)), (3, (1, 8)), (4, (2, 3))])
def test_every_anonymous_profile_comes_once(m, voters):
    source = every_profile(m, voters)
    seen = [str(one.merged().to_dict()) for block in source.blocks() for one in block]
    kinds = math.factorial(m)
    expected = sum(math.comb(n + kinds - 1, n) for n in range(voters[0], voters[1] + 1))
    assert len(seen) == len(set(seen)) == source.size == expected


@pytest.mark.parametrize("axiom", [axiom.name for axiom in USUAL_AXIOMS])
def test_witnesses_are_small_and_tally_confirms_them(axiom, tmp_path, cli):
    rule = {"condorcet_loser": "plurality", "clones": "borda", "majority": "borda"}.get(
        axiom, "irv"
    )
    culture = "impartial:ties=0.4" if axiom == "pareto" else "urn:alpha=0.05"
    voters = (2, 4) if axiom == "pareto" else 21
    finding = dv.audit(rule, culture, axioms=axiom, candidates=5, voters=voters)[axiom]
    witness = finding.witness
    assert witness.violation > 0.25
    assert witness.profile.voters <= 12
    assert dv.audit(rule, witness.profile, axioms=axiom)[axiom].holds is False
    for path, lottery in zip(witness.save(tmp_path / "w.toi"), witness.lotteries, strict=True):
        result = json.loads(cli("tally", path, "--rule", rule, "--json")[1])["results"][rule]
        assert list(result["lottery"].values()) == lottery.tolist()


def test_a_witness_in_plain_words():
    # As cast, c drops out and elects a. With one b voter fewer, b drops out and elects c.
    profile = dv.Profile.from_rankings(map(list, ["abc", "bca", "cab"]), [2, 2, 2])
    assert str(dv.audit("irv", profile, axioms="participation")["participation"].witness) == (
        "As cast, a wins. If one voter who ranks b > c > a stays home, c wins, "
        "and they prefer c to a."
    )


def test_burlingtons_failure_of_monotonicity(real_ballots):
    findings = dv.audit(["irv", "borda"], real_ballots / "burlington_2009_mayor.toi")
    assert findings["borda"]["monotonicity"].verdict == "none found"
    finding = findings["irv"]["monotonicity"]
    assert (finding.loss, finding.verdict) == (0, "broken by a coalition")
    assert str(finding.witness) == (
        "As cast, Bob Kiss wins. If 743 Kurt Wright voters raise Bob Kiss to first place, "
        "Andy Montroll wins."
    )
    before, (after,) = finding.witness.profile, finding.witness.edited
    assert (after.voters, dv.rule("irv").winners(after)) == (8980, ["Andy Montroll"])
    change = dv.embed(after, "weighted_tournament") - dv.embed(before, "weighted_tournament")
    assert (change[0] >= 0).all()
    assert not change[1:, 1:].any()


@pytest.mark.parametrize(
    ("axiom", "ballots", "words"),
    [
        (
            "participation",
            {"abcd": 60, "abdc": 340, "bcad": 300, "cabd": 350},
            "If 101 a voters who prefer b to c stay home, b wins.",
        ),
        (
            "monotonicity",
            {"abcd": 5, "abdc": 425, "bcad": 280, "cabd": 290},
            "If 10 a voters lower a to the end of their ballots, a wins.",
        ),
    ],
)
def test_coalitions_span_ballot_types(axiom, ballots, words):
    profile = dv.Profile.from_rankings(map(list, ballots), list(ballots.values()))
    finding = dv.audit("irv", profile, axioms=axiom)[axiom]
    assert finding.violations == 0
    assert any(words in str(witness) for witness in finding.coalitions), finding.coalitions


def test_billions_of_voters_cost_no_more_than_their_ballots(lunch):
    profile = dv.read_ballots(lunch)
    findings = dv.audit("irv", profile.recounted(profile.counts * 10**12))
    assert findings["condorcet_winner"].holds is False


def test_small_pieces_change_nothing(monkeypatch):
    def figures():
        findings = dv.audit("irv", "urn:short=0.3", candidates=4, voters=8, size=60)
        return [(finding.loss, finding.violations) for finding in findings.values()]

    whole = figures()
    monkeypatch.setattr(edits, "CASE_ELEMENTS", 500)
    assert figures() == whole


def test_memory_is_flat_in_the_number_of_profiles():
    def peak(size):
        tracemalloc.start()
        dv.audit("schulze", axioms="participation", size=size)
        try:
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    peak(10_000)
    assert peak(200_000) < 1.5 * peak(10_000)


def test_a_learned_rule_is_audited_like_any_other(learned_schulze):
    findings = dv.audit(learned_schulze, axioms=["neutrality", "participation"], size=300)
    assert findings["neutrality"].violations == 0
    assert findings["participation"].witness.violation > 0.1


def test_slight_violations_are_told_from_large_ones():
    soft = blend(dv.rule("schulze"), dv.rule("irv"), 0.05)
    finding = dv.audit(soft, axioms="participation", size=300)["participation"]
    assert finding.rate > finding.rates_above[0.1] > 0


def test_an_mlp_is_spared_clones_unless_they_are_asked_for(learned_mlp):
    assert "clones" not in dv.audit(learned_mlp, candidates=4, size=5)
    with pytest.raises(dv.DeepVotingError, match="clones adds a candidate"):
        dv.audit(learned_mlp, candidates=4, axioms="clones")


def test_too_many_recounts_of_a_huge_election_are_refused():
    with pytest.raises(dv.DeepVotingError, match="would recount"):
        dv.audit("irv", dv.sample(candidates=12, voters=100_000), axioms="monotonicity")


def test_a_nan_is_never_no_violation():
    def broken(profile):
        return [np.nan] * 7

    with pytest.raises(dv.DeepVotingError, match="rule 'broken' returned"):
        dv.audit(broken)
    axiom = dataclasses.replace(AXIOMS["pareto"], violation=lambda p, ruled_out: p[:, 0] * np.nan)
    with pytest.raises(dv.DeepVotingError, match="pareto is not a number"):
        dv.audit("borda", axioms=axiom)


@pytest.mark.parametrize(
    ("profiles", "settings", "cause"),
    [
        ("all", {"candidates": 5, "voters": 9}, "profiles of 5 candidates.*at most 4 voters"),
        ("all", {"candidates": 1000, "voters": 1000}, "fewer candidates"),
        ("all", {"candidates": 10, "voters": 1000}, "about 10\\^"),
        ("all", {"candidates": 3, "voters": 35}, "reinforcement would count"),
        ("all", {"size": 5}, "no sample size"),
        (
            "impartial",
            {"candidates": 30, "axioms": "strategy_proofness_full"},
            "for strategy_proofness",
        ),
        ("impartial", {"axioms": "participaton"}, "did you mean 'participation'"),
        ("impartial", {"axioms": []}, "needs a rule and an axiom"),
        ("impartial", {"size": 0}, "size"),
        ("absent.toi", {}, "cannot read absent.toi"),
        (dv.Profile([[0, 1]]), {"voters": 3}, "given ballots take no"),
    ],
)
def test_bad_settings_name_their_cause(profiles, settings, cause):
    with pytest.raises(dv.DeepVotingError, match=cause):
        dv.audit("borda", profiles, **settings)
