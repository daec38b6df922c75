PYTHON ?= python3
BIN := .venv/bin
REPORT := $(BIN)/stress report --seed 1 --time 40 --corpus reports/data
into = --out reports/$(1).md --out reports/$(1).svg
SWEEP := $(BIN)/stress sweep --corpus reports/data

.PHONY: demo test test-all test-lowest lint tools reports sweeps pictures

demo: .venv/installed
	$(BIN)/stress fuzz

test: lint tools
	$(BIN)/pytest -q -n auto --dist worksteal

test-all: lint test-lowest
	.ci/tools all
	STRESS_TESTS_FRESH=1 $(BIN)/pytest -q -n auto --dist worksteal -m ''

# The tests again, with each library at the lowest version that pyproject.toml allows.
test-lowest: .venv/installed tools
	$(PYTHON) -m venv --clear .venv/lowest
	sed -n 's/^ *"\(.*\)>=\(.*\)",$$/\1==\2/p' pyproject.toml > .venv/lowest/versions.txt
	.venv/lowest/bin/pip install --quiet --constraint .venv/lowest/versions.txt --editable '.[dev]'
	.venv/lowest/bin/pytest -q -n auto --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

tools:
	.ci/tools

# A solver that is named runs beyond its `only` rule until it exceeds a limit, which exits with 1.
reports: .venv/installed
	rm -rf reports/data/*/slowest reports/data/java_queues
	$(REPORT) 1697 naive.py level_bfs.py parity_bfs.py halving.py $(call into,hide_and_seek) || [ $$? = 1 ]
	$(REPORT) 12851 $(call into,hide_and_seek_2)
	$(REPORT) 13549 $(call into,hide_and_seek_3)
	$(REPORT) 13913 $(call into,hide_and_seek_4)
	$(REPORT) 17071 naive.py level_bfs.py parity_bfs.py $(call into,hide_and_seek_5) || [ $$? = 1 ]
	$(REPORT) 1697 linked_list_bfs.java array_deque_bfs.java pair_bfs.java \
	  $(call into,java_queues) --corpus reports/data/java_queues
	rm -f reports/data/*/*.in reports/data/*/*.out reports/data/*/*.json

sweeps: .venv/installed
	rm -rf reports/data/*/sweeps
	$(SWEEP) 1697 bfs.cpp --max 700 --out reports/sweeps/hide_and_seek.md
	$(SWEEP) 12851 counting_bfs.py --max 100 --out reports/sweeps/hide_and_seek_2.md
	$(SWEEP) 13549 zero_one_bfs.py --max 100 --out reports/sweeps/hide_and_seek_3.md
	$(SWEEP) 13913 parent_bfs.py --max 100 --out reports/sweeps/hide_and_seek_4.md
	$(SWEEP) 17071 level_bfs.py --max 100 --out reports/sweeps/hide_and_seek_5.md

pictures: reports
	$(BIN)/python docs/pictures/terminal.py

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@
