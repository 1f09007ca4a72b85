"""Every rule against its definition, by listing all assignments of small random agendas."""

import random
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, permutations, product

import numpy as np
import pytest

import deepvoting as dv
from deepvoting.judgments import Agenda, Panel, aggregate, judge, sums

PYTHON = {"&": "({} and {})", "|": "({} or {})", "->": "({} <= {})", "<->": "({} == {})"}


def random_formula(rng, variables, depth):
    """A formula in our syntax and in Python's."""
    if depth == 0:
        ours = python = rng.choice(variables)
    else:
        sign = rng.choice(list(PYTHON))
        left, right = (random_formula(rng, variables, rng.randrange(depth)) for _ in range(2))
        ours, python = f"({left[0]} {sign} {right[0]})", PYTHON[sign].format(left[1], right[1])
    return (f"~{ours}", f"(not {python})") if rng.random() < 0.3 else (ours, python)


@dataclass
class Case:
    panel: Panel
    premises: int  # The first issues are plain variables.
    feasible: list[tuple[bool, ...]]
    rows: list[tuple[bool, ...]]
    counts: list[int]

    def margin(self, issue, counts=None):
        tally = zip(self.rows, counts or self.counts, strict=True)
        return sum(count if row[issue] else -count for row, count in tally)

    def majority(self, counts=None):
        margins = (self.margin(issue, counts) for issue in range(len(self.rows[0])))
        return tuple(margin > 0 if margin else None for margin in margins)

    def completions(self, partial):
        return [outcome for outcome in self.feasible if not distance(partial, outcome)]


def distance(partial, outcome):
    return sum(one not in (None, other) for one, other in zip(partial, outcome, strict=True))


def random_case(seed):
    rng, variables = random.Random(seed), list("abcde")
    premises = rng.randint(2, 5)
    issues = [(v, v) for v in variables[:premises]]
    issues += [random_formula(rng, variables, rng.randint(1, 3)) for _ in range(rng.randint(1, 5))]
    constraints = [random_formula(rng, variables, 2) for _ in range(rng.randrange(3))]
    answers, allowed = (
        compile(f"[{', '.join(python for _, python in formulas)}]", "case", "eval")
        for formulas in (issues, constraints)
    )
    worlds = [dict(zip(variables, w, strict=True)) for w in product((False, True), repeat=5)]
    feasible = sorted({tuple(eval(answers, w)) for w in worlds if all(eval(allowed, w))})
    if not feasible:
        return random_case(seed + 1_000)
    rows = rng.choices(feasible, k=rng.randint(1, 5))
    counts = [rng.randint(1, 3) if seed % 2 else 1 for _ in rows]
    headers = [f"i{number} = {ours}" for number, (ours, _) in enumerate(issues)]
    agenda = Agenda(headers, [ours for ours, _ in constraints])
    return Case(Panel(agenda, rows, counts), premises, feasible, rows, counts)


@pytest.fixture(scope="module")
def cases():
    """Half of them have an inconsistent majority, which is rare by chance."""
    drawn = list(map(random_case, range(1_000)))
    paradoxes = [case for case in drawn if not case.completions(case.majority())]
    assert len(paradoxes) >= 50
    return drawn[: len(paradoxes)] + paradoxes


def rows_of(verdict):
    return sorted(tuple(outcome.values()) for outcome in verdict.outcomes)


def distances(case, outcome):
    return [distance(row, outcome) for row in case.rows]


def removals(case, outcome):
    kept = product(*(range(count + 1) for count in case.counts))
    return sum(case.counts) - max(sum(k) for k in kept if not distance(case.majority(k), outcome))


def missed_supports(case, outcome):
    """Sorted so that the least is the one with the most unanimous claims, and so on down."""
    supports = [
        sum(count for row, count in zip(case.rows, case.counts, strict=True) if row[i] == answer)
        for i, answer in enumerate(outcome)
    ]
    return [-supports.count(level) for level in range(sum(case.counts), -1, -1)]


def overruled_in_turn(case, outcome):
    order = sorted(range(len(outcome)), key=lambda issue: -abs(case.margin(issue)))
    return [outcome[issue] != (case.margin(issue) >= 0) for issue in order]


COSTS = {
    "kemeny": lambda case, outcome: np.dot(distances(case, outcome), case.counts),
    "slater": lambda case, outcome: distance(case.majority(), outcome),
    "max_hamming": lambda case, outcome: max(distances(case, outcome)),
    "young": removals,
    "leximax": missed_supports,
    "ranked_agenda": overruled_in_turn,
}


def check_against_definition(rule, cases):
    for case in cases:
        costs = {outcome: COSTS[rule](case, outcome) for outcome in case.feasible}
        least, verdict = min(costs.values()), aggregate(case.panel, rule, max_outcomes=1_000)
        assert rows_of(verdict) == [outcome for outcome in costs if costs[outcome] == least]
        assert verdict.score == (None if isinstance(least, list) else least)
        assert (verdict.consistent, verdict.cut_short) == (True, None)


