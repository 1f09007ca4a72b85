import json
import re

import openpyxl
import pandas as pd
import pytest
from conftest import ROOT, needs

from deepvoting import DeepVotingError, Profile
from deepvoting.judgments import Agenda, Panel, aggregate, judge, read_panel

COURT = "judge,p,q,liable = p & q\n1,Y,Y,Y\n2,Y,N,N\n3,N,Y,N\n"
SCENARIO = "a, b, c\n3\n1, a\n2, b\n3, c\nIn, {}\nOut, {}\n3, 2\n2, 1;3\n1, 2;3\n"


@pytest.fixture
def read(tmp_path):
    def run(text, *constraints, name="panel.csv", **options):
        (tmp_path / name).write_bytes(text.encode())
        return read_panel(tmp_path / name, constraints, **options)

    return run


@pytest.fixture(scope="module")
def scenarios():
    return needs(ROOT.parent / "shared/data/judgments", "jaggpy's scenarios in ../shared")


def check_is_the_court(panel):
    assert panel.agenda.names == ("p", "q", "liable")
    assert (panel.votes > 0).tolist() == [[1, 1, 1], [1, 0, 0], [0, 1, 0]]
    assert aggregate(panel, "majority").clash == {"p": True, "q": True, "liable": False}


@pytest.mark.parametrize(
    "text",
    [
        COURT,
        COURT.replace(",", ";"),
        COURT.replace(",", "\t").replace("\n", "\r\n"),
        COURT.replace(",", " , ").replace("\n", ",,\n\n"),
        "\ufeffThe court's votes\n\n" + COURT.replace("judge", "JUDGE"),
        "p,q,liable=P and Q\n0,TRUE,no\nyes,false,0\n1,1.0,y\n",
        COURT.replace("judge", ""),
        COURT.replace("judge", "Reviewer"),
        "Timestamp,p,q,liable = p∧q,Notes\n9:00,Y,Y,Y,\n9:05,Y,N,N,late\n9:10,N,Y,N,\n",
        "count,p,q,liable = p & q\n1,Y,Y,Y\n1,Y,N,N\n1,N,Y,N\n0,N,N,N\n",
    ],
)
def test_a_panel_reads_the_same_however_it_is_saved(read, text):
    check_is_the_court(read(text))


def test_workbooks_frames_and_python_objects(tmp_path):
    header, rows = ["p", "q", "liable = p & q"], [[True, 1, "Y"], [True, 0, "N"], [False, 1, "N"]]
    book = openpyxl.Workbook()
    for row in [header, *rows]:
        book.active.append(row)
    book.save(tmp_path / "panel.xlsx")
    check_is_the_court(read_panel(tmp_path / "panel.xlsx"))
    check_is_the_court(read_panel(pd.DataFrame(rows, columns=header, index=list("ABC"))))
    by_name = [dict(zip(["p", "q", "liable"], row, strict=True)) for row in rows]
    check_is_the_court(Panel(header, dict(zip("ABC", by_name, strict=True))))


def test_counts_names_with_spaces_and_bookkeeping_words_as_issues(read):
    panel = read(
        "Count,In time?,status,ok = 'in time?' & status\n4,y,y,y\n3,y,n,n\n", "ok -> status"
    )
    assert panel.agenda.names == ("In time?", "status", "ok")
    assert (panel.judges, panel.yes.tolist(), panel.agenda.encoding.unasked) == (7, [7, 4, 4], [])


def test_a_form_s_questions_are_names(read):
    questions = ("Is it safe or not?", "Was it built (in 2020) and sold?", "Health/safety met?")
    panel = read(f"Panelist,{','.join(questions)}\nAda,Y,N,Y\n")
    assert (panel.agenda.names, panel.notes) == (questions, ())


def test_a_misspelt_variable_is_noted(read):
    panel = read("valid,breach,liable = valid & braech\nY,Y,Y\n")
    (note,) = judge(panel, "majority").to_dict()["notes"]
    assert re.search("'braech'.*did you mean 'breach'", note)
    assert read("p\nY\n", "a|b|c|d|e|f|g").notes[-1] == "The same goes for 2 more."
    with pytest.raises(DeepVotingError, match="unknown variable 'z'"):
        read(SCENARIO.format("", ""), "a | z", name="panel.jagg")


