import csv
import io
import json
import random

import openpyxl
import pandas as pd
import polars as pl
import pytest

import deepvoting as dv

EXPECTED = dv.Profile.from_rankings(
    [["Ada", "Bén", "Lee, Cy"], ["Ada", "Bén", "Lee, Cy"], ["Lee, Cy", "Ada"], ["Bén"]]
).merged()

SHAPES = {
    "cast vote record": """Precinct,Ballot ID,1st Choice Mayor,2nd Choice Mayor,3rd Choice Mayor
P1,1,Ada,Bén,"Lee, Cy"
P1,2,ADA , bén,"Lee,  Cy"
P2,3,"Lee, Cy",undervote,Ada
P2,4,Bén,\uff22én.,
""",
    "form grid by choice": """Timestamp,Pick three [First choice],Pick three [Second choice],Pick three [Third choice]
1/2/2027 9:00,Ada,Bén,"Lee, Cy"
1/2/2027 9:01,Ada,Bén,"Lee, Cy"
1/2/2027 9:02,"Lee, Cy",Ada,
1/2/2027 9:03,Bén,,
""",
    "google grid": """Timestamp,Email Address,Rank these [Ada],Rank these [Bén],"Rank these [Lee, Cy]",How was it?,Remarks
t1,u@example.org,First choice,2nd,3,5,good; thanks
t2,v@example.org,1st,2,third,4,
t3,w@example.org,2,,1,5,none
t4,x@example.org,,1,,1,fine
""",
    "qualtrics": """StartDate,Progress,Duration (in seconds),Finished,Q1_1,Q1_2,Q1_3
Start Date,Progress,Duration (in seconds),Finished,Rank them - Ada,Rank them - Bén,"Rank them - Lee, Cy"
"{""ImportId"":""startDate""}",a,b,c,"{""ImportId"":""QID1_1""}",d,e
2027-01-02,100,2,1,1,2,3
2027-01-02,100,3,1,1,2,3
2027-01-02,100,1,1,2,,1
2027-01-02,100,2,1,,1,
""",
    "microsoft forms": """ID,Start time,Email,Name,Who should lead?
1,9:00,anonymous,,"Ada;Bén;Lee, Cy;"
2,9:01,anonymous,,"Ada;Bén;Lee, Cy;"
3,9:02,anonymous,,"Lee, Cy;Ada;"
4,9:03,anonymous,,Bén;
""",
    "orders with counts": """Count,Ballot
2,"Ada > Bén > Lee, Cy"
1,"Lee, Cy > Ada"
1,Bén
""",
    "plain ranks": """Ada,Bén,"Lee, Cy",weight
1,2,3,2
2,,1,1
,1,,1
""",
    "marks": """id,Ada (1st),Ada (2nd),Bén (1st),Bén (2nd),"Lee, Cy (1st)","Lee, Cy (3rd)"
1,x,,,X,,x
2,1,0,0,1,0,1
3,,x,,,x,
4,,,x,,,
""",
}


def rows_of(text):
    return list(csv.reader(io.StringIO(text)))


