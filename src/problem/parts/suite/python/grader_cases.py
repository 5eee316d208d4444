"""What both frameworks do before the tests are loaded, and before and after each case."""

from __future__ import annotations

import os
import sys
import threading
from contextlib import suppress
from importlib import import_module
from typing import Any

from grader_channel import Channel
from grader_failures import Failure, describe, likeliest_work, plain, syntax_error
from grader_layout import Layout, one_line
from grader_missing import Imports


class Cases:
    def __init__(self, channel: Channel, layout: Layout) -> None:
        self.channel = channel
        self.layout = layout
        self.running: str | None = None
        self.test: Any = None
        self.failure: Failure | None = None
        self.has_passed = False
        self.threads = 0

    def enter(self) -> None:
        """Makes the student's modules importable. The framework must be loaded by now."""
        layout = self.layout
        with suppress(ImportError):
            # By default it looks in a folder that only Gradescope's machines have.
            import_module("gradescope_utils.autograder_utils.files").check_submitted_files.__defaults__ = (
                layout.root,
            )
        # A course may well have its students write a `queue` of their own.
        for name in layout.own_files:
            sys.modules.pop(name.split("/")[0].split(".")[0], None)
        sys.path.insert(0, layout.root)
        self.imports = Imports(layout)
        places = (likeliest_work(layout, file) for file in layout.asked_for)
        self.channel.tell("ready", on_import=next(filter(None, places), None))
        self.load("")
        for failure in filter(None, (syntax_error(layout, file) for file in layout.asked_for)):
            self.channel.tell("broken", prefix="", **failure)

    def load(self, prefix: str | None) -> None:
        """What runs next is needed by the cases whose ids start so. `None` ends the loading."""
        self.imports.is_loading = prefix is not None
        self.channel.tell("load", prefix=prefix)

    def break_all(self, prefix: str, error: BaseException, outcome: str | None = None) -> None:
        self.channel.tell("broken", prefix=prefix, **describe(self.layout, error, outcome))
        reopen_streams()

    def begin(self, file: str, case: str, name: str, test: Any) -> None:
        self.running, self.test, self.failure, self.has_passed = one_line(case), test, None, False
        self.threads = threading.active_count()
        self.imports.complaint = None
        # Gradescope's decorators. Its leaderboard entries are no tests there, and earn nothing.
        weight = getattr(test, "__weight__", 0 if hasattr(test, "__leaderboard_column__") else None)
        visibility = getattr(test, "__visibility__", None)
        self.channel.tell(
            "begin",
            id=self.running,
            file=os.path.splitext(file)[0].replace("/", "."),
            name=name.partition("::")[2].replace("::", "."),
            weight=None if weight is None else float(weight),
            visible=None if visibility is None else visibility == "visible",
        )

    def fail(self, failure: Failure) -> None:
        self.failure = self.failure or failure

    def end(self) -> None:
        self.imports.check_names_in(self.test, [])
        result = self.failure or plain("passed" if self.has_passed else "error", "")
        if self.imports.complaint:
            result = plain("error", self.imports.complaint)
        score, weight = getattr(self.test, "__score__", None), getattr(self.test, "__weight__", None)
        if isinstance(score, (int, float)) and weight and not self.imports.complaint:
            result["share"] = score / weight
        if result["outcome"] != "passed" and hasattr(self.test, "__hide_errors__"):
            result.update(message=str(self.test.__hide_errors__), traceback="", hides_output=True)
        self.channel.tell("end", leaves_threads=threading.active_count() > self.threads, **result)
        self.running = None
        reopen_streams()


def reopen_streams() -> None:
    """`exit()` closes standard input, and a program can close the others. The next case must have them."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        stream = getattr(sys, name, None)
        if stream is None or getattr(stream, "closed", False):
            with suppress(OSError):
                setattr(sys, name, open(number, "w" if number else "r", closefd=False))
