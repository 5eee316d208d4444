"""otter's two formats of tests, and what stands in for the `otter` that notebooks import."""

from __future__ import annotations

import ast
import contextlib
import doctest
import inspect
import io
import sys
import textwrap
from types import ModuleType
from typing import Any, Callable

from grader_cells import OutOfTime, remember


class Failed(AssertionError):
    """Its words are the whole message."""


class test_case:
    """The decorator by which a test file marks a function as a case."""

    def __init__(
        self,
        name: str | None = None,
        points: float | None = None,
        hidden: bool = False,
        success_message: str | None = None,
        failure_message: str | None = None,
    ) -> None:
        self.points = points
        self.hidden = hidden
        self.failure_message = failure_message

    def __call__(self, function: Callable[..., object]) -> test_case:
        self.function = function
        return self


def stand_in(check: Callable[[object], None]) -> None:
    """The real package is not needed. It would look for the student's own tests, and export files."""

    def nothing(*_: object, **_keywords: object) -> None:
        pass

    def run_check(self: object, question: object, *_: object, **_keywords: object) -> None:
        check(question)

    idle = ["__init__", "check_all", "export", "to_pdf", "run_plugin", "add_plugin_files"]
    methods: dict[str, Any] = {**dict.fromkeys(idle, nothing), "check": run_check}
    otter, test_files = ModuleType("otter"), ModuleType("otter.test_files")
    vars(test_files).update(test_case=test_case)
    vars(otter).update(Notebook=type("Notebook", (), methods), test_files=test_files, __path__=[])
    sys.modules.update({"otter": otter, "otter.test_files": test_files})


def loaded(text: str, file: str) -> dict[str, Any]:
    scope: dict[str, Any] = {}
    remember(file, text)
    exec(compile(text, file, "exec", dont_inherit=True), scope)
    return scope


def list_tests(tests: list[tuple[str, Any]]) -> list[dict[str, Any]]:
    """Each test is its name, and the text of its file or its `test`."""
    stand_in(lambda _: None)
    questions = []
    for name, test in tests:
        try:
            questions.append({"name": name, **question_of(test)})
        except Exception as error:
            sys.exit(f"the test `{name}` cannot be read: {type(error).__name__}: {error}")
    return questions


def question_of(test: Any) -> dict[str, Any]:
    scope = loaded(test, "<test>") if isinstance(test, str) else {"test": test}
    functions = {name: own for name, own in scope.items() if isinstance(own, test_case)}
    texts = None
    if functions:
        settings = scope
        cases = [{"points": own.points, "hidden": own.hidden, "code": name} for name, own in functions.items()]
        texts = [without_functions(test, {name for name, own in functions.items() if own.hidden}), test]
    else:
        settings = scope["test"]
        (suite,) = settings["suites"]
        if suite.get("setup", "").strip() or suite.get("teardown", "").strip():
            raise ValueError("otter has no `setup` or `teardown`")
        cases = [
            {
                "points": own.get("points"),
                "hidden": bool(own.get("hidden", True)),
                "code": textwrap.dedent(own["code"]),
                "message": own.get("failure_message"),
            }
            for own in suite["cases"]
        ]
    for case, points in zip(cases, shared(settings.get("points"), [case["points"] for case in cases])):
        case["points"] = points
    return {"all_or_nothing": bool(settings.get("all_or_nothing")), "texts": texts, "cases": cases}


def shared(total: Any, own: list[Any]) -> list[float]:
    """The cases without points share what the others leave. A file is worth 1 unless something says otherwise."""
    if isinstance(total, list):
        if len(total) != len(own):
            raise ValueError("its list of points is not as long as its cases")
        total, own = None, total
    stated = sum(points for points in own if points is not None)
    rest = (stated or 1) - stated if total is None else total - stated
    if rest < 0 or any(points is not None and points < 0 for points in own):
        raise ValueError("its cases have more points than it has, or less than 0")
    return [rest / own.count(None) if points is None else points for points in own]


def without_functions(text: str, names: set[str]) -> str:
    lines = text.split("\n")
    for node in ast.parse(text).body:
        if isinstance(node, ast.FunctionDef) and node.name in names:
            start = min([node.lineno, *(own.lineno for own in node.decorator_list)]) - 1
            lines[start : node.end_lineno] = [""] * ((node.end_lineno or 0) - start)
    return "\n".join(lines)


def run(kind: str, check: dict[str, Any], scope: dict[str, Any], file: str) -> None:
    """Raises an error unless it passes."""
    if kind == "doctest":
        run_doctest(check["text"], check["message"], scope)
        return
    case = loaded(check["text"], file)[check["name"]]
    names = inspect.signature(case.function).parameters
    try:
        case.function(**{name: scope if name == "env" else scope.get(name) for name in names})
    except AssertionError as error:
        if case.failure_message:
            raise Failed(case.failure_message).with_traceback(error.__traceback__) from None
        raise


class Runner(doctest.DocTestRunner):
    """Keeps the first failure as an error."""

    error: BaseException | None = None

    def report_failure(self, out: object, test: object, example: doctest.Example, got: str) -> None:
        wanted, got = (text.strip() or "nothing" for text in (example.want, got))
        self.error = self.error or Failed(f"{example.source.strip()}: expected {wanted}, got {got}")

    def report_unexpected_exception(self, out: object, test: object, example: object, exc_info: Any) -> None:
        self.error = self.error or exc_info[1]


def run_doctest(text: str, message: str | None, scope: dict[str, Any]) -> None:
    test = doctest.DocTestParser().get_doctest(text, scope, "test", None, None)
    runner = Runner(verbose=False)
    with contextlib.redirect_stderr(io.StringIO()):
        runner.run(test, clear_globs=False)
    if runner.error and message and not isinstance(runner.error, OutOfTime):
        raise Failed(f"{message} ({runner.error})")
    if runner.error:
        raise runner.error
