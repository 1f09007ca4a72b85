#!/bin/sh
# From a table of scores with holes to a ranking with intervals. Run it from this folder.
set -eu

# A model that did not run a task is compared with nobody on it, and the average is no task.
deepvoting tally leaderboard.csv --scores --candidates rows --missing unknown \
    --lower-is-better perplexity --ignore Average \
    --rule schulze --bootstrap 1000 --plot "${1:-ranks.png}"
