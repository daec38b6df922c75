"""One problem as each judge would show it, in each way that a user may save it."""

import io
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from stress.errors import StressError
from stress.statement import draft_statement, load_statement
from stress.statement.document.source import SIZE_LIMIT
from tests.target.pages import page

ATCODER = r"""<!DOCTYPE html><html><head><title>B - Kites</title><script>var N = 7;</script></head>
<body><nav><a>Tasks</a></nav><span class="h2">B - Kites</span>
<p>Time Limit: 3 sec / Memory Limit: 256 MiB</p>
<div id="task-statement"><span class="lang"><span class="lang-ja">
<section><h3>入力</h3><p>入力は次の形式で与えられる。</p><pre><var>N</var></pre></section></span>
<span class="lang-en"><section><h3>Problem Statement</h3><p>Kites fly.</p></section>
<section><h3>Constraints</h3><ul><li><var>1 \leq N \leq 2 \times 10^5</var></li>
<li><var>0 \leq A_i &lt; 10^9</var></li></ul></section>
<section><h3>Input</h3><p>The input comes in the following format:</p>
<pre><var>N</var>
<var>A_1</var> <var>\ldots</var> <var>A_N</var>
</pre></section><section><h3>Output</h3><p>Print the height.</p></section>
<section><h3>Sample Input 1</h3><pre>2
5 6
</pre></section><section><h3>Sample Output 1</h3><pre>11
</pre><p>Five and six make eleven.</p></section></span></span></div></body></html>"""

CODEFORCES = r"""<!DOCTYPE html><html><body><div class="problem-statement"><div class="header">
<div class="title">B. Kites</div>
<div class="time-limit"><div class="property-title">time limit per test</div>3 seconds</div>
<div class="memory-limit"><div class="property-title">memory limit per test</div>256 megabytes</div>
<div class="input-file"><div class="property-title">input</div>standard input</div>
<div class="output-file"><div class="property-title">output</div>standard output</div></div>
<div><p>Kites fly.</p></div><div class="input-specification"><div class="section-title">Input</div>
<p>The first line contains an integer $$$N$$$ ($$$1 \le N \le 2 \cdot 10^5$$$).</p>
<p>The second line contains $$$N$$$ integers $$$A_1, \ldots, A_N$$$ ($$$0 \le A_i &lt; 10^9$$$).</p>
</div><div class="output-specification"><div class="section-title">Output</div>
<p>Print the height.</p></div><div class="sample-tests"><div class="section-title">Example</div>
<div class="sample-test"><div class="input"><div class="title">Input</div><pre>
<div class="test-example-line">2</div><div class="test-example-line">5 6</div></pre></div>
<div class="output"><div class="title">Output</div><pre>11<br></pre></div></div></div>
</div></body></html>"""

BAEKJOON = """<!DOCTYPE html><html><body><h1><span id="problem_title">Kites</span></h1>
<table id="problem-info"><tr><th>시간 제한</th><th>메모리 제한</th><th>제출</th></tr>
<tr><td>3 초</td><td>256 MB</td><td>12</td></tr></table>
<h2>문제</h2><div id="problem_description"><p>연이 난다.</p></div>
<h2>입력</h2><div id="problem_input"><p>첫째 줄에 N(1 ≤ N ≤ 200,000)이 주어진다.</p>
<p>둘째 줄에 A<sub>1</sub>, ..., A<sub>N</sub>이 주어진다.
(0 ≤ A<sub>i</sub> &lt; 10<sup>9</sup>)</p></div>
<h2>출력</h2><div id="problem_output"><p>높이를 출력한다.</p></div>
<h2>예제 입력 1 <button>복사</button></h2><pre class="sampledata" id="sample-input-1">2
5 6
</pre><h2>예제 출력 1 <button>복사</button></h2><pre class="sampledata" id="sample-output-1">11
</pre></body></html>"""

PASTED = """B. Kites
time limit per test3 seconds
memory limit per test256 megabytes
Kites fly.

Input
The first line contains an integer N (1≤N≤2⋅105).

The second line contains N integers A1,A2,…,AN (0≤Ai<109).

Output
Print the height.

Example
InputCopy
2
5 6
OutputCopy
11
"""


@pytest.fixture
def load(tmp_path):
    def saved(content):
        path = tmp_path / "problem"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return load_statement(str(path))

    return saved


def assert_kites(statement):
    draft = draft_statement(statement)
    assert (draft.text, list(draft.unread)) == ("N:1..2e5; A[N]:0..1e9-1", [])
    assert (statement.title, statement.time_limit, statement.memory_limit) == ("Kites", 3, 256)
    assert [(s.input.strip(), s.output.strip()) for s in statement.samples] == [("2\n5 6", "11")]


