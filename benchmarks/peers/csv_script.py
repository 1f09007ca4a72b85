"""From a cast vote record to its IRV winner: `csv_script.py votekit|pref_voting FILE`."""

import sys

peer, file = sys.argv[1:]
if peer == "votekit":
    from votekit.cvr_loaders import load_ranking_csv
    from votekit.elections import FastSTV

    profile = load_ranking_csv(file, [1, 2, 3, 4, 5], header_row=0, print_profile=False)
    print(FastSTV(profile, 1, tiebreak="borda").get_elected())
else:
    from pref_voting.io.readers import csv_to_profile
    from pref_voting.voting_methods import instant_runoff_for_truncated_linear_orders as irv

    print(irv(csv_to_profile(file, csv_format="rank_columns")))
