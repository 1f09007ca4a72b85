"""ABIF, BLT, conversion, and damaged files of every kind."""

import csv
import random

import pytest

import deepvoting as dv

EXPECTED = dv.Profile.from_rankings([["A", {"B", "C c"}], ["C c", "A"]], [3, 1])
ABIF = '{title: "Poll"}\n=a:[A]\n=b:[B]\n=c:[C c]\n3: a > b = c  # A remark.\n1: c/5 > a/0\n'
BLT = '3 1\n3 1 2=3 0\n1 3 - 1 3 0\n0\n"A"\n"B"\n"C c"\n"Poll"\n'


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("p.abif", ABIF),
        ("p.txt", ABIF),
        ("p.abif", '3 * A>B=[C c]\n1:"C  c">A\n'),
        ("p.abif", "3: B/1, A/9, [C c]/1\n1: A/1, [C c]/2\n"),
        ("p.blt", BLT),
        ("p.txt", BLT),
        ("p.blt", BLT.replace("\n", ",\r\n")),
        ("p.blt", '3 1\n(x1) 1.5 1 2=3 0\n(x2) 0.5 3 1 0\n0\nA\n"B" "Party"\n"C c ""Party"""\n'),
        ("p.blt", '4 1\n-4\n3 4 1 2=3 0\n1 3 1 0\n0\n"A"\n"B"\n"C c"\n"D"\n2027 poll\n'),
    ],
)
def test_spellings_of_one_election(read_file, name, text):
    assert read_file(text, name).profile == EXPECTED


def test_a_party_that_comes_first_is_not_taken_for_the_name(read_file):
    election = read_file('2 1\n1 1 0\n0\n"Green" "Ada"\n"Green" "Ben"\n', "p.blt")
    assert election.profile.candidates == ("Green (Ada)", "Green (Ben)")


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("p.abif", "1: A > B\nA > B\n", "line 2: expected a ballot"),
        ("p.abif", "1: A >> B\n", "line 1: expected a ballot"),
        ("p.abif", "-1: A\n", "line 1: the count -1 is negative"),
        ("p.abif", "1: A, B\n", "line 1: commas give no order"),
        ("p.abif", "=a:[A]\n=b:[A]\n", "line 2.*declared twice"),
        ("p.blt", BLT.replace("2=3", "2=4"), "line 2: there is no candidate 4"),
        ("p.blt", BLT.replace("2=3 0", "2=3"), "line 2: expected a weight"),
        ("p.blt", BLT[:14], "ends before the lone 0"),
        ("p.blt", BLT[:32], "expected 3 names"),
        ("p.blt", ABIF, "looks like ABIF"),
        ("p.toi", BLT, "looks like BLT"),
        ("p.csv", BLT, "looks like BLT"),
    ],
)
def test_bad_files_name_the_line_and_cause(read_file, name, text, cause):
    with pytest.raises(dv.DeepVotingError, match=cause):
        read_file(text, name)


AWKWARD = ["<b>A&B</b>", "=1+1", "@x, [y]", 'Ada "Ace"', "Count", "1st", "c1", "#蘇 > é"]


@pytest.mark.parametrize("extension", ["toi", "abif", "blt", "csv", "tsv"])
def test_awkward_names_read_back_as_themselves(tmp_path, extension):
    ranks = dv.sample(candidates=8, voters=30, short=0.5, ties=0.3).ranks.tolist()
    profile = dv.Profile([*ranks, [8] * 8], None, AWKWARD).merged()
    assert dv.write_ballots(profile, tmp_path / f"p.{extension}") == []
    assert dv.read_ballots(tmp_path / f"p.{extension}") == profile


def test_no_cell_of_a_csv_is_a_formula(tmp_path):
    dv.write_ballots(dv.Profile([range(8)], None, AWKWARD), tmp_path / "p.csv")
    cells = [
        cell for row in csv.reader((tmp_path / "p.csv").read_text().splitlines()) for cell in row
    ]
    assert all(cell[0].isalnum() for cell in cells)


@pytest.mark.parametrize(
    ("name", "text", "target", "lost"),
    [
        ("p.abif", ABIF, "q.blt", ["the scores"]),
        (
            "p.blt",
            BLT.replace("3 1\n", "3 2\n", 1),
            "q.csv",
            ["the title", "the number of seats (2)"],
        ),
        ("p.blt", BLT, "q.toc", ["the difference between a last tie"]),
        ("p.blt", BLT, "q.abif", []),
    ],
)
def test_convert_says_what_the_target_cannot_hold(cli, tmp_path, name, text, target, lost):
    (tmp_path / name).write_text(text)
    status, _, notes = cli("convert", tmp_path / name, tmp_path / target)
    assert (status, notes.count("cannot hold")) == (0, len(lost))
    assert all(f"cannot hold {what}" in notes for what in lost)


def test_convert_never_overwrites_its_input(refused, tmp_path):
    (tmp_path / "p.blt").write_text(BLT)
    assert "also an input" in refused("convert", tmp_path / "p.blt", tmp_path / "p.blt")


SEEDS = [
    ("p.abif", ABIF),
    ("p.blt", BLT),
    ("p.toi", "2\n1,A\n2,B\n3,3,2\n2,{1,2}\n1,2\n"),
    ("p.csv", "Email,1st,2nd,count\na@b.c,A,B,2\nd@e.f,overvote,A,1.5\n"),
    ("p.csv", "Q [A],Q [B],Q [C]\n1,2,3\n2nd,,1st\n"),
    ("p.csv", "ballot\nA > B = C\nB;A\n"),
    ("p.csv", "A 1,A 2,B 1,B 2\n1,0,0,1\n0,x,x,\n"),
]
NOISE = [
    *'0123456789,;\t\n\n"[]{}=>#:-/. A²\0\u017f',
    "9999",
    "9" * 40,
    "1st",
    "nan",
    "count",
    "\\u",
]


@pytest.mark.parametrize(("name", "text"), SEEDS, ids=range(len(SEEDS)))
def test_any_damage_gives_a_profile_or_our_error(read_file, name, text):
    rng, read = random.Random(0), 0
    for _ in range(1_200):
        damaged = text
        for _ in range(rng.randint(1, 4)):
            at, noise = (
                rng.randint(0, len(damaged)),
                "".join(rng.choices(NOISE, k=rng.randint(0, 3))),
            )
            damaged = damaged[:at] + noise + damaged[at + rng.choice([0, 1, 2, 12]) :]
        try:
            election = read_file(damaged if rng.random() < 0.98 else rng.randbytes(40), name)
        except dv.DeepVotingError:
            continue
        profile, read = election.profile, read + 1
        assert profile == dv.Profile(profile.ranks, profile.counts, profile.candidates), damaged
        assert election.account.rows == len(profile.counts)
    assert read > 10
