"""New tests as files, in the layout of their package."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from xml.sax.saxutils import quoteattr

from stress.problem import Layout, Problem
from stress.problem.template import write_new


@dataclass(frozen=True)
class NewTest:
    input: bytes
    answer: bytes
    reasons: tuple[str, ...]

    @property
    def why(self) -> str:
        return "; ".join(self.reasons)


def write_tests(
    problem: Problem, tests: Iterable[NewTest], folder: Path
) -> Iterator[tuple[Path, NewTest]]:
    """Each as it comes, with its input's path. The folder can be copied over the package."""
    for test, names in zip(tests, _free_names(problem, folder), strict=False):
        given, answer, about = (folder / name for name in names)
        texts = {answer: test.answer.decode(errors="replace")}
        texts[about] = _description(about.suffix, test.why)
        write_new(texts | {given: test.input.decode(errors="replace")})
        yield given, test


def _free_names(problem: Problem, folder: Path) -> Iterator[tuple[str, str, str]]:
    """An input, its answer and its description. Neither the package nor the folder has them."""
    package, homes = problem.package, (folder, problem.folder or folder)
    for number in count(1):
        stem, suffixes = f"stress_{number:02}", (".in", ".out", ".desc")
        if package and package.layout is Layout.POLYGON:
            stem, suffixes = f"tests/{int(package.new_tests) + number - 1:02}", ("", ".a", ".xml")
        elif package and package.layout is not Layout.TESTCASE_AC:
            stem = f"{package.new_tests}/{stem}"
            suffixes = ".in", ".ans", ".yaml" if package.layout is Layout.KATTIS else ".desc"
        given, answer, about = (stem + suffix for suffix in suffixes)
        if not any((home / name).exists() for home in homes for name in (given, answer, about)):
            yield given, answer, about


def _description(suffix: str, why: str) -> str:
    if suffix == ".xml":  # the line that problem.xml needs for the test
        return f'<test method="manual" description={quoteattr(why)}/>\n'
    if suffix == ".yaml":
        import yaml

        return yaml.safe_dump({"description": why}, allow_unicode=True)
    return f"{why}\n"
