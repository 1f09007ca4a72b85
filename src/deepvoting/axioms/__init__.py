"""The axioms, by name."""

from deepvoting.axioms import (
    clones,
    exclusions,
    independence,
    monotonicity,
    neutrality,
    participation,
    reinforcement,
    reversal,
    strategy_proofness,
)
from deepvoting.axioms.base import Axiom

__all__ = ["AXIOMS", "AXIOM_ALIASES", "USUAL_AXIOMS", "Axiom"]

USUAL_AXIOMS = (
    participation.participation,
    strategy_proofness.strategy_proofness,
    monotonicity.monotonicity,
    reinforcement.reinforcement,
    clones.clones,
    independence.iia,
    reversal.reversal_symmetry,
    neutrality.neutrality,
    exclusions.condorcet_winner,
    exclusions.condorcet_loser,
    exclusions.smith,
    exclusions.majority,
    exclusions.pareto,
)

AXIOMS = {
    axiom.name: axiom for axiom in (*USUAL_AXIOMS, strategy_proofness.strategy_proofness_full)
}

AXIOM_ALIASES = {
    "condorcet": "condorcet_winner",
    "no_show": "participation",
    "strategyproofness": "strategy_proofness",
    "consistency": "reinforcement",
    "independence_of_clones": "clones",
    "independence_of_irrelevant_alternatives": "iia",
    "reversal": "reversal_symmetry",
}
