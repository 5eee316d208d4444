"""Runs the cases under pytest, as a plugin."""

from __future__ import annotations

import io
import os
import pdb  # noqa: F401  # pytest imports it late, when a student's `code.py` would be in its way.
import sys
from collections import Counter
from collections.abc import Generator
from typing import Any

import pytest
from _pytest.reports import CollectReport

from grader_cases import Cases
from grader_channel import Channel
from grader_failures import describe, plain
from grader_layout import Layout

SETTINGS_FILES = ("pytest.toml", "pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg")
# The grader itself takes what a case prints, and every case is run, in the order of its file.
OPTIONS = "--capture=no --tb=no --maxfail=0 -q --rootdir=. --confcutdir=. -p no:cacheprovider -p no:randomly"


class Plugin:
    def __init__(self, cases: Cases) -> None:
        self.cases = cases
        self.stdout = sys.stdout
        self.own_output = io.StringIO()
        self.ids: dict[pytest.Item, str] = {}

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        self.cases.enter()
        outcome = yield
        if outcome.excinfo:
            error = outcome.excinfo[1]
            self.cases.break_all("", error.__cause__ or error)
        # pytest's own report goes to whatever is standard output when it starts.
        sys.stdout = self.own_output

    def pytest_collection(self) -> None:
        sys.stdout = self.stdout

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> CollectReport | None:
        """A file is imported here, since pytest would end the whole run if that exits."""
        if not isinstance(collector, pytest.Module) or collector.nodeid not in self.cases.layout.test_files:
            return None
        self.cases.load(f"{collector.nodeid}::")
        try:
            _ = collector.obj
        except BaseException as error:
            cause = error.__cause__ if isinstance(error, collector.CollectError) else None
            self.cases.break_all(f"{collector.nodeid}::", cause or error, outcome_of(error))
            return CollectReport(collector.nodeid, "passed", None, [])
        return None

    def pytest_exception_interact(self, node: Any, call: Any) -> None:
        if isinstance(node, pytest.Collector):
            self.cases.break_all(f"{node.nodeid}::", call.excinfo.value)

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        # A parameter may be the student's object, so its place says which case it is, and not its name.
        counts: Counter[str] = Counter()
        for item in items:
            file, _, rest = item.nodeid.partition("::")
            function = f"{file}::{rest.partition('[')[0]}"
            counts[function] += 1
            self.ids[item] = f"{function} {counts[function]}"
        items[:] = [item for item in items if self.cases.layout.wants(self.ids[item])]
        self.cases.load(None)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        self.cases.begin(
            item.nodeid.partition("::")[0], self.ids[item], item.nodeid, getattr(item, "function", None)
        )
        outcome = yield
        if outcome.excinfo:
            self.cases.fail(describe(self.cases.layout, outcome.excinfo[1]))
        self.cases.end()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        if call.when == "call" and self.cases.imports.lacks_any:
            # A test's class and its fixtures' values are gone once it is torn down.
            arguments = getattr(item, "funcargs", None) or {}
            self.cases.imports.check_names_in(getattr(item, "obj", None), arguments.values())
        report = (yield).get_result()
        if call.excinfo:
            error = call.excinfo.value
            outcome = "skipped" if report.skipped else outcome_of(error)
            self.cases.fail(describe(self.cases.layout, error, outcome))
        elif not report.passed:
            self.cases.fail(plain("failed", str(report.longrepr)))
        elif call.when == "call":
            self.cases.has_passed = True


def outcome_of(error: BaseException) -> str | None:
    if isinstance(error, (pytest.skip.Exception, pytest.xfail.Exception)):
        return "skipped"
    return "failed" if isinstance(error, pytest.fail.Exception) else None


def run(channel: Channel, layout: Layout) -> None:
    plugin = Plugin(Cases(channel, layout))
    settings = next((name for name in SETTINGS_FILES if name in layout.teachers_files), os.devnull)
    options = ["-c", settings, "--continue-on-collection-errors", *OPTIONS.split()]
    status = pytest.main([*options, *(f"./{name}" for name in layout.test_files)], [plugin])
    if status in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.USAGE_ERROR):
        sys.exit(plugin.own_output.getvalue()[-1000:] or status)
    channel.tell("done", is_cut_short=status == pytest.ExitCode.INTERRUPTED)
