# The workflow's baselines have no wheels for later Pythons, so take the first on the path that they support.
supported = $(shell $(1) -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 14))' 2>/dev/null && echo $(1))
PYTHON ?= $(firstword $(foreach python,python3 python3.13 python3.12 python3.11,$(call supported,$(python))))
NEEDS_PYTHON = $(if $(and $(PYTHON),$(call supported,$(PYTHON))),,$(error The workflow needs Python 3.11, 3.12 or 3.13. \
	Install one, and if it is not on the path, give it as PYTHON=FILE. The library alone also runs on later ones))
SCALE ?= quick

UV := build/uv/bin/uv
BIN := .venv/bin
READY := .venv/.synced
NODE_READY := $(if $(shell command -v npm),node_modules/.package-lock.json)

.PHONY: results test test-library test-workflow test-smoke test-planning test-lowest test-newest lint canaries relock env lock

results: $(READY)
	$(BIN)/snakemake --cores all --config scale=$(SCALE)

# The smoke workflow takes longest, and mostly one core, so the others run beside it.
test: lint
	$(MAKE) --jobs 2 --keep-going test-smoke test-library test-planning test-lowest test-newest

test-library: $(READY) $(NODE_READY)
	$(BIN)/pytest --quiet --ignore tests/workflow

test-workflow: test-smoke test-planning

test-smoke: $(READY)
	$(BIN)/pytest --quiet tests/workflow/test_smoke.py

test-planning: $(READY)
	$(BIN)/pytest --quiet tests/workflow --ignore tests/workflow/test_smoke.py

# The lock hides changes in the readers' libraries, so these two test a plain install without it.
test_readers = $(UV) pip install --quiet --python $(1) pytest openpyxl && $(1)/bin/pytest --quiet -p no:cacheprovider tests/io

# With the oldest version that pyproject.toml allows of each dependency. It also fits once.
test-lowest: | $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) build/lowest
	$(UV) pip install --quiet --python build/lowest --resolution lowest-direct .
	build/lowest/bin/python tests/lowest_versions.py
	$(call test_readers,build/lowest)

test-newest: | $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) build/newest
	$(UV) pip install --quiet --python build/newest --upgrade .
	$(call test_readers,build/newest)

# After raising a revision in workflow/config.
canaries: $(READY)
	POLYTOPIC_RECORD_CANARIES=1 $(BIN)/pytest --quiet tests/canaries

# After a change to the readers of the real corpora. It needs their data.
relock: $(READY)
	PYTHONPATH=workflow $(BIN)/python -m experiments.relock $(CORPORA)

lint: $(READY) $(NODE_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy src workflow/experiments
	$(BIN)/lint-imports --no-cache
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint
	$(if $(NODE_READY),npm run --silent lint,@echo "The report's scripts were not checked: that needs npm.")

env: $(READY)

# After an edit to the dependencies. environment.yml reads the exported pins.
lock: | $(UV)
	$(UV) lock
	$(UV) export --quiet --all-extras --no-hashes --no-emit-project --no-annotate --no-header \
		--output-file workflow/constraints.txt

$(READY): pyproject.toml uv.lock | $(UV)
	$(NEEDS_PYTHON)
	$(UV) sync --frozen --all-extras --compile-bytecode --python $(PYTHON)
	touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

$(UV):
	$(NEEDS_PYTHON)
	$(PYTHON) -m venv build/uv
	build/uv/bin/pip install --quiet "uv>=0.13,<0.14"
