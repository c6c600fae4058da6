PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist worksteal

export DENO_NO_UPDATE_CHECK := 1

.PHONY: run test test-all check format bench pins

run: .venv/installed
	@exec $(BIN)/bayeskeep serve

test: .venv/installed-dev
	$(PYTEST) -m "not slow" $(ARGS)

test-all: .venv/installed-dev
	$(PYTEST) $(ARGS)

check: .venv/installed-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/djlint templates --lint --check
	@! grep -rnE --include='*.html' '.{161}' templates || { echo 'These lines pass 160 characters.'; exit 1; }
	$(BIN)/deno lint
	$(BIN)/deno fmt --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: .venv/installed-dev
	$(BIN)/ruff check --fix-only
	$(BIN)/ruff format
	$(BIN)/deno fmt
	$(BIN)/djlint templates --reformat --quiet --warn

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ARGS)

# pyproject.toml lists the dependencies. requirements.txt pins the versions that were tested.
pins: .venv/installed-dev
	$(BIN)/pip freeze --exclude-editable > requirements.txt

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint requirements.txt --editable .
	@touch $@

.venv/installed-dev: pyproject.toml requirements.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint requirements.txt --editable '.[dev]'
	@touch $@ .venv/installed
