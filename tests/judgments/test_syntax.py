# ruff: noqa: RUF001
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deepvoting import DeepVotingError
from deepvoting.judgments import Agenda, Panel, aggregate
from deepvoting.judgments.limits import MAX_DEPTH
from deepvoting.judgments.syntax import parse


@pytest.mark.parametrize(
    ("text", "bracketed"),
    [
        ("a&b|c", "(a & b) | c"),
        ("a | b & c", "a | (b & c)"),
        ("~a & b", "(~a) & b"),
        ("a | b -> c", "(a | b) -> c"),
        ("a -> b -> c", "a -> (b -> c)"),
        ("a -> b <-> c -> d", "(a -> b) <-> (c -> d)"),
        ("NOT a And b or c implies d iff e", "(((~a & b) | c) -> d) <-> e"),
        ("¬a∧b∨c→d↔e", "(((~a & b) | c) -> d) <-> e"),
        ("order or notice", "(order) | (notice)"),
        ("अनुबंध & 契約 | Ärger", "('अनुबंध' & '契約') | 'ärger'"),
        ('"in time" & “Not Paid”', "'in time' & 'not paid'"),
    ],
)
def test_precedence_and_spellings(text, bracketed):
    assert parse(text) == parse(bracketed)


def test_in_jaggpy_or_binds_tighter_and_words_are_names():
    assert parse("a & b | c", "jagg") == parse("a & (b | c)") != parse("a & b | c")
    assert parse("not | or", "jagg") == parse("'not' | 'or'")


@pytest.mark.parametrize(
    ("text", "column", "cause"),
    [
        ("p & & q", 5, "expected a name"),
        ("p &", 4, "it ends where"),
        ("", 1, "it ends where"),
        ("(p) & (q | (r)", 7, "never closed"),
        ("(p & q))", 8, "closes no bracket"),
        ("p & valid contract", 11, "needs quotes"),
        ("p => q", 3, "'=' has no meaning"),
        ("p⊕q", 2, "'⊕' has no meaning"),
        ("p & 'q", 5, "quotation mark"),
        ("x = p & & q", 9, "expected a name"),
    ],
)
def test_a_syntax_error_points_at_its_column(text, column, cause):
    with pytest.raises(DeepVotingError, match=f"^column {column} of .*{re.escape(cause)}"):
        Agenda([text])


NESTINGS = [
    lambda depth: "(" * depth + "p" + ")" * depth,
    lambda depth: "~" * depth + "p",
    lambda depth: "p -> " * (depth - 1) + "p",
    lambda depth: "p <-> " * depth + "p",
    lambda depth: "(p & (p | " * (depth // 2) + "p" + "))" * (depth // 2),
]


@pytest.mark.parametrize("nested", NESTINGS)
def test_nesting_works_up_to_the_limit_and_is_refused_past_it(nested):
    panel = Panel(["p", f"deep = {nested(MAX_DEPTH)}"], ["YY"])
    assert aggregate(panel, "premise").outcomes == [{"p": True, "deep": True}]
    for depth in (MAX_DEPTH + 2, 5_000):
        with pytest.raises(DeepVotingError, match="nested past the limit of 100"):
            parse(nested(depth))


def test_a_long_flat_formula_is_not_nesting():
    assert len(parse(" & ".join(f"(x{i})" for i in range(500))).operands) == 500


@given(st.text("pq ~&|()<->='\"“¬\n", max_size=12))
def test_any_text_is_an_issue_or_gets_a_one_line_error(text):
    try:
        outcome = Agenda([text]).encoding.issues
    except DeepVotingError as error:
        outcome = len(str(error).splitlines())
    assert outcome == 1
