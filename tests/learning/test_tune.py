"""Short tunings. The full ones, against the targets, are in benchmarks/."""

import dataclasses
import json

import jax
import numpy as np
import pytest

import deepvoting as dv
from deepvoting.axioms import AXIOMS, USUAL_AXIOMS
from deepvoting.embeddings import weighted_tournament
from deepvoting.learning import tune as tuning
from deepvoting.learning.drills import Budget, Drills, Syllabus
from deepvoting.learning.elections import Elections
from deepvoting.learning.network import Network
from deepvoting.learning.tradeoff import TradeOffLoss

SMALL = {"candidates": 4, "voters": (4, 9), "culture": "impartial", "progress": False}


@pytest.fixture(scope="module")
def tuned(learned_schulze):
    settings = SMALL | {"candidates": 5, "steps": 800}
    return dv.tune(learned_schulze, {"participation": 5}, keep=["condorcet", "pareto"], **settings)


def test_tuning_lowers_the_loss_on_fresh_profiles(tuned):
    batch = dv.sample(candidates=5, voters=(4, 9), size=5_000, seed=99)
    before, after = (
        dv.audit(rule, batch, axioms="participation")["participation"].loss
        for rule in ("schulze", tuned)
    )
    assert after < before / 4
    assert abs(tuned(batch) - dv.rule("schulze")(batch)).mean() < 0.05


def test_kept_axioms_hold_exactly_and_survive_saving(tuned, tmp_path):
    tuned.save(tmp_path / "model")
    loaded = dv.rule(tmp_path / "model")
    findings = dv.audit(loaded, "mixed", axioms=["condorcet", "pareto"], voters=(1, 9), size=500)
    assert [finding.loss for finding in findings.values()] == [0, 0]
    assert loaded.card == tuned.card


def test_the_card_compares_all_axioms_and_the_start_is_untouched(tuned, learned_schulze):
    (record,) = tuned.card.tunings
    assert record.weights == {"participation": 5}
    assert record.after.axiom_losses.keys() == {axiom.name for axiom in USUAL_AXIOMS}
    assert record.after.axiom_losses["participation"] < record.before.axiom_losses["participation"]
    assert learned_schulze.card.tunings == learned_schulze.card.keeps == []


def test_without_weights_a_share_of_the_distance_to_borda_is_spent():
    rule = dv.tune("copeland", "strategy_proofness", steps=1_200, **SMALL)
    batch = dv.sample(candidates=4, voters=(4, 9), size=5_000, seed=99)
    ours, bordas = (
        abs(r(batch) - dv.rule("copeland")(batch)).mean() for r in (rule, dv.rule("borda"))
    )
    assert 0.2 < ours / bordas < 0.55


class ExactNetwork(Network):
    """An exact rule in a network's place, to check the training loss on known answers."""

    name: str = dataclasses.field(metadata={"static": True})
    untrained = cooled = settings = None

    def features(self, matrices, dtype):
        return np.where(dv.rule(self.name).decide(matrices) > 0, 0, -1e4).astype(dtype)[:, None]

    def __call__(self, features):
        return features[:, 0]


@pytest.mark.parametrize(
    ("path", "kept"),
    [
        ("copeland copeland black borda copeland", 2),
        ("copeland copeland black black borda", 3),
        ("copeland borda black copeland black", 4),
        ("black copeland copeland copeland copeland", 4),  # Too early to be worth going back to.
    ],
)
def test_a_run_that_ends_off_its_budget_keeps_the_last_network_that_met_it(path, kept):
    teacher, probe = dv.rule("copeland"), dv.sample(candidates=4, voters=9, size=500)
    budget = Budget(abs(dv.rule("black")(probe) - teacher(probe)).mean(), probe, teacher(probe))
    syllabus = Syllabus(teacher, weighted_tournament, [], Elections(voters=(9, 9)), [4])
    drills = Drills(syllabus, {AXIOMS["participation"]: 1}, budget, np.random.default_rng(0))
    networks = [ExactNetwork(name) for name in path.split()]
    for network in networks[:-1]:
        drills.fresh(1, network)
    assert drills.settled(networks[-1])[0] is networks[kept]


