"""Run as `sitecustomize` before a program that edits `sys.path`, so that it imports its snapshot.

An absolute entry would lead to the user's files, which may have been edited since. A relative one
would lead nowhere, as the program runs in an empty folder.
"""

from __future__ import annotations

import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec


class Finder:
    """Stands in for one entry of `sys.path`, and looks in other folders."""

    def __init__(self, folders: list[str]) -> None:
        self._folders = folders

    def find_spec(self, name: str, target: object = None) -> ModuleSpec | None:
        finder = sys.modules["_frozen_importlib_external"].PathFinder
        return finder.find_spec(name, self._folders)  # type: ignore[no-any-return]


def redirect(root: str, bases: list[str], copied: list[str]) -> None:
    """A relative entry may start from any of the `bases`. `copied` are the folders under `root`."""

    def hook(entry: str) -> Finder:
        folders = [os.path.normpath(os.path.join(base, entry)) for base in bases]
        copies = [root + folder for folder in folders if folder in copied]
        if not copies:
            raise ImportError  # the usual hooks take it
        return Finder(copies)

    sys.path_hooks.insert(0, hook)
