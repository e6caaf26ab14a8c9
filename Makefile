PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
FLOORS := $(VENV)/floors
MODEL := $(VENV)/model
CLIENTS := $(VENV)/clients/genai/.installed $(VENV)/clients/openinference/.installed
QUIETLY := --quiet --disable-pip-version-check
# Once, or each of pytest's workers would.
COMPILE := $(BIN)/python -m compileall -q auditor benchmarks migrations
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses 4 --dist worksteal

# They use every dependency, and take about a minute.
QUICK_TESTS := tests/settings tests/holdout tests/notifiers tests/onboarding tests/studies/bits \
	tests/daemon/test_broker.py tests/daemon/test_schedule.py tests/acceptance/test_prometheus.py \
	tests/judges/test_match.py tests/judges/test_pattern.py tests/stats/test_intervals.py \
	tests/store/test_both.py tests/store/test_copy.py tests/web/test_views.py \
	tests/targets/test_any_value.py tests/targets/test_http.py tests/judges/test_auto_models.py \
	tests/judges/test_grade.py tests/checks/test_kinds.py tests/checks/test_refusals.py

# CONFIG=..., else $AUDITOR_CONFIG or ./auditor.yaml, which auditor finds itself, else the demo.
SUBJECT = $(if $(CONFIG),--config "$(CONFIG)",$(if $(AUDITOR_CONFIG)$(wildcard auditor.yaml),,--demo))

.DEFAULT_GOAL := help
.PHONY: help coverage demo docs test test-slow test-floors test-model test-tools lint bench

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-12s %s\n", $$1, $$2}' Makefile

coverage: $(VENV)/.installed ## Audit CONFIG=FILE, else ./auditor.yaml, else the demo (flags: ARGS=...)
	@$(BIN)/auditor coverage $(SUBJECT) $(ARGS)

demo: $(VENV)/.installed ## Run the daemon on the demo, to watch a page fire and resolve
	@$(BIN)/auditor serve --demo $(ARGS)

docs: $(VENV)/.installed-dev ## Renew docs/reference/ and the config's schema from the code
	@$(BIN)/python -m docs.generate $(ARGS)

test: $(VENV)/.installed-dev $(CLIENTS) ## Run the tests, but for the few slow ones
	@$(COMPILE)
	$(PYTEST) -m "not slow" $(ARGS)

test-slow: $(VENV)/.installed-dev $(CLIENTS) ## Run the slow tests: long stories, faults and simulations
	@$(COMPILE)
	$(PYTEST) -m slow $(ARGS)

test-floors: $(FLOORS)/.installed ## Run the quick tests with each dependency at its lowest version
	PYTHONDONTWRITEBYTECODE= $(FLOORS)/bin/pytest --numprocesses 2 --dist worksteal $(QUICK_TESTS) $(ARGS)

test-model: $(VENV)/.installed-dev $(MODEL)/.server $(MODEL)/smol.gguf ## Run the tests on a real language model
	PATH="$$PATH:$(abspath $(MODEL))/llama/bin" \
	AUDITOR_TEST_MODEL="$${AUDITOR_TEST_MODEL:-$(MODEL)/smol.gguf}" $(BIN)/pytest tests/real_model $(ARGS)

test-tools: $(VENV)/.installed-dev $(CLIENTS) $(FLOORS)/.installed $(MODEL)/.server $(MODEL)/smol.gguf \
	$(VENV)/actionlint/.installed

lint: $(VENV)/.installed-dev ## Check style, types and the layers of imports
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

bench: $(VENV)/.installed-dev ## Measure speed, scale, faults, paging and judges (about two hours)
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.breakdown
	$(BIN)/python -m benchmarks.history
	$(BIN)/python -m benchmarks.window
	$(BIN)/python -m benchmarks.scrape
	$(BIN)/python -m benchmarks.workers
	$(BIN)/python -m benchmarks.faults
	$(BIN)/python -m benchmarks.soak
	$(BIN)/python -m benchmarks.paging
	$(BIN)/python -m benchmarks.live
	$(BIN)/python -m benchmarks.live_paging
	$(BIN)/python -m benchmarks.explain
	$(BIN)/python -m benchmarks.pages
	$(BIN)/python -m benchmarks.marking
	$(BIN)/python -m benchmarks.judges
	$(BIN)/python -m benchmarks.refusals
	$(BIN)/python -m benchmarks.checks
	$(BIN)/python -m benchmarks.grounded
	$(BIN)/python -m benchmarks.correction

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("auditor needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	@$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml | $(BIN)/pip
	@echo "Installing auditor in $(VENV) ..." >&2
	@$(BIN)/pip install $(QUIETLY) --editable . >&2
	@touch $@

$(VENV)/.installed-dev: pyproject.toml | $(BIN)/pip
	@echo "Installing auditor and its development tools in $(VENV) ..." >&2
	@$(BIN)/pip install $(QUIETLY) --editable '.[dev]' >&2
	@touch $@ $(VENV)/.installed

$(FLOORS)/.installed: pyproject.toml .ci/floors.py | $(BIN)/pip
	@echo "Installing auditor with its oldest dependencies in $(FLOORS) ..." >&2
	@$(PYTHON) -m venv $(FLOORS)
	@$(PYTHON) .ci/floors.py > $(FLOORS)/floors.txt
	@$(FLOORS)/bin/pip install $(QUIETLY) --no-compile --constraint $(FLOORS)/floors.txt --editable '.[dev]' >&2
	@touch $@

# Apart from auditor, as the exporter pins opentelemetry-proto, and from each other, as
# opentelemetry-instrument turns on every instrumentation that it finds.
$(VENV)/clients/%/.installed: tests/acceptance/clients/%.txt | $(BIN)/pip
	@echo "Installing an instrumented client in $(@D) ..." >&2
	@$(PYTHON) -m venv $(@D)
	@$(@D)/bin/pip install $(QUIETLY) --requirement $< >&2
	@touch $@

# With shellcheck beside it, actionlint checks the workflow's scripts too.
$(VENV)/actionlint/.installed: | $(BIN)/pip
	@if command -v micromamba >/dev/null; then \
		echo "Installing actionlint in $(@D) ..." >&2; \
		micromamba create --quiet --yes --prefix "$(abspath $(@D))" \
			--override-channels --channel conda-forge actionlint shellcheck >&2 && touch $@; \
	elif ! command -v actionlint >/dev/null; then \
		echo "The test of config/github-actions.yml needs actionlint, or micromamba to install it." >&2; \
	fi

$(MODEL)/.server: | $(BIN)/pip
	@mkdir -p $(MODEL)
	@if command -v llama-server >/dev/null; then :; \
	elif command -v micromamba >/dev/null; then \
		echo "Installing llama.cpp in $(MODEL) ..." >&2; \
		micromamba create --quiet --yes --prefix "$(abspath $(MODEL))/llama" \
			--override-channels --channel conda-forge 'llama.cpp=*=cpu*' >&2 && touch $@; \
	else \
		echo "The tests on a real model need llama.cpp's llama-server, or micromamba to install it." >&2; \
	fi

$(MODEL)/smol.gguf: tests/real_model/convert.py | $(BIN)/pip
	@echo "Converting SmolLM2-135M-Instruct to $@ ..." >&2
	@$(PYTHON) -m venv $(MODEL)/convert
	@$(MODEL)/convert/bin/pip install $(QUIETLY) --no-compile gguf huggingface_hub safetensors ml_dtypes >&2
	@$(MODEL)/convert/bin/python $< HuggingFaceTB/SmolLM2-135M-Instruct $@.part
	@mv $@.part $@
