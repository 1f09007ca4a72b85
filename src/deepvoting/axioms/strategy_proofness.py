"""No voter gains by misreporting their ballot."""

import math
from collections.abc import Iterator
from itertools import islice, permutations

import numpy as np

from deepvoting.axioms.base import Axiom, Cases, Search, Story
from deepvoting.axioms.edits import VoterEdit, cast_ballots
from deepvoting.axioms.voters import prefix_gain, raises, raises_breadth, tell_gain
from deepvoting.profile import Profile

_REPORTS_AT_ONCE = 5_040


def _every_report(batch: Profile, search: Search) -> Iterator[Cases]:
    rankings = permutations(range(len(batch.candidates)))
    while len(reports := np.array(list(islice(rankings, _REPORTS_AT_ONCE)), batch.ranks.dtype)):
        for election, ballot in cast_ballots(batch, edits_each=len(reports)):
            reported = np.tile(reports, (len(ballot), 1))
            election, ballot = election.repeat(len(reports)), ballot.repeat(len(reports))
            facts = {"ballot": batch.ranks[election, ballot], "reported": reported}
            yield Cases(election, (VoterEdit(ballot, reported),), facts)


def _explain(story: Story) -> str:
    return tell_gain(story, f"reports {story.ballot(story.facts['reported'])}")


strategy_proofness = Axiom(
    "strategy_proofness",
    "no voter gains by swapping two neighbours on their ballot",
    raises,
    prefix_gain,
    _explain,
    raises_breadth,
)

strategy_proofness_full = Axiom(
    "strategy_proofness_full",
    "no voter gains by reporting any other complete ranking",
    _every_report,
    prefix_gain,
    _explain,
    lambda m, counts, exhaustive: len(counts) * math.factorial(m),
)
