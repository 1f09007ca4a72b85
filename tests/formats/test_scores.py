import json
import pickle
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest

import deepvoting as dv

WIDE = "model,x,y,z\nAda,0.9,10,3\nBen,0.5,30,\nCyd,0.7,20,1\n"
EXPECTED = [[["Ada"], ["Cyd"], ["Ben"]], [["Ben"], ["Cyd"], ["Ada"]], [["Ada"], ["Cyd"]]]
LONG = "Ada,x,.9\nBen,x,.5\ncyd,x,.7\nAda,y,10\nBen,Y,30\nCyd,y,20\nAda,z,3\nCyd,z,1\n"


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "table.csv").write_text(text)
        return tmp_path / "table.csv"

    return save


@pytest.mark.parametrize(
    ("text", "candidates"),
    [
        (WIDE, "rows"),
        ("Results\n\nmodel;x;y;z\nCyd;0,7;20;1\n\nAda;0,9;10;3\nBen;0,5;30;n/a\n", "rows"),
        (",x,y,z\nAda,9e-1,10%,3 ± 1\nBen,5E-1,30%,-\nCyd,.7,20%,1*\n", "rows"),
        ('#,org,Model,x,y,z\n1,U,Ada,.9,10,3\n2,U,Ben,.5,"3,000",\n3,V,Cyd,.7,20,1\n', "rows"),
        ("name,x,y ↓,z\nAda,0.9,−10,3\nBen,0.5,-30,\nCyd,0.7,-20,1\n", "name"),
        ("task,Cyd,Ben,Ada\nx,.7,.5,.9\ny,20,30,10\nz,1,,3\n", "columns"),
        ("Ada,Ben,Cyd\n.9,.5,.7\n10,30,20\n3,,1\n", "columns"),
        ("model,task,score\n" + LONG, None),
        ("model,task,score\n" + LONG, "rows"),
        ("who,what,n\n" + LONG, "rows"),
        ("who,what,n\n" + LONG, "who"),
    ],
)
def test_every_shape_gives_the_same_ballots(saved, text, candidates):
    profile = dv.Profile.from_scores(saved(text), candidates, missing="last")
    assert (profile.candidates, profile.rankings()) == (("Ada", "Ben", "Cyd"), EXPECTED)


def test_frames_and_arrays(saved):
    path, options = saved(WIDE), {"candidates": "rows", "missing": "unknown"}
    expected = dv.Profile.from_scores(path, **options)
    for frame in (pd.read_csv(path), pd.read_csv(path, index_col=0), pl.read_csv(path)):
        assert dv.Profile.from_scores(frame, **options) == expected
    values = pd.read_csv(path, index_col=0).to_numpy()
    assert dv.Profile.from_scores(values.T, ["Ada", "Ben", "Cyd"], missing="unknown") == expected
    assert np.array_equal(dv.Profile.from_scores(values, **options).ranks, expected.ranks)
    assert dv.Profile.from_scores(np.ones((4, 2, 3))).batch_shape == (4,)
    assert pickle.loads(pickle.dumps(expected)) == expected != expected.with_unranked("last")


def test_the_scale_of_a_task_does_not_matter():
    scores = np.random.default_rng(0).random((9, 6))
    rescaled = np.exp(scores * np.arange(1, 10)[:, None]) * np.array([-1e6, *[1] * 8])[:, None]
    assert dv.Profile.from_scores(rescaled, lower_is_better=[0]) == dv.Profile.from_scores(scores)
    assert dv.Profile.from_scores(-scores, lower_is_better=True) == dv.Profile.from_scores(scores)


def test_ties_within_a_tolerance_do_not_chain():
    profile = dv.Profile.from_scores([[0.8, 0.7, 0.6, 0.5], [1.1, 1.0, 0.89, 5]], tolerance=0.1)
    assert profile.ranks.tolist() == [[0, 0, 2, 2], [1, 1, 3, 0]]


