"""Code that runs beside solvers, in processes of its own.

The Python modules here import nothing of `stress`, and as little as they can of the standard
library: each import costs start-up time, and memory that would be counted against a solver.
They run on Python 3.9 and later, and on PyPy.
"""

import os

FOLDER = os.path.dirname(os.path.abspath(__file__))


def entry_code(module: str) -> str:
    """Code for `python -c` that calls the module's `main`, with this package as `hosts`."""
    parent = os.path.dirname(FOLDER)
    return (
        f"import sys; loaded = set(sys.modules); sys.path.insert(0, {parent!a}); import hosts; "
        f"del sys.path[0]; from hosts.{module} import main; main(loaded)"
    )
