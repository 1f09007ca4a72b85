PYTHON ?= python3
BIN := .venv/bin
PEERS := .venv-peers
OTHER_PEERS := $(patsubst benchmarks/peers/requirements-%.txt,.venv-%/installed-peer,\
	$(wildcard benchmarks/peers/requirements-*.txt))

.PHONY: install demo test lint wheel peers bench showup

install: .venv/installed

demo: .venv/installed
	mkdir -p build
	$(BIN)/deepvoting learn schulze --out build/schulze.safetensors
	$(BIN)/deepvoting tally examples/lunch.toi -r plurality -r irv -r build/schulze.safetensors

test: .venv/installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# Installs the wheel into a clean environment outside the checkout, and runs the main job from it.
wheel: .venv/installed-dev
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir dist .
	PYTHON=$(PYTHON) tests/check_install.sh $(CURDIR)/dist/deepvoting-*.whl

# The peers bring many packages, so they live in an environment of their own.
peers: $(PEERS)/installed-tests

bench: .venv/installed peers $(PEERS)/installed-benchmarks $(OTHER_PEERS)
	$(BIN)/python -m benchmarks $(ONLY)

showup: .venv/installed
	$(BIN)/deepvoting tune black --axiom participation=300 --keep condorcet --keep pareto \
		--culture mixed --culture impartial --steps 20000 --seed 0 \
		--out src/deepvoting/models/showup.safetensors

.venv/installed: pyproject.toml | .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/installed

$(PEERS)/installed-%: %/peers/requirements.txt %/peers/forced.txt | $(PEERS)
	$(PEERS)/bin/pip install --quiet --requirement $<
	$(PEERS)/bin/pip install --quiet --no-deps --ignore-requires-python -r $*/peers/forced.txt
	touch $@

.venv-%/installed-peer: benchmarks/peers/requirements-%.txt
	$(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet --requirement $<
	touch $@

.venv $(PEERS):
	$(PYTHON) -m venv $@
