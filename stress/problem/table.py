"""Typed access to a TOML table, with errors that name the file and the line."""

import difflib
import os
import re
import shlex
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from enum import EnumType
from functools import reduce
from pathlib import Path
from typing import Any, TypeVar

from stress.errors import StressError
from stress.inputs.text import plain
from stress.options import FLAGS

T = TypeVar("T")


@dataclass(frozen=True)
class TomlTable:
    values: Mapping[str, Any]
    path: Path
    lines: list[str]
    start: int = 0  # where this table begins in `lines`

    def place(self, key: str) -> str:
        """The line that sets `key`, or else the table's first."""
        pattern = re.compile(rf"""\s*\[*\s*["']?{re.escape(key)}["']?\s*[=\].]""")
        found = (i for i in range(self.start, len(self.lines)) if pattern.match(self.lines[i]))
        return f"{self.path}:{next(found, self.start) + 1}"

    def error(self, key: str, cause: str, remedy: str) -> StressError:
        return StressError(cause, remedy, self.place(key))

    def allow(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                near = difflib.get_close_matches(key, keys, n=1)
                remedy = f"Did you mean `{near[0]}`?" if near else f"Use: {', '.join(keys)}."
                raise self.error(key, f"unknown key `{key}`", remedy)

    def _get(self, key: str, kinds: tuple[type[T], ...], wanted: str, example: str) -> T | None:
        value = self.values.get(key)
        if value is None or type(value) in kinds:
            return value
        raise self.error(key, f"`{key}` must be {wanted}", f"Write it as {key} = {example}.")

    def text(self, key: str) -> str | None:
        return self._get(key, (str,), "text", '"…", in quotes')

    def switch(self, key: str) -> bool | None:
        return self._get(key, (bool,), "true or false", "true")

    def texts(self, key: str) -> list[str]:
        """One text or a list of them."""
        value = self.values.get(key, [])
        texts = value if isinstance(value, list) else [value]
        if not all(isinstance(text, str) for text in texts):
            remedy = f'Write it as {key} = "…", or {key} = ["…", "…"].'
            raise self.error(key, f"`{key}` must be text, or a list of texts", remedy)
        return texts

    def required(self, key: str) -> str:
        value = self.text(key)
        if value is None:
            place = f"{self.path}:{self.start + 1}"
            raise StressError(f"`{key}` is missing here", f'Add {key} = "…".', place)
        return value

    def label(self, key: str) -> int | str | None:
        kinds: tuple[type[int | str], ...] = (int, str)
        return self._get(key, kinds, "a whole number or text", "1000")

    def option(self, name: str) -> Any:
        """The value of an option that `stress.options` declares, or None if it is not set."""
        key, kind = FLAGS[name].key, FLAGS[name].kind
        value: object
        if kind.type is Path:
            value = self.file(key)
        elif kind.type is bool:
            value = self.switch(key)
        elif kind.type in (int, float):
            value = self._get(key, (int, kind.type), "a number", "2, with no quotes and no unit")
        elif isinstance(kind.type, EnumType):
            value = next(iter(self.words(key, list(kind.type))), None)
        else:
            value = self.text(key) if kind.type is str else self.command(key)
        return None if value is None else kind.read(value, f"`{key}`", self.place(key))

    def words(self, key: str, known: Collection[str]) -> list[str]:
        """One word or a list of them, each from `known`."""
        value = self.values.get(key, [])
        words = value if isinstance(value, list) else [value]
        for word in words:
            if not isinstance(word, str) or word not in known:
                raise self.error(key, f"`{key}` cannot be {word!r}", f"Use: {', '.join(known)}.")
        return words

    def command(self, key: str) -> tuple[str, ...] | None:
        """A list of words, or a line that is split as a shell would split it."""
        value = self.values.get(key)
        if value is None:
            return None
        if isinstance(value, list) and all(isinstance(word, str) for word in value):
            return tuple(value)
        try:
            return tuple(shlex.split(self.text(key) or ""))
        except ValueError:
            raise self.error(key, f"a quote in `{key}` is not closed", "Close it.") from None

    def named(self, key: str) -> dict[str, "TomlTable"]:
        """The tables [key.NAME]."""
        items = self.values.get(key, {})
        if not isinstance(items, dict) or not all(isinstance(v, dict) for v in items.values()):
            raise self.error(key, f"`{key}` must hold tables", f"Start each with [{key}.NAME].")

        def start(name: str) -> int:
            headers = (i for i, line in enumerate(self.lines) if line.lstrip().startswith("["))
            return next((i for i in headers if key in self.lines[i] and name in self.lines[i]), 0)

        return {n: TomlTable(item, self.path, self.lines, start(n)) for n, item in items.items()}

    def file(self, key: str) -> Path | None:
        """A file that exists, named relative to this one."""
        name = self.text(key)
        return None if name is None else self.file_named(key, name)

    def file_named(self, key: str, name: str) -> Path:
        path = reduce(_as_on_disk, Path(name).parts, self.path.parent)
        if not os.path.isfile(path):
            remedy = f"Create it, or correct `{key}`. Paths start from the folder of this file."
            raise self.error(key, f"there is no file {name}", remedy)
        return path

    def tables(self, key: str) -> list["TomlTable"]:
        items = self.values.get(key, [])
        if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
            remedy = f"Start each with a line [[{key}]]."
            raise self.error(key, f"`{key}` must be a list of tables", remedy)
        header = re.compile(rf"\s*\[\[\s*{re.escape(key)}\s*\]\]")
        starts = [i for i, line in enumerate(self.lines) if header.match(line)]
        starts += [self.start] * len(items)  # inline tables have no header
        pairs = zip(items, starts, strict=False)
        return [TomlTable(item, self.path, self.lines, start) for item, start in pairs]


def _as_on_disk(folder: Path, name: str) -> Path:
    """Find a file even if reading the TOML changed its name's spaces, or the locale its letters."""
    if os.path.lexists(folder / name) or not os.access(folder, os.R_OK) or not folder.is_dir():
        return folder / name
    as_read = {plain(os.fsencode(p.name).decode(errors="replace")): p for p in folder.iterdir()}
    return as_read.get(name, folder / name)
