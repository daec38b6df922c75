"""Running the command in a fork of a process that has imported it, which spares most of its start.

With STRESS_TESTS_FRESH set, as in `make test-all`, each command starts Python anew instead.
"""

import multiprocessing
import os
import sys
import tempfile
from pathlib import Path

from stress.__main__ import main

IS_WANTED = not os.environ.get("STRESS_TESTS_FRESH")

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(
    [
        *("__main__", "stress.cli.app", "stress.cli.campaigns", "stress.campaign", "stress.report"),
        *("stress.statement", "stress.target.package", "stress.inputs.language.grammar"),
    ]
)


def run_forked(words, folder, timeout):
    """Its exit status, stdout and stderr."""
    with tempfile.TemporaryDirectory() as scratch:
        files = Path(scratch, "out"), Path(scratch, "err")
        process = _CONTEXT.Process(target=_command, args=(words, folder, dict(os.environ), files))
        process.start()
        try:
            process.join(timeout)
            assert process.exitcode is not None, "the command does not end"
        finally:
            process.kill()
        return process.exitcode, *(file.read_text("utf-8") for file in files)


def _command(words, folder, environment, files):
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    for stream, path in zip((sys.stdout, sys.stderr), files, strict=True):
        with path.open("ab") as file:
            os.dup2(file.fileno(), stream.fileno())
    tempfile.tempdir, sys.argv = None, ["stress", *words]
    main()
