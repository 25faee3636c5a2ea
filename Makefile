PYTHON ?= python3
VENV ?= .venv
# The release that the project is tested with. `make demo TORCH=torch` takes the newest.
TORCH ?= torch==2.13.0
DATA ?= data

BIN := $(VENV)/bin

WEIGHTS := reranker/legalretrieve_reranker/weights

.PHONY: demo install test lint quality weights

demo: $(VENV)/.product
	$(BIN)/legalretrieve demo

install: $(VENV)/.development

test: install
	$(BIN)/pytest

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# DATA is a folder of the public sets: see docs/training.md.
quality: install
	$(BIN)/python benchmarks/quality.py '$(DATA)' --check

weights: install
	rm -rf build/weights/*
	$(BIN)/legalretrieve train all '$(DATA)' --out build/weights
	cp -R build/weights/. $(WEIGHTS)

$(VENV)/.product: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit("Python 3.11 or later is needed: set PYTHON" if sys.version_info < (3, 11) else 0)'
	$(PYTHON) -m venv $(VENV)
	deploy/install-torch.sh $(BIN)/python '$(TORCH)'
	$(BIN)/pip install --quiet --no-compile --editable .
	@touch $@

$(VENV)/.development: $(VENV)/.product
	$(BIN)/pip install --quiet --no-compile --editable '.[dev]'
	@touch $@
