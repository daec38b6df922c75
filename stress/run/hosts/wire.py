"""Constants and plumbing that both ends share. stress/run/protocol.py says what they mean."""

from __future__ import annotations

import marshal
import os
from _struct import Struct

COMMANDS, REPLIES, BATCH, RESULTS, PIPES = 3, 4, 5, 6, 7
READY, SPENT, UNFIT = b"R", b"S", b"U"
ENDED, NEVER_READY = b"E", b"N"  # from the supervisor: it ended after READY, or before

BATCH_HEAD = Struct("<IIQI")
CALL_HEAD = Struct("<III")
RESULT_HEAD = Struct("<iIIIdd")

EXCERPT_BYTES = 1 << 16
RESULTS_BYTES = 1 << 25


def refill(file: int, content: bytes) -> None:
    """Make `content` all that the file holds, and rewind it."""
    written = 0
    while written < len(content):
        written += os.pwrite(file, content[written:], written)
    os.ftruncate(file, written)
    os.lseek(file, 0, os.SEEK_SET)


def encode_message(message: tuple) -> bytes:  # type: ignore[type-arg]
    body = marshal.dumps(message)
    return len(body).to_bytes(4, "little") + body


def receive(channel: int) -> tuple:  # type: ignore[type-arg]
    """One message between a runner and its supervisor; empty when the other end has gone."""
    try:
        size = int.from_bytes(_read_exactly(channel, 4), "little")
        return tuple(marshal.loads(_read_exactly(channel, size)))
    except (EOFError, ConnectionError):
        return ()


def _read_exactly(channel: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        more = os.read(channel, size - len(data))
        if not more:
            raise EOFError
        data += more
    return data
