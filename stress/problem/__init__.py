"""What a problem is, and where problems come from: problem.toml and the bundled catalogue."""

from stress.options import CheckerStyle
from stress.problem.catalogue import bundled_problems, number_in_path
from stress.problem.files import read_format, read_samples
from stress.problem.model import Problem, Recipe, Sample, Solver
from stress.problem.toml import FILE_NAME, dump_problem, load_problem, write_template