def test_ignored_columns_are_named(read):
    panel = read("town,p\nLeeds,Y\n", ignore="Town")
    assert (panel.agenda.names, panel.notes) == (("p",), ("Columns left out: 'town'.",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            COURT + "Ada,Y,N,Y",
            "line 5: judge 'Ada' contradicts the logic, as these cannot all hold: no to 'q', yes",
        ),
        (COURT + "4,Y,,N", "line 5: judge '4' has no answer for 'q'"),
        (COURT + "4,Y,N", "line 5: judge '4' has no answer for 'liable'"),
        (COURT + "4,Y,maybe,N", "line 5: judge '4' answers 'maybe' for 'q'"),
        (COURT + "3,Y,N,N", "line 5: judge '3' is also on line 4"),
        (COURT + "Majority,Y,Y,N", "line 5: 'Majority' looks like a summary"),
        (COURT + "4,Y,N,N,Y", "line 5: column 5 has no header"),
        (COURT.replace("&", "& &"), "line 1: column 14 of 'liable = p & & q'"),
        (COURT.replace("liable = p & q", "p xor q"), "line 1: column 3 of 'p xor q'"),
        (COURT.replace("liable = p & q", "p and q?"), "line 1: column 8 of 'p and q?'"),
        (COURT.replace("liable = p & q", "not p?"), "line 1: column 6 of 'not p?'"),
        ("issue,Ada,Ben\np,Y,N\nq,Y,Y\n", "no cell under 'issue' is an answer"),
        (COURT.replace("liable", "P"), "line 1: two issues are named 'P'"),
        (COURT.replace("p & q", "p & liable"), "'liable' is defined in terms of itself"),
        (COURT.partition("\n")[2], "line 1: these look like answers"),
        ("judge,p\n", "no judges"),
        ("judge,count\nAda,2\n", "1 to 5,000 issues, not 0"),
        ("count,p\n1.5,Y\n", "line 2: a count is a whole number"),
        ("count,p\n0,Y\n", "no judges"),
    ],
)
def test_a_faulty_table_is_refused(read, text, message):
    with pytest.raises(DeepVotingError, match=f"panel.csv.*{re.escape(message)}"):
        read(text)


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        (["p", "q & ~q", "q"], "the constraint 'q & ~q' can never be satisfied;"),
        (["liable", "q", "~p"], "the constraint '~p' can never be satisfied together with"),
        (["p"], "line 4: judge '3' contradicts the logic, as this cannot hold: no to 'p'"),
    ],
)
def test_constraints_that_fail(read, constraints, message):
    with pytest.raises(DeepVotingError, match=message):
        read(COURT, *constraints)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Panel(["p", "q"], [[True]]), "judge 1 needs 2 answers, and has 1"),
        (lambda: Panel(["p", "q"], {"Ada": {"p": 1}}), "judge 'Ada' has no answer for 'q'"),
        (lambda: Panel(["p", "~p"], ["YN", "YY"]), "judge 2 contradicts the logic"),
        (lambda: Panel(["p"], ["Y"], counts=[0.5]), "whole number"),
        (lambda: Panel(["p"], []), "no judges"),
        (lambda: Panel(list("abcdefghijk"), range(10**6)), "past the limit"),
        (lambda: Agenda([1]), "an issue is text"),
        (lambda: Panel.from_profile(Profile.from_orders([range(61)])), "2 to 60 candidates"),
        (lambda: judge("panel.csv"), "expected a Panel"),
    ],
)
def test_faulty_python_objects_are_refused(make, message):
    with pytest.raises(DeepVotingError, match=message):
        make()


def test_the_published_scenarios(scenarios, read):
    for name, expected in json.loads((scenarios / "expected.json").read_text()).items():
        text = (scenarios / name).read_text()
        panel = read(text.replace(")))", "))") if "5" in name else text, name=name)
        assert (panel.judges, panel.yes.tolist()) == (expected["voters"], expected["support"])
        for rule in ["majority", "kemeny", "slater", "young", "leximax", "maxhamming"]:
            verdict = aggregate(panel, rule)
            assert sorted(list(o.values()) for o in verdict.outcomes) == expected[rule]["outcomes"]
            assert verdict.score == expected[rule].get("score")
            assert verdict.consistent == expected[rule].get("consistent", True)


def test_the_surplus_bracket_of_scenario_5(scenarios):
    with pytest.raises(DeepVotingError, match=r"line 7: column 44 .* closes no bracket"):
        read_panel(scenarios / "scenario5.jagg")


def test_a_scenario_binds_judges_and_outcomes_apart(read):
    panel = read(SCENARIO.format("c & a | b", "~c & a | b"), name="panel.JAGG")
    assert aggregate(panel, "majority").clash == {"c": True}
    assert aggregate(panel, "kemeny").outcomes == [{"a": True, "b": False, "c": False}]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("In, ", "In, a & b | c", "line 10: this ballot contradicts the logic.*: no to 'a'"),
        ("Out, ", "Out, d", "line 7: unknown variable 'd'"),
        ("Out, ", "Out, a & ~a", "can never be satisfied"),
        ("3, 2\n", "4, 2\n", "line 8: it promises 4 voters, but the ballots have 3"),
        ("3, 2\n", "3, 1\n", "line 8: it promises 1 lines of ballots, but 2 follow"),
        ("2;3", "2;4", "line 10: no issue has the label '4'"),
        ("2, b", "1, b", "line 4: two issues have the label 1"),
        ("c\n3\n", "c\n4\n", "line 6: expected an issue"),
        ("3, 2\n2, 1;3\n1, 2;3\n", "", "it ends too early"),
    ],
)
def test_a_faulty_scenario_is_refused(read, old, new, message):
    with pytest.raises(DeepVotingError, match=message):
        read(SCENARIO.format("", "").replace(old, new), name="panel.jagg")
