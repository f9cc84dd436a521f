# Each target does all its own set-up, in .venv or in a folder of its own under build/.
PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
INTEGRATIONS := build/integrations
LOWEST := build/lowest
# On Linux, PyPI's torch brings gigabytes of CUDA. If pip knows of a CPU build, the tests take that.
CPU_TORCH ?= torch==2.13.0+cpu
# Between them, these call every library that the package depends on.
LOWEST_TESTS ?= tests/cli tests/corpus tests/decoders tests/pipeline tests/model/encoder

.PHONY: demo test lint docs torch test-integrations test-lowest

demo: $(VENV)/.base
	$(BIN)/python examples/demo.py examples/demo.txt
	$(BIN)/jointcoref resolve examples/demo.txt

test: $(VENV)/.base $(VENV)/.tools
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses auto --maxprocesses 4 --dist loadfile

lint: $(VENV)/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The manual, in build/site. A broken link fails the build.
docs: $(VENV)/.tools
	$(BIN)/mkdocs build

# The recipes of docs/integrations.md, against the real libraries.
test-integrations:
	$(MAKE) VENV=$(INTEGRATIONS) $(INTEGRATIONS)/.base
	$(INTEGRATIONS)/bin/python -m pip install --quiet --upgrade -r tests/integrations/requirements.txt
	REQUIRE_INTEGRATIONS=1 $(INTEGRATIONS)/bin/python -m pytest tests/integrations

# With each dependency at the lowest version that pyproject.toml allows.
test-lowest:
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python -m pip install --quiet uv
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) --resolution lowest-direct \
		--editable ".[accurate,dask,documents,parquet]"
	$(LOWEST)/bin/uv pip install --quiet --python $(LOWEST) pytest udapi udtools networkx pyyaml
	$(LOWEST)/bin/python -m scripts.install_base --outer=$(PYTHON)
	$(LOWEST)/bin/python -m pytest $(LOWEST_TESTS)

$(VENV)/.package: pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

$(VENV)/.tools: $(VENV)/.package
	$(BIN)/python -m pip install --quiet --editable ".[test,lint,docs]"
	touch $@

$(VENV)/.base: | $(VENV)/.package
	$(BIN)/python -m scripts.install_base --outer=$(PYTHON)
	touch $@

# For the tests that train the encoder, which skip without torch. One that is installed is kept.
torch: $(VENV)/.torch

$(VENV)/.torch: | $(VENV)/.package
	$(BIN)/python -m pip show --quiet torch 2>/dev/null \
		|| $(BIN)/python -m pip install --quiet "$(CPU_TORCH)" 2>/dev/null \
		|| $(BIN)/python -m pip install --quiet --editable ".[train]"
	touch $@