@pytest.mark.parametrize("text", [ATCODER, CODEFORCES, BAEKJOON, PASTED], ids=range(4))
@pytest.mark.parametrize(("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n")])
def test_every_judge_gives_the_same_problem(load, text, encoding, line_end):
    assert_kites(load(text.replace("\n", line_end).encode(encoding)))


def test_powers_that_were_lost_in_copying_are_declared_as_guesses(load):
    guesses = " ".join(draft_statement(load(PASTED)).guesses)
    assert "105 in the copied text is taken to be 10^5" in guesses
    assert not draft_statement(load(CODEFORCES)).guesses


def test_a_page_names_its_judge(load):
    assert (load(BAEKJOON).judge, load(ATCODER).judge) == ("boj", "atcoder")


def test_a_formula_that_is_a_picture_is_unread(load):
    picture = 'It holds that <img class="tex-formula" src="f.png">.</p>\n</div>'
    statement = load(CODEFORCES.replace("</p>\n</div>", f" {picture}"))
    assert any("It holds that" in sentence for sentence in draft_statement(statement).unread)


def test_a_dash_reads_standard_input(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(PASTED.encode())))
    assert_kites(load_statement("-"))


def test_a_url_is_fetched_and_a_refusal_says_to_save_the_page(tmp_path):
    (tmp_path / "b.html").write_text(ATCODER, encoding="utf-8")
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)
    ) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        try:
            assert_kites(load_statement(f"http://127.0.0.1:{site.server_port}/b.html"))
            with pytest.raises(StressError, match="HTTP 404") as refusal:
                load_statement(f"http://127.0.0.1:{site.server_port}/c.html")
        finally:
            site.shutdown()
    assert "save the page" in refusal.value.remedy


REFUSED = {
    "empty": b" \n",
    "PDF": b"%PDF-1.7\n",
    "binary": b"\x7fELF\x02\x01\x01\0\0\0",
    "source code": b"#include <cstdio>\nint main() {}\n",
    "log in": b"<html><title>Sign in</title><input type=password></html>",
    "no statement": b"Buy flour.\n",
    "over 4 MB": b"x" * (SIZE_LIMIT + 1),
}


@pytest.mark.parametrize(("cause", "content"), REFUSED.items(), ids=REFUSED)
def test_what_is_no_statement_is_refused_with_its_cause(load, cause, content):
    with pytest.raises(StressError, match=cause):
        load(content)


@pytest.mark.parametrize(
    ("output", "terms"),
    [
        ("", {}),
        ("An absolute or relative error of at most $10^{-6}$ is allowed.", {"float_tol": 1e-6}),
        ("절대/상대 오차는 $10^{-2}$까지 허용한다.", {"float_tol": 1e-2}),
        ("You may print each letter in any case.", {"ignore_case": True}),
        ("If several ways are best, print any of them.", {"many_answers": True}),
        ("Print a positive integer that is a divisor of N, or -1.", {"many_answers": True}),
        ("Print the answer. If there are such days, choose one such day.", {"many_answers": True}),
        ("答えが複数あれば、どれを出力してもよい。", {"many_answers": True}),
        ("방법이 여럿이면 아무거나 출력한다.", {"many_answers": True}),
        ("If some $k$ works, print such a $k$.", {"many_answers": True}),
        ("Do not print any extra spaces.", {}),
        ("Flush the output after each question.", {"interactive": True}),
    ],
)
def test_the_terms_of_judging(load, output, terms):
    statement = load(page(output=output))
    found = {
        "float_tol": statement.float_tol,
        "ignore_case": statement.ignore_case,
        "many_answers": bool(statement.many_answers),
        "interactive": bool(statement.interactive),
    }
    assert {name: value for name, value in found.items() if value} == terms


def test_moves_in_any_order_are_not_several_answers(load):
    assert not load(page(story="He may weigh them in any order.")).many_answers


@pytest.mark.parametrize(
    ("bound", "cause"),
    [
        ("9" * 50_000, "a longer number"),
        (", ".join(f"x{i}" for i in range(3000)), "more variables"),
    ],
    ids=["digits", "variables"],
)
def test_what_no_statement_holds_is_refused(tmp_path, bound, cause):
    text = f"## Input\n\nThe first line contains $n$ ($1 \\le n \\le {bound}$).\n"
    (path := tmp_path / "s.md").write_text(text)
    with pytest.raises(StressError, match=cause):
        load_statement(str(path))
