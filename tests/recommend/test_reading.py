import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import deepvoting as dv
from deepvoting import recommend
from deepvoting.formats import table
from deepvoting.recommend.reading.features import read_features

EXPECTED = {("007", "tea"): 4.5, ("7", "tea"): 0, ("7", "jam"): -1}


def cells(source, **options):
    ratings = recommend.read_ratings(source, **options)
    users, items, values = ratings.cells
    pairs = zip(ratings.users.texts[users], ratings.items.texts[items], strict=True)
    return dict(zip(pairs, values.tolist(), strict=True))


def degrees(source):
    features = read_features(source, "item", ())
    rows = zip(features.labels.ids, features.degrees.toarray().tolist(), strict=True)
    names = features.labels.features
    return {id: {name: d for name, d in zip(names, row, strict=True) if d} for id, row in rows}


@pytest.mark.parametrize(
    "text",
    [
        "user,item,rating\n007,tea,4.5\n7,tea,0\n7,jam,-1\n",
        "007,tea,4.5\n7,tea,0\n7,jam,-1",
        "007\ttea\t4.5\t881250949\n7\ttea\t0\t881250950\n7\tjam\t-1\t881250951\n",
        "007 tea  4.5\n7   tea  0\n7   jam -1\n",
        "007::tea::4.5::978300760\n7::tea::0::978300761\n7::jam::-1::978300762\n",
        "My ratings\n\nStars;Product ID;CUSTOMER\n4,5;tea;007\n;;\n0;tea;7\n-1;jam;7\n",
        "\ufeffuserId,movieId,rating\r\n007,tea,4.5\r\n7,tea,0\r\n7,jam,-1\r\n",
        "who,what,how good\n007,tea,4.5\n7,tea,0\n7,jam,-1\n",
        ",tea,jam\n007,4.5,\n7,0,-1\n",
        "user,tea,jam\n007,4.5,∅\n7,0,-1\n",
    ],
)
def test_layouts_give_the_same_ratings(text, saved):
    assert cells(saved(text)) == EXPECTED


def test_a_pivoted_frame_is_a_wide_table():
    frame = pd.DataFrame({"tea": [4.5, 0], "jam": [None, -1]}, index=["007", "7"])
    assert cells(frame) == EXPECTED


def test_columns_can_be_named(saved):
    assert cells(saved("x,a,9,2\ny,a,9,3\n"), columns="item,user,-,rating") == {
        ("a", "x"): 2,
        ("a", "y"): 3,
    }


def test_the_integer_7_finds_the_user_7(saved):
    model = recommend.fit(saved("007,tea,5\n7,jam,1\n"), "baseline")
    assert [model.top(user)["item"].tolist() for user in (7, np.int64(7), 7.0, "007")] == [
        ["tea"],
        ["tea"],
        ["tea"],
        ["jam"],
    ]


def test_the_latest_of_repeated_ratings_counts(saved):
    by_row = saved("user,item,rating\na,x,1\na,x,2\nb,x,5\na,x,3\n")
    assert cells(by_row) == {("a", "x"): 3, ("b", "x"): 5}
    assert "Repeats of a user and item: 2" in recommend.fit(by_row, "baseline").notes[-1]
    by_time = saved("user,item,rating,date\na,x,1,13.01.2024\na,x,2,2.01.2024\n")
    assert cells(by_time) == {("a", "x"): 1}


def test_ids_that_spell_a_heading_are_still_data():
    assert cells([("u", "i", 5), ("v", "j", 1)]) == {("u", "i"): 5, ("v", "j"): 1}
    assert len(recommend.fit([("u", "i", 5)], "baseline").predict([("u", "i")])["item"]) == 1


def test_ids_in_another_letter_case_are_kept_apart_with_a_note():
    ratings = recommend.read_ratings([("ann", "x", 5), ("Ann", "x", 1)])
    assert (len(ratings.users), "'Ann', 'ann'" in ratings.notes[-1]) == (2, True)


