"""Runs the cells and the tests that the grader sends, one at a time, and says what came of each."""

from __future__ import annotations

import base64
import numbers
import os
import sys
import sysconfig
from contextlib import suppress
from json import dumps, loads
from os import _exit, getpid, write
from types import FrameType, ModuleType
from typing import Any, Dict

import grader_otter
from grader_cells import InIpython, OutOfTime, calls_in, remember, summary_of, time_limit

Report = Dict[str, Any]

PICTURES = ["image/png", "image/jpeg"]
# A line to the grader must stay under its limit.
PICTURE_ALLOWANCE = 600_000
TEACHERS = "<the teacher's "
STANDARD_LIBRARY = sysconfig.get_path("stdlib")


class Errors:
    """Standard error. nbgrader's tests may fail by printing to it, but a warning or a student's line costs nothing."""

    def __init__(self) -> None:
        self.stream = sys.stderr
        self.by_test = ""

    def write(self, text: str) -> int:
        frame: FrameType | None = sys._getframe(1)
        while frame and is_only_passing_on(frame):
            frame = frame.f_back
        if frame and frame.f_code.co_filename.startswith(TEACHERS):
            self.by_test = (self.by_test + text)[:2000]
        return self.stream.write(text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.stream, name)


def is_only_passing_on(frame: FrameType) -> bool:
    path = frame.f_code.co_filename
    module = frame.f_globals.get("__name__", "")
    is_standard = path.startswith(STANDARD_LIBRARY) and "-packages" not in path
    is_ipythons_tee = module.startswith("IPython.") and frame.f_code.co_name == "write"
    return is_ipythons_tee or is_standard and "warnings" not in module and not module.startswith("logging")


class Driver:
    def __init__(self) -> None:
        # Standard input is the line to the grader, so nothing that a cell prints can pass for a result.
        self.socket = os.dup(0)
        self.requests = open(self.socket, "rb", closefd=False)
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        self.process = getpid()
        self.pictures: list[str] = []
        self.is_in_test = False

    def tell(self, reply: object) -> None:
        # A child that a cell forked must not run the remaining cells too.
        if getpid() != self.process:
            _exit(0)
        for stream in (sys.stdout, sys.stderr, sys.__stdout__):
            with suppress(Exception):
                stream.flush()  # type: ignore[union-attr]
        line = dumps(reply, ensure_ascii=False).encode("utf-8", "replace") + b"\n"
        while line:
            line = line[write(self.socket, line) :]

    def serve(self) -> None:
        while line := self.requests.readline():
            ((kind, request),) = loads(line).items()
            if kind == "go_on":
                return
            handlers: dict[str, Any] = {"start": self.start, "cell": self.cell, "test": self.test}
            self.tell(handlers.get(kind, grader_otter.list_tests)(request))

    def start(self, request: Any) -> Report:
        self.file = request["file"]
        remember(self.file, request["text"])
        self.module = ModuleType("__main__")
        self.errors = Errors()
        sys.stderr = self.errors
        if request["is_otter"]:
            grader_otter.stand_in(self.check)
        else:
            os.environ["NBGRADER_EXECUTION"] = "autograde"
        self.is_otter = request["is_otter"]
        self.shell = InIpython(self.module, self.show, ["text/plain", *(PICTURES if request["draws"] else [])])
        sys.path[0:1] = [os.path.dirname(os.path.abspath(self.file)), os.getcwd()]
        return {}

    def check(self, name: object) -> None:
        """A cell asks for one of otter's tests."""
        if not self.is_in_test:
            pictures = self.pictures
            with time_limit(1e6):
                self.tell({"event": "check", "name": str(name)})
                self.serve()
            self.pictures = pictures

    def show(self, data: dict[str, Any]) -> None:
        kind = next((kind for kind in PICTURES if kind in data), None)
        if kind:
            encoded = data[kind] if isinstance(data[kind], str) else base64.b64encode(data[kind]).decode()
            address = f"data:{kind};base64,{''.join(encoded.split())}"
            fits = sum(map(len, self.pictures)) + len(address) <= PICTURE_ALLOWANCE
            self.pictures = [*self.pictures[:100], address if fits else ""]
        elif "text/plain" in data:
            print(data["text/plain"])

    def run(self, text: str, name: str, line: int | None, only_defines: bool = False) -> tuple[Any, Any]:
        """Without a line, the text is the teacher's."""
        if line is None:
            remember(f"{TEACHERS}{name}>", text)
        return self.shell.run(text, self.file if line else f"{TEACHERS}{name}>", line or 1, only_defines)

    def cell(self, request: Any) -> Report:
        self.pictures = []
        error = None
        try:
            with time_limit(request["seconds"]):
                error, _ = self.run(request["text"], "cell", request["line"], request["only_defines"])
        except OutOfTime as late:
            error = late
        return self.report(error)

    def test(self, request: Any) -> Report:
        self.pictures = []
        self.errors.by_test = ""
        self.is_in_test = True
        error: BaseException | None = None
        value: Any = None
        try:
            with time_limit(request["seconds"]):
                for check in request["checks"]:
                    ((kind, own),) = check.items()
                    if kind == "cell":
                        error, value = self.run(own["text"], f"test {request['name']}", None)
                    else:
                        grader_otter.run(kind, own, vars(self.module), f"{TEACHERS}test {request['name']}>")
        except BaseException as raised:
            error = raised
        self.is_in_test = False
        if not error and self.errors.by_test.strip() and not self.is_otter:
            error = AssertionError(self.errors.by_test)
        is_number = isinstance(value, numbers.Real) and not isinstance(value, bool)
        is_partial = is_number and not error and 0 <= value < request["points"]
        return {**self.report(error), "share": float(value) / request["points"] if is_partial else None}

    def report(self, error: BaseException | None) -> Report:
        report: Report = {"event": "done", "pictures": self.pictures, "outcome": "passed"}
        if error is None:
            return report
        kinds = [(AssertionError, "failed"), (MemoryError, "memory"), (OutOfTime, "timeout")]
        outcome = next((name for kind, name in kinds if isinstance(error, kind)), "error")
        message = summary_of(error)
        if isinstance(error, grader_otter.Failed):
            message = str(error)[:2000]
        own_folder = os.getcwd() + "/"

        def is_shown(path: str) -> bool:
            return path == self.file or path.startswith((TEACHERS, own_folder)) and "/.grader/" not in path

        return {**report, "outcome": outcome, "message": message, "traceback": calls_in(error, is_shown)}


Driver().serve()
