"""The line to the grader. It is no stream that a program prints to, so printing cannot forge a result."""

from __future__ import annotations

import os
import sys
from contextlib import suppress

# A test may replace these in their modules.
from json import dumps
from os import _exit, getpid, read, write


class Channel:
    """Takes the socket that is standard input, and leaves an empty input in its place."""

    def __init__(self) -> None:
        self.socket = os.dup(0)
        self.process = getpid()
        empty = os.open(os.devnull, os.O_RDONLY)
        os.dup2(empty, 0)
        os.close(empty)

    def tell(self, event: str, **fields: object) -> None:
        """Returns once the grader has taken the figures so far."""
        # A child that the program forked must not run the remaining cases too.
        if getpid() != self.process:
            _exit(0)
        for stream in (sys.stdout, sys.stderr):
            with suppress(Exception):
                stream.flush()
        line = dumps({"event": event, **fields}, ensure_ascii=False).encode("utf-8", "replace") + b"\n"
        while line:
            line = line[write(self.socket, line) :]
        read(self.socket, 1)
