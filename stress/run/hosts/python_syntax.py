"""Say whether this interpreter can compile a program. Arguments: the source, a file to write."""

from __future__ import annotations

import json
import sys
import warnings


def fault_in(content: bytes) -> tuple[str, int, int] | None:
    """The cause, its line and its column. The line is 0 where there is none."""
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Some errors, such as a `return` outside a function, show only on compiling.
            compile(content, "<solver>", "exec", dont_inherit=True)
    except SyntaxError as error:
        return f"{type(error).__name__}: {error.msg}", error.lineno or 0, error.offset or 1
    except (ValueError, RecursionError, MemoryError) as error:
        return f"Python cannot compile this file: {error}", 0, 1
    return None


if __name__ == "__main__":
    with open(sys.argv[1], "rb") as source, open(sys.argv[2], "w") as answer:
        json.dump(fault_in(source.read()), answer)
