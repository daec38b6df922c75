"""Receiving the two pipes that stand in for stdin and stdout in a dialogue."""

from __future__ import annotations

import _socket
import os
from _struct import Struct

PAIR = Struct("ii")


def waiting_pipes(channel: int) -> list[int]:
    """Those that the runner has sent ahead of its request, or none."""
    socket = _socket.socket(_socket.AF_UNIX, _socket.SOCK_DGRAM, 0, channel)
    try:
        _, attached, _, _ = socket.recvmsg(1, _socket.CMSG_SPACE(PAIR.size), _socket.MSG_DONTWAIT)
    except BlockingIOError:
        return []
    finally:
        socket.detach()
    pipes = list(PAIR.unpack(attached[0][2]))
    for pipe in pipes:
        os.set_inheritable(pipe, False)
    return pipes


def use_as_streams(pipes: list[int]) -> None:
    for number, pipe in enumerate(pipes):
        os.dup2(pipe, number)
    close_all(pipes)


def close_all(descriptors: list[int]) -> None:
    for descriptor in descriptors:
        os.close(descriptor)
