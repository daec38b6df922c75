"""The host protocol: how a batch reaches a host, in any language, and how outcomes come back.

A host is started by `Program.host` with the run mode as its last argument, in an empty working
folder, with a large stack. It need not enforce limits or clean up after a failure: the supervisor
(hosts/supervisor.py) watches it from outside and kills it. It is given eight descriptors, which
a language without descriptors opens as /dev/fd/N:

    0, 1, 2  seekable files, for the standard streams of the case that is running
    3        commands, a pipe: one byte arrives when a batch is ready
    4        replies, a pipe
    5        the batch, a file to be read from offset 0
    6        the results, a file that is empty at the start of a batch; only append to it
    7        pipes, a socket. In a dialogue the batch has one call, and two descriptors wait here
             to be its stdin and stdout. Only the run modes in `Program.piped_modes` look for them

The host loads the program and replies READY. Then, for each byte on the commands pipe, it runs
the batch's calls in order, appends a result as soon as each has ended, and replies with one of:

    R  READY   for the next batch
    S  SPENT   replace me: for instance, I hold memory that I cannot give back
    U  UNFIT   this run mode does not suit the program; the results so far stand

It may reply after any call, and is sent the others again. It must do so once the batch's first
byte has turned to 0, which it reads anew between calls, or once the results exceed RESULTS_BYTES.
A host may also just die: the call that it was running is run again in a fresh process, and a
host that dies often, or before its first READY, is given up for the next run mode.

A host whose program has `heap_flags` is also given the memory limit in MB, before the mode. The
supervisor then stops only a runaway, and the peak that the host reports decides.

Numbers are little-endian, and a blob is a u32 length and that many bytes.

    batch    u32 1 (0 means stop), u32 calls, u64 output limit in bytes, blob output name;
             then for each call:
    call     u32 arguments, u32 files, blob stdin, a blob for each argument, and for each file
             a blob for its name and one for its content
    result   i32 exit status (minus the signal), u32 flooded, u32 stdout length,
             u32 stderr length, f64 CPU seconds, f64 peak resident MB; stdout; stderr

Files are written to the working folder, which is emptied after the call; a name ending in `/` is a
folder. If the output name is not empty, that file in the working folder is sent in place of
stdout, and nothing if the call left no such file. `flooded` is 1 if either stream exceeded the
output limit, and then only the first EXCERPT_BYTES of stdout are sent. Of stderr, only the last
EXCERPT_BYTES are ever sent. The supervisor sees a flood by the size of descriptors 1 and 2, so a
host that captures output in memory must stop a flood itself, or write it through.
"""

import os
import struct
from collections.abc import Sequence

from stress.run.hosts.wire import BATCH_HEAD, CALL_HEAD, RESULT_HEAD
from stress.run.limits import with_limit
from stress.run.outcome import Call, Limit, Limits, Outcome
from stress.run.program import Program


def encode_batch(calls: Sequence[bytes | Call], program: Program, limits: Limits) -> bytes:
    output = os.fsencode(program.io[1]) if program.io else b""
    parts = [BATCH_HEAD.pack(1, len(calls), limits.output_bytes, len(output)), output]
    head = CALL_HEAD.pack
    for call in calls:
        if isinstance(call, bytes):
            parts += head(0, 0, len(call)), call
            continue
        parts += head(len(call.args), len(call.files), len(call.stdin)), call.stdin
        blobs = [os.fsencode(argument) for argument in call.args]
        for name, content in call.files:
            blobs += os.fsencode(name), content
        for blob in blobs:
            parts += struct.pack("<I", len(blob)), blob
    return b"".join(parts)


def decode_results(data: bytes, program: Program, limits: Limits) -> tuple[list[Outcome], int]:
    """The outcomes that are whole in `data`, and how many bytes they take."""
    outcomes = []
    offset, size, head_size = 0, len(data), RESULT_HEAD.size
    while offset + head_size <= size:
        status, flooded, out_size, err_size, cpu, peak = RESULT_HEAD.unpack_from(data, offset)
        start = offset + head_size
        middle = start + out_size
        end = middle + err_size
        if end > size:
            break
        stopped = Limit.OUTPUT if flooded else None
        stderr = program.snapshot.with_own_names(data[middle:end]) if err_size else b""
        outcome = Outcome(data[start:middle], stderr, status, cpu, peak, stopped)
        if status or cpu > limits.seconds or peak > limits.memory_mb:
            outcome = with_limit(outcome, program, limits)
        outcomes.append(outcome)
        offset = end
    return outcomes, offset
