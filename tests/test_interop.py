from pathlib import Path

import deepvoting as dv


def test_profiles_and_rules_cross_to_pref_voting(peer):
    checks = peer("interop_round_trip.py", str(Path(dv.__file__).parent.parent))
    assert len(checks) == 4
    assert [name for name, passed in checks.items() if not passed] == []


def test_a_teacher_of_complete_ballots_is_shown_no_others():
    def picky(batch):
        assert batch.is_linear
        return dv.rule("borda")(batch)

    teacher = dv.rule(picky, batched=True)
    teacher.takes_rough_ballots = False
    rule = dv.learn(teacher, network="mlp", candidates=3, steps=5, progress=False)
    assert rule.card.training.culture == "mixed, with complete ballots"
