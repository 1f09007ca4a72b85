"""The audit itself."""

from collections.abc import Callable, Sequence

from deepvoting.auditing.findings import Finding
from deepvoting.auditing.sources import Source, rough
from deepvoting.axioms import USUAL_AXIOMS, Axiom
from deepvoting.axioms.base import Search
from deepvoting.axioms.evaluator import losses
from deepvoting.errors import DeepVotingError, check_seed
from deepvoting.limits import MAX_AUDIT_EDITS, MAX_RECOUNTED
from deepvoting.rules import Rule, reads_a_matrix


def audit(
    rules: Sequence[Rule],
    source: Source,
    axioms: Sequence[Axiom] | None = None,
    seed: int = 0,
    progress: Callable[[int, int], None] | None = None,
) -> dict[Rule, dict[str, Finding]]:
    """Each rule's findings on the same profiles: for `axioms`, or the usual ones that apply."""
    check_seed(seed)
    if not rules or (axioms is not None and not axioms):
        raise DeepVotingError("an audit needs a rule and an axiom")
    chosen = {rule: _axioms_for(rule, axioms) for rule in rules}
    for rule, its_axioms in chosen.items():
        for axiom in its_axioms:
            _check_work(rule, axiom, source)
    findings = {
        rule: {axiom.name: Finding(rule, axiom, source) for axiom in chosen[rule]}
        for rule in chosen
    }
    done = 0
    for number, block in enumerate(source.blocks()):
        search = Search(seed + number, exhaustive=source.kind == "all")
        for rule, its_axioms in chosen.items():
            for axiom, row in zip(its_axioms, losses(rule, its_axioms, block, search), strict=True):
                findings[rule][axiom.name].add(block, row, search)
            done += len(block)
            if progress:
                progress(done, source.size * len(chosen))
    return findings


def usual_axioms(rule: Rule) -> list[Axiom]:
    return [axiom for axiom in USUAL_AXIOMS if not (axiom.adds_candidates and rule.only_size)]


def check_expressible(axiom: Axiom, rule: Rule) -> None:
    if axiom.adds_candidates and rule.only_size:
        raise DeepVotingError(
            f"{axiom.name} adds a candidate, but {rule.name} takes exactly {rule.only_size}; "
            "the equivariant network takes any number"
        )


def _axioms_for(rule: Rule, axioms: Sequence[Axiom] | None) -> list[Axiom]:
    if axioms is None:
        return usual_axioms(rule)
    for axiom in axioms:
        check_expressible(axiom, rule)
    return list(dict.fromkeys(axioms))


def _check_work(rule: Rule, axiom: Axiom, source: Source) -> None:
    each = axiom.breadth(source.candidates, source.typical_counts, source.kind == "all")
    if each * source.size > MAX_AUDIT_EDITS:
        smaller = "fewer profiles" if source.kind == "sample" else "a smaller size"
        advice = f"{smaller} or " if source.kind != "election" and each <= MAX_AUDIT_EDITS else ""
        other = "strategy_proofness" if axiom.name.endswith("_full") else "the other axioms"
        raise DeepVotingError(
            f"{axiom.name} would count {rough(each * source.size)} edited elections, and the limit "
            f"is {MAX_AUDIT_EDITS:,}; ask for {advice}{other}"
        )
    ballots = len(source.typical_counts)
    if not reads_a_matrix(rule) and each * ballots * source.candidates > MAX_RECOUNTED:
        raise DeepVotingError(
            f"{axiom.name} would recount {ballots:,} distinct ballots {each:,} times under "
            f"{rule.name}, which is past the limit; ask for the other axioms, or for coalitions "
            "with tally --compare"
        )