def saved(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for index, rows in enumerate(sheets):
        sheet = book.create_sheet(f"Poll {index + 1}")
        for row in rows:
            sheet.append([int(cell) if cell.isdigit() else cell or None for cell in row])
    book.save(file)
    return file.getvalue()


WAYS_TO_SAVE = {
    "clean": saved,
    "semicolons": lambda rows: saved(rows, ";"),
    "tabs": lambda rows: saved(rows, "\t"),
    "bom": lambda rows: "\ufeff" + saved(rows),
    "empty rows": lambda rows: saved([each for row in rows for each in ([], [" ", ""], row)]),
    "title": lambda rows: saved([["Club vote"], [], *rows]),
    "padded title": lambda rows: saved([["Club vote, 2027"] + [""] * len(rows[0]), *rows], ";"),
    "spaces": lambda rows: saved([[f" {cell} " for cell in row] for row in rows]),
    "empty columns": lambda rows: saved([["", *row, ""] for row in rows]),
    "xlsx": lambda rows: workbook([["Club vote"], *rows]),
}


@pytest.mark.parametrize("way", WAYS_TO_SAVE)
@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_saved_every_way(read_file, shape, way):
    election = read_file(WAYS_TO_SAVE[way](rows_of(SHAPES[shape])))
    assert election.profile.merged() == EXPECTED


@pytest.mark.parametrize("read_frame", [pd.read_csv, pl.read_csv])
@pytest.mark.parametrize("shape", SHAPES)
def test_data_frames(shape, read_frame):
    assert dv.read_ballots(read_frame(io.StringIO(SHAPES[shape]))).merged() == EXPECTED


@pytest.mark.parametrize(
    "text",
    [
        "Rank them\nA;B;C;\nB;A;\nC;\n",
        "A;B;C\nB;A\nC\n",
        "Our poll\nballot\nA>B>C\nB > A\nC\n",
        'order\n"A, B, C"\n"B, A"\nC\n',
    ],
)
def test_a_lone_column_of_orders(read_file, text):
    assert read_file(text).profile == dv.Profile.from_rankings(map(list, ["ABC", "BA", "C"]))


@pytest.mark.parametrize(
    "text",
    [
        "order\nA = B > C\nC > A\nB\n",
        "1st,2nd\nA;B,C\nC,A\nB,\n",
        "A,B,C\n1,1,3\n2,,1\n,1,\n",
        "A 1,B 1,C 1,A 2,C 2\nx,x,,,x\n,,x,x,\n,x,,,\n",
    ],
)
def test_ties(read_file, text):
    election = read_file(text)
    assert election.profile == dv.Profile.from_rankings([[{"A", "B"}, "C"], ["C", "A"], ["B"]])
    assert election.account.repaired == 0


FAULTY = "1,2,3,4,5\nA,,B,,\nA,,,B,C\nA,B,A,C,\nA,overvote,B,,\nA|B,C,A,,\n,,,,undervote\nB,C,,,\n"


@pytest.mark.parametrize(
    ("options", "ballots"),
    [
        ({}, "A>B A>B>C A>B>C A A=B>C - B>C"),
        ({"skipped": "end"}, "A A A>B>C A A=B>C - B>C"),
        ({"skipped": "end-after-two"}, "A>B A A>B>C A A=B>C - B>C"),
        ({"repeated": "end"}, "A>B A>B>C A>B A A=B>C - B>C"),
        ({"overvote": "skip"}, "A>B A>B>C A>B>C A>B A=B>C - B>C"),
        ({"equal_ranks": "overvote"}, "A>B A>B>C A>B>C A - - B>C"),
        ({"equal_ranks": "overvote", "overvote": "skip"}, "A>B A>B>C A>B>C A>B C>A - B>C"),
        ({"withdrawn": "b"}, "A A>C A>C A A>C - C"),
        ({"skip_labels": ["c"]}, "A>B A>B A>B A A=B - B"),
        ({"overvote_labels": ["C"]}, "A>B A>B A>B A A=B - B"),
    ],
)
def test_treatments(read_file, options, ballots):
    rankings = read_file(FAULTY, **options).profile.rankings()
    assert " ".join(">".join(map("=".join, tiers)) or "-" for tiers in rankings) == ballots


def test_every_row_is_accounted_for(read_file):
    account = read_file(FAULTY).account
    assert (account.rows, account.counted, account.repaired, account.blank) == (7, 1, 5, 1)
    assert account.repairs == {"a skipped rank": 2, "a repeated candidate": 2, "an overvote": 1}


def test_a_candidate_may_have_a_name_like_bookkeeping(read_file):
    profile = read_file("ID,Labour,Progress,Green\n1,2,1,3\n2,1,3,2\n3,3,2,1\n").profile
    assert profile.candidates == ("Labour", "Progress", "Green")


def test_scaled_counts_are_pointed_out(read_file):
    assert "scaled up" in read_file("A,B,count\n1,2,0.5\n").notes[-1]
    assert "scaled up" not in read_file("A,B,count\n1,2,5\n").notes[-1]


def test_scores_and_decimal_weights(read_file):
    profile = read_file(
        "A;B;C;weight\n5;0;5;0,5\n;2,5;-1;1,25\n", cells="scores", missing="last"
    ).profile
    assert profile == dv.Profile.from_rankings([[{"A", "C"}, "B"], ["B", "C"]], [2, 5])


TWICE = "E-mail,1st,2nd\nsecret@example.org,A,B\nother@example.org,B,C\nSecret@Example.org ,C,A\n"


def test_a_repeated_voter_stops_the_count_and_stays_unnamed(read_file):
    for header in ("E-mail", "Correo", "Voter ID"):
        with pytest.raises(dv.DeepVotingError, match=r"lines 2 and 4.*--duplicates") as error:
            read_file(TWICE.replace("E-mail", header))
        assert "secret" not in str(error.value).lower()


@pytest.mark.parametrize(("policy", "firsts"), [("first", "AB"), ("last", "BC"), ("keep", "ABC")])
def test_choices_for_a_repeated_voter(read_file, policy, firsts):
    election = read_file(TWICE, duplicates=policy)
    assert "".join(tiers[0][0] for tiers in election.profile.rankings()) == firsts
    assert election.account.rows == 3


def test_bookkeeping_reaches_no_output(cli, lunch, tmp_path):
    form = lunch.with_name("form.csv")
    texts = [
        *cli("tally", form, "-r", "irv", "--compare", "--explain", "--html", tmp_path / "p.html")[
            1:
        ],
        *cli("tally", form, "--json")[1:],
        *cli("convert", form, tmp_path / "copy.csv")[1:],
        *(path.read_text() for path in tmp_path.iterdir()),
    ]
    assert "Zürich" in texts[0]
    assert not [
        text for text in texts for secret in ("@example", "2027/", "warm") if secret in text
    ]


TWO = "Chair [A],Chair [B],Venue [X],Venue [Y]\n1,2,2,1\n2,1,2,1\n"


@pytest.mark.parametrize(
    ("text", "cause", "option", "candidates"),
    [
        (TWO, "'Chair', 'Venue'.*--question", {"question": "venue"}, "XY"),
        (
            "1st Mayor,2nd Mayor,1st Clerk,2nd Clerk\nA,B,X,Y\n",
            "--question",
            {"question": "clerk"},
            "XY",
        ),
        ("A,B,C\n3,3,2\n2,3,3\n1,1,3\n", "--ranks or --scores", {"cells": "scores"}, "ABC"),
        ("A,B,C\n10,0,5\n", "line 2.*--scores", {"cells": "scores"}, "ABC"),
        ("Rate [A],Rate [B]\n1,2\n", "--ranks or --scores", {"cells": "ranks"}, "AB"),
        ("Ward,A,B\n3,1,2\n3,2,1\n", "'Ward' may not.*--ignore", {"ignore": "ward"}, "AB"),
        ("Shoe,A,B\n42,1,2\n", "line 2.*--ignore", {"ignore": "1"}, "AB"),
        ("Choice 1,Choice 2\n2,1\n1,2\n", "--layout", {"layout": "rank-columns"}, "12"),
        (workbook(rows_of(TWO), [["A", "B"], ["1", "2"]]), "--sheet", {"sheet": "poll 2"}, "AB"),
    ],
    ids=range(9),
)
def test_an_ambiguous_file_names_the_option_that_settles_it(
    read_file, text, cause, option, candidates
):
    with pytest.raises(dv.DeepVotingError, match=cause):
        read_file(text)
    assert read_file(text, **option).profile.candidates == tuple(candidates)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("A,B\n1,2\n2,1\n1,two\n", "line 4: 'two' under 'B' is not a rank"),
        ("Q [A],Q [B],Q [C]\n1,2,last\n", "line 2: 'last' under"),
        ("A,B,C\n1,2,\n2,1,\n1,2,3rd?\n", "line 4: '3rd\\?' under 'C' is not a rank"),
        ('note,A,B\n"two\nlines",1,2\n,2,1\n,x,1\n', "line 5: 'x'"),
        ("1st,2nd,count\nA,B,-1\n", "line 2: 'count' needs a number"),
        ("1st,2nd,count\nA,B,\n", "line 2: 'count' needs a number"),
        ('1st,2nd,count\nA,B,"1,234"\n', "line 2.*thousands or a decimal"),
        ("1st,2nd\n" + "A,B\n" * 9 + "Lee, Cy,A\n", "line 11: this row has more cells"),
        ("1st,2nd\nA,B\nLee, Cy,A\n", "line 3: this row has more cells"),
        ('1st,2nd\nA,B\n"A,B\n', "line 3.*quotation marks"),
        ("Ann,Bob\nBob,Ann\nAnn,Bob\n", "line 1.*where a header should be"),
        ("rank 1,Rank 1\nA,B\n", "columns 1 and 2 are both for the rank"),
        ("A,a\n1,2\n", "both for the candidate"),
        ("1st,2nd,count\nA,B,2\nB,A,3\nTotal,,5\n", "line 4: this looks like totals"),
        ("1st,2nd\nA,B\n1st,2nd\n" + "B,A\n" * 5, "line 3.*repeats the header"),
        ("1st,2nd\n", "no ballots"),
        ("city,country\nOslo,Norway\n", "found no ballots"),
        (",,\n,,\n", "is empty"),
        (b"%PDF-1.7", "not text or an xlsx workbook, but a PDF"),
        (b"PK\x03\x04junk", "not an xlsx workbook"),
        ("A,B\n1,2\n".encode("utf-16"), "not UTF-8"),
        ("1st,2nd\n" + "".join(f"x{k},y{k}\n" for k in range(600)), "past the limit of 1,000"),
    ],
    ids=range(22),
)
def test_bad_tables_name_the_line_and_cause(read_file, content, cause):
    with pytest.raises(dv.DeepVotingError, match=cause):
        read_file(content)


def test_shuffling_the_rows_changes_nothing(read_file):
    rows = rows_of("b,A\nB,c\na,C\nc,b\nC,\nA,\n")
    results = set()
    for seed in range(12):
        random.Random(seed).shuffle(rows)
        election = read_file(saved([["1st", "2nd"], *rows]))
        results.add(json.dumps(dv.tally(election.profile, tie_break="lot:3").to_dict()))
    assert len(results) == 1
