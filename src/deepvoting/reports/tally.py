"""A tally in the terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType

from deepvoting.axioms.base import listed
from deepvoting.counting.outcomes import Outcome
from deepvoting.counting.tally import Tally
from deepvoting.reports.ranking import ranking_parts
from deepvoting.reports.sections import section_parts
from deepvoting.reports.terminal import counted, plain, table

_WORTH_SHOWING = 0.005
_MOST_PAIRS_SHOWN = 10

NO_PARADOX = "The search found no paradox, and no group who gain by staying home."


def tally_report(tally: Tally, *, explain: bool = False, compare: bool = False) -> Group:
    election = tally.election
    parts: list[RenderableType] = [plain(f"{election.source}: {size_text(tally)}", "bold")]
    parts += [plain(line, "dim") for line in reading_lines(tally)]
    parts += [plain(election.warning, "bold")] if election.warning else []
    has_draw = any(outcome.drawn for outcome in tally.results.values())
    rows = table("rule", "winner", *(["drawn"] if has_draw else []))
    for name, outcome in tally.results.items():
        drawn = [plain(outcome.drawn or "")] if has_draw else []
        rows.add_row(plain(name), plain(winners_text(outcome)), *drawn)
    parts += ["", rows, "", plain(condorcet_text(tally))]
    for name, outcome in tally.results.items():
        parts += [plain(f"{name}: {remark}") for remark in remarks(outcome)]
    parts += map(plain, _hints(tally))
    parts += ranking_parts(tally) if tally.official.ranking else []

    if compare:
        official = next(iter(tally.results))
        parts += ["", plain(f"What an audit of {official} finds here", "bold")]
        parts += map(plain, tally.paradoxes(official) or [NO_PARADOX])
    if explain:
        parts += section_parts(tally.head_to_head())
        for name in tally.results:
            parts += [
                part for one in tally.explanation(name) for part in section_parts(one, f"{name}: ")
            ]
    return Group(*parts)


def reading_lines(tally: Tally) -> list[str]:
    lines, pairs = tally.election.how_read(), tally.never_compared
    if tally.election.profile.unranked == "unknown":
        shown = "; ".join(map(" and ".join, pairs[:_MOST_PAIRS_SHOWN]))
        more = "; --json lists the rest" if len(pairs) > _MOST_PAIRS_SHOWN else ""
        which = f", counted as draws ({shown}{more})" if pairs else ""
        lines.append(f"Pairs that were never compared: {len(pairs):,}{which}.")
    return lines


def size_text(tally: Tally) -> str:
    size = f"{counted(tally.voters, 'voter')}, {counted(len(tally.candidates), 'candidate')}"
    return size + (f", {counted(tally.blank, 'blank ballot')}" if tally.blank else "")


def condorcet_text(tally: Tally) -> str:
    if champion := tally.condorcet_winner:
        return f"Condorcet winner: {champion} (beats every rival head to head)"
    return "No Condorcet winner: nobody beats every rival head to head."


def is_tie(outcome: Outcome) -> bool:
    chances = [outcome.lottery[name] for name in outcome.winners]
    return len(outcome.could_win) > 1 and max(chances) - min(chances) < 0.01


def winners_text(outcome: Outcome) -> str:
    if is_tie(outcome):
        return f"tie between {listed(outcome.could_win)}"
    if not outcome.is_split:
        return outcome.winners[0]
    likeliest_first = sorted(outcome.lottery.items(), key=lambda item: -round(item[1], 3))
    return ", ".join(
        f"{name} ({chance:.1%})"
        for name, chance in likeliest_first
        if chance >= _WORTH_SHOWING or name in outcome.winners
    )


def remarks(outcome: Outcome) -> Iterator[str]:
    yield from outcome.ties_settled
    if outcome.could_win != outcome.winners:
        yield (
            "The winner depends on how a tie along the way is broken. In favour of the candidate "
            f"listed earlier, it is {outcome.winners[0]}."
        )
    if not outcome.tried_all_ties:
        yield "There are too many ways to break the ties to try them all, so others may win too."
    if outcome.teacher:
        verb = "Agrees with" if outcome.agrees_with_teacher else "DISAGREES with"
        yield f"{verb} its teacher, {outcome.teacher}."


def _hints(tally: Tally) -> Iterator[str]:
    open_ = [outcome for outcome in tally.results.values() if not outcome.drawn]
    if any(len(outcome.could_win) > 1 for outcome in open_):
        yield "To settle a tie, give --tie-break an order of the candidates, or lot:SEED."
    if any(outcome.is_split for outcome in open_):
        yield "Where a lottery is split, --draw SEED draws one winner."
