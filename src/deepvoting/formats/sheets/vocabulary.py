"""What the headers and cells of ballot tables say."""

import re

from deepvoting.formats.names import key

_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_VALUE = {word: value for value, word in enumerate(_ORDINALS.split(), start=1)}
_ORDINAL = rf"[0-9]{{1,4}}(?:st|nd|rd|th)|{'|'.join(_VALUE)}"
_NOUN = r"choice|rank|ranking|preference|pref|place|pick"

# A rank in words: "2nd", "second choice", "rank 2", "choice #2".
_WORDED = re.compile(
    rf"(?<![^\W_])(?:({_ORDINAL})(?:[ _-]?(?:{_NOUN}))?"
    rf"|(?:{_NOUN})[ _#-]{{0,2}}([0-9]{{1,4}}))(?![^\W_])",
    re.IGNORECASE,
)
_BARE = re.compile(r"#?([0-9]{1,4})(?:\.0*)?")
_TRAILING_NUMBER = re.compile(r"(?<=[ _(\[:#-])([0-9]{1,4})[)\]]?$")
_SCORE = re.compile(r"[-+]?(?:[0-9]{1,15}(?:[.,][0-9]{0,20})?|[.,][0-9]{1,20})")
_CLEAR_BALLOT = re.compile(r"Choice_[0-9_]+:(.*):([0-9]{1,4}):[^:]*:([^:]*):[^:]*")
_PUNCTUATION = " _-–:,.#()[]"

SKIPS = {"", "-", "undervote", "under vote", "skipped", "blank", "unranked", "not ranked", "n/a"}
OVERVOTES = {"overvote", "over vote"}
TOTALS = {"total", "totals", "total:", "sum", "grand total", "average", "avg"}
MARKED = {"1", "x", "✓", "✔", "true", "yes", "y"}
UNMARKED = {"", "0", "false", "no", "n"}

COUNT = re.compile(
    r"counts?|weights?|votes|voters|frequency|multiplicity|number of (ballots|votes|voters)"
)
IDENTITY = re.compile(
    r"(your |recipient |respondent |voter )?e[ -]?mail( address)?|user ?name"
    r"|(voter|member|student|user|employee)[ _-]?(id|no\.?|number|code)|voter"
)
BOOKKEEPING = re.compile(
    r"(.*[ _-])?(id|timestamp)|(ballot|batch|box|precinct|response|tabulator|record|cvr|session)"
    r"[ _-]?(id|no\.?|num|number|style|style ?id|style ?name|position|type|portion|split)?"
    r"|(start|end|completion|recorded|submit|submission|last modified)?[ _]?(date|time)"
    r"|(recipient )?(first |last |full )?name|row( ?number)?|index|#|cast vote record|status"
    r"|ip ?address|progress|finished|duration \(in seconds\)|location ?(latitude|longitude)"
    r"|(any )?(comments?|remarks?|notes?|feedback)\??|scan ?computer ?name"
    r"|user ?language|distribution ?channel|external (data )?reference"
    r"|total points|remade|unnamed: [0-9]+"
)
# With small numbers in its cells, such a column may be bookkeeping or a candidate.
DOUBTFUL = re.compile(r"ward|district|year|age|grade|class|group|round|table|total|no\.?|number")
SCORING = re.compile(r"\b(scores?|rate|rating|ratings|stars?|points)\b")
RANKING = re.compile(r"rank|order|preference|ballot|vote")
EMAIL = re.compile(r"[^@\s]+@[^@\s.]+\.[^@\s]+")


def rank_in_cell(text: str) -> int | None:
    """The rank that a cell gives, from 1: `2`, `2nd`, `Second choice`, `1 (best)`."""
    text = key(text).partition(" (")[0]
    if bare := _BARE.fullmatch(text):
        return int(bare[1])
    worded = _WORDED.fullmatch(text)
    return _value(worded) if worded else None


def score_in_cell(text: str) -> float | None:
    return float(text.replace(",", ".")) if _SCORE.fullmatch(text) else None


def rank_in_header(header: str, *, trailing_number: bool = False) -> tuple[str, int] | None:
    """The rest of a header that names a rank, and that rank."""
    matches = list(_WORDED.finditer(header))
    # In "3rd Ward: 1st choice", and "Rank your first three [Second]", it is not the first.
    in_brackets = [match for match in matches if header[: match.start()].endswith(("[", "("))]
    with_noun = [match for match in matches if match[0] != match[1]]
    if found := in_brackets[-1:] or with_noun[-1:] or matches[-1:]:
        start, end = found[0].span()
        return _joined(header[:start], header[end:]), _value(found[0])
    if bare := _BARE.fullmatch(header):
        return "", int(bare[1])
    if (trailing_number or header.endswith("]")) and (last := _TRAILING_NUMBER.search(header)):
        return _joined(header[: last.start()], ""), int(last[1])
    return None


def question_and_name(header: str) -> tuple[str, str]:
    """Split `Rank these [Ada]` of Google Forms, or `Rank these - Ada` of Qualtrics."""
    if header.endswith("]") and "[" in header:
        question, _, name = header[:-1].partition("[")
    else:
        question, _, name = header.partition(" - ")
    return (question.strip(), name.strip()) if name.strip() else ("", header)


def mark_header(header: str) -> tuple[str, str, int] | None:
    """The question, candidate and rank of a column that holds marks."""
    if match := _CLEAR_BALLOT.fullmatch(header):
        return match[1], match[3], int(match[2])
    found = rank_in_header(header, trailing_number=True)
    return ("", *found) if found and found[0] else None


def _value(worded: re.Match[str]) -> int:
    text = (worded[1] or worded[2]).casefold()
    return _VALUE.get(text) or int(re.sub(r"\D", "", text) or 0)


def _joined(before: str, after: str) -> str:
    return f"{before.rstrip(' _-–:,#([')} {after.lstrip(_PUNCTUATION)}".strip()
