"""Build other people's programs, and run them on many inputs under limits."""

from stress.run.build import allowance, build_all, missing_tool
from stress.run.cache import cached
from stress.run.companions import companions
from stress.run.crash import describe_crash, locate_crash, swallowed_crash
from stress.run.languages import LANGUAGES
from stress.run.languages.toolchain import MissingToolError
from stress.run.outcome import Call, Crash, Limit, Limits, Outcome
from stress.run.program import BuildSettings, Program, Rung
from stress.run.runner import Runner, open_runner
from stress.run.sanitized import run_sanitized

__all__ = [
    "LANGUAGES",
    "BuildSettings",
    "Call",
    "Crash",
    "Limit",
    "Limits",
    "MissingToolError",
    "Outcome",
    "Program",
    "Rung",
    "Runner",
    "allowance",
    "build_all",
    "cached",
    "companions",
    "describe_crash",
    "locate_crash",
    "missing_tool",
    "open_runner",
    "run_sanitized",
    "swallowed_crash",
]
