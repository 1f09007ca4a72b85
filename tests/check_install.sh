#!/bin/sh
# Installs its arguments (a wheel or a git URL) into a clean environment, and uses the product there.
set -eu
ballots=$(realpath "$(dirname "$0")/../examples/lunch.toi")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

"${PYTHON:-python3}" -m venv clean
clean/bin/pip install --quiet --no-compile "$@"
PATH=$folder/clean/bin:$PATH

deepvoting learn schulze --steps 200 --candidates 5 --out model.safetensors
deepvoting tally "$ballots" -r model.safetensors -r showup --html page.html >result
grep -E '^model.safetensors +Pizza' result
grep -E '^showup +Pizza' result
grep -q 'Pizza wins' page.html
! deepvoting reproduce --parquet --out paper 2>refusal || exit 1
grep -F "pip install 'deepvoting[parquet]'" refusal
