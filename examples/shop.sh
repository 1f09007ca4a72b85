#!/bin/sh
# A shop goes from a table of ratings to lists for old and new customers. The data are made up.
# Run it from this folder.
set -eu
model=$(mktemp)
trap 'rm -f "$model"' EXIT

echo "== Which method suits these ratings?"
deepvoting recommend evaluate ratings.csv --items products.csv --count 3

echo "== Fit the default on all of them"
deepvoting recommend fit ratings.csv --items products.csv --out "$model"

echo "== Lists for two old customers, with reasons"
deepvoting recommend top "$model" --user c01 --user c02 --count 3 --why

echo "== What to show beside the new Oolong, which nobody has rated"
deepvoting recommend similar "$model" --item Oolong --count 3

echo "== What to ask a new customer"
deepvoting recommend ask "$model" --form --questions 3

echo "== Their list, from the ratings in answers.csv"
deepvoting recommend ask "$model" --answers answers.csv --count 3 --why

echo "== One hamper for three customers"
deepvoting recommend top "$model" --group -u c01 -u c02 -u c04 --rule schulze --count 3
