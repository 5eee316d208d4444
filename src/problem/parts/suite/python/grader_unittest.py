"""Runs the cases under unittest."""

from __future__ import annotations

import sys
import unittest
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path
from typing import Any

from grader_cases import Cases
from grader_census import Census
from grader_channel import Channel
from grader_failures import plain
from grader_layout import Layout

ADVICE = "make it a method of a `unittest.TestCase` or say `framework = \"pytest\"`"


class Result(unittest.TestResult):
    def __init__(self, cases: Cases) -> None:
        super().__init__()
        self.cases = cases
        self.tests: list[unittest.TestCase] = []
        # By the identity of each test, since tests of one class compare equal by their method's name.
        self.files: dict[int, str] = {}

    def startTest(self, test: unittest.TestCase) -> None:
        file = self.files[id(test)]
        case = id_of(file, test)
        self.cases.begin(file, case, case, getattr(test, test._testMethodName, None))

    def stopTest(self, test: unittest.TestCase) -> None:
        self.cases.end()

    def addSuccess(self, test: unittest.TestCase) -> None:
        self.cases.has_passed = True

    def addFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.cases.fail_with(err[1], "failed")

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        if self.cases.running:
            self.cases.fail_with(err[1])
        else:
            self.break_fixture(str(test), err[1])

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addError(test, err)
            self.cases.label_failure(subtest.id().replace(test.id(), "", 1).strip())

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        # Python 3.12.1 does not start a test that is marked to be skipped.
        if not self.cases.running and id(test) in self.files:
            self.startTest(test)
        self.addError(test, (None, unittest.SkipTest(reason)))

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        self.cases.fail(plain("skipped", "it is expected to fail"))

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self.cases.fail(plain("failed", "it is marked as an expected failure, and passed"))

    def break_fixture(self, description: str, error: BaseException) -> None:
        """unittest says only which fixture failed, as in `setUpClass (test_stack.TestStack)`."""
        owner = description.rstrip(")").partition(" (")[2]
        classes = {type(test): self.files[id(test)] for test in self.tests}
        for own, file in classes.items():
            if owner in (own.__module__, f"{own.__module__}.{own.__qualname__}"):
                self.cases.break_all(f"{file}::{own.__qualname__}.", error)


def id_of(file: str, test: unittest.TestCase) -> str:
    module = type(test).__module__ + "."
    return f"{file}::{test.id().replace(module, '', 1)}"


def flattened(tests: unittest.TestSuite) -> Iterator[unittest.TestCase]:
    for test in tests:
        yield from flattened(test) if isinstance(test, unittest.TestSuite) else [test]


def load(layout: Layout, file: str) -> unittest.TestSuite:
    """A file can import those beside it, as under `unittest discover`."""
    path = Path(file)
    folder = Path(layout.root, path.parent)
    if str(folder) not in sys.path:
        sys.path.insert(1, str(folder))
    is_in_package = (folder / "__init__.py").exists() and len(path.parts) > 1
    module = import_module(".".join(path.with_suffix("").parts) if is_in_package else path.stem)
    if layout.name_of(module.__file__) != file:
        raise ImportError(f"another module is called `{module.__name__}` too; rename {file}")
    return unittest.TestLoader().loadTestsFromModule(module)


def run(channel: Channel, layout: Layout) -> None:
    cases = Cases(channel, layout)
    result = Result(cases)
    census = Census(layout, lambda name: name.startswith("test")) if layout.is_listing else None
    cases.census = census
    if census:
        layout.test_files += filter(census.defines_tests, layout.other_scripts)
    loaded = []
    cases.enter()
    for file in layout.test_files:
        cases.load(f"{file}::")
        try:
            tests = [test for test in flattened(load(layout, file)) if layout.wants(id_of(file, test))]
        except BaseException as error:
            cases.break_all(f"{file}::", error)
        else:
            loaded.append(file)
            result.tests += tests
            result.files.update((id(test), file) for test in tests)
    if census:
        for test in result.tests:
            census.count(test._testMethodName, type(test))
        mistake = census.mistake(loaded, ADVICE)
        if mistake:
            channel.tell("unusable", message=mistake)
    cases.load(None)
    unittest.TestSuite(result.tests).run(result)
    cases.finish()
