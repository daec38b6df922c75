"""Runs a script again and again on the same input, so that a profiler gets enough samples."""

from __future__ import annotations

import os
import runpy
import signal
import sys
import threading
import time


def main(_loaded: set[str]) -> None:
    least, most, script = float(sys.argv[1]), float(sys.argv[2]), sys.argv[3]
    sys.argv[:], sys.path[0] = [script], os.path.dirname(script)
    signal.setitimer(signal.ITIMER_PROF, most)  # its signal ends the process
    given, nowhere = os.dup(0), os.open(os.devnull, os.O_WRONLY)
    deadline = time.process_time() + least
    while time.process_time() < deadline:
        # The last run may have closed or replaced any of the streams.
        os.dup2(given, 0)
        os.dup2(nowhere, 1)
        os.lseek(0, 0, os.SEEK_SET)
        sys.stdin, sys.stdout = os.fdopen(0, closefd=False), os.fdopen(1, "w", closefd=False)
        try:
            runpy.run_path(script, run_name="__main__")
        except SystemExit:
            pass
        for thread in threading.enumerate():
            if thread is not threading.current_thread() and not thread.daemon:
                thread.join()
    os._exit(0)
