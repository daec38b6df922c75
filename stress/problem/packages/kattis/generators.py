"""generators/generators.yaml. Tests get the names and the seeds that BAPCtools gives them."""

import hashlib
import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

from stress.errors import StressError
from stress.problem.model import SEED, Generator, Test
from stress.problem.packages.folder import Folder, Settings, with_constants

_HOME = Path("generators")
_STEM = "testcase"  # of the files that a generator may write
_TEXTS = {"in": "input", "ans": "answer", "out": "output"}
_CASE_KEYS = {"generate", "input", "copy", "count", "match", "interaction", "yaml", *_TEXTS}
_CASE_KEYS |= {f"{end}.{use}" for end in ("in", "ans") for use in ("statement", "download")}
_INHERITED = ("solution", "random_salt", "retries")
_SHOWN_KEYS = {"type", "visualizer", "hint", "desc", "png", "jpg", "svg", "pdf"}  # need no reading
_GROUP_KEYS = {"data", "include", "testdata.yaml", "test_group.yaml", "generators", "version"}
_GROUP_KEYS |= {"parallel", "gitignore_generated"}
_MOST_COUNTED, _MOST_ENTRIES = 1000, 100_000  # aliases can make a short file endless


class Listing:
    """`tests` and `unmade` are by their folder in data/. The latter has the reason for each."""

    def __init__(self, folder: Folder, constants: Mapping[str, str]) -> None:
        self.tests: dict[str, list[Test]] = {}
        self.unmade: dict[str, dict[str, str]] = {}
        self.settings: dict[Path, Settings] = {}  # of a group or a test
        self.companions: dict[Path, tuple[Path, ...]] = {}
        self.gaps: list[str] = []
        self._folder, self._constants = folder, constants
        self._root = folder.settings(_HOME / "generators.yaml", as_text=True)
        self.solution = self._solution(self._root)
        self._by_key: dict[str, list[Test]] = {}
        self._numbers, self._seen = count(1), count(1)
        try:
            self._width = len(str(self._numbered(self._root)))
            self._group(Path(), self._root, {})
        except RecursionError:
            raise self._error("a group holds itself") from None

    def _error(self, cause: str) -> StressError:
        return StressError(cause, "Correct it.", self._root.place)

    def _entries(self, group: Settings) -> Iterator[tuple[str, Settings, bool]]:
        """Each key with its rule, and whether that is a test."""
        data = group.values.get("data") or []
        for entries in data if isinstance(data, list) else [data]:
            if not isinstance(entries, dict):
                raise self._error("each item of `data` must be a name with its rule")
            if next(self._seen) > _MOST_ENTRIES:
                raise self._error("this lists too many tests")
            for key, rule in sorted(entries.items(), key=lambda pair: pair[0] or ""):
                if isinstance(rule, str):
                    rule = {"generate": rule}
                elif not isinstance(rule, dict | None):
                    raise self._error(f"`{key}` is neither a test nor a group")
                is_test = not rule or not _CASE_KEYS.isdisjoint(rule)
                yield key or "", Settings(rule or {}, group.place), is_test

    def _numbered(self, group: Settings) -> int:
        """How many tests get a number. They are counted through all the groups."""
        is_listed = isinstance(group.values.get("data"), list)
        return sum(
            is_listed * len(self._counts(rule)) if is_test else self._numbered(rule)
            for _, rule, is_test in self._entries(group)
        )

    def _counts(self, rule: Settings) -> list[int]:
        words = rule.words("count") or ["1"]
        try:
            if isinstance(rule.values.get("count"), list):
                return list(map(int, words))
            first, _, last = "".join(words).rpartition("..=")
            return list(range(int(first or 1), int(last) + 1)[:_MOST_COUNTED])
        except ValueError:
            raise self._error("`count` must be a number, a list or a range") from None

    def _group(self, path: Path, group: Settings, outer: Mapping[str, Any]) -> list[Test]:
        shared = {**outer, **{key: group.values[key] for key in _INHERITED if key in group.values}}
        self.gaps += group.ignored({*_GROUP_KEYS, *_INHERITED, *_SHOWN_KEYS})
        for key in group.values.keys() & {"testdata.yaml", "test_group.yaml"}:
            self.settings[path] = group.table(key)
        entries, is_listed = list(self._entries(group)), isinstance(group.values.get("data"), list)
        groups, group_width = count(1), len(str(sum(not is_test for *_, is_test in entries)))
        tests = list(self._included(path, group))
        for key, rule, is_test in entries:
            if is_test:
                own = list(self._tests(path, key, is_listed, {**shared, **rule.values}))
            else:
                name = _joined(f"{next(groups):0{group_width}}" * is_listed, key)
                own = self._group(path / name, rule, shared)
                if not path.name:
                    self.tests[name] = own
            self._by_key[key] = own
            tests += own
        return tests

    def _included(self, path: Path, group: Settings) -> Iterator[Test]:
        for key in group.words("include"):
            if key not in self._by_key:
                self.gaps.append(f"{path} includes `{key}`, which is no earlier test or group")
            for test in self._by_key.get(key, ()):
                yield replace(test, name=str(path / Path(test.name).name))

    def _tests(
        self, group: Path, key: str, is_listed: bool, values: Mapping[str, Any]
    ) -> Iterator[Test]:
        rule = Settings(values, self._root.place)
        self.gaps += rule.ignored({*_CASE_KEYS, *_INHERITED, *_SHOWN_KEYS})
        counts = self._counts(rule)
        is_a_run = max(counts, default=0) - min(counts, default=0) == len(counts) - 1
        width = max(len(str(each)) for each in counts) if is_a_run else 0
        for each in counts:
            number = f"{next(self._numbers):0{self._width}}" if is_listed else ""
            name = group / _joined(number, key, f"{each:0{width}}" * ("count" in values))
            if isinstance(values.get("yaml"), dict):
                self.settings[name] = rule.table("yaml")
            try:
                yield from self._test(str(name), rule, each)
            except StressError as error:
                cause = f"{error.place}: {error.cause}" if error.place else error.cause
                self.unmade.setdefault(name.parts[0], {})[str(name)] = cause

    def _test(self, name: str, rule: Settings, number: int) -> Iterator[Test]:
        """None for a sample that is only shown."""
        values, folder = rule.values, self._folder
        command = str(values.get("generate") or values.get("input") or "").strip()
        copied = "".join(rule.words("copy"))
        if command.endswith(".in") and " " not in command:
            command, copied = "", command
        given = {role: values[key] for key, role in _TEXTS.items() if values.get(key) is not None}
        texts = tuple((role, _ended(str(text))) for role, text in given.items())
        test = Test(name, folder.root / f"data/{name}.in", texts=texts)
        test = replace(test, solved_by=self._solution(rule))
        if copied:
            stem = _HOME / copied.removesuffix(".in")
            answer, output = folder.file(f"{stem}.ans"), folder.file(f"{stem}.out")
            test = replace(test, input=folder.inside(f"{stem}.in"), answer=answer, output=output)
        if "input" in given or (copied and test.input.is_file()):
            yield test
        elif command:
            yield self._generated(test, rule, command, number)
        elif not any(key.startswith(("in.", "interaction")) for key in values):
            raise StressError(f"there is no {stem}.in" if copied else "it has no input", "")

    def _generated(self, test: Test, rule: Settings, command: str, number: int) -> Test:
        command = with_constants(command, self._constants).replace("{count}", str(number))
        salt = str(rule.values.get("random_salt") or "") + f":{number - 1}" * (number != 1)
        seed = int(hashlib.sha512((salt + command).encode()).hexdigest(), 16) % 2**31
        try:
            program, *arguments = shlex.split(re.sub(r"\{seed:\d+\}", SEED, command))
            seeds = range(seed, seed + int(rule.values.get("retries") or 1))
        except (ValueError, TypeError) as error:
            raise StressError(f"its rule cannot be read: {error}", "") from None
        words = tuple(word.replace("{name}", _STEM) for word in arguments)
        made_by = Generator(self._program(program), words)
        return replace(test, made_by=made_by, seeds=seeds, made_as=f"{_STEM}.in")

    def _program(self, name: str) -> Path:
        files = self._root.table("generators").words(name) or [name]
        main, *others = (self._folder.inside(_HOME / file) for file in files)
        if not main.exists():
            raise StressError(f"there is no generator {name}", "")
        if others:
            self.companions[main] = tuple(others)
        return main

    def _solution(self, rule: Settings) -> Path | None:
        words = rule.words("solution")
        path = self._folder.inside(words[0].lstrip("/")) if words else None
        if path and not path.exists():
            self.gaps.append(f"the solution {words[0]} of generators.yaml does not exist")
            return None
        return path


def _joined(*parts: str) -> str:
    return "-".join(filter(None, parts))


def _ended(text: str) -> str:
    return text + "\n" * (text[-1:] not in ("", "\n"))
