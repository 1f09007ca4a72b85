import json
import pickle
from pathlib import Path

import numpy as np
import pytest
import safetensors
import safetensors.numpy

import deepvoting as dv


@pytest.mark.parametrize("fixture", ["learned_schulze", "learned_mlp"])
def test_a_model_reads_back(request, fixture, tmp_path):
    rule = request.getfixturevalue(fixture)
    rule.save(tmp_path / "model.safetensors")
    loaded = dv.rule(str(tmp_path / "model.safetensors"))
    batch = dv.sample(candidates=4, voters=6, size=30)
    assert np.array_equal(loaded(batch), rule(batch))
    assert (loaded.card, loaded.teacher) == (rule.card, rule.teacher)


@pytest.fixture
def model(learned_schulze, tmp_path):
    learned_schulze.save(tmp_path / "model")
    return tmp_path / "model"


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda whole: b"", "cut off"),
        (lambda whole: whole[:100], "cut off"),
        (lambda whole: whole[:-1], "cut off"),
        (lambda whole: pickle.dumps([1]), "not a model file"),
        (lambda whole: safetensors.numpy.save({"w": np.zeros(2)}), "not a deepvoting model"),
    ],
)
def test_cut_off_and_foreign_files(model, damage, cause):
    model.write_bytes(damage(model.read_bytes()))
    with pytest.raises(dv.DeepVotingError, match=cause):
        dv.rule(model)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda weights, about: about.update(version=99), "format 99; upgrade"),
        (lambda weights, about: about.pop("card"), "damaged"),
        (lambda weights, about: about["card"].update(teacher=[]), "damaged"),
        (lambda weights, about: about["card"].update(embedding="mine"), "embedding 'mine'"),
        (lambda weights, about: about["card"].update(embedding="rank_frequency"), "damaged"),
        (lambda weights, about: about["settings"].update(width=10**9), "damaged"),
        (lambda weights, about: weights.pop("verdict"), "damaged"),
        (lambda weights, about: weights.update(verdict=weights["verdict"] * np.nan), "damaged"),
    ],
)
def test_altered_files(model, change, cause):
    with safetensors.safe_open(model, "numpy") as file:
        about = json.loads(file.metadata()["deepvoting.rule"])
    weights = safetensors.numpy.load_file(model)
    change(weights, about)
    safetensors.numpy.save_file(weights, model, {"deepvoting.rule": json.dumps(about)})
    with pytest.raises(dv.DeepVotingError, match=cause):
        dv.rule(model)


def test_models_of_format_1_still_open():
    stored, batch = (
        Path(__file__).parent.parent / "stored",
        dv.sample(candidates=6, voters=20, size=200),
    )
    irv, welfare = (dv.rule(stored / f"rule-1{kind}.safetensors") for kind in ("", "-equivariant"))
    assert irv(batch) == pytest.approx(dv.rule("irv")(batch), abs=1e-3)
    assert (irv.teacher.name, irv.card.training.steps, len(irv.card.scores)) == ("irv", 2_000, 5)
    towns = dv.sample("spatial", candidates=6, voters=20, size=200)
    assert (welfare(towns).argmax(axis=1) == dv.rule("borda")(towns).argmax(axis=1)).mean() > 0.7
    assert welfare.card.regrets[0].regret == pytest.approx(0.02749, abs=1e-5)
