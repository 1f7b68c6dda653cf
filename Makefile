PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/pytest -q -n auto --maxprocesses 4 --dist worksteal

.PHONY: run test test-all snapshots lint demo bench lock clean

run: .venv/installed  ## Triage the issues in examples/ and print their comments
	@for issue in examples/*.md; do echo "== $$issue"; $(BIN)/iree-triage run $$issue || exit; done

test: .venv/installed  ## The tests that are not marked slow; the first run downloads under 3 GB of compilers
	$(PYTEST) --quick $(TESTS)

test-all: .venv/installed  ## Every test; the first run downloads about 9 GB of compilers
	$(PYTEST) $(TESTS)

snapshots: .venv/installed  ## Write the snapshots of comments and the readings of cases anew
	TRIAGE_TEST_WRITE_SNAPSHOTS=1 $(BIN)/pytest -q tests/comment/test_*snapshots.py tests/test_cases.py::test_the_case_is_read_as_recorded

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict
	$(BIN)/lint-imports

demo: .venv/installed  ## Serve the dashboard, filled from examples/
	$(BIN)/python scripts/demo.py

bench: .venv/installed
	$(BIN)/python -m benchmarks.speed

lock: .venv/installed  ## Pin every dependency anew
	echo "# Every dependency, pinned. Regenerate with: make lock" > constraints.txt
	$(BIN)/uv pip compile -q --universal --python-version 3.11 --all-extras --no-header --no-annotate pyproject.toml >> constraints.txt

clean:
	rm -rf .venv

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -c constraints.txt -e '.[dev,bench]'
	touch $@
