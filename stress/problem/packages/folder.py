"""Reading a package's files. No path may lead outside it."""

import math
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stress.errors import StressError
from stress.inputs import read_text

_MOST_SETTINGS_BYTES = 1 << 20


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


@dataclass(frozen=True)
class Folder:
    root: Path

    def inside(self, path: Path | str) -> Path:
        """A path from the root. If it is a folder, the same holds for all that is in it."""
        whole, real_root = self.root / path, os.path.realpath(self.root)
        for each in (whole, *(whole.rglob("*") if os.path.isdir(whole) else ())):
            if not Path(os.path.realpath(each)).is_relative_to(real_root):
                remedy = "Put a copy of the file inside the package."
                raise StressError("this path leads outside the package", remedy, str(each))
        return whole

    def file(self, path: Path | str) -> Path | None:
        return whole if os.path.isfile(whole := self.inside(path)) else None

    def entries(self, *folders: str) -> list[Path]:
        """The programs or files in these folders, from the root, without hidden ones."""
        found = (p for name in folders for p in sorted((self.root / name).glob("[!.]*")))
        return [path.relative_to(self.root) for path in found if path.name != "__pycache__"]

    def settings(self, path: Path | str) -> Settings:
        """Empty if there is no such file."""
        import yaml

        place = str(self.root / path)
        if (file := self.file(path)) is None:
            return Settings({}, place)
        if file.stat().st_size > _MOST_SETTINGS_BYTES:
            raise StressError("this is too large for a file of settings", "Check it.", place)
        try:
            values = yaml.safe_load(read_text(file)) or {}
        except (yaml.YAMLError, RecursionError, ValueError) as error:
            mark = getattr(error, "problem_mark", None)
            cause = f"this is not valid YAML: {getattr(error, 'problem', error)}"
            place += f":{mark.line + 1}" if mark else ""
            raise StressError(cause, "Correct it.", place) from None
        if not isinstance(values, dict):
            raise StressError("this must hold keys and their values", "Correct it.", place)
        return Settings(values, place)

    def statement(self, *paths: Path | str) -> str:
        """The first of these that exists, with LaTeX's sections as Markdown's headings."""
        text = next((read_text(file) for file in map(self.file, paths) if file), "")
        text = re.sub(r"\\(?:sub)?section\*?\{([^{}]*)\}", r"\n## \1\n", text)
        return re.sub(r"(?m)^%.*", "", re.sub(r"\\[()]", "$", text))
