"""Notices when a test compares an object that equals everything, which would pass any such test."""

from __future__ import annotations

import ast
import builtins
import sys
import unittest
from collections import deque
from collections.abc import Callable
from functools import wraps
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType
from typing import Any

from grader_layout import Layout

# An object can equal everything only by a method of the program's own, or by being `mock.ANY`.
SIGNS = (b"__eq__", b"mock")
PLAIN = {int, float, complex, bool, str, bytes, type(None)}
ASSERTIONS = "Equal AlmostEqual SequenceEqual ListEqual TupleEqual DictEqual SetEqual CountEqual"
WATCH = "__grader_compared__"
WATCH_AMONG = "__grader_searched__"


class Stranger:
    """For a method that falls back on a default where the other object lacks an attribute."""

    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return object()


class Wildcards:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        # The class of the one that the running case has compared.
        self.found: str | None = None
        # Watching takes time, so it is left out where there is nothing to find.
        self.is_watching = self.is_in(layout.own_files, SIGNS)
        self.tests_use_any = self.is_watching and self.is_in(layout.teachers_files, (b"ANY",))
        if self.is_watching:
            setattr(builtins, WATCH, self.compared)
            setattr(builtins, WATCH_AMONG, self.searched)
            self.watch_assertions()
            self.watch_imports()

    def is_in(self, files: list[str] | set[str], words: tuple[bytes, ...]) -> bool:
        paths = (Path(self.layout.root, file) for file in files)
        texts = (path.read_bytes() for path in paths if path.is_file())
        return any(word in text for text in texts for word in words)

    def watch_assertions(self) -> None:
        def watched(assertion: Callable[..., Any], watch_second: Callable[[Any], Any]) -> Callable[..., Any]:
            @wraps(assertion)
            def method(test: unittest.TestCase, *values: Any, **keywords: Any) -> Any:
                for watch, value in zip((self.compared, watch_second), values):
                    watch(value)
                self.compared(keywords)
                return assertion(test, *values, **keywords)

            return method

        for name in (f"assert{kind}" for kind in ASSERTIONS.split()):
            setattr(unittest.TestCase, name, watched(getattr(unittest.TestCase, name), self.compared))
        setattr(unittest.TestCase, "assertIn", watched(unittest.TestCase.assertIn, self.searched))

    def watch_imports(self) -> None:
        """pytest loads test files in its own way, and calls `rewrite` for those."""
        real = SourceFileLoader.source_to_code

        def source_to_code(loader: Any, data: Any, path: Any, *others: Any, **keywords: Any) -> Any:
            if self.layout.is_teachers(path):
                data = ast.parse(data, path)
                self.rewrite(data)
            return real(loader, data, path, *others, **keywords)

        setattr(SourceFileLoader, "source_to_code", source_to_code)

    def rewrite(self, module: ast.Module) -> None:
        """Has each value that the module compares pass through `compared` first."""
        for node in list(ast.walk(module)):
            if isinstance(node, ast.Compare) and isinstance(node.ops[0], (ast.In, ast.NotIn)):
                node.left = call(WATCH, node.left)
                node.comparators[0] = call(WATCH_AMONG, node.comparators[0])
            elif isinstance(node, ast.Compare) and any(isinstance(op, (ast.Eq, ast.NotEq)) for op in node.ops):
                node.left = call(WATCH, node.left)
                node.comparators = [call(WATCH, own) for own in node.comparators]
            elif isinstance(node, ast.Call) and is_library_assertion(node.func):
                node.args = [own if isinstance(own, ast.Starred) else call(WATCH, own) for own in node.args]

    def searched(self, container: Any) -> Any:
        """`in` compares with each item only in a sequence."""
        return self.compared(container) if isinstance(container, (list, tuple, deque)) else container

    def compared(self, value: Any) -> Any:
        pending = [] if type(value) in PLAIN else [value]
        seen = set()
        while pending and not self.found:
            own = pending.pop()
            if id(own) in seen:
                continue
            seen.add(id(own))
            if self.equals_everything(own):
                self.found = type(own).__name__
            parts = parts_of(own)
            if not PLAIN.issuperset(map(type, parts)):
                pending += parts
        return value

    def equals_everything(self, value: Any) -> bool:
        if value is getattr(sys.modules.get("unittest.mock"), "ANY", self):
            return not self.tests_use_any
        method: Any = type(value).__eq__
        code = getattr(method, "__code__", None)
        if not isinstance(code, CodeType) or not self.layout.is_students(code.co_filename):
            return False
        try:
            answers = [method(value, other) for other in (object(), Stranger())]
        except Exception:
            # It looks at the other object.
            return False
        return all(type(answer) in (bool, int) and answer for answer in answers)


def parts_of(value: Any) -> list[Any]:
    """What Python compares in turn when it compares the value. None of the program's code is run for this."""
    kind = type(value)
    if issubclass(kind, dict):
        return [*dict.keys(value), *dict.values(value)]
    for container in (list, tuple, set, frozenset, deque):
        if issubclass(kind, container):
            return list(getattr(container, "__iter__")(value))
    if hasattr(kind, "__dataclass_fields__"):
        return list(getattr(value, "__dict__", {}).values())
    return []


def is_library_assertion(function: ast.expr) -> bool:
    """Such as `numpy.testing.assert_array_equal`."""
    name = getattr(function, "attr", None) or getattr(function, "id", "")
    return str(name).startswith("assert_") and str(name).endswith("_equal")


def call(name: str, argument: ast.expr) -> ast.expr:
    function = ast.copy_location(ast.Name(name, ast.Load()), argument)
    return ast.copy_location(ast.Call(function, [argument], []), argument)
