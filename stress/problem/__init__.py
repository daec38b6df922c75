"""What a problem is, and where problems come from: problem.toml and the bundled catalogue."""

from stress.options import BuiltinChecker, CheckerStyle
from stress.problem.catalogue import bundled_problems, number_in_path
from stress.problem.files import read_format, read_generator, read_samples
from stress.problem.model import (
    FAILING_VERDICTS,
    SEED,
    VERDICTS,
    BuildRules,
    Dialect,
    Expectation,
    Generator,
    InputRules,
    Layout,
    LimitRules,
    OutputRules,
    Package,
    Problem,
    Recipe,
    Sample,
    Solver,
    Test,
    TimeRule,
    Validator,
)
from stress.problem.toml import FILE_NAME, dump_problem, load_problem

__all__ = [
    "FAILING_VERDICTS",
    "FILE_NAME",
    "SEED",
    "VERDICTS",
    "BuildRules",
    "BuiltinChecker",
    "CheckerStyle",
    "Dialect",
    "Expectation",
    "Generator",
    "InputRules",
    "Layout",
    "LimitRules",
    "OutputRules",
    "Package",
    "Problem",
    "Recipe",
    "Sample",
    "Solver",
    "Test",
    "TimeRule",
    "Validator",
    "bundled_problems",
    "dump_problem",
    "load_problem",
    "number_in_path",
    "read_format",
    "read_generator",
    "read_samples",
]
