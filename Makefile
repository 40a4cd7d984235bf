PYTHON ?= python3
PORT ?= 8000
BIN := .venv/bin

ifneq ($(shell command -v uv),)
new_venv = uv venv --quiet --python $(PYTHON) $(1)
install_in = uv pip install --quiet --compile-bytecode --python $(1)/bin/python
else
new_venv = $(PYTHON) -m venv $(1)
install_in = $(1)/bin/python -m pip install --quiet --disable-pip-version-check
endif

# Tests start many processes, and each would compile the same source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo install test test-slow test-servers test-tune lint bench requirements translations

demo: install
	$(BIN)/arena demo --port $(PORT)

install: .venv/installed

PYTEST := $(BIN)/pytest -q --numprocesses 2 --dist loadfile

test: .venv/installed-dev
	$(PYTEST) -m "not slow"

# Long simulations, real processes and browsers, the faults, and deployment.
test-slow: .venv/installed-dev
	$(PYTEST) -m slow

# What touches a database or a broker, on throwaway PostgreSQL and Redis servers.
test-servers: .venv/installed-dev
	$(BIN)/python -m testbed.servers $(PYTEST) \
		-m "not slow or django_db or slow(on_servers=True)" \
		$(addprefix --ignore=tests/,files providers stats text)

# Real fine-tuning, on small models. It downloads distilgpt2.
test-tune: .venv-tune/installed
	.venv-tune/bin/pytest -q tests/tuning/with_torch

bench: .venv-bench/installed .venv/installed-dev
	.venv-bench/bin/python -m benchmarks; missed=$$?; $(BIN)/python -m benchmarks.site && exit $$missed

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/djlint templates --lint --quiet
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

# Extracts the marked messages into arena/locale/, and compiles them. It needs GNU gettext.
translations: .venv/installed-dev
	$(BIN)/python -m tests.languages.catalogues

# Pins the newest versions that pyproject.toml allows. It needs uv.
COMPILE := uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate
requirements:
	$(COMPILE) --upgrade pyproject.toml --extra aws --extra parquet --group dev -o requirements-dev.txt
	$(COMPILE) --upgrade pyproject.toml -c requirements-dev.txt -o requirements.txt

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Blind Arena needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	$(call new_venv,.venv)

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	@echo "Installing into .venv. The first time, this takes a minute."
	@$(call install_in,.venv) -r requirements.txt -e .
	@touch $@

.venv/installed-dev: requirements-dev.txt .venv/installed
	@$(call install_in,.venv) -r requirements-dev.txt
	@touch $@

.venv-bench/installed: requirements-peers.txt pyproject.toml
	$(call new_venv,.venv-bench)
	@$(call install_in,.venv-bench) -r requirements-peers.txt -e .
	@touch $@

# Always with pip: uv would ignore a pip.conf that offers torch's much smaller CPU build.
.venv-tune/installed: requirements-tune.txt requirements-dev.txt pyproject.toml
	$(PYTHON) -m venv .venv-tune
	@.venv-tune/bin/python -m pip install --quiet --disable-pip-version-check --no-compile \
		-c requirements-dev.txt -c requirements-tune.txt -e '.[tune]' \
		aiosmtpd hypothesis pytest-django
	@touch $@
