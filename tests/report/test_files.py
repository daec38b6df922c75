import csv
import json
import os
import re
import shlex
import shutil
import subprocess
from html import escape, unescape
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from tests.shell import Shell

NAME = "=1+1 <img src=x onerror=alert(1)> *a* | $x$ 한글 _b_.py"
PROBE = """
<script>
const all = (selector) => [...document.querySelectorAll(selector)];
parent.document.title = JSON.stringify({
  overflow: document.documentElement.scrollWidth - innerWidth,
  plots: all(".curves svg").map((e) => e.getBoundingClientRect()).map((b) => [b.top, b.width]),
  names: all("tbody th").map((e) => e.textContent.trim().slice(2)),
  links: all("svg a").map((e) => !!document.querySelector(e.getAttribute("xlink:href"))),
  maps: all(".maps svg").length,
  images: document.images.length,
  fetched: performance.getEntriesByType("resource").length,
  text: all("svg text").map((e) => e.textContent).join("|"),
});
</script>
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("report"))
    for name in (NAME, "plain_name.py"):
        shell.write(name, "print(sum(range(int(input().split()[0]))))  # <img src=x> `*`")
    outs = " ".join(f"--out out/r.{kind}" for kind in ("md", "csv", "json", "html", "svg"))
    run = shell(f"report {shlex.quote(NAME)} plain_name.py --input n,k:1..3e5 --time 0 {outs}")
    assert run.status == 0, run.err
    return shell.folder / "out"


def test_names_stay_text_in_a_spreadsheet(folder):
    rows = list(csv.DictReader((folder / "r.csv").read_text("utf-8").splitlines()))
    assert [row["name"] for row in rows] == [f"'{NAME}", "plain_name.py"]
    assert float(rows[0]["cpu_ms_max"]) > 0
    assert list(rows[0])[12:15] == ["growth", "slowest_input_file", "problem"]  # as released


def test_names_stay_text_in_markdown(folder):
    html = MarkdownIt().enable("table").render((folder / "r.md").read_text("utf-8"))
    table = ElementTree.fromstring(html[html.index("<table>") : html.index("</table>") + 8])
    assert [row[0].text for row in table.find("tbody")] == [NAME, "plain_name.py"]


def test_the_json_file_and_the_picture_name_each_solver(folder):
    assert json.loads((folder / "r.json").read_text())["solvers"][0]["name"] == NAME
    assert NAME in ElementTree.parse(folder / "r.svg").getroot().itertext()


@pytest.mark.parametrize(("width", "side_by_side"), [(1200, True), (360, False)])
def test_the_page_works_offline_wide_and_narrow(folder, tmp_path, width, side_by_side):
    browsers = ("chromium", "chromium-browser", "google-chrome")
    browser = next(filter(None, map(shutil.which, browsers)), None)
    assert browser, "install Chromium: apt install chromium"
    page = escape((folder / "r.html").read_text("utf-8") + PROBE)
    frame = tmp_path / "frame.html"
    frame.write_text(
        f'<meta charset=utf-8><iframe width={width} srcdoc="{page}"></iframe>', "utf-8"
    )
    flags = ["--headless", "--disable-gpu", "--disable-background-networking", "--no-first-run"]
    flags += [
        "--disable-component-update",
        "--disable-quic",
        "--disable-sync",
        "--host-resolver-rules=MAP * ~NOTFOUND",
    ]
    flags += ["--no-sandbox"] * (os.geteuid() == 0)  # it does not start as root otherwise
    command = [browser, *flags, f"--user-data-dir={tmp_path}", "--dump-dom", frame.as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120).stdout
    seen = json.loads(unescape(re.search("<title>(.*?)</title>", dom)[1]))
    (top, first), (other_top, _), _ = seen["plots"]
    assert (top == other_top, first > 280) == (side_by_side, True)
    assert (seen["names"], seen["images"], seen["fetched"]) == ([NAME, "plain_name.py"], 0, 0)
    assert seen["overflow"] <= 0
    assert (seen["maps"], set(seen["links"])) == (3, {True})
    assert "limit 2,000 ms" in seen["text"]
    assert "limit 512 MB" in seen["text"]


def test_a_campaign_writes_markdown_and_junit(sums):
    sums.array_solver("right.py", "print(sum(a))")
    sums.array_solver("wrong.py", r"print('``` ]]> <b>\x1b[2J\0' if n > 1 else sum(a))")
    assert sums("fuzz right.py wrong.py --cases 300 --out f.xml --out f.md").status == 1
    assert sums("replay right.py wrong.py --out r.xml").status == 1
    for name in ("f.xml", "r.xml"):
        root = ElementTree.parse(sums.folder / name).getroot()
        right, wrong = root.iter("testcase")
        assert (root.get("tests"), root.get("failures"), list(right)) == ("2", "1", [])
        assert "``` ]]> <b>\\x1b[2J" in wrong.find("failure").text
    summary = (sums.folder / "f.md").read_text("utf-8")
    assert summary.startswith("# home: failed\n\n````text\n✗ wrong.py: wrong answer")


def test_an_unknown_kind_of_report_is_refused_before_the_work(sums):
    sums("fuzz ref.py --out r.html").refused("r.html", ".md, .xml and .json")
    sums("report ref.py --out r.xml").refused("r.xml", ".html")
