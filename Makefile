PYTHON ?= python3
BIN := .venv/bin

.PHONY: book test test-install lab notebooks clean

book: .venv/installed
	$(BIN)/jupyter-book build . --all --warningiserror --nitpick --keep-going
	@echo "The book is built. Open $(CURDIR)/_build/html/index.html in a browser."

test: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest
	$(BIN)/pytest --nbval book

# Install the wheel and the git URL into a new environment, and use each outside the checkout.
test-install: .venv/installed-dev
	$(BIN)/pytest -m install

lab: .venv/installed
	$(BIN)/jupyter lab book/index.ipynb

# Run the notebooks and store their outputs, which nbval then holds them to.
notebooks: .venv/installed
	$(BIN)/jupyter nbconvert --to notebook --execute --inplace --ExecutePreprocessor.record_timing=False \
		$(or $(ONLY),$(wildcard book/*.ipynb book/*/*.ipynb))

clean:
	rm -rf _build

.venv/installed: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "The course needs Python 3.11 or later. Name one, as in: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

.venv/installed-dev: .venv/installed requirements-dev.txt
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@
