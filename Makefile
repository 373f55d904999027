PYTHON ?= python3
NEWEST ?= python3.15
BIN := .venv/bin
TYPES := build/types/blastodds
# pip does this for any other install. Where Python may not write its own, each start would take half a second more.
BYTECODE := $(BIN)/python -m compileall -q analysis blastodds kernels reports

.PHONY: lab notebooks browser report test test-quick test-newest test-oldest test-bounds lint bench

report: .venv/installed
	$(BIN)/blastodds report -o out/report.pdf
	for study in $$(find blastodds/games -name '*.toml' | sort); do \
		$(BIN)/blastodds report $$study -o out/$$(basename $$study .toml).pdf || exit 1; \
	done

test: .venv/dev-installed
	$(BIN)/pytest -q -n auto

# For daily work: the tests that compile little and draw nothing.
test-quick: .venv/dev-installed
	$(BIN)/pytest -q -n auto tests/kernels/dice tests/kernels/geometry tests/kernels/model tests/kernels/test_stream.py \
		tests/kernels/inputs/test_real_files.py tests/kernels/choices/test_batches.py \
		tests/kernels/choices/test_random_games.py tests/analysis/stats tests/analysis/test_*.py \
		tests/analysis/results/test_odds.py tests/analysis/results/test_own_words.py \
		tests/analysis/questions/test_compare.py tests/analysis/questions/test_explain.py \
		tests/reports/test_for*.py tests/test_public_names.py

# The kernels' tests on the oldest Numba that pyproject.toml allows. It needs Python 3.11 to 3.13.
test-oldest: build/oldest/installed
	build/oldest/bin/pytest -q -n auto tests/kernels

build/oldest/installed: pyproject.toml
	$(PYTHON) -m venv build/oldest
	build/oldest/bin/python -m pip install --quiet --editable ".[dev]" "numba==0.62.0"
	touch $@

# What a step means, on the newest Python that Numba supports, which must be on the PATH. Or: NEWEST=python3.13
test-newest:
	@command -v $(NEWEST) >/dev/null || { echo "$(NEWEST) is not on the PATH. Install it, or give NEWEST=its/path."; exit 1; }
	$(NEWEST) -m venv build/newest
	build/newest/bin/python -m pip install --quiet --editable . pytest hypothesis icepool shapely
	build/newest/bin/python -m pytest -q tests/kernels/backends/test_python_meaning.py \
		tests/kernels/backends/test_outside.py tests/kernels/backends/test_random_rules.py \
		tests/kernels/backends/test_stopping.py tests/kernels/dice/test_pools.py tests/kernels/model/test_mistakes.py \
		tests/kernels/test_stream.py tests/kernels/choices tests/games

# Bounds checks do nothing against code that is already cached, so this compiles afresh.
test-bounds: .venv/dev-installed
	rm -rf build/bounds-cache
	NUMBA_BOUNDSCHECK=1 BLASTODDS_CACHE=$(CURDIR)/build/bounds-cache $(BIN)/pytest -q \
		tests/kernels tests/games/test_spread.py tests/analysis/results/test_fire_map.py

# mypy does not follow setuptools' package-dir, so it reads a tree of links laid out like the installed package.
lint: .venv/dev-installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf $(TYPES) && mkdir -p $(TYPES)
	ln -s $(CURDIR)/blastodds/* $(CURDIR)/analysis $(CURDIR)/kernels $(CURDIR)/reports $(TYPES)
	cd $(dir $(TYPES)) && $(CURDIR)/$(BIN)/mypy --config-file $(CURDIR)/pyproject.toml -p blastodds
	cd $(dir $(TYPES)) && $(CURDIR)/$(BIN)/lint-imports $(CURDIR)/pyproject.toml --no-cache

bench: .venv/dev-installed
	$(BIN)/python tests/benchmarks/run.py

lab: .venv/notebook-installed
	$(BIN)/blastodds lab notebooks

notebooks: .venv/dev-installed
	$(BIN)/python docs/run_notebooks.py

# Needs chromium and npx on the PATH. The screenshots go to out/.
browser: .venv/dev-installed
	npx --yes @biomejs/biome@2.6.9 check --error-on-warnings --config-path tests/browser \
		reports/share/page.js reports/share/page.css
	$(BIN)/pytest -q tests/browser/drive_*.py

.venv/notebook-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[notebook]"
	$(BYTECODE)
	touch $@ .venv/installed

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	$(BYTECODE)
	touch $@

.venv/dev-installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	$(BYTECODE)
	touch $@ .venv/installed
