"""Build other people's programs, and run them on many inputs under limits."""

from stress.run.build import (
    build_all,
    missing_tool,
    precompile_now,
    rebuild_all,
    rebuild_with,
    tidy_cache,
    try_builds,
)
from stress.run.coverage import Coverage, coverage_of, reached_lines, unreached_lines
from stress.run.crash import describe_crash, locate_crash, swallowed_crash
from stress.run.languages import LANGUAGES
from stress.run.languages.toolchain import CompileError, MissingToolError
from stress.run.outcome import Call, Crash, Dialogue, Limit, Limits, Outcome
from stress.run.piped import PipedRunner
from stress.run.places import scratch_folder
from stress.run.program import BuildSettings, Program, Remark, RunMode
from stress.run.runner import Runner, Runs, check_start, open_runner
from stress.run.sanitized import Halting, loosened, objections_in, run_sanitized, site_of
from stress.run.snapshot import take_snapshot

__all__ = [
    "LANGUAGES",
    "BuildSettings",
    "Call",
    "CompileError",
    "Coverage",
    "Crash",
    "Dialogue",
    "Halting",
    "Limit",
    "Limits",
    "MissingToolError",
    "Outcome",
    "PipedRunner",
    "Program",
    "Remark",
    "RunMode",
    "Runner",
    "Runs",
    "build_all",
    "check_start",
    "coverage_of",
    "describe_crash",
    "locate_crash",
    "loosened",
    "missing_tool",
    "objections_in",
    "open_runner",
    "precompile_now",
    "reached_lines",
    "rebuild_all",
    "rebuild_with",
    "run_sanitized",
    "scratch_folder",
    "site_of",
    "swallowed_crash",
    "take_snapshot",
    "tidy_cache",
    "try_builds",
    "unreached_lines",
]
