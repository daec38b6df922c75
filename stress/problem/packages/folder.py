"""Reading a package's files. No path may lead outside it, or outside its repository."""

import math
import os
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from stress.errors import StressError
from stress.inputs import read_text
from stress.problem.packages.tex import markdown_of
from stress.text import counted

_MOST_SETTINGS_BYTES = 8 << 20
_REPOSITORY_MARKS = (".git", ".hg", "contest.yaml", "problems.yaml")
_YAML_FORMS = (":null", ":merge")  # all that is left of its types where values stay text


def with_constants(text: str, constants: Mapping[str, str]) -> str:
    return re.sub(r"\{\{([\w.]+)\}\}", lambda found: constants.get(found[1], found[0]), text)


def not_made(reasons: Mapping[str, str]) -> Iterator[str]:
    """From the reason for each test's name, one gap for each reason."""
    for why in dict.fromkeys(reasons.values()):
        first, *others = (name for name in reasons if reasons[name] == why)
        tests = (
            f"{first} and {counted(len(others), 'other test')} were" if others else f"{first} was"
        )
        yield f"{tests} not made: {why}"


@dataclass(frozen=True)
class Settings:
    """A YAML mapping, whose values are checked as they are asked for."""

    values: Mapping[Any, Any]
    place: str

    def _get(self, key: str, kinds: tuple[type, ...], wanted: str) -> Any:
        value = self.values.get(key)
        if value is None or type(value) in kinds:
            return value
        raise StressError(f"`{key}` must be {wanted}", "Correct it.", self.place)

    def table(self, key: str) -> "Settings":
        return Settings(self._get(key, (dict,), "a mapping") or {}, self.place)

    def number(self, key: str) -> float | None:
        value: float | None = self._get(key, (int, float), "a number")
        if value is not None and not 0 < value < math.inf:
            raise StressError(f"`{key}` must be above zero", "Correct it.", self.place)
        return value

    def words(self, key: str) -> list[str]:
        """A list of words, or one text of them."""
        value = self._get(key, (str, int, float, list), "text or a list")
        if not isinstance(value, list):
            return [] if value is None else str(value).split()
        if any(isinstance(word, list | dict) for word in value):
            raise StressError(f"`{key}` must be a list of words", "Correct it.", self.place)
        return list(map(str, value))

    def ignored(self, known: Collection[str]) -> Iterator[str]:
        """A gap for each other key."""
        for key in self.values:
            if key not in known:
                yield f"`{key}` in {Path(self.place).name} is not supported, and was ignored"


@dataclass(frozen=True)
class Folder:
    root: Path

    @cached_property
    def _real(self) -> Path:
        return Path(os.path.realpath(self.root))

    @cached_property
    def _repository(self) -> Path:
        above = (self._real, *self._real.parents)
        marked = (at for at in above if any((at / name).exists() for name in _REPOSITORY_MARKS))
        return next(marked, self._real)

    def inside(self, path: Path | str) -> Path:
        """A path from the root. If it is a folder, the same holds for all that is in it."""
        whole = self.root / path
        for each in (whole, *(whole.rglob("*") if os.path.isdir(whole) else ())):
            if not self._may_reach(Path(os.path.realpath(each))):
                cause = "this path leads outside the package and its repository"
                raise StressError(cause, "Put a copy of the file inside the package.", str(each))
        return whole

    def _may_reach(self, real: Path) -> bool:
        """Setters share headers between their packages. Hidden files are never such."""
        if real.is_relative_to(self._real):
            return True
        return real.is_relative_to(self._repository) and not any(
            part.startswith(".") for part in real.relative_to(self._repository).parts
        )

    def file(self, path: Path | str) -> Path | None:
        return whole if os.path.isfile(whole := self.inside(path)) else None

    def entries(self, *folders: str) -> list[Path]:
        """The programs or files in these folders, from the root, without hidden ones."""
        found = (p for name in folders for p in sorted((self.root / name).glob("[!.]*")))
        return [path.relative_to(self.root) for path in found if path.name != "__pycache__"]

    def settings(
        self, path: Path | str, constants: Mapping[str, str] | None = None, as_text: bool = False
    ) -> Settings:
        """Empty if there is no such file. `as_text`: words such as `01` and `no` stay words."""
        import yaml

        class TextLoader(yaml.SafeLoader):
            yaml_implicit_resolvers = {  # noqa: RUF012
                first: [pair for pair in pairs if pair[0].endswith(_YAML_FORMS)]
                for first, pairs in yaml.SafeLoader.yaml_implicit_resolvers.items()
            }

        place = str(self.root / path)
        if (file := self.file(path)) is None:
            return Settings({}, place)
        if file.stat().st_size > _MOST_SETTINGS_BYTES:
            raise StressError("this is too large for a file of settings", "Check it.", place)
        try:
            text = with_constants(read_text(file), constants or {})
            values = yaml.load(text, TextLoader if as_text else yaml.SafeLoader) or {}
        except (yaml.YAMLError, RecursionError, ValueError) as error:
            mark = getattr(error, "problem_mark", None)
            cause = f"this is not valid YAML: {getattr(error, 'problem', error)}"
            place += f":{mark.line + 1}" if mark else ""
            raise StressError(cause, "Correct it.", place) from None
        if not isinstance(values, dict):
            raise StressError("this must hold keys and their values", "Correct it.", place)
        return Settings(values, place)

    def statement(self, *paths: Path | str) -> str:
        """The first of these that exists, as Markdown."""
        file = next(filter(None, map(self.file, paths)), None)
        text = read_text(file) if file else ""
        return markdown_of(text) if file and file.suffix == ".tex" else text