@pytest.mark.parametrize("rule", COSTS)
def test_a_distance_based_rule_returns_all_the_best_outcomes(rule, cases):
    check_against_definition(rule, cases)


def test_young_is_the_same_with_binary_adders(cases, monkeypatch):
    monkeypatch.setattr(sums, "_LIGHT", 0)
    check_against_definition("young", cases[-40:])


def test_young_takes_millions_of_judges():
    counts = [3_000_001, 3_000_000, 2_000_000]
    verdict = aggregate(Panel(["p", "q", "p & q"], ["YYY", "YNN", "NYN"], counts), "young")
    # The closest majority, for the conclusion's rejection, is 5,000,000 to 3,000,001.
    assert (rows_of(verdict), verdict.score) == ([(True, True, True)], 1_999_999)


def expected_issue_wise(case, rule, percent):
    majority, split = case.majority(), case.premises
    if rule == "majority":
        return majority
    if rule == "conclusion":
        return (None,) * split + majority[split:]
    if rule == "quota":
        shares = (Fraction(case.margin(i), sum(case.counts)) for i in range(len(majority)))
        return tuple(50 + 50 * share >= percent for share in shares)
    left = case.completions(majority[:split] + (None,) * (len(majority) - split))
    options = ({outcome[i] for outcome in left} for i in range(split, len(majority)))
    return majority[:split] + tuple(each.pop() if len(each) == 1 else None for each in options)


@pytest.mark.parametrize("rule", ["majority", "quota", "premise", "conclusion"])
def test_an_issue_wise_rule_follows_its_definition_and_finds_a_smallest_clash(rule, cases):
    for number, case in enumerate(cases):
        percent, names = [0, 25, 50, 60, 100][number % 5], case.panel.agenda.names
        expected = expected_issue_wise(case, rule, percent)
        verdict = aggregate(case.panel, rule, quota=percent)
        assert rows_of(verdict) == [expected]
        assert verdict.consistent == bool(case.completions(expected))
        if not verdict.consistent:
            assert verdict.clash.items() <= verdict.outcomes[0].items()
            assert not case.completions([verdict.clash.get(name) for name in names])
            for some in combinations(range(len(names)), len(verdict.clash) - 1):
                assert case.completions([a if i in some else None for i, a in enumerate(expected)])


def test_an_agenda_is_safe_exactly_if_no_three_judges_break_it(cases):
    seen = set()
    for case in cases:
        feasible = set(case.feasible)
        majorities = (
            tuple(sum(votes) > 1 for votes in zip(*three, strict=True))
            for three in combinations(feasible, 3)
        )
        seen.add(is_possible := not feasible.issuperset(majorities))
        assert judge(case.panel, ["conclusion"]).paradox_possible is is_possible
    assert seen == {True, False}


def test_safety_is_decided_without_listing_a_large_agenda_and_is_never_guessed():
    chain = Agenda([f"x{i}" for i in range(200)], [f"x{i} -> x{i + 1}" for i in range(0, 200, 2)])
    assert judge(Panel(chain, [[0] * 200]), ["majority"]).paradox_possible is False
    # Three such judges cannot all outvote the constraint, but five can.
    lax = Agenda(list("abcde"), ["a | b | c | d | e"], for_judges=[at_least_two_of("abcde")])
    assert judge(Panel(lax, ["YYNNN"]), ["majority"]).paradox_possible is None


def at_least_two_of(names):
    return " | ".join(f"{a} & {b}" for a, b in combinations(names, 2))


@pytest.mark.parametrize("seed", range(40))
def test_the_premise_based_rule_is_anonymous_consistent_and_complete(seed):
    """The lecture's theorem: the premises are literals that settle the rest, and judges are odd."""
    rng, variables = random.Random(seed), list("abcd")
    premises = [rng.choice([(v, v), (f"~{v}", f"not {v}")]) for v in variables]
    issues = premises + [random_formula(rng, variables, 3) for _ in range(4)]
    worlds = [{v: rng.random() < 0.5 for v in variables} for _ in range(rng.choice([1, 3, 5, 9]))]
    rows = [[eval(python, world) for _, python in issues] for world in worlds]
    headers = [f"i{number} = {ours}" for number, (ours, _) in enumerate(issues)]
    majority = {v: 2 * sum(world[v] for world in worlds) > len(worlds) for v in variables}
    for order in (rows, rng.sample(rows, len(rows))):
        verdict = aggregate(Panel(headers, order), "premise", premises=["i0", "i1", "i2", "i3"])
        assert verdict.consistent
        assert rows_of(verdict) == [tuple(eval(python, majority) for _, python in issues)]


def test_the_doctrinal_paradox():
    results = judge(Panel(["p", "q", "liable = p & q"], ["YYY", "YNN", "NYN"])).results
    assert results["majority"].outcomes == [{"p": True, "q": True, "liable": False}]
    assert not results["majority"].consistent
    assert rows_of(results["premise"]) == [(True, True, True)]
    assert rows_of(results["conclusion"]) == [(None, None, False)]
    assert rows_of(results["kemeny"]) == [(0, 1, 0), (1, 0, 0), (1, 1, 1)]


