PYTHON ?= python3
PORT ?= 5006
BIN := .venv/bin
PINNED := --quiet --constraint constraints.txt --editable
OLDEST := .venv/oldest
QUICK_TESTS := tests/test_quick.py tests/charts/test_overlay.py
# numba's cache doesn't know whether a kernel checks its bounds, so such kernels get a folder of their own.
CHECKING_BOUNDS := NUMBA_BOUNDSCHECK=1 NUMBA_CACHE_DIR=$(CURDIR)/.venv/checked-kernels OPENBLAS_NUM_THREADS=1
TOO_OLD := netloupe needs Python 3.11 or later, and $(PYTHON) is %d.%d. Name another: make run PYTHON=python3.12

.PHONY: run test suite journeys check docs oldest bench browsers

run: .venv/installed
	$(BIN)/netloupe serve --no-browser --port $(PORT)

test: .venv/installed-for-tests
	$(MAKE) --jobs 2 browsers check
	$(MAKE) --jobs 2 suite oldest docs

suite: .venv/installed-for-tests
	$(CHECKING_BOUNDS) $(BIN)/pytest --numprocesses 2 --dist loadfile --no-loadscope-reorder -m "not slow"

journeys: browsers
	$(CHECKING_BOUNDS) $(BIN)/pytest --numprocesses 2 -m slow

check: .venv/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed-for-tests
	$(CHECKING_BOUNDS) NETLOUPE_CACHE_DIR=docs/_build/cache \
		$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env docs docs/_build/html
	@echo "The site is in docs/_build/html."

# A quick set of tests, on the oldest versions that pyproject.toml allows.
oldest: .venv/installed-for-tests
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(OLDEST)
	$(BIN)/uv pip install --quiet --python $(OLDEST) --resolution lowest-direct --editable . \
		"pytest>=8.3" "hypothesis>=6.130"
	NUMBA_CACHE_DIR=$(CURDIR)/$(OLDEST)/kernels OPENBLAS_NUM_THREADS=1 $(OLDEST)/bin/pytest $(QUICK_TESTS)

bench: browsers
	$(BIN)/python -m benchmarks.features $(OPTIONS)
	$(BIN)/python -m benchmarks.page

# Chromium from PATH; else Debian's package when root; else Playwright's own. Without Firefox, one test skips.
browsers: .venv/installed-for-tests
	@command -v chromium >/dev/null || command -v chromium-browser >/dev/null \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq chromium; } \
		|| $(BIN)/playwright install chromium
	@command -v firefox >/dev/null || command -v firefox-esr >/dev/null \
		|| { [ "$$(id -u)" = 0 ] && apt-get update -qq && apt-get install -y -qq firefox-esr; } || true

# The version is checked first, so that a wrong Python leaves no .venv behind.
$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("$(TOO_OLD)" % sys.version_info[:2])'
	$(PYTHON) -m venv .venv || { rm -rf .venv; exit 1; }

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install $(PINNED) .
	touch $@

.venv/installed-for-tests: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	$(BIN)/uv pip install --compile-bytecode --python $(BIN)/python $(PINNED) ".[test]"
	touch $@ .venv/installed
