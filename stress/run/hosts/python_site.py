"""Run as `sitecustomize` before a program that edits `sys.path`, so that it imports its snapshot.

An absolute entry would lead to the user's files, which may have been edited since. A relative one
would lead nowhere, as the program runs in an empty folder.
"""

from __future__ import annotations

import os
import sys

_Namespace: type = type(sys.implementation)  # importing `types` would hide a user's types.py


def redirect(root: str, bases: list[str], copied: list[str]) -> None:
    """A relative entry may start from any of the `bases`. `copied` are the folders under `root`."""
    finder = sys.modules["_frozen_importlib_external"].PathFinder

    def hook(entry: str) -> object:
        """A finder for one entry of `sys.path`, which looks in the entry's copies."""
        folders = [os.path.normpath(os.path.join(base, entry)) for base in bases]
        copies = [root + folder for folder in folders if folder in copied]
        if not copies:
            raise ImportError  # the usual hooks take it
        return _Namespace(find_spec=lambda name, target=None: finder.find_spec(name, copies))

    sys.path_hooks.insert(0, hook)  # type: ignore[arg-type]
