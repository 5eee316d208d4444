"""What both frameworks do before the tests are loaded, and before and after each case."""

from __future__ import annotations

import gc
import inspect
import os
import sys
import threading
import unittest
import warnings
from contextlib import suppress
from importlib import import_module
from typing import Any

import grader_watch
from grader_census import Census
from grader_channel import Channel
from grader_failures import Failure, describe, describe_loading, error_of_kind, likeliest_work, plain, syntax_error
from grader_functions import attribute, forget_score, layers_of, share_of, source_of, weight_of
from grader_layout import Layout, one_line
from grader_missing import Imports
from grader_names import names_of_reference
from grader_wildcards import Wildcards

MOST_READS = 100


class Cases:
    def __init__(self, channel: Channel, layout: Layout) -> None:
        # The framework's objects live to the end, so no case's time should go into searching them for garbage.
        gc.freeze()
        self.channel = channel
        self.layout = layout
        self.running: str | None = None
        self.test: Any = None
        self.layers: list[Any] = []
        self.failure: Failure | None = None
        self.has_passed = False
        self.threads = 0
        # The data files that the running case has opened, for the listing.
        self.reads: set[str] = set()
        # Only while the cases are listed.
        self.census: Census | None = None
        self.wildcards = Wildcards(layout)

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
        grader_watch.start(self.channel)
        sys.path.insert(0, layout.root)
        self.imports = Imports(layout)
        self.imports.lacks.watch_expectations(type(unittest.TestCase().assertRaises(Exception)))
        sys.set_coroutine_origin_tracking_depth(1)
        setattr(warnings, "_warn_unawaited_coroutine", self.note_unawaited)
        if layout.is_listing:
            sys.addaudithook(self.note_opening)
        places = (likeliest_work(layout, file) for file in layout.asked_for)
        self.channel.tell("ready", on_import=next(filter(None, places), None))
        self.load("")
        failures = [syntax_error(layout, file) for file in layout.asked_for]
        if failures and all(failures):
            self.channel.tell("broken", prefix="", **(failures[0] or {}))

    def load(self, prefix: str | None) -> None:
        """What runs next is needed by the cases whose ids start so. `None` ends the loading."""
        if prefix is None:
            self.imports.end_loading()
        self.channel.tell("load", prefix=prefix)

    def break_all(self, prefix: str, error: BaseException, outcome: str | None = None) -> None:
        description = describe_loading if self.imports.is_loading else describe
        failure = description(self.layout, error, outcome)
        self.channel.tell("broken", prefix=prefix, failed_cells=grader_watch.failed_cells(), **failure)
        reopen_streams()

    def finish(self, is_cut_short: bool = False) -> None:
        names = names_of_reference(self.layout) if self.layout.is_listing else {}
        self.channel.tell("done", is_cut_short=is_cut_short, names=names)

    def begin(self, file: str, case: str, name: str, test: Any) -> None:
        self.running = one_line(case)
        self.test = test
        self.layers = layers_of(test)
        self.failure = None
        self.has_passed = False
        self.threads = threading.active_count()
        self.imports.complaint = None
        self.imports.lacks.found = None
        self.wildcards.found = None
        forget_score(self.layers)
        visibility = attribute(self.layers, "__visibility__")
        source = source_of(self.layers) if self.layout.is_listing else ""
        name = name.partition("::")[2].replace("::", ".")
        self.reads.clear()
        self.channel.tell(
            "begin",
            id=self.running,
            file=os.path.splitext(file)[0].replace("/", "."),
            name=name,
            name_holds_data=self.census is not None and not self.census.is_written(name),
            weight=weight_of(self.layers),
            visible=None if visibility is None else visibility == "visible",
            source=source,
        )
        if self.layout.is_listing and attribute(self.layers, "__unittest_expecting_failure__"):
            self.fail(plain("skipped", "it is expected to fail"))
        if self.layers and inspect.isgeneratorfunction(self.layers[0]):
            self.fail(plain("error", "the case has a `yield`, so its body never runs; remove that"))

    def fail(self, failure: Failure) -> None:
        self.failure = self.failure or failure

    def fail_with(self, error: BaseException, outcome: str | None = None) -> None:
        starred = self.imports.starred if isinstance(error, NameError) else None
        self.fail(self.failure or dict(starred or describe(self.layout, error, outcome)))

    def label_failure(self, label: str) -> None:
        """A subtest has failed. Only the first failure of a case is told."""
        if self.failure and not self.failure.get("is_labelled"):
            self.failure.update(message=f"subtest {label[:200]}: {self.failure['message']}", is_labelled=True)

    def note_unawaited(self, coroutine: Any) -> None:
        """Python calls this for a coroutine that is dropped without having run. It is true, and fails no check."""
        creator = (coroutine.cr_origin or [[None]])[0][0]
        path = coroutine.cr_code.co_filename
        is_ours = self.layout.is_teachers(path) or self.layout.is_students(path)
        if not self.running or not is_ours or self.layout.is_students(creator):
            return
        words = f"`{coroutine.__qualname__}` is a coroutine, and was never awaited"
        if self.layout.is_listing:
            words += "; await it or close it, in a `unittest.IsolatedAsyncioTestCase` or with pytest-asyncio"
        self.fail(error_of_kind("a coroutine is never awaited", words))

    def note_opening(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and self.running and isinstance(arguments[0], (str, os.PathLike)):
            name = self.layout.name_of(arguments[0])
            if not name.startswith("/") and not name.endswith((".py", ".pyc")):
                self.reads.add(name)

    def end(self) -> None:
        self.imports.check_names_in(self.test, [])
        # A case that has failed by itself says more.
        complaint = self.imports.complaint or (None if self.failure else self.imports.lacks.found)
        result = dict(complaint or self.failure or plain("passed" if self.has_passed else "error", ""))
        if not complaint:
            result["share"] = share_of(self.layers)
        words = attribute(self.layers, "__hide_errors__")
        if result["outcome"] != "passed" and words is not None:
            result.update(hidden_message=result["message"], message=str(words), traceback="", hides_output=True)
        self.channel.tell(
            "end",
            leaves_threads=threading.active_count() > self.threads,
            failed_cells=grader_watch.failed_cells(),
            equals_anything=self.wildcards.found,
            reads=sorted(self.reads)[:MOST_READS],
            **result,
        )
        self.running = None
        reopen_streams()


def reopen_streams() -> None:
    """`exit()` closes standard input, and a program can close the others. The next case must have them."""
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        stream = getattr(sys, name, None)
        if stream is None or getattr(stream, "closed", False):
            with suppress(OSError):
                setattr(sys, name, open(number, "w" if number else "r", closefd=False))
