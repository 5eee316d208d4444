"""Runs the cases under pytest, as a plugin."""

from __future__ import annotations

import io
import pdb  # noqa: F401  # pytest imports it late, when a student's `code.py` would be in its way.
import sys
from collections import Counter
from collections.abc import Generator
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

import pytest
from _pytest.assertion import rewrite
from _pytest.reports import CollectReport

from grader_cases import Cases
from grader_census import Census
from grader_channel import Channel
from grader_failures import plain
from grader_layout import Layout
from grader_settings import add_ignored_options, arguments, import_own_plugins
from grader_wildcards import Wildcards

ADVICE = "put it at the top of its file, or in a class that is called `Test...` and has no `__init__`"


class Plugin:
    def __init__(self, cases: Cases) -> None:
        self.cases = cases
        self.stdout = sys.stdout
        self.own_output = io.StringIO()
        self.ids: dict[pytest.Item, str] = {}
        self.loaded: list[str] = []

    def pytest_addoption(self, parser: Any) -> None:
        add_ignored_options(parser)

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self) -> Generator[None, Any, None]:
        self.cases.enter()
        self.cases.imports.lacks.watch_expectations(type(pytest.raises(Exception)))
        outcome = yield
        if outcome.excinfo:
            error = outcome.excinfo[1]
            self.cases.break_all("", error.__cause__ or error)
        # pytest's own report goes to whatever is standard output when it starts.
        sys.stdout = self.own_output

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: Any) -> None:
        sys.stdout = self.stdout
        layout = self.cases.layout
        if not layout.is_listing:
            return
        functions = session.config.getini("python_functions")
        census = Census(layout, lambda name: any(is_named(name, pattern) for pattern in functions))
        self.cases.census = census
        for file in layout.other_scripts:
            is_usual = any(Path(file).match(pattern) for pattern in session.config.getini("python_files"))
            if is_usual or census.defines_tests(file):
                layout.test_files.append(file)
        session.config.args = [f"./{name}" for name in layout.test_files]

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: Any) -> CollectReport | None:
        """A file is imported here, since pytest would end the whole run if that exits."""
        if not isinstance(collector, pytest.Module) or collector.nodeid not in self.cases.layout.test_files:
            return None
        self.cases.load(f"{collector.nodeid}::")
        try:
            if self.cases.layout.is_listing and is_ignored(collector):
                pytest.skip("the settings ignore it")
            _ = collector.obj
        except BaseException as error:
            cause = error.__cause__ if isinstance(error, collector.CollectError) else None
            self.cases.break_all(f"{collector.nodeid}::", cause or error, outcome_of(error))
            return CollectReport(collector.nodeid, "passed", None, [])
        self.loaded.append(collector.nodeid)
        return None

    def pytest_itemcollected(self, item: Any) -> None:
        if self.cases.census:
            self.cases.census.count(getattr(item, "originalname", item.name), getattr(item, "cls", None))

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
        mistake = self.cases.census and self.cases.census.mistake(self.loaded, ADVICE)
        if mistake:
            self.cases.channel.tell("unusable", message=mistake)
        self.cases.load(None)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, None]:
        self.cases.begin(
            item.nodeid.partition("::")[0], self.ids[item], item.nodeid, getattr(item, "function", None)
        )
        outcome = yield
        if outcome.excinfo:
            self.cases.fail_with(outcome.excinfo[1])
        self.cases.end()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: Any, call: Any) -> Generator[None, Any, None]:
        if call.when == "call" and self.cases.imports.lacks_any:
            # A test's class and its fixtures' values are gone once it is torn down.
            arguments = getattr(item, "funcargs", None) or {}
            self.cases.imports.check_names_in(getattr(item, "obj", None), arguments.values())
        report = (yield).get_result()
        is_expected_to_fail = hasattr(report, "wasxfail") or str(report.longrepr).startswith("[XPASS(strict)]")
        if self.cases.layout.is_listing and is_expected_to_fail:
            self.cases.fail(plain("skipped", "it is expected to fail"))
        elif call.excinfo:
            error = call.excinfo.value
            outcome = "skipped" if report.skipped else outcome_of(error)
            self.cases.fail_with(error, outcome)
        elif not report.passed:
            self.cases.fail(plain("failed", str(report.longrepr)))
        elif call.when == "call":
            self.cases.has_passed = True

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionfinish(self, exitstatus: int) -> None:
        """The grader ends the process now, which saves the time of pytest's report and clean-up."""
        if exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            self.cases.finish()

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed and hasattr(report, "context"):
            self.cases.label_failure(report.head_line.partition(" ")[2])


def is_named(name: str, pattern: str) -> bool:
    """As pytest reads `python_functions`."""
    return name.startswith(pattern) or fnmatch(name, pattern)


def is_ignored(module: Any) -> bool:
    """pytest asks this only of the files that it finds by itself, and here each is given to it."""
    # The hook takes such a path from pytest 7 on.
    if not hasattr(module, "path"):
        return False
    root = module.config.rootpath
    paths = [path for path in (module.path, *module.path.parents) if root in path.parents]
    return any(module.ihook.pytest_ignore_collect(collection_path=path, config=module.config) for path in paths)


def watch_comparisons(wildcards: Wildcards) -> None:
    """This comes after pytest's own rewriting, which would otherwise explain the added calls in its messages."""
    real = rewrite.rewrite_asserts

    def rewrite_asserts(module: Any, *others: Any) -> None:
        real(module, *others)
        wildcards.rewrite(module)

    setattr(rewrite, "rewrite_asserts", rewrite_asserts)


def outcome_of(error: BaseException) -> str | None:
    if isinstance(error, (pytest.skip.Exception, pytest.xfail.Exception)):
        return "skipped"
    return "failed" if isinstance(error, pytest.fail.Exception) else None


def run(channel: Channel, layout: Layout) -> None:
    plugin = Plugin(Cases(channel, layout))
    if plugin.cases.wildcards.is_watching:
        watch_comparisons(plugin.cases.wildcards)
    status = pytest.main(arguments(layout), [plugin])
    if status in (pytest.ExitCode.INTERNAL_ERROR, pytest.ExitCode.USAGE_ERROR):
        sys.exit(plugin.own_output.getvalue()[-1000:] or status)
    plugin.cases.finish(is_cut_short=status == pytest.ExitCode.INTERRUPTED)


import_own_plugins()
