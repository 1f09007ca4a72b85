"""Which columns of a table are ballots, and in which layout."""

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import NamedTuple

from deepvoting.errors import DeepVotingError
from deepvoting.formats.election import Layout, ReadOptions
from deepvoting.formats.lines import quoted
from deepvoting.formats.names import key
from deepvoting.formats.sheets import vocabulary as words
from deepvoting.formats.table import Column

DESCRIPTIONS: dict[Layout, str] = {
    "rank_columns": "a column for each rank",
    "candidate_columns": "a column for each candidate",
    "one_cell": "the whole order in one cell",
    "marks": "a column for each candidate and rank",
}

_SAMPLE_TEXTS = 500


class Part(NamedTuple):
    """A column of a question, with the candidate or the rank that its header gives, or both."""

    column: Column
    name: str = ""
    rank: int = 0


@dataclass(frozen=True)
class Question:
    layout: Layout
    text: str
    parts: list[Part]

    def __str__(self) -> str:
        return quoted(self.text or self.parts[0].column.header)

    def mentions(self, text: str) -> bool:
        return any(key(text) in key(part.column.header) for part in self.parts)


def the_question(columns: list[Column], options: ReadOptions) -> Question:
    """The one ranked question among `columns`. Where there could be another, it says so."""
    found = _questions(columns, options)
    if options.layout != "auto":
        found = [question for question in found if question.layout == options.layout]
    if options.question:
        exact = [question for question in found if key(question.text) == key(options.question)]
        chosen = exact or [question for question in found if question.mentions(options.question)]
        if found and not chosen:
            others = ", ".join(map(str, found))
            raise DeepVotingError(f"no question holds {options.question!r}; there are {others}")
        found = chosen
    # A lone column, unless it says that it holds a ranking, is some other question of a form.
    found = [question for question in found if _is_surely_a_ranking(question)] or found
    if not found:
        raise DeepVotingError(
            "found no ballots in it; a table needs a header, and columns such as '1st choice' "
            "with names, or a column for each candidate with ranks"
        )
    if (
        len(
            {
                question.layout
                for question in found
                if question.parts[0].column is found[0].parts[0].column
            }
        )
        > 1
    ):
        raise DeepVotingError(
            f"the numbers under {found[0]} could be candidates or their ranks; choose with "
            "--layout rank-columns or --layout candidate-columns"
        )
    if len(found) > 1:
        listed = ", ".join(map(str, found[:6]))
        raise DeepVotingError(f"it holds several questions: {listed}; choose one with --question")
    return found[0]


def fills_gaps(column: Column, question: Question) -> bool:
    """Whether the column holds the ranks that the question's rows lack.

    Then it is a candidate's, though its header be "Progress" or "Time".
    """
    if question.layout != "candidate_columns" or question.text:
        return False
    own, *others = (_first_ranks(c) for c in (column, *(part.column for part in question.parts)))
    rows = [(rank, set(taken)) for rank, *taken in zip(own, *others, strict=False) if rank]
    fitting = [
        (rank, taken) for rank, taken in rows if rank not in taken and rank <= len(others) + 1
    ]
    return len(fitting) >= 0.9 * len(rows) and any(rank < max(taken) for rank, taken in fitting)


def _first_ranks(column: Column) -> list[int]:
    return [words.rank_in_cell(column.texts[k]) or 0 for k in column.which[:_SAMPLE_TEXTS]]


def _questions(columns: list[Column], options: ReadOptions) -> list[Question]:
    groups: dict[tuple[Layout, str], list[Part]] = defaultdict(list)
    spelling: dict[str, str] = {}
    skips = (
        words.SKIPS
        | words.OVERVOTES
        | set(map(key, [*options.skip_labels, *options.overvote_labels]))
    )

    def add(layout: Layout, text: str, part: Part) -> None:
        groups[layout, spelling.setdefault(key(text), text)].append(part)

    marks = [c for c in columns if words.mark_header(c.header) and _holds_marks(c)]
    if len(marks) < 4 and options.layout != "marks":
        marks = []
    numeric_share = {column: share_of(column, skips, _is_like_a_number) for column in columns}
    grids = {key(words.question_and_name(c.header)[0]) for c in columns if numeric_share[c] > 0.5}
    grids.discard("")
    for column in columns:
        ranked = words.rank_in_header(column.header)
        is_unused = share_of(column, skips, lambda text: True) == 0
        if column in marks and (mark := words.mark_header(column.header)):
            add("marks", mark[0], Part(column, *mark[1:]))
            continue
        if ranked and share_of(column, skips, _is_worded_rank) < 0.5:
            add("rank_columns", ranked[0], Part(column, rank=ranked[1]))
        text, name = words.question_and_name(column.header)
        # A candidate's column with faulty cells must stop the count, and not be left out.
        is_sibling = key(text) in grids and not ranked
        if column.header and (numeric_share[column] > 0.25 or is_unused or is_sibling):
            add("candidate_columns", text, Part(column, name))
        elif not ranked and _holds_orders(column, skips):
            add("one_cell", column.header, Part(column))

    # What looks like a question, but has one column, is a candidate's name such as "Lee [Green]".
    lone = [
        g for g, parts in groups.items() if g[0] == "candidate_columns" and g[1] and len(parts) == 1
    ]
    if len(lone) > 1 or ("candidate_columns", "") in groups:
        for group in lone:
            (part,) = groups.pop(group)
            groups["candidate_columns", ""].append(Part(part.column, part.column.header))
    questions = [
        Question(layout, text, sorted(parts, key=lambda part: part.column.number))
        for (layout, text), parts in groups.items()
    ]
    return [
        q for q in questions if any(share_of(p.column, skips, lambda text: True) for p in q.parts)
    ]


def _is_surely_a_ranking(question: Question) -> bool:
    if question.layout != "one_cell":
        return len(question.parts) > 1
    column = question.parts[0].column
    return (
        bool(words.RANKING.search(key(column.header)))
        or share_of(column, {""}, lambda t: ">" in t) > 0.3
    )


def share_of(column: Column, skips: Collection[str], test: Callable[[str], object]) -> float:
    """The share of the column's filled cells that pass `test`, judged on its commonest texts."""
    commonest = (-column.uses).argsort(kind="stable")[:_SAMPLE_TEXTS].tolist()
    cells = [
        (column.texts[k], int(column.uses[k]))
        for k in commonest
        if key(column.texts[k]) not in skips
    ]
    return sum(uses for text, uses in cells if test(text)) / max(1, sum(uses for _, uses in cells))


def _is_like_a_number(text: str) -> bool:
    bare = text.rstrip("?!.* ")
    return words.score_in_cell(bare) is not None or words.rank_in_cell(bare) is not None


def _is_worded_rank(text: str) -> bool:
    return words.score_in_cell(text) is None and words.rank_in_cell(text) is not None


def _holds_marks(column: Column) -> bool:
    return share_of(column, words.UNMARKED, lambda text: key(text) not in words.MARKED) < 0.05


def _holds_orders(column: Column, skips: set[str]) -> bool:
    if words.RANKING.search(key(column.header)) or not column.header:
        return share_of(column, skips, lambda text: set(text) & set(">;,=")) > 0
    return share_of(column, skips, lambda text: set(text) & set(">;")) > 0.3
