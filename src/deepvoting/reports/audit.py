"""An audit in the terminal."""

from collections.abc import Mapping

from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table

from deepvoting.auditing.findings import THRESHOLDS, Finding, Interval
from deepvoting.auditing.witnesses import Witness
from deepvoting.ballots import ballot_text
from deepvoting.reports.terminal import number, plain, table

type Findings = Mapping[str, Mapping[str, Finding]]

_MOST_BALLOTS_SHOWN = 12
_RULES_A_TABLE = 5


def audit_report(findings: Findings) -> Group:
    """Details for one rule or one axiom, and a rule × axiom table otherwise."""
    everything = [(rule, one) for rule, each in findings.items() for one in each.values()]
    source = everything[0][1].source
    is_detailed = len(findings) == 1 or len(axiom_names(findings)) == 1
    parts: list[RenderableType] = [plain(source.description, "bold"), ""]
    if is_detailed and source.kind != "election":
        parts += [_details(everything, by_axiom=len(findings) == 1), ""]
    else:
        rules = list(findings)
        for start in range(0, len(rules), _RULES_A_TABLE):
            parts += [_grid(findings, rules[start : start + _RULES_A_TABLE]), ""]
    parts.append(plain(_legend(source.kind, source.size, is_detailed), "dim"))
    if is_detailed or source.kind == "election":
        for rule, finding in everything:
            for witness in finding.witnesses:
                parts += ["", plain(f"{rule} breaks {finding.axiom.name}", "bold")]
                parts.append(_witness(witness, with_ballots=source.kind != "election"))
    return Group(*parts)


def axiom_names(findings: Findings) -> list[str]:
    return list(dict.fromkeys(name for each in findings.values() for name in each))


def cell(finding: Finding | None) -> str:
    """A finding in a word or a share."""
    if finding is None:
        return "n/a"
    if finding.source.kind == "election":
        return finding.verdict.replace("broken by a ", "")
    if finding.violations:
        return share(finding.rate)
    return "holds" if finding.holds else "none"


def share(value: float) -> str:
    return "0" if value == 0 else f"{100 * value:.3g}%" if value >= 1e-4 else "<0.01%"


def _legend(kind: str, size: int, is_detailed: bool) -> str:
    if kind == "election":
        return (
            "Coalitions are searched for, not enumerated: one that was not found may still exist."
        )
    legend = "Shares are of profiles with a violation."
    if kind == "all":
        legend += ' "holds" is for this size alone.'
    else:
        legend += f' "none" means none found in {size:,}.'
        legend += " Brackets hold 95% confidence intervals." if is_detailed else ""
    return legend + ("" if is_detailed else " Audit one rule or axiom for losses and witnesses.")


def _details(findings: list[tuple[str, Finding]], by_axiom: bool) -> Table:
    numbers = ("mean loss", "any violation", *(f"above {limit}" for limit in THRESHOLDS[1:]))
    rows = table("axiom" if by_axiom else "rule", *numbers, numbers=numbers)
    rows.columns[0].no_wrap = by_axiom
    for rule, finding in findings:
        name = plain(finding.axiom.name if by_axiom else rule)
        if not finding.violations:
            rows.add_row(name, number(finding.loss), cell(finding))
            continue
        cells = [number(finding.loss) + _bracket(finding.loss_interval, 1)]
        for limit, rate in finding.rates_above.items():
            cells.append(share(rate) + _bracket(finding.interval_above(limit), 100))
        rows.add_row(name, *cells)
    return rows


def _bracket(interval: Interval, scale: float) -> str:
    if interval is None:
        return ""
    low, high = (f"{scale * end:.3g}" if scale > 1 else f"{end:.2g}" for end in interval)
    return f"\n[{low}, {high}]"


def _grid(findings: Findings, rules: list[str]) -> Table:
    rows = table("axiom", *rules, numbers=tuple(rules))
    for axiom in axiom_names(findings):
        rows.add_row(plain(axiom), *(cell(findings[rule].get(axiom)) for rule in rules))
    return rows


def _witness(witness: Witness, with_ballots: bool) -> Padding:
    lines, profile = [witness.text], witness.profile
    if with_ballots and len(profile.counts) <= _MOST_BALLOTS_SHOWN:
        ballots = zip(profile.counts, profile.rankings(), strict=True)
        lines[:0] = [f"{count} × {ballot_text(tiers)}" for count, tiers in ballots]
    elif with_ballots:
        lines[:0] = [f"({profile.voters:,} voters; --save-witnesses writes their ballots)"]
    return Padding(Group(*map(plain, lines)), (0, 0, 0, 2), expand=False)
