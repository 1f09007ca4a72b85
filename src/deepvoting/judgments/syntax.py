"""From text to formulas, with errors that point at a column."""

# ruff: noqa: RUF001  (the sign for "or" looks like a letter)

import re
import unicodedata
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Literal

from deepvoting.errors import DeepVotingError
from deepvoting.formats.lines import quoted
from deepvoting.formats.names import key
from deepvoting.judgments.formulas import Formula, Operator, compound
from deepvoting.judgments.limits import MAX_DEPTH, MAX_FORMULA_LENGTH

if TYPE_CHECKING:
    from lark import Lark, Token

type Dialect = Literal["usual", "jagg"]

QUOTED = r""""[^"]+"|'[^']+'|“[^”]+”|\u2018[^\u2019]+\u2019"""
KEYWORDS = {"not": "_NOT", "and": "_AND", "or": "_OR", "implies": "_IMPLIES", "iff": "_IFF"}

_GRAMMAR = rf"""
?formula: implication | formula _IFF implication -> equivalent
?implication: junction | junction _IMPLIES implication -> implies
?literal: NAME -> variable | QUOTED -> quoted_variable | _NOT literal -> negation | "(" formula ")"
_NOT: "~" | "¬"
_AND: "&" | "∧"
_OR: "|" | "∨"
_IMPLIES: "->" | "→"
_IFF: "<->" | "↔"
NAME: /(\w|[^\x00-\x7f\s¬∧∨→↔“\u2018])+/
QUOTED: /{QUOTED}/
%ignore /\s+/
"""
_JUNCTIONS: dict[Dialect, str] = {
    "usual": """
?junction: disjunction
?disjunction: conjunction (_OR conjunction)*
?conjunction: literal (_AND literal)*
""",
    "jagg": """
?junction: conjunction
?conjunction: disjunction (_AND disjunction)*
?disjunction: literal (_OR literal)*
""",
}


class _SyntaxError(Exception):
    """Its arguments are the offset of the fault in the text, and the cause."""


def parse(text: str, dialect: Dialect = "usual", start: int = 0) -> Formula:
    """The formula in `text[start:]`. In jaggpy's dialect, `|` binds tighter than `&`.

    >>> parse("not p and q") == parse("(¬P) ∧ Q")
    True
    """
    if not isinstance(text, str):
        raise DeepVotingError(f"a formula is text, such as 'p & q', not {text!r}")
    if len(text) > MAX_FORMULA_LENGTH:
        raise DeepVotingError(f"a formula is past the limit of {MAX_FORMULA_LENGTH:,} characters")
    try:
        return _parse(text[start:], dialect)
    except _SyntaxError as error:
        offset, cause = error.args
        raise DeepVotingError(f"column {start + offset + 1} of {quoted(text)}: {cause}") from None


def is_name_character(character: str) -> bool:
    """Letters, digits and the marks and joiners that many scripts spell their words with."""
    return unicodedata.category(character)[0] in "LMN" or character in "_\u200c\u200d"


def _parse(text: str, dialect: Dialect) -> Formula:
    from lark import UnexpectedCharacters, UnexpectedToken

    if text.count("(") > MAX_DEPTH and max(_bracket_depths(text)) > MAX_DEPTH:
        raise _too_deep(_bracket_depths(text).index(MAX_DEPTH + 1))
    try:
        formula: Formula = _parser(dialect).parse(text)  # type: ignore[assignment]
    except UnexpectedCharacters as error:
        raise _stray(error.char, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        raise _misplaced(text, error.token, wants_operand="NAME" in error.expected) from None
    return formula


@cache
def _parser(dialect: Dialect) -> Lark:
    from lark import Lark

    return Lark(
        _GRAMMAR + _JUNCTIONS[dialect],
        start="formula",
        parser="lalr",
        lexer="basic",
        transformer=_Builder(),
        lexer_callbacks={"NAME": _word} if dialect == "usual" else {},
    )


def _word(token: Token) -> Token:
    if not token.isalnum():
        for offset, character in enumerate(token):
            if not is_name_character(character):
                raise _stray(character, (token.start_pos or 0) + offset)
    token.type = KEYWORDS.get(token.lower(), token.type)
    return token


class _Builder:
    """Builds each formula as soon as the parser completes it, so nothing recurses."""

    def variable(self, tokens: list[str]) -> Formula:
        return key(tokens[0])

    def quoted_variable(self, tokens: list[str]) -> Formula:
        return key(tokens[0][1:-1])

    def negation(self, operands: list[Formula]) -> Formula:
        return _checked("not", operands)

    def conjunction(self, operands: list[Formula]) -> Formula:
        return _checked("and", operands)

    def disjunction(self, operands: list[Formula]) -> Formula:
        return _checked("or", operands)

    def implies(self, operands: list[Formula]) -> Formula:
        return _checked("or", [compound("not", operands[0]), operands[1]])

    def equivalent(self, operands: list[Formula]) -> Formula:
        return _checked("iff", operands)


def _checked(operator: Operator, operands: list[Formula]) -> Formula:
    if (formula := compound(operator, *operands)).depth > MAX_DEPTH:
        raise _too_deep(0)
    return formula


def _bracket_depths(text: str) -> list[int]:
    unquoted = re.sub(QUOTED, lambda name: " " * len(name[0]), text)
    return list(accumulate((character == "(") - (character == ")") for character in unquoted))


def _too_deep(offset: int) -> _SyntaxError:
    cause = f"it is nested past the limit of {MAX_DEPTH} levels; write it more flatly"
    return _SyntaxError(offset, cause)


def _stray(character: str, offset: int) -> _SyntaxError:
    if character in "\"'“\u2018":
        return _SyntaxError(offset, "this quotation mark needs a name and a closing mark after it")
    advice = "the operators are ~ & | -> <->, and a name with such a sign needs quotes"
    return _SyntaxError(offset, f"{character!r} has no meaning here; {advice}")


def _misplaced(text: str, token: Token, wants_operand: bool) -> _SyntaxError:
    if token.type == "$END":
        if wants_operand:
            return _SyntaxError(len(text.rstrip()), "it ends where a name or '(' should follow")
        depths = [0, *_bracket_depths(text)]
        opening = max(offset for offset, depth in enumerate(depths) if depth < depths[-1])
        return _SyntaxError(opening, "this '(' is never closed")
    if wants_operand:
        cause = f"expected a name or '(', not {quoted(str(token))}"
    elif token == ")":
        cause = "this ')' closes no bracket; delete it"
    else:
        cause = f"expected an operator before {quoted(str(token))}; a name with spaces needs quotes"
    return _SyntaxError(token.start_pos, cause)
