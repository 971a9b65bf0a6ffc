# Each target installs what it needs into .venv, and again only when the dependencies change.

PYTHON ?= $(firstword $(foreach name,python3 python3.13 python3.12 python3.11,$(if $(shell \
	$(name) -c 'import sys; print("yes" * (sys.version_info >= (3, 11)))' 2>/dev/null),$(name))))
PORT ?= 8740
ARGS ?=

BIN := .venv/bin
INSTALL := -m pip install --quiet --disable-pip-version-check
NEW_VENV = $(or $(PYTHON),$(error Lapse needs Python 3.11 or later. Name yours: make PYTHON=/path/to/python)) -m venv

.PHONY: help install install-dev demo test lint bench constraints

help:
	@echo "make demo [PORT=8740]   run the dashboard with a simulated agent"
	@echo "make test [ARGS=...]    run the tests"
	@echo "make lint               check style, types, imports and migrations"
	@echo "make bench [ARGS=...]   measure ingest beside MLflow"
	@echo "make install            only install, to run $(BIN)/lapse yourself"
	@echo "make constraints        pin the newest versions of all dependencies"

install: .venv/installed
	@$(BIN)/python -m compileall -q dashboard memory_core

install-dev: .venv/installed-dev install

demo: install
	$(BIN)/lapse demo --port $(PORT)

test: install-dev
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint: install-dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/lint-imports
	export LAPSE_DATA_DIR=$$(mktemp -d) LAPSE_DATABASE_URL= && trap 'rm -r "$$LAPSE_DATA_DIR"' EXIT && \
		$(BIN)/mypy && $(BIN)/python manage.py makemigrations --check --dry-run

bench: install-dev .venv-mlflow/installed
	$(BIN)/python -m benchmarks.ingest --mlflow .venv-mlflow/bin/mlflow $(ARGS)

constraints:
	$(NEW_VENV) --clear .venv-newest
	.venv-newest/bin/python $(INSTALL) --editable '.[test,lint,bench]'
	.venv-newest/bin/python -m pip freeze --exclude-editable > constraints.txt
	rm -r .venv-newest

.venv/bin/pip .venv-mlflow/bin/pip:
	$(NEW_VENV) $(@:/bin/pip=)

.venv/installed: pyproject.toml constraints.txt | .venv/bin/pip
	@echo "Installing Lapse into .venv"
	@$(BIN)/python $(INSTALL) --constraint constraints.txt --editable .
	@touch $@

.venv/installed-dev: pyproject.toml constraints.txt | .venv/bin/pip
	@echo "Installing Lapse and its development tools into .venv"
	@$(BIN)/python $(INSTALL) --constraint constraints.txt --editable '.[test,lint,bench]'
	@touch $@ .venv/installed

.venv-mlflow/installed: | .venv-mlflow/bin/pip
	.venv-mlflow/bin/python $(INSTALL) 'mlflow==3.19.*'
	@touch $@
