import csv
import io
import json
import shlex
import subprocess
import sys

import pytest

from deepvoting import recommend
from deepvoting.cli.recommend import METHOD_HELP


@pytest.fixture(scope="module")
def model(shop_model, tmp_path_factory):
    shop_model.save(path := tmp_path_factory.mktemp("models") / "shop.safetensors")
    return path


@pytest.fixture
def rows(cli):
    def run(*arguments):
        status, output, notes = cli("recommend", *arguments)
        assert status == 0, notes
        return list(csv.DictReader(io.StringIO(output)))

    return run


def test_the_shops_journey_runs(cli, shop, tmp_path, monkeypatch):
    monkeypatch.chdir(shop.ratings.parent)
    script = shop.ratings.with_name("shop.sh").read_text().replace("$model", str(tmp_path / "m"))
    commands = [
        shlex.split(line)[1:] for line in script.splitlines() if line.startswith("deepvoting")
    ]
    statuses, outputs, _ = zip(*(cli(*command) for command in commands), strict=True)
    assert set(statuses) == {0}
    assert "165 ratings from 1 to 5" in outputs[1]
    assert "Tea strainer,ratings,rated Green tea (5)" in outputs[2]


def test_predict_keeps_the_order_of_the_pairs(rows, model, saved):
    result = rows("predict", model, saved("item,user\np02,c09\nnone,c01\np19,c01\n"))
    assert list(result[0]) == ["user", "item", "prediction", "basis"]
    assert [(row["item"], row["basis"]) for row in result] == [
        ("p02", "ratings"),
        ("none", "biases"),
        ("p19", "features"),
    ]


def test_top_lists_for_all_users_by_default(rows, cli, model):
    result = rows("top", model, "--count", 2)
    assert (list(result[0])[:5], len(result)) == (["user", "item", "rank", "score", "title"], 60)
    assert json.loads(cli("recommend", "top", model, "--json")[1])[1]["item"] == result[1]["item"]


def test_top_takes_files_of_items_and_of_new_ratings(rows, model, saved):
    allow, exclude = saved("product\np07\np08\np09\n", "allow.csv"), saved("p09\n", "exclude.csv")
    options = ["--ratings", saved("ann,p07,5\n"), "--allow", allow, "--exclude", exclude]
    [row] = rows("top", model, "-u", "ann", *options)
    assert (row["item"], row["basis"]) == ("p08", "ratings")


def test_ask_takes_typed_answers_or_a_filled_form(rows, cli, model, saved, monkeypatch):
    header, first, second, third = cli("recommend", "ask", model, "--form", "--questions", 3)[
        1
    ].splitlines()
    form = saved(f"{header}\n{first}4.5\n{second}\n{third}1\n")
    monkeypatch.setattr(sys, "stdin", io.StringIO("4,5\n\n1\n"))
    typed = rows("ask", model)
    assert typed == rows("ask", model, "--answers", form)
    assert typed[0]["basis"] == "ratings"


def test_ask_asks_a_person_again_but_not_a_pipe(cli, model, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("9\n5\n"))
    status, _, notes = cli("recommend", "ask", model)
    assert (status, "'9' is no answer" in notes) == (2, True)
    sys.stdin.seek(0)
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    status, _, notes = cli("recommend", "ask", model, "--questions", 1)
    assert (status, notes.count("Rate each from 1 to 5")) == (0, 2)


def test_evaluate_prints_and_draws(rows, cli, shop, tmp_path):
    options = [shop.ratings, "-m", "popular", "-m", "item:neighbours=5", "--by-history"]
    table = rows("evaluate", *options, "--csv", "--plot", tmp_path / "plot.svg")
    results = json.loads(cli("recommend", "evaluate", *options, "--json")[1])["results"]
    assert table[0]["RMSE"] == ""
    assert float(table[1]["RMSE"]) == pytest.approx(results["item:neighbours=5"]["rmse"], abs=1e-6)
    assert "nDCG@10" in (tmp_path / "plot.svg").read_text()


def test_ids_stay_text(rows, saved, tmp_path):
    rows("fit", saved("user,item\na,=cmd()\nb,\x1b[2J\n"), "-o", tmp_path / "m")
    assert [row["item"] for row in rows("top", tmp_path / "m")] == [r"\x1b[2J", "'=cmd()"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("fit RATINGS -o RATINGS", "also an input"),
        ("fit RATINGS -o OUT -m eas", "did you mean 'ease'"),
        ("fit RATINGS -o OUT -m item:neighbors=3", "did you mean 'neighbours'"),
        ("fit RATINGS -o OUT -m item:threshold=-1", "from 0 to 1"),
        ("fit RATINGS -o OUT -m content", "give --items"),
        ("fit RATINGS -o OUT --rule borda", "auto has no settings"),
        ("fit RATINGS -o OUT -m blend --member ease", "only lists"),
        ("fit RATINGS -o OUT -m vote:rule=3", "unknown rule"),
        ("fit RATINGS -o OUT --scale 1..4", "rating 5 is outside"),
        ("fit RATINGS -o OUT --scale five", "like 1..5"),
        ("fit RATINGS -o OUT --users ITEMS", "shares no id"),
        ("top RATINGS", "not a model"),
        ("top MODEL --group", "a --user for each"),
        ("similar MODEL --item olong", "did you mean 'Oolong'"),
        ("evaluate RATINGS --by-time", "needs a column of times"),
        ("evaluate RATINGS --test 1", "leaves no split"),
    ],
)
def test_refusals(arguments, cause, refused, shop, model, tmp_path):
    paths = {"RATINGS": shop.ratings, "ITEMS": shop.items, "MODEL": model, "OUT": tmp_path / "out"}
    assert cause in refused("recommend", *(paths.get(word, word) for word in arguments.split()))


def test_every_method_and_setting_is_documented(shop):
    manual = (shop.ratings.parent.parent / "docs/recommending.md").read_text()
    for name in recommend.METHODS:
        assert name.replace("_", "-") in METHOD_HELP
        words = [name, *recommend.registry.settings_of(recommend.method(name))]
        assert [word for word in words if f"`{word}`" not in manual] == []


def test_help_loads_nothing_heavy():
    code = "import sys, deepvoting.cli; print({'scipy', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
