#!/bin/sh
# An organiser goes from a form's export to a page for the members. Run it from this folder.
set -eu

echo "1. Check how the export was read, and count it by the club's rule."
deepvoting tally form.csv --rule irv --explain

echo
echo "2. Write the page, with what other rules would have said."
deepvoting tally form.csv --rule irv --compare --html "${1:-result.html}"
