"""Short trainings. The full ones, against the targets, are in benchmarks/."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import deepvoting as dv
from deepvoting.learning.elections import Elections
from deepvoting.learning.evaluation import score
from deepvoting.learning.imitation import Lessons
from deepvoting.learning.learn import blank_student
from deepvoting.learning.plans import Plan, Request
from deepvoting.rules import EXACT_RULES, RULES

QUICK = {"candidates": 5, "progress": False}


@pytest.mark.parametrize(
    ("culture", "m", "n"),
    [
        ("impartial", 7, 29),
        ("impartial", 2, 4),
        ("impartial", 10, 2_000),
        ("plackett_luce", 10, 10),
        ("conitzer:short=0.5,ties=0.2", 7, 8),
    ],
)
def test_one_model_serves_other_sizes_and_cultures(learned_schulze, culture, m, n):
    result = score(learned_schulze, dv.rule("schulze"), dv.culture(culture), m, n, 1_000, seed=9)
    assert result.right_winner >= 0.98
    assert result.rule_loss <= 0.004


def test_it_learned_schulze_and_not_minimax(learned_schulze):
    batch = dv.sample(candidates=7, voters=29, size=10_000, seed=9)
    batch = batch[(dv.rule("schulze")(batch) != dv.rule("minimax")(batch)).any(axis=1)]
    guess = learned_schulze(batch)
    gaps = [abs(guess - dv.rule(name)(batch)).sum(axis=1) for name in ("schulze", "minimax")]
    assert (gaps[0] < gaps[1]).mean() >= 0.8


def test_the_card_holds_true_scores(learned_schulze):
    card = learned_schulze.card
    assert (card.teacher, card.embedding) == ("schulze", "weighted_tournament")
    first = card.scores[0]
    assert (first.culture, first.candidates, first.voters) == ("impartial", 7, 29)
    assert 0 < first.rule_loss < 0.004


def test_a_neutral_teacher_gives_a_neutral_rule(learned_schulze):
    batch = dv.sample(candidates=7, voters=6, size=200, short=0.3)
    order = [3, 0, 6, 1, 5, 2, 4]
    renamed = learned_schulze(batch.restrict(order))
    assert renamed == pytest.approx(learned_schulze(batch)[:, order], abs=1e-9)


def test_one_candidate_and_one_vote_in_trillions(learned_schulze):
    assert learned_schulze(dv.Profile([[0]])).tolist() == [1]
    close = dv.Profile.from_orders([[0, 1], [1, 0]], [10**14, 10**14 + 1])
    assert learned_schulze.winners(close) == ["b"]


def test_a_tie_break_is_learned():
    rule = dv.learn("ranked_pairs", steps=600, **QUICK)
    cycle = dv.Profile.from_rankings(map(list, ["abcde", "bcade", "cabde"]))
    assert rule.winners(cycle) == ["a"]
    assert rule.card.scores[0].right_winner > 0.97


def test_a_function_teaches_through_rank_frequency(tmp_path):
    def borda(batch):  # Not the built-in one: the fewest last places win.
        lasts = dv.embed(batch, "rank_frequency")[..., -1]
        fewest = lasts == lasts.min(axis=-1, keepdims=True)
        return fewest / fewest.sum(axis=-1, keepdims=True)

    rule = dv.learn(dv.rule(borda, batched=True), embedding="rank_frequency", steps=400, **QUICK)
    assert rule.card.scores[0].right_winner > 0.99
    rule.save(tmp_path / "model")
    assert dv.rule(tmp_path / "model").teacher is None


def test_the_mlp_learns_one_size(learned_mlp):
    assert learned_mlp.card.scores[0].right_winner > 0.9
    with pytest.raises(dv.DeepVotingError, match="exactly 4 candidates, not 5"):
        learned_mlp(dv.sample(candidates=5, voters=3))


def test_the_seed_decides_the_weights():
    batch = dv.sample(candidates=5, voters=9, size=20)
    a, b, c = (dv.learn("borda", network="mlp", steps=9, seed=s, **QUICK) for s in (1, 1, 2))
    assert np.array_equal(a(batch), b(batch))
    assert not np.allclose(a(batch), c(batch))
    assert a.card.scores[0].right_winner < 0.9  # Nothing but training makes it right.


@pytest.mark.parametrize(
    ("teacher", "asked", "embedding", "network"),
    [
        ("copeland", None, "weighted_tournament", "equivariant"),
        ("plurality", None, "weighted_firsts", "equivariant"),
        ("coombs", None, "weighted_firsts", "equivariant"),
        ("irv", None, "subset_plurality", "elimination"),
        ("irv", "mlp", "weighted_firsts", "mlp"),
        ("baldwin", "elimination", "subset_plurality", "elimination"),
    ],
)
def test_the_default_embedding_preserves_the_teacher(teacher, asked, embedding, network):
    plan = Plan.of(Request(network=asked), RULES[teacher].preserved_by)
    assert (plan.embedding.name, plan.network) == (embedding, network)


@pytest.mark.parametrize("name", [rule.name for rule in EXACT_RULES])
def test_every_rule_can_teach_and_be_audited(name):
    rule, rng = dv.rule(name), np.random.default_rng(0)
    plan = Plan.of(Request(candidates=[4]), rule.preserved_by)
    network = blank_student(rule, plan, Elections(), rng).network
    (lesson,) = Lessons(rule, plan.embedding, Elections(), {4: 8}, 0, rng).fresh(2, network)
    assert lesson.lotteries.sum(axis=-1) == pytest.approx(np.ones((2, 8)))
    assert np.isfinite(lesson.features).all()
    findings = dv.audit(rule, candidates=4, voters=5, size=30)
    assert findings["strategy_proofness"].violations > 0 or name == "random_dictatorship"


def test_training_stops_on_a_loss_that_is_not_finite(monkeypatch):
    monkeypatch.setattr(jax.nn, "log_softmax", lambda logits: logits * jnp.nan)
    with pytest.raises(dv.DeepVotingError, match="stopped by step 500: the loss is nan"):
        dv.learn("borda", network="mlp", **QUICK)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"embedding": "tornament"}, "did you mean 'tournament'"),
        ({"network": "mpl"}, "did you mean 'mlp'"),
        ({"network": "mlp", "candidates": [3, 4]}, "one number of candidates"),
        ({"candidates": 500}, "from 2 to 40"),
        ({"voters": 10**9}, "voters in training"),
        ({"steps": 0}, "steps"),
        ({"network": "mlp", "embedding": "subset_plurality"}, "go together"),
        ({"network": "elimination", "candidates": 12}, "from 2 to 9"),
        ({"embedding": lambda one: one.ranks.sum(axis=0)}, "m × m embedding"),
    ],
)
def test_bad_settings_name_their_cause(settings, cause):
    with pytest.raises(dv.DeepVotingError, match=cause):
        dv.learn("borda", **settings)
