PYTHON ?= python3
SCALE ?= quick

UV := build/uv/bin/uv
BIN := .venv/bin
READY := .venv/.synced

.PHONY: results test test-library test-workflow lint env lock

results: $(READY)
	$(BIN)/snakemake --cores all --config scale=$(SCALE)

# The halves run side by side: each spends much of its time compiling on one core.
test: lint
	$(MAKE) --jobs 2 --keep-going test-library test-workflow

test-library: $(READY)
	$(BIN)/pytest --quiet --ignore tests/workflow

test-workflow: $(READY)
	$(BIN)/pytest --quiet tests/workflow

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy src
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

env: $(READY)

# After an edit to the dependencies. environment.yml reads the exported pins.
lock: | $(UV)
	$(UV) lock
	$(UV) export --quiet --all-extras --no-hashes --no-emit-project --no-annotate --no-header \
		--output-file workflow/constraints.txt

$(READY): pyproject.toml uv.lock | $(UV)
	$(UV) sync --frozen --all-extras --compile-bytecode --python $(PYTHON)
	touch $@

$(UV):
	$(PYTHON) -m venv build/uv
	build/uv/bin/pip install --quiet "uv>=0.13,<0.14"
