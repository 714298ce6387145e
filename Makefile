PYTHON ?= python3
BIN := .venv/bin
# The release that the tests run on, where the platform has it.
TORCH ?= 2.13.0
# allennlp-models 2.10.1 needs Python 3.10.
ALLENNLP_PYTHON ?= $(firstword $(wildcard $(HOME)/.pyenv/versions/3.10.*/bin/python) python3.10)
# PyPI's torch 1.12 has no kernels for an A100.
ALLENNLP_TORCH ?= torch==1.12.1+cu113 torchvision==0.13.1+cu113 --extra-index-url https://download.pytorch.org/whl/cu113
# The public data that the benchmarks read. docs/results.md describes the folder.
DATA ?= data

.PHONY: install test test-slow lint demo bench results allennlp

install: .venv/installed

.venv/installed: setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet torch==$(TORCH) || echo "Taking another torch that setup.cfg allows."
	$(BIN)/pip install --quiet --editable '.[dev]'
	$(BIN)/python scripts/install_spacy_model.py
	touch $@

test: install
	$(BIN)/pytest --numprocesses 2 --dist loadfile

test-slow: install
	SYNTAXBERT_TESTS=slow $(BIN)/pytest -m slow -rsP

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build
	$(BIN)/pip install --quiet --no-deps --no-build-isolation --target build/typed .
	$(BIN)/mypy
	PYTHONPATH=build/typed $(BIN)/lint-imports --no-cache --no-logo

demo: install
	$(BIN)/python examples/demo.py
	$(BIN)/python examples/verify.py

bench: install
	$(BIN)/python -m benchmarks --data $(DATA) $(FLAGS)

results: install
	$(BIN)/python -m benchmarks.headline $(DATA) $(FLAGS)

allennlp: .venv-allennlp/installed

.venv-allennlp/installed:
	$(ALLENNLP_PYTHON) -m venv .venv-allennlp
	if command -v nvidia-smi; then .venv-allennlp/bin/pip install --quiet $(ALLENNLP_TORCH); fi
	.venv-allennlp/bin/pip install --quiet allennlp-models==2.10.1 'numpy<2' 'setuptools<81'
	touch $@
