from collections import Counter

import pytest
from definitions import rough_batch
from hypothesis import given
from hypothesis import strategies as st

import deepvoting as dv

HEADER = "# NUMBER ALTERNATIVES: 3\n" + "".join(
    f"# ALTERNATIVE NAME {number}: {name}\n" for number, name in enumerate("ABC", start=1)
)
CLEAN = HEADER + "3: 2,{1,3}\n1: 3\n"


@pytest.fixture(scope="module")
def read(read_file):
    return lambda content, name="poll.toi": read_file(content, name).profile


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "  \n\n"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("ALTERNATIVE NAME", "Alternative  name"),
        CLEAN.replace(": A", ': "A"'),
        CLEAN.replace("1: 3\n", "# a remark\n1:3,"),
        "3\n1,A \n2,B \n3,C \n4,4,2\n3,2,{1,3}\n1,3\n",
        "3\n0,A\n1,B\n2,C\n4,4,2\n3,1,{0,2}\n1,2\n",
    ],
)
def test_spellings_of_one_file(read, text):
    assert read(text) == dv.Profile.from_rankings([["B", {"A", "C"}], ["C"]], [3, 1])


def test_the_last_tie_of_a_toc_file_is_the_unranked(read):
    profile = read(HEADER + "1: 2,{1,3}\n1: {1,2},3\n", "poll.toc")
    assert profile.rankings() == [[["B"]], [["A", "B"], ["C"]]]


def test_blank_ballots_are_not_voters(read):
    profile = read(HEADER + "2: 1\n5:\n1: {}\n")
    assert (profile.voters, profile.blank) == (2, 6)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (HEADER, "holds no ballots"),
        (HEADER + "1: 1,x\n", "line 5: expected a ballot"),
        (HEADER + "1: 1 2\n", "line 5: expected a ballot"),
        (HEADER + "1: {1,2\n", "line 5: expected a ballot"),
        (HEADER + "1.5: 1\n", "line 5: expected a ballot"),
        (HEADER + "1: 1\n2,3,1\n", "line 6: expected a ballot"),
        (HEADER + "1: 1\n2\n", "line 6: expected a ballot"),
        (HEADER + "\n1: 4\n", "line 6: candidate 4 is not declared"),
        (HEADER + "1: 1,{2,1}\n", "line 5: candidate 1 is ranked twice"),
        (HEADER + "-2: 1\n", "line 5: the count -2 is negative"),
        (HEADER + f"{10**16}: 1\n", "line 5: the counts are past the limit"),
        (HEADER + "# NUMBER VOTERS: 9\n1: 1\n", "line 5: the header says 9 voters"),
        (HEADER + "# DATA TYPE: wmd\n", "line 5: data type 'wmd'"),
        (CLEAN.replace(": B", ": A"), "line 3: two candidates are named 'A'"),
        (CLEAN.replace("NAME 2", "NAME 1"), "line 3: candidate 1 is declared twice"),
        (CLEAN.replace("S: 3", "S: 4"), "line 1: the header says 4 candidates"),
        ("# NUMBER ALTERNATIVES: 1000000000\n", "1 to 1,000 candidates"),
        ("3\n1,A\n", "ends within its header"),
        ("name,rank\nA,1\n", "line 1: a PrefLib file starts by naming its candidates"),
        (CLEAN.replace(": B", ": é").encode("latin-1"), "line 3: this is not UTF-8"),
    ],
)
def test_bad_files_name_the_file_line_and_cause(read, content, cause):
    with pytest.raises(dv.DeepVotingError, match=rf"poll\.toi.*{cause}"):
        read(content)


@given(st.integers(0, len(CLEAN)), st.integers(0, 6), st.text("0123456789{},:#- \n²x", max_size=8))
def test_damaged_files_give_a_profile_or_our_error(read, start, length, noise):
    try:
        profile = read(CLEAN[:start] + noise + CLEAN[start + length :])
    except dv.DeepVotingError:
        return
    assert profile == dv.Profile(profile.ranks, profile.counts, profile.candidates)


NAMES = ['Ada "Ace" L.', '"Quoted"', "#1: Fan, {x}", "蘇業"]
ROUGH = dv.Profile(rough_batch(4, 40, 1, seed=0).ranks[0], candidates=NAMES)
KINDS = {
    "soc": dv.sample(candidates=4, voters=40),
    "soi": dv.sample(candidates=4, voters=40, short=0.5),
    "toc": dv.Profile([[0, 0, 2, 3], [4, 0, 4, 1], [1, 1, 0, 3]]),
    "toi": ROUGH,
}


@pytest.mark.parametrize("old_layout", [False, True])
@pytest.mark.parametrize("kind", KINDS)
def test_files_read_back(tmp_path, kind, old_layout):
    dv.write_ballots(KINDS[kind], tmp_path / f"poll.{kind}", old_layout=old_layout)
    assert dv.read_ballots(tmp_path / f"poll.{kind}") == KINDS[kind].merged()


def test_preflibtools_reads_what_we_write(peer, tmp_path):
    profile = dv.sample(candidates=5, voters=200, short=0.4, ties=0.3).merged()
    dv.write_ballots(profile, tmp_path / "poll.toi")
    (theirs,) = peer("preflibtools_orders.py", [str(tmp_path / "poll.toi")])
    ours = zip(profile.counts.tolist(), profile.rankings(), strict=True)
    assert Counter(map(str, theirs)) == Counter(str(list(ballot)) for ballot in ours)


@pytest.mark.parametrize(
    ("profile", "name", "cause"),
    [
        (KINDS["soi"], "poll.soc", "cannot hold short ballots"),
        (ROUGH, "poll.soi", "cannot hold ties"),
        (ROUGH, "poll.txt", "end the name in"),
        (ROUGH, "missing/poll.toi", "cannot write"),
        (dv.Profile([[0]], None, ["a\n9: 1"]), "poll.soc", "cannot hold the name"),
    ],
)
def test_what_a_file_cannot_hold_is_refused(tmp_path, profile, name, cause):
    with pytest.raises(dv.DeepVotingError, match=cause):
        dv.write_ballots(profile, tmp_path / name)
    assert not list(tmp_path.iterdir())
