"""The exact rules, by name."""

from deepvoting.rules import elimination, lotteries, pairwise, positional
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
]

BASIC_RULES: tuple[Rule, ...] = (
    positional.plurality,
    positional.borda,
    pairwise.copeland,
    pairwise.schulze,
    pairwise.minimax,
    elimination.irv,
    pairwise.black,
    pairwise.ranked_pairs,
    pairwise.leximin,
)

_OTHER_RULES = (
    pairwise.minimax_wv,
    pairwise.schulze_wv,
    pairwise.ranked_pairs_wv,
    lotteries.random_dictatorship,
)

RULES = {rule.name: rule for rule in (*BASIC_RULES, *_OTHER_RULES)}

RULE_ALIASES = {"simpson_kramer": "minimax", "maximin": "minimax"}