def test_weights(saved, cli):
    options = {"candidates": "rows", "missing": "last", "weights": {"Y": 2.5, "z": 0.1}}
    assert dv.Profile.from_scores(saved(WIDE), **options).counts.tolist() == [10, 25, 1]
    table = saved("task,weight,A,B\nx,0.5,1,2\ny,0.75,2,1\n")
    assert dv.Profile.from_scores(table, "columns").counts.tolist() == [2, 3]
    arguments = ("tally", table, "--candidates", "columns", "--json", "-r", "borda")
    assert json.loads(cli(*arguments)[1])["results"]["borda"]["winners"] == ["A"]
    for more in (("--weight", "x=0.8"), ("--lower-is-better", "y")):
        assert json.loads(cli(*arguments, *more)[1])["results"]["borda"]["winners"] == ["B"]


def test_last_and_unknown_give_different_winners(saved, cli):
    table = saved("model,a,b,c,d\nNew,9,,,\nOld,1,5,5,\nOdd,,1,1,1\n")
    arguments = ("tally", table, "--scores", "--candidates", "rows", "--ranking")
    last, unknown = (
        json.loads(cli(*arguments, "--json", "--missing", how)[1]) for how in ("last", "unknown")
    )
    assert (last["ranking"][0], unknown["ranking"]) == (["Old"], [["New"], ["Old"], ["Odd"]])
    assert unknown["never_compared"] == [["New", "Odd"]]
    assert "plurality" in last["results"].keys() - unknown["results"].keys()
    assert (
        "never compared: 1, counted as draws (New and Odd)"
        in cli(*arguments, "--missing", "unknown")[1]
    )


def test_unknown_candidates_are_in_no_pair():
    batch = dv.sample(candidates=5, voters=9, size=50, short=0.7, ties=0.2).with_unranked("unknown")
    above, below = batch.ranks[..., None], batch.ranks[..., None, :]
    expected = ((above < below) & (below < 5)).sum(axis=1)
    assert np.array_equal(dv.embed(batch, "weighted_tournament"), expected)
    assert np.array_equal(
        dv.embed(batch[3].restrict("ab").merged(), "weighted_tournament"), expected[3, :2, :2]
    )


@pytest.mark.parametrize("rule", ["plurality", "irv", "coombs", "bucklin", "scoring:2,1"])
def test_what_needs_positions_refuses_unknown_candidates(rule, tmp_path):
    profile = dv.Profile.from_scores([[1, 2, None], [None, 1, 2]], missing="unknown")
    with pytest.raises(dv.DeepVotingError, match="--missing last"):
        dv.tally(profile, rule)
    with pytest.raises(dv.DeepVotingError, match="an audit needs"):
        dv.audit("schulze", profile)
    with pytest.raises(dv.DeepVotingError, match="here they are unknown"):
        dv.write_ballots(profile, tmp_path / "out.toi")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        (WIDE, "--scores", "--candidates rows|columns"),
        (WIDE, "--candidates rows", "--missing last|unknown"),
        ("A,B\n1,\n2,3\n", "--scores", "--missing last|unknown"),
        ("model,x,Average ⬆️\nA,1,2\nB,2,1\n", "--candidates rows", "--ignore 'Average ⬆️'"),
        (
            "model,x,y,Score\nA,10,30,20\nB,50,90,70\nC,3,7,5\n",
            "--candidates rows",
            "'Score' looks",
        ),
        ("model,x,Params (B)\nA,1,7\nB,2,70\n", "--candidates rows", "'Params (B)' looks"),
        ("task,A,B\nx,1,2\navg_score,1,2\n", "--candidates columns", "'avg_score' looks"),
        ("model,x\nA,1\nB,3\nAverage,2\n", "--candidates rows", "is no candidate"),
        ("model,x\nA,1\nB,2\nC,oops\n", "--candidates rows", "line 4: 'oops' under 'x'"),
        ('model,x\nA,"1,234"\nB,2\n', "--candidates rows", "thousands or a decimal"),
        ("model,x\nA,1\na,2\n", "--candidates rows", "lines 2 and 3 have the same name"),
        ("model,task,score\nA,x,1\nB,x,1\nA,x,2\n", "--scores", "lines 2 and 4"),
        ("who,what,n\n" + LONG, "--scores", "--candidates 'who' or"),
        ("model,x\nA,1\nB,\n", "--candidates rows --missing unknown", "'B' has no score"),
        (WIDE, "--candidates rows --missing last --weight q=1", "unknown task 'q'"),
        (WIDE, "--candidates rows --missing last --weight x=-1", "weight of x"),
        (WIDE, "--candidates rows --tolerance -1", "tolerance"),
        ("a,b,winner\nP,Q,R\n", "", "line 2: 'R' is neither side"),
        ("a,b,winner\nP,Q,1\n", "", "line 2: '1' is neither side"),
        ("a,b,winner\nP,,P\n", "", "line 2: this battle has no name"),
        ("a,b,winner\nB,A,A\n", "", "could be a name or a side"),
        ("1st,2nd\nA,B\n", "--weight x=1", "need a table of scores"),
    ],
)
def test_refusals(saved, refused, text, options, cause):
    assert cause in refused("tally", saved(text), *options.split())


