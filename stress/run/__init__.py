"""Build other people's programs, and run them on many inputs under limits."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from stress.run.build import allowance, build_all, missing_tool, rebuild_all
    from stress.run.crash import describe_crash, locate_crash, swallowed_crash
    from stress.run.languages import LANGUAGES
    from stress.run.languages.toolchain import MissingToolError
    from stress.run.outcome import Call, Crash, Limit, Limits, Outcome
    from stress.run.places import scratch_folder
    from stress.run.program import BuildSettings, Program, RunMode
    from stress.run.runner import Runner, check_start, open_runner
    from stress.run.sanitized import run_sanitized
    from stress.run.snapshot import take_snapshot

_EXPORTS = {
    "build": ("allowance", "build_all", "missing_tool", "rebuild_all"),
    "crash": ("describe_crash", "locate_crash", "swallowed_crash"),
    "languages": ("LANGUAGES",),
    "languages.toolchain": ("MissingToolError",),
    "outcome": ("Call", "Crash", "Limit", "Limits", "Outcome"),
    "places": ("scratch_folder",),
    "program": ("BuildSettings", "Program", "RunMode"),
    "runner": ("Runner", "check_start", "open_runner"),
    "sanitized": ("run_sanitized",),
    "snapshot": ("take_snapshot",),
}

if not TYPE_CHECKING:  # mypy goes by the imports above
    __all__ = [name for names in _EXPORTS.values() for name in names]

    def __getattr__(name: str) -> object:
        """A module is loaded when one of its names is first used."""
        for module, names in _EXPORTS.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