def test_a_word_among_degrees_is_refused(saved):
    with pytest.raises(dv.DeepVotingError, match="line 3: '#DIV/0!' under 'sweet'"):
        degrees(saved("id,sweet\n1,0.5\n2,#DIV/0!\n3,1\n"))


def test_purchases_add_up(saved):
    file = saved("customer,product,quantity\na,x,2\na,x,3\nb,y,0\n")
    assert (cells(file), recommend.read_ratings(file).purchases) == ({("a", "x"): 5}, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("user,item,rating\na,x,4\n\nb,y,good\n", "line 4: 'good' under 'rating' is not a rating"),
        ("1,1,four\n1,2,4\n2,1,3\n", "line 1: 'four' in column 3"),
        ("user,item,rating\na,x,nan\n", "line 2"),
        ("user,item,rating\na,x,1e30\n", "line 2: the rating is past"),
        ("user,item,rating\n,x,3\n", "line 2: the user is missing"),
        ("user,item,rating\na,x,3,5\n", "line 2: it has more cells"),
        ("user,item,rating\n", "no ratings"),
        ("user,item,price\na,x,3\nb,y,4\n", "'price' may or may not be a rating"),
        ("user,item,quantity\na,x,-1\n", "line 2: the quantity is below 0"),
        ("user,item,rating,date\na,x,1,1/2/2024\na,x,2,2/1/2024\n", "day or month first"),
        ("a\nb\n", "one column"),
        (",x,y\na,1,\nb,2,3\nTotal,3,3\n", "'Total' looks like totals"),
        (",x,y,Average\na,1,,1\nb,2,4,3\n", "'Average' looks like totals"),
    ],
)
def test_bad_tables_are_refused_with_the_cause(text, cause, saved):
    with pytest.raises(dv.DeepVotingError, match=f"table.csv.*{cause}"):
        recommend.read_ratings(saved(text))


def test_features_are_tags_degrees_or_bands(saved):
    file = saved('id,title,genres,sweet,year\n1,"A, b",Action|comedy,0.5,1990\n2,C,COMEDY,0,2020\n')
    assert degrees(file) == {
        "1": {"genres: action": 1, "genres: comedy": 1, "sweet": 0.5, "year: under 2020": 1},
        "2": {"genres: comedy": 1, "year: 2020 or more": 1},
    }
    assert read_features(file, "item", ()).labels.titles == {"1": "A, b", "2": "C"}


def test_features_from_a_mapping():
    assert degrees({1: "a|b", 2: ["b", 7]}) == {"1": {"a": 1, "b": 1}, "2": {"b": 1, "7": 1}}
    assert degrees({1: {"sweet": 0.5}, 2: {"sour": 1}}) == {"1": {"sweet": 0.5}, "2": {"sour": 1}}


def test_features_without_a_header(saved):
    file = saved("1::Heat (1995)::Action|Crime\n2::Up, Up (2009)::(no genres listed)\n")
    assert degrees(file) == {"1": {"action": 1, "crime": 1}, "2": {}}


@pytest.mark.usefixtures("interpreted")
@settings(max_examples=150)
@given(
    st.text("ab é,\t\n0", min_size=1).filter(lambda text: text.strip(" ,\t\n")),
    st.sampled_from(", \t"),
)
def test_the_fast_lane_reads_as_the_csv_module_does(text, separator):
    def read(threshold):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(table, "_PLAIN_FROM", threshold)
            result = table.from_text(text, separator)
        rows = [[result.texts[code] for code in row] for row in result.cells]
        return rows, result.lines.tolist()

    assert read(0) == read(10**9)


def test_the_fast_lane_keeps_many_texts_apart(monkeypatch, interpreted):
    monkeypatch.setattr(table, "_PLAIN_FROM", 0)
    rows = [[str(k), f"é{k % 700}"] for k in range(5_000)]
    result = table.from_text("\n".join(map(",".join, rows)), ",")
    assert [result.row(k) for k in range(len(result))] == rows
    assert len(result.texts) == 5_701
