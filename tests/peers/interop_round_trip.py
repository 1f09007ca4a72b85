"""Runs in the peers' environment, with deepvoting's source on the path."""

import json
import sys

sys.path.insert(0, json.load(sys.stdin))

from pref_voting import probabilistic_methods, voting_methods

import deepvoting as dv

linear = dv.sample(candidates=4, voters=6, size=40)
rough = dv.sample(candidates=4, voters=6, size=40, short=0.5, ties=0.2)
pairs = [
    (voting_methods.beat_path, "schulze", rough),
    (voting_methods.borda, "borda", linear),
    (probabilistic_methods.random_dictator, "random_dictatorship", linear),
]
checks = {
    "round trip": all(
        dv.from_pref_voting(dv.to_pref_voting(one)) == one.merged() for one in (*linear, *rough)
    ),
    "same lotteries": all(
        abs(dv.rule(theirs)(batch) - dv.rule(ours)(batch)).max() < 1e-12
        for theirs, ours, batch in pairs
    ),
    "audit": dv.audit(voting_methods.borda, "all", axioms="condorcet")["condorcet_winner"].holds
    is False,
    "complete ballots in training": not dv.rule(voting_methods.coombs).takes_rough_ballots,
}
json.dump(checks, sys.stdout)
