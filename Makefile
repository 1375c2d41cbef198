PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
# Many tests wait for a limit, so three workers for two cores keep both busy.
WORKERS ?= $(shell $(PYTHON) -c "import os; print(os.cpu_count() * 3 // 2)")
# Without byte code, each worker would compile pytest and every test again.
PYTEST = PYTHONDONTWRITEBYTECODE= $(BIN)/pytest -n $(WORKERS) --dist worksteal

.PHONY: benchmark test test-quick test-windows lint lock

test: $(VENV)/installed
	$(PYTEST)

test-quick: $(VENV)/installed
	$(PYTEST) -m "not slow" --every 20 tests

# Not in CI: it needs Wine and micromamba, and downloads a Windows Python.
test-windows:
	$(PYTHON) tests/windows/under_wine.py

lint: $(VENV)/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	PYTHONPATH=src $(BIN)/lint-imports

# The lock lists every dependency. --no-deps also keeps out those of the test oracle,
# from which the tests take one executable.
$(VENV)/installed: requirements.lock tests/oracles.lock
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-deps --no-compile -r requirements.lock -r tests/oracles.lock
	touch $@

# For Korf's puzzles too: make benchmark ARGS="--korf FILE"
benchmark: $(VENV)/installed
	$(BIN)/pip install --quiet -r benchmarks/peers.txt
	$(BIN)/python -m benchmarks $(ARGS)

lock:
	uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		--group dev pyproject.toml --output-file requirements.lock