@pytest.mark.parametrize(
    ("quota", "expected"),
    [
        (66, (1, 1, 0)),
        (67, (0, 0, 0)),
        (200 / 3, (1, 1, 0)),
        (Fraction(100, 3), (1, 1, 1)),
        ("2/3", (1, 1, 0)),
        ("66,7 %", (0, 0, 0)),
        ({"q": 100}, (1, 0, 0)),
        (["100", "Liable = 1/3"], (0, 0, 1)),
    ],
)
def test_quotas_are_exact_and_may_differ_by_issue(quota, expected):
    panel = Panel(["p", "q", "liable = p & q"], ["YYY", "YNN", "NYN"])
    assert rows_of(aggregate(panel, "quota", quota=quota)) == [expected]


def test_naming_the_conclusions_makes_the_rest_premises():
    panel = Panel(["p", "q", "liable = p & q"], ["YYY", "YNN", "NYN"])
    results = judge(panel, ["premise-based", "Conclusion"], conclusions="q").results
    assert rows_of(results["premise"]) == [(True, False, False)]
    assert rows_of(results["conclusion"]) == [(None, True, None)]


@pytest.mark.parametrize(("cap", "cut_short"), [(7, "cap"), (8, None)])
def test_the_cap_is_reported_only_where_it_hides_an_outcome(cap, cut_short):
    verdict = aggregate(Panel(list("abc"), ["YYY", "NNN"]), "kemeny", max_outcomes=cap)
    assert (len(set(rows_of(verdict))), verdict.cut_short) == (cap, cut_short)


@pytest.mark.parametrize("seed", range(12))
def test_kemeny_on_the_preference_agenda_finds_the_best_rankings(seed):
    ranks = np.random.default_rng(seed).integers(0, 6, (6, 5))  # With ties and the unranked.
    profile = dv.Profile(ranks)
    wins = (ranks[:, :, None] < ranks[:, None, :]).sum(axis=0)
    costs = {o: sum(wins[b, a] for a, b in combinations(o, 2)) for o in permutations(range(5))}
    best = [order for order, cost in costs.items() if cost == min(costs.values())]
    verdict = aggregate(Panel.from_profile(profile), "kemeny", max_outcomes=120)
    pairs = list(combinations(range(5), 2))
    assert rows_of(verdict) == sorted(
        tuple(o.index(a) < o.index(b) for a, b in pairs) for o in best
    )
    assert verdict.score == min(costs.values())


@pytest.mark.parametrize("unranked", ["last", "unknown"])
@pytest.mark.parametrize("seed", range(10))
def test_kemeny_on_the_preference_agenda_elects_whom_the_voting_rule_does(seed, unranked):
    ranks = np.random.default_rng(seed).integers(0, 8, (8, 7))
    profile = dv.Profile(ranks).with_unranked(unranked)
    panel, wins = Panel.from_profile(profile), dv.embed(profile, "weighted_tournament")
    assert panel.yes.tolist() == wins[np.triu_indices(7, 1)].tolist()
    heads = set()
    for outcome in aggregate(panel, "kemeny", max_outcomes=5_040).outcomes:
        beaten = {issue.split(" > ")[holds] for issue, holds in outcome.items()}
        heads |= set(profile.candidates) - beaten
    assert sorted(heads) == dv.rule("kemeny").winners(profile)


def test_a_cycle_of_three_is_proved_smallest_among_hundreds_of_claims():
    profile = dv.sample("impartial", candidates=40, voters=101, size=1, seed=0)[0]
    verdict = aggregate(Panel.from_profile(profile), "majority")
    assert (len(verdict.clash), verdict.clash_is_smallest) == (3, True)


def test_kemeny_on_300_issues_agrees_with_an_integer_program():
    from scipy.optimize import Bounds, LinearConstraint, milp

    profile = dv.sample("impartial", candidates=25, voters=1_000, size=1, seed=0)[0]
    panel, wins = Panel.from_profile(profile), dv.embed(profile, "weighted_tournament")
    column = {pair: index for index, pair in enumerate(combinations(range(25), 2))}
    triangles = np.zeros((2_300, 300))
    for row, (a, b, c) in zip(triangles, combinations(range(25), 3), strict=True):
        row[[column[a, b], column[b, c], column[a, c]]] = 1, 1, -1
    optimum = milp(
        [wins[b, a] - wins[a, b] for a, b in column],
        constraints=LinearConstraint(triangles, 0, 1),
        integrality=1,
        bounds=Bounds(0, 1),
        options={"mip_rel_gap": 0},
    )
    results = judge(panel, ["majority", "kemeny"]).results
    assert len(results["majority"].clash) == 3
    assert results["kemeny"].score == round(optimum.fun) + sum(wins[pair] for pair in column)
