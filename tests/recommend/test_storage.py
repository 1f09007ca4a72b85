from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy

import deepvoting as dv
from deepvoting import recommend

STORED = Path(__file__).parent.parent / "stored/recommender-1.safetensors"


def rewritten(path, change, version="1"):
    arrays = safetensors.numpy.load_file(STORED)
    change(arrays)
    safetensors.numpy.save_file(arrays, path, {"deepvoting.recommender": version})
    return path


def test_a_model_of_format_1_still_opens():
    """It is the default, fitted on the example's shop."""
    model = recommend.load(STORED)
    assert model.top("c01", count=3)["title"].tolist() == ["Tea strainer", "Jasmine tea", "Oolong"]
    assert model.predict([("c01", "p06")])["prediction"] == pytest.approx([5.0], abs=1e-3)


def test_users_folded_in_are_saved(shop_model, tmp_path):
    model = shop_model.fold_in([("c01", "p06", 1), ("newcomer", "p07", 5)])
    model.save(tmp_path / "model")
    assert list(recommend.load(tmp_path / "model").top().rows()) == list(model.top().rows())


def test_other_files_are_refused(tmp_path):
    (tmp_path / "cut").write_bytes(STORED.read_bytes()[:-9])
    for path, cause in [
        (tmp_path / "absent", "cannot read"),
        (tmp_path / "cut", "cut off"),
        (Path(dv.__file__).parent / "models/showup.safetensors", "not a recommender"),
        (rewritten(tmp_path / "later", dict.clear, version="2"), "format 2; upgrade"),
    ]:
        with pytest.raises(dv.DeepVotingError, match=cause):
            recommend.load(path)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda a: a[:-1],
        lambda a: a.astype(np.float64),
        lambda a: a + (10**6 if a.dtype.kind == "i" else np.nan),
    ],
    ids=["shorter", "other type", "out of range"],
)
def test_any_damaged_array_is_refused(spoil, tmp_path):
    names = [name for name, array in safetensors.numpy.load_file(STORED).items() if array.size > 1]
    for name in names:
        path = rewritten(
            tmp_path / "model", lambda arrays, k=name: arrays.update({k: spoil(arrays[k])})
        )
        with pytest.raises(dv.DeepVotingError, match="damaged"):
            recommend.load(path)
