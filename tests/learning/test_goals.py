import numpy as np
import pytest

import deepvoting as dv

QUICK = {"candidates": 5, "steps": 800, "progress": False}


@pytest.mark.parametrize(("goal", "cost"), [("welfare", np.sum), ("Welfare:worst-off", np.max)])
def test_a_rule_for_welfare_serves_voters_better_than_the_classics(goal, cost):
    rule, rng = dv.learn(goal, **QUICK), np.random.default_rng(5)
    voters, candidates = rng.random((20_000, 29, 1, 2)), rng.random((20_000, 1, 5, 2))
    distances = np.linalg.norm(voters - candidates, axis=-1)
    batch, costs = dv.Profile.from_orders(distances.argsort()), cost(distances, axis=1)

    def regret(contender):
        return ((dv.rule(contender)(batch) * costs).sum(axis=1) / costs.min(axis=1) - 1).mean()

    assert regret(rule) < min(map(regret, ["borda", "schulze", "anti_plurality", "coombs"]))
    stated = {each.rule: each.regret for each in rule.card.regrets}
    assert stated[rule.name] == pytest.approx(regret(rule), rel=0.15)
    assert stated["borda"] == pytest.approx(regret("borda"), rel=0.15)


@pytest.mark.parametrize("culture", ["impartial", "spatial:short=0.5"])
def test_welfare_needs_utilities(culture):
    with pytest.raises(dv.DeepVotingError, match="use one spatial culture"):
        dv.learn("welfare", culture=culture)


@pytest.fixture
def decisions(tmp_path):
    """Sixty elections of two sizes, decided by Plurality."""
    rows = ["Past decisions", "", "Winner;File"]
    for number in range(60):
        election = dv.sample(candidates=3 + number % 2, voters=15, seed=number)
        dv.write_ballots(election, tmp_path / f"{number}.soc")
        rows += [f"{name.upper()};{number}.soc" for name in dv.rule("plurality").winners(election)]
    (tmp_path / "decisions.csv").write_text("\n".join(rows))
    return tmp_path / "decisions.csv"


def test_a_rule_is_learned_from_a_table_of_decisions(cli, decisions, tmp_path):
    status, output, _ = cli("learn", "--examples", decisions, "--out", tmp_path / "model")
    assert status == 0
    assert "held-out examples" in output
    rule, fresh = dv.rule(tmp_path / "model"), dv.sample(candidates=4, voters=15, size=500, seed=99)
    assert sum(score.profiles for score in rule.card.scores) == 12
    assert (
        dv.rule("plurality")(fresh)[range(500), rule(fresh).argmax(axis=1)].astype(bool).mean()
        > 0.95
    )


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("z;0.soc", "line 4: unknown candidate 'z'"),
        ("a;lost.soc", "line 4: cannot read"),
        (";0.soc", "line 4: a row needs both"),
    ],
)
def test_a_bad_decision_is_refused_with_its_line(refused, decisions, tmp_path, row, cause):
    lines = decisions.read_text().splitlines()
    decisions.write_text("\n".join([*lines[:3], row, *lines[3:]]))
    assert cause in refused("learn", "--examples", decisions, "--out", tmp_path / "model")


def test_a_model_never_replaces_an_example(refused, decisions, tmp_path):
    assert "also an input" in refused("learn", "--examples", decisions, "--out", tmp_path / "7.soc")


@pytest.mark.parametrize(
    ("size", "outcomes", "cause"),
    [
        (6, "aaaaa", "5 outcomes for 6"),
        (2, "ab", "at least 5"),
        (5, "aazaa", "example 3 chose 'z'"),
    ],
)
def test_bad_examples_name_their_cause(size, outcomes, cause):
    with pytest.raises(dv.DeepVotingError, match=cause):
        dv.Examples(dv.sample(candidates=3, voters=5, size=size), outcomes)
