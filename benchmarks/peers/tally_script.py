"""What a user of pref_voting would write in place of `deepvoting tally FILE`."""

import sys

from pref_voting import voting_methods as methods
from pref_voting.io.readers import preflib_to_profile

profile = preflib_to_profile(sys.argv[1])
profile.use_extended_strict_preference()
print("Condorcet winner", profile.condorcet_winner())
# Its plurality rule refuses a tie at the top of a ballot.
firsts = profile.tops_scores(score_type="split")
print("Plurality", max(firsts, key=firsts.get))
for name in [
    "borda",
    "copeland",
    "beat_path",
    "minimax",
    "split_irv",
    "blacks",
    "ranked_pairs_tb",
    "leximax",
]:
    print(name, getattr(methods, name)(profile))
