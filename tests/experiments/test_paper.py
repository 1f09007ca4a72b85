import re

import numpy as np
import pytest
import scipy.optimize

import deepvoting as dv
from deepvoting.experiments import paper
from deepvoting.experiments.paper import floors
from deepvoting.experiments.paper.recipe import as_printed
from deepvoting.experiments.study import Study
from deepvoting.learning.evaluation import rule_loss
from deepvoting.learning.schedules import Plateau


def test_the_study_is_the_papers():
    cells = [cell.settings for cell in paper.paper_study(quick=False).cells if cell.task == "paper"]
    tables = paper.published()

    def pairs(table):
        return sorted((rule, name) for rule, row in tables[table].items() for name in row)

    retrained = [cell for cell in cells if cell.get("retraining_epochs") == 200]
    assert sorted((cell["rule"], cell["embedding"]) for cell in cells) == pairs("table2")
    assert sorted((cell["rule"], cell["embedding"]) for cell in retrained) == pairs("table5")
    assert (len(cells), len(retrained)) == (21, 13)
    assert {cell["epochs"] * (cell["profiles"] // 32) for cell in cells} == {1_500_000}


def test_the_published_figures_are_those_of_the_text(real_ballots):
    text = (real_ballots.parent.parent / "sources/deepvoting-paper.txt").read_text()
    tables = [table for name, table in paper.published().items() if name != "table1"]
    ours = [
        x for table in tables for row in table.values() for c in row.values() for x in np.ravel(c)
    ]
    assert ours == [float(figure) for figure in re.findall(r"\t(0\.\d{6})", text)]


def test_the_report_sets_our_figures_beside_the_papers(cli, tmp_path, monkeypatch):
    """The quick study, cut to one pair: the whole of it is in the benchmarks."""
    cells = [
        cell
        for cell in paper.paper_study(quick=True).cells
        if cell.settings["rule"] == "borda"
        and cell.settings.get("embedding", "tournament") == "tournament"
    ]
    monkeypatch.setattr(paper, "paper_study", lambda quick: Study(cells, []))
    assert cli("reproduce", "--quick", "--out", tmp_path)[0] == 0
    report = (tmp_path / "report.md").read_text()
    trained = float(re.search(r"\| borda \|.*?(0\.\d+)\** \(0\.066\) \|", report)[1])
    assert 0.07 < trained < 0.15  # A blind guess has 0.24.
    before = re.search(r"\| borda \| tournament \| (\S+) \| 0 \| \S+ \| (\S+) \| 0.424 \|", report)
    assert float(before[1]) > 0
    assert float(before[2]) == pytest.approx(0.66, abs=0.04)
    assert "| irv | no | **no** (?) | no |" in report
    assert all((tmp_path / name).exists() for name in re.findall(r"\]\((figure.*?)\)", report))


@pytest.mark.parametrize(("rule", "loss"), [("plurality", 0.42), ("borda", 0.66)])
def test_the_definition_as_printed_faults_rules_that_have_no_paradox(rule, loss):
    findings = dv.audit(rule, axioms=[as_printed, "participation"], size=5_000)
    assert findings[as_printed.name].loss == pytest.approx(loss, abs=0.02)
    assert findings["participation"].violations == 0


def test_the_rate_halves_on_a_plateau_down_to_its_least():
    losses = iter([5, 4, 4, 4, 4, 3, 3, 3, 3, 3, 3, 3])
    pace = Plateau(lambda network: next(losses), patience=2, least_share=0.2)
    shares = [pace(np.arange(1), 12, None)[0] for _ in range(12)]
    assert shares == [1] * 4 + [0.5] * 4 + [0.25] * 3 + [0.2]


@pytest.mark.parametrize("seed", range(5))
def test_the_nearest_lottery_is_the_linear_programs(seed):
    lotteries = dv.rule("plurality")(dv.sample(candidates=4, voters=5, size=15, seed=seed))
    pick, slack = np.tile(np.eye(4), (15, 1)), -np.eye(60)
    best = scipy.optimize.linprog(
        np.r_[np.zeros(4), np.ones(60)],
        np.block([[pick, slack], [-pick, slack]]),
        np.r_[lotteries.ravel(), -lotteries.ravel()],
        [np.r_[np.ones(4), np.zeros(60)]],
        [1],
    )
    nearest = floors.nearest_lottery(lotteries)
    assert (nearest.sum(), abs(lotteries - nearest).sum()) == pytest.approx((1, best.fun))


@pytest.mark.parametrize(("rule", "floor"), [("copeland", 0), ("borda", 0.075), ("black", 0.047)])
def test_floors_match_those_computed_independently(rule, floor):
    sample, fresh = (dv.sample(candidates=7, voters=29, size=60_000, seed=seed) for seed in (0, 1))
    guess = floors.best_guess(dv.rule(rule), sample)
    assert rule_loss(guess(fresh), dv.rule(rule)(fresh)) == pytest.approx(floor, abs=0.002)
