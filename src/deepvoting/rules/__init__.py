"""The exact rules, by name."""

from deepvoting.rules import elimination, kemeny, locking, lotteries, pairwise, paths, positional
from deepvoting.rules.base import BallotRule, EmbeddingRule, Rule
from deepvoting.rules.function import FunctionRule

__all__ = [
    "BASIC_RULES",
    "RULES",
    "RULE_ALIASES",
    "BallotRule",
    "EmbeddingRule",
    "FunctionRule",
    "Rule",
    "is_listed",
    "listed_rule",
]

BASIC_RULES: tuple[Rule, ...] = (
    positional.plurality,
    positional.borda,
    pairwise.copeland,
    paths.schulze,
    pairwise.minimax,
    elimination.irv,
    pairwise.black,
    locking.ranked_pairs,
    pairwise.leximin,
)

_OTHER_RULES = (
    positional.anti_plurality,
    positional.bucklin,
    elimination.plurality_with_runoff,
    elimination.coombs,
    elimination.baldwin,
    elimination.nanson,
    elimination.smith_irv,
    elimination.benham,
    pairwise.smith_set,
    pairwise.uncovered_set,
    paths.split_cycle,
    paths.stable_voting,
    locking.river,
    kemeny.kemeny,
    pairwise.minimax.by_winning_votes(),
    paths.schulze.by_winning_votes(),
    locking.ranked_pairs_wv,
    lotteries.maximal_lottery,
    lotteries.random_dictatorship,
)

RULES = {rule.name: rule for rule in (*BASIC_RULES, *_OTHER_RULES)}

RULE_ALIASES = {
    "simpson_kramer": "minimax",
    "maximin": "minimax",
    "veto": "anti_plurality",
    "runoff": "plurality_with_runoff",
    "smith": "smith_set",
    "uncovered": "uncovered_set",
}


def listed_rule(name: str) -> Rule | None:
    """The rule that has exactly this name, which for a scoring rule spells out its points."""
    if name.startswith(positional.SCORING_PREFIX):
        return positional.scoring_rule(name.partition(":")[2].split(","))
    return RULES.get(name)


def is_listed(rule: Rule) -> bool:
    """Whether its name alone finds it again."""
    return RULES.get(rule.name) is rule or rule.name.startswith(positional.SCORING_PREFIX)
