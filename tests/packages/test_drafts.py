"""The validator decides a package's draft."""

from random import Random

import pytest

from stress.edit.text import TextMutator
from stress.inputs import parse_format
from stress.problem import Sample
from stress.problem.packages.tex import markdown_of
from stress.statement import draft_statement, guess_format
from stress.statement.document import parse_statement
from stress.target.package.challenging import Challenger
from tests.packages.examples import KATTIS


def accepts(fmt, text):
    try:
        return bool(parse_format(fmt).parse(text, ""))
    except Exception:
        return False


def challenged(truth, examples, written, sketch=None, stated=()):
    sketch = sketch or guess_format([Sample(text, "", "") for text in examples]).sketch
    is_valid = truth if callable(truth) else lambda text: accepts(truth, text.decode())
    return Challenger(
        sketch, stated, [e.encode() for e in examples], written, is_valid
    ).challenged()


@pytest.mark.parametrize(
    ("truth", "examples", "allowed", "refused"),
    [
        ("n:1..60; a[n]:1..700", ["3\n1 2 3\n", "2\n1 2\n"], "2\n700 700\n", "1\n701\n"),
        ("n:1..60; a[n]:1..700 distinct", ["3\n1 2 3\n", "2\n5 9\n"], "2\n700 1\n", "2\n4 4\n"),
        ("n:2..700 k:1..n", ["9 2\n", "4 1\n"], "700 700\n", "5 6\n"),
        ("s:[a-z]{1..60}", ["abab\n", "bba\n", "a\n"], "z" * 60 + "\n", "z" * 61 + "\n"),
        ("s:[()]{2..60} balanced", ["(())\n", "()\n", "()(())\n"], "((()))\n", ")(\n"),
    ],
)
def test_it_keeps_what_is_required_and_nothing_else(truth, examples, allowed, refused):
    draft = challenged(truth, examples, {60, 700})
    assert (accepts(draft, allowed), accepts(draft, refused)) == (True, False), draft


def test_a_rule_that_no_draft_can_state_does_not_freeze_the_habits_of_the_tests():
    def is_valid(text):
        n, *items = map(int, text.split())
        return 1 <= n <= 60 and min(items) > 0 and sum(x * x for x in items) % 97 == 14

    draft = challenged(is_valid, ["3\n1 2 3\n", "4\n1 2 5 9\n"], {60, 97})
    assert accepts(draft, "60\n" + "7 " * 59 + "1\n"), draft


TEX = r"""
    \problemname{Tallest} % $1 \le m \le 5$
    \begin{Input}
      The input consists of:
      \begin{itemize}
        \item One line with an integer $m$
          ($1 \leq m \leq 20\,000$), the number of towers.
        \item One line with $m$ distinct integers $h_1, \ldots, h_m$ ($1 \leq h_i \leq 10^{2}$).
      \end{itemize}
    \end{Input}
    \begin{Output} Print the greatest. \end{Output}
"""


def test_a_tex_statement_is_read_and_then_challenged_too():
    draft = draft_statement(parse_statement(markdown_of(TEX), ""))
    assert "distinct" in draft.text
    truth = "m:1..2e4; h[m]:0..700"
    assert challenged(truth, ["2\n1 5\n"], {700}, draft.sketch, {"m", "h"}).endswith("h[m]:0..700")


def test_edits_of_a_text_keep_its_counts_in_step():
    mutator, text = TextMutator(Random(1), [50]), b"3\n1 2\n3 4\n5 6\n"
    mutants = [mutator.mutant(text, text).decode() for _ in range(300)]
    valid = [each for each in mutants if accepts("n:1..99; repeat n: x,y:-999..999", each)]
    assert len(valid) > 100
    assert {each.split()[0] for each in valid} >= {"1", "2", "4", "5"}


def test_inputs_that_no_format_fits_are_reached_by_edits(make):
    reading = "import sys\nrows = [line.split() for line in sys.stdin][1:]\n"
    check = "import re\nn, *rows = open(0).read().splitlines()\n"
    check += "good = [row for row in rows if re.fullmatch('([a-z]+ )*= [a-z]+', row)]\n"
    check += "exit(42 if int(n) == len(rows) == len(good) else 43)"
    files = {
        "problem.yaml": KATTIS["problem.yaml"],
        "input_validators/v.py": check,
        "submissions/accepted/a.py": reading + "print(sum(map(len, rows)))",
        "submissions/wrong_answer/b.py": reading + "print(sum(min(5, len(row)) for row in rows))",
        "data/sample/1.in": "3\n= a\na b = c\nb = d\n",
        "data/sample/1.ans": "9\n",
    }
    (finding,) = make(files)("fuzz p --cases 3000 --seed 1 --json").json["findings"]
    assert finding["source"] == "edited"
