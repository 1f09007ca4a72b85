"""HTML: the page for an election's members, and tables for notebooks. All text is escaped."""

from collections.abc import Mapping
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined

from deepvoting.axioms.base import listed
from deepvoting.ballots import ballot_text
from deepvoting.counting.explanations import Section, shown_rounds
from deepvoting.counting.tally import Tally
from deepvoting.files import PathLike, write_atomically
from deepvoting.profile import Profile
from deepvoting.reports import charts
from deepvoting.reports.tally import (
    NO_PARADOX,
    condorcet_text,
    is_tie,
    reading_lines,
    remarks,
    size_text,
    winners_text,
)
from deepvoting.rules.elimination import irv

_MOST_BALLOTS_SHOWN = 20

_TEMPLATES = Environment(
    loader=PackageLoader("deepvoting.reports"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def write_page(tally: Tally, path: PathLike) -> None:
    election, (name, outcome) = tally.election, next(iter(tally.results.items()))
    rule, profile = tally.rules[name], election.profile
    rounds = shown_rounds(profile, tally.tie_break) if rule is irv else []
    bars = charts.round_bars(profile, rounds) if rounds else []
    compares = bool(tally.results.keys() - {name, outcome.teacher})
    nodes, arrows = charts.majority_graph(profile)
    page = _TEMPLATES.get_template("page.html").render(
        election=election,
        reading=reading_lines(tally),
        rule=rule,
        headline=_headline(tally),
        size=size_text(tally),
        remarks=list(remarks(outcome)),
        condorcet=condorcet_text(tally),
        sections=tally.explanation(name),
        head_to_head=tally.head_to_head(),
        bars=bars,
        legend={part.colour: part.label for bar in bars for part in bar},
        nodes=nodes,
        arrows=arrows,
        comparison=_comparison(tally) if compares else None,
        paradoxes=(tally.paradoxes(name) or [NO_PARADOX]) if compares else [],
        settings={
            "Rule": name,
            "Tie-break": tally.tie_break.text(profile),
            "Draw": "none" if tally.draw is None else f"seed {tally.draw}",
            **{
                option.replace("_", " ").capitalize(): _option_text(value)
                for option, value in election.options.stated().items()
            },
            "File": election.source or "none",
            "SHA-256": election.sha256 or "none",
            "Counted with": f"deepvoting {version('deepvoting')}",
        },
    )
    write_atomically(path, page.encode(errors="replace"))


def tally_table(tally: Tally) -> str:
    return _notebook(_comparison(tally), f"{size_text(tally)}. {condorcet_text(tally)}")


def profile_table(profile: Profile) -> str:
    if profile.batch_shape:
        return _notebook(Section("", "", [], []), repr(profile).strip("<>"))
    merged = profile.merged()
    top = Profile(
        merged.ranks[:_MOST_BALLOTS_SHOWN], merged.counts[:_MOST_BALLOTS_SHOWN], merged.candidates
    )
    rows = [
        [ballot_text(tiers), f"{count:,}"]
        for tiers, count in zip(top.rankings(), top.counts, strict=True)
    ]
    caption = f"{profile.voters:,} voters; {len(rows)} of {len(merged.counts):,} distinct ballots"
    return _notebook(Section("", "", ["ballot", "voters"], rows), caption)


def _notebook(section: Section, caption: str) -> str:
    return _TEMPLATES.get_template("notebook.html").render(section=section, caption=caption)


def _comparison(tally: Tally) -> Section:
    rows = [
        [name, tally.rules[name].summary, winners_text(one)] for name, one in tally.results.items()
    ]
    return Section("Under other rules", "", ["rule", "how it decides", "winner"], rows)


def _headline(tally: Tally) -> str:
    outcome = next(iter(tally.results.values()))
    if outcome.drawn:
        return f"{outcome.drawn} wins the draw"
    if is_tie(outcome):
        return f"A tie between {listed(outcome.could_win)}"
    return (
        f"A lottery: {winners_text(outcome)}" if outcome.is_split else f"{outcome.winners[0]} wins"
    )


def _option_text(value: object) -> str:
    if isinstance(value, Mapping):
        value = [f"{name}={each}" for name, each in value.items()]
    return ", ".join(value) if isinstance(value, list) else str(value)
