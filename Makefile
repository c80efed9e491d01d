PYTHON ?= python3
BIN := .venv/bin

# Build only the llama.cpp libraries that Farebird loads.
export CMAKE_ARGS += -DLLAVA_BUILD=OFF -DCMAKE_PROJECT_llama.cpp_INCLUDE="$(CURDIR)/deploy/trim-llama.cmake"

.PHONY: install demo test lint lock adapter

install: .venv/installed
	$(BIN)/farebird model prepare

demo: install
	$(BIN)/farebird chat --demo

test: install
	$(BIN)/pytest

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint requirements.lock --editable '.[dev,voice]'
	touch $@

lock: .venv/installed
	$(BIN)/pip list --format=freeze --exclude-editable --exclude pip --exclude setuptools > requirements.lock

# See training/README.md.
WORK ?= build/training
adapter: .venv/installed
	$(BIN)/pip install --constraint requirements.lock --editable '.[train]'
	GLIBC_TUNABLES=glibc.malloc.hugetlb=1 MALLOC_MMAP_THRESHOLD_=2000000000 MALLOC_TRIM_THRESHOLD_=4000000000 \
		$(BIN)/python -m training.train $(WORK) $(if $(CORPORA),--corpora $(CORPORA)) $(OPTIONS)
	cp $(WORK)/adapter.safetensors adapters/models/adapter/
