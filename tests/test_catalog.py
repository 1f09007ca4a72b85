import inspect

import pytest

import deepvoting as dv


@pytest.mark.parametrize(
    ("spelling", "name"),
    [("Ranked-Pairs", "ranked_pairs"), ("simpson_kramer", "minimax"), ("MAXIMIN", "minimax")],
)
def test_spellings_of_a_rule(spelling, name):
    assert dv.rule(spelling).name == name


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("shulze", "did you mean 'schulze'"),
        ("qqq", "choose from: plurality, borda"),
        (7, "unknown rule 7"),
        ("absent.safetensors", "cannot read absent.safetensors: No such file"),
    ],
)
def test_unknown_rules(name, cause):
    with pytest.raises(dv.DeepVotingError, match=cause):
        dv.rule(name)


@pytest.mark.parametrize(
    "text", ["spatial:shape=gaussian,short=0.2", "plackett_luce:strengths=2,1"]
)
def test_a_cultures_name_makes_it_again(text):
    culture = dv.culture(text)
    size = {"candidates": 2, "voters": 50}
    assert dv.sample(culture.name, **size) == culture.sample(**size)


def test_a_built_in_name_cannot_be_taken():
    def borda(profile):
        return profile.candidates[0]

    with pytest.raises(dv.DeepVotingError, match="built in"):
        dv.register(dv.rule(borda))


@pytest.mark.parametrize("module", [dv, dv.allocation, dv.judgments, dv.recommend])
def test_signatures_can_be_inspected_though_some_types_are_never_imported(module):
    functions = filter(inspect.isfunction, (getattr(module, name) for name in module.__all__))
    assert [inspect.signature(function) for function in functions]