def test_a_summary_can_be_left_out_or_confirmed(saved):
    table = saved("model,x,Total\nA,1,2\nB,2,1\n")
    assert dv.Profile.from_scores(table, "rows", ignore="total").voters == 1
    assert dv.Profile.from_scores(table, "rows", weights={"total": 1}).voters == 2


@pytest.mark.parametrize(
    "text",
    [
        "a,b,winner\nP,Q,P\nq,R,Q\nP,R,tie\nQ,P,p\nP,Q,\n",
        "a;b;winner\nP;Q;a\nQ;R;A\nP;R;draw\nQ;P;b\n",
        "user_id,model_a,model_b,winner\n1,P,Q,model_a\n1,R,Q,model_b\n"
        "1,R,P,tie (bothbad)\n1,P,Q,model_a\n",
        "Games\nwhite,black,result,count\nP,Q,1-0,2\nR,Q,0-1,1\nP,R,1/2-1/2,1\nP,P,1-0,1\n",
        "winner,loser\nP,Q\nP,Q\nQ,R\n",
    ],
)
def test_logs_of_battles(saved, text):
    profile = dv.read_ballots(saved(text))
    assert (profile.candidates, profile.unranked) == (("P", "Q", "R"), "unknown")
    assert dv.embed(profile, "weighted_tournament").tolist() == [[0, 2, 0], [0, 0, 1], [0, 0, 0]]


def test_models_may_be_called_as_the_columns_are(saved):
    profile = dv.read_ballots(saved("a,b,winner\nB,A,A\nC,B,B\nA,C,C\nA,C,A\nC,A,A\n"))
    assert dv.rank(profile) == [["A"], ["B"], ["C"]]


@pytest.mark.parametrize("often", ["Best", "Mid", "Weak"])
def test_how_often_a_model_is_sampled_does_not_change_the_condorcet_winner(often):
    rows = []
    for better, worse in [("Best", "Mid"), ("Best", "Weak"), ("Mid", "Weak")]:
        times = 200 if often in (better, worse) else 1
        rows += ([(better, worse, better)] * 3 + [(better, worse, worse)] * 2) * times
    log = pd.DataFrame(rows, columns=["a", "b", "winner"])
    assert dv.tally(dv.read_ballots(log)).condorcet_winner == "Best"
    if often == "Weak":  # Were the absent last, turning up would win.
        assert dv.tally(dv.read_ballots(log, missing="last")).condorcet_winner == "Weak"


def test_memory_does_not_grow_with_battles_times_models(saved):
    def peak(models):
        pairs = np.random.default_rng(0).integers(models, size=(500, 2)).tolist() * 100
        path = saved("a,b,winner\n" + "".join(f"m{a},m{b},m{a}\n" for a, b in pairs))
        dv.rank(dv.read_ballots(path))
        tracemalloc.start()
        dv.read_ballots(path)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(200) < 1.5 * peak(10)
