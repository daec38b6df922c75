"""Build other people's programs, and run them on many inputs under limits."""

from stress.run.build import allowance, build_all, missing_tool, rebuild_all, try_builds
from stress.run.coverage import Coverage, coverage_of, unreached_lines
from stress.run.crash import describe_crash, locate_crash, swallowed_crash
from stress.run.languages import LANGUAGES
from stress.run.languages.toolchain import MissingToolError
from stress.run.outcome import Call, Crash, Dialogue, Limit, Limits, Outcome
from stress.run.piped import PipedRunner
from stress.run.places import scratch_folder
from stress.run.program import BuildSettings, Program, RunMode
from stress.run.runner import Runner, Runs, check_start, open_runner
from stress.run.sanitized import run_sanitized
from stress.run.snapshot import take_snapshot

__all__ = [
    "LANGUAGES",
    "BuildSettings",
    "Call",
    "Coverage",
    "Crash",
    "Dialogue",
    "Limit",
    "Limits",
    "MissingToolError",
    "Outcome",
    "PipedRunner",
    "Program",
    "RunMode",
    "Runner",
    "Runs",
    "allowance",
    "build_all",
    "check_start",
    "coverage_of",
    "describe_crash",
    "locate_crash",
    "missing_tool",
    "open_runner",
    "rebuild_all",
    "run_sanitized",
    "scratch_folder",
    "swallowed_crash",
    "take_snapshot",
    "try_builds",
    "unreached_lines",
]
