PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint benchmark

run: .venv/.run
	$(BIN)/mixlens run $(if $(CORES),--cores $(CORES)) $(ARGS)

test: .venv/.dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/snakefmt --check Snakefile rules

benchmark: .venv/.dev
	$(BIN)/python benchmarks/speed.py $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.run: pyproject.toml envs/requirements.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: pyproject.toml $(wildcard envs/*.txt) | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch .venv/.run $@
