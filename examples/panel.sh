#!/bin/sh
# A grant panel's clerk goes from a spreadsheet to a consistent verdict. Run it from this folder.
set -eu

echo "1. Each column's majority meets every condition for funding, and yet refuses to fund."
deepvoting judge grant-panel.csv --rule majority

echo
echo "2. Would the rules that repair this agree with each other?"
deepvoting judge grant-panel.csv --rule premise --rule kemeny --rule slater --rule young

echo
echo "3. The panel votes on the conditions and lets the decision follow."
deepvoting judge grant-panel.csv --rule premise