def loss_in_training(rule, axiom, steps=40):
    elections = Elections(dv.culture("impartial"), (7, 7), crowds=0, easy=1)
    syllabus = Syllabus(dv.rule(rule), weighted_tournament, [], elections, [5])
    network, objective = ExactNetwork(rule), TradeOffLoss((axiom,))
    batch = Drills(syllabus, {axiom: 1.0}, None, np.random.default_rng(0)).fresh(steps, network)
    return 2 * float(jax.vmap(lambda step: objective(network, step, 1.0)[0])(batch).mean())


def test_exact_borda_scores_zero_through_the_training_loss():
    assert loss_in_training("borda", AXIOMS["participation"]) < 1e-6


@pytest.mark.parametrize("axiom", USUAL_AXIOMS, ids=lambda axiom: axiom.name)
def test_the_training_loss_estimates_the_audits(axiom):
    rule = {"neutrality": "ranked_pairs", "smith": "borda", "condorcet_winner": "borda"}.get(
        axiom.name, "minimax"
    )
    audited = dv.audit(rule, axioms=axiom, candidates=5, voters=7, size=5_000)[axiom.name].loss
    assert loss_in_training(rule, axiom, steps=200) == pytest.approx(audited, rel=0.2, abs=0.003)


def test_a_sweep_plots_the_trade_off(cli, learned_mlp, tmp_path):
    learned_mlp.save(tmp_path / "mlp")
    settings = [
        "-a",
        "strategy-proofness",
        "--steps",
        200,
        "--sweep",
        tmp_path / "plot.svg",
        "--json",
    ]
    status, output, _ = cli("tune", tmp_path / "mlp", *settings)
    sweep = json.loads(output)
    (low_distance, low_loss), *_, (high_distance, high_loss) = sweep["tuned"].values()
    assert (status, low_distance < high_distance, low_loss > high_loss) == (0, True, True)
    assert sweep["exact"]["random_dictatorship"][1] < 1e-12
    assert "strategy_proofness loss" in (tmp_path / "plot.svg").read_text()


def test_tune_prints_before_and_after(cli, learned_mlp, tmp_path):
    learned_mlp.save(tmp_path / "mlp")
    settings = ["-a", "participation=2", "-a", "majority", "--keep", "smith", "--steps", 25]
    status, output, _ = cli("tune", tmp_path / "mlp", *settings, "--out", tmp_path / "tuned")
    assert status == 0
    for text in ("before", "tuned, weight 2", "tuned, weight 1", "kept", "reinforcement"):
        assert text in output
    assert dv.rule(tmp_path / "tuned").card.keeps == ["smith"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"axioms": "clones"}, "clones adds a candidate"),
        ({"axioms": []}, "at least one axiom"),
        ({"axioms": {"smith": -1}}, "weight must be"),
        ({"axioms": {"smith": float("nan")}}, "weight must be"),
        ({"keep": "participation"}, "cannot be kept by construction"),
        ({"candidates": 5}, "exactly 4 candidates"),
    ],
)
def test_bad_settings_name_their_cause(learned_mlp, settings, cause):
    with pytest.raises(dv.DeepVotingError, match=cause):
        dv.tune(learned_mlp, **{"axioms": "participation"} | settings)


def test_a_run_that_diverges_is_started_again_and_never_returned(learned_mlp, monkeypatch):
    monkeypatch.setattr(tuning, "_LEARNING_RATES", (1e4, 1e-3))
    rule = dv.tune(learned_mlp, {"smith": 1}, steps=100, progress=False)
    assert rule.card.tunings[-1].after.rule_loss < 0.1
    monkeypatch.setattr(tuning, "_LEARNING_RATES", (1e4,))
    with pytest.raises(dv.DeepVotingError, match="training stopped"):
        dv.tune(learned_mlp, {"smith": 1}, steps=100, progress=False)


def test_an_embedding_keeps_only_what_it_shows():
    rule = dv.learn("borda", embedding="rank_frequency", network="mlp", steps=1, **SMALL)
    with pytest.raises(dv.DeepVotingError, match="rank_frequency does not show it"):
        dv.tune(rule, "participation", keep="condorcet")


def test_a_search_of_all_misreports_too_large_to_train_on_is_refused():
    with pytest.raises(dv.DeepVotingError, match="too many"):
        dv.tune("borda", "strategy_proofness_full", candidates=10)
