"""Finds the tests that the suite's files define, so that none is left out in silence."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from typing import NamedTuple

from grader_failures import parse
from grader_layout import Layout

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)


class Definition(NamedTuple):
    file: str
    line: int
    name: str
    # Its class, if it is a method.
    owner: str | None
    is_redefined: bool


class Census:
    def __init__(self, layout: Layout, is_test_name: Callable[[str], bool]) -> None:
        self.is_test_name = is_test_name
        self.modules: dict[str, ast.Module] = {}
        for file in layout.test_files + layout.other_scripts:
            try:
                self.modules[file] = parse(layout, file)
            except (SyntaxError, ValueError):
                # Importing a test file reports this, and any other may be data.
                continue
        # A function or a class that the suite uses by its name is a helper, or a base of others.
        self.used = {name for module in self.modules.values() for name in names_used_in(module)}
        nodes = (node for module in self.modules.values() for node in ast.walk(module))
        self.defined = {node.name for node in nodes if isinstance(node, (*FUNCTIONS, ast.ClassDef))}
        self.functions: set[str] = set()
        self.classes: set[str] = set()

    def count(self, function: str, owner: type | None) -> None:
        """Takes note of a case that the framework has found."""
        if owner is None:
            self.functions.add(function)
        else:
            self.classes.update(base.__name__ for base in owner.__mro__)

    def is_written(self, name: str) -> bool:
        """Whether the teacher wrote a case's name. One that code has made is likely to hold the case's data."""
        return self.defined.issuperset(name.partition("[")[0].split("."))

    def defines_tests(self, file: str) -> bool:
        return any(self.is_left_out(own) for own in self.definitions(file))

    def mistake(self, files: list[str], advice: str) -> str | None:
        """Names the first test of these files that no case stands for."""
        for own in (own for file in files for own in self.definitions(file)):
            start = f"`{own.name}` in line {own.line} of {own.file} never runs"
            if own.is_redefined:
                return f"{start}, since a later definition has the same name; rename one of them"
            if self.is_left_out(own):
                return f"{start}; {advice}, or rename it if it is no test"
        return None

    def is_left_out(self, own: Definition) -> bool:
        if own.owner is None:
            # A decorator may turn it into several, with more after its name.
            is_found = own.name in self.functions or any(name.startswith(f"{own.name}_") for name in self.functions)
            return not (is_found or own.name in self.used)
        return not (own.name in self.used or own.owner in self.used or own.owner in self.classes)

    def definitions(self, file: str) -> Iterator[Definition]:
        module = self.modules.get(file)
        # With these the teacher has said which tests run.
        if module is None or "load_tests" in last_definitions(module) or "__test__" in names_used_in(module):
            return
        yield from self.definitions_in(file, module, False)

    def definitions_in(self, file: str, scope: ast.AST, is_hidden: bool) -> Iterator[Definition]:
        last = last_definitions(scope)
        for node in getattr(scope, "body", []):
            if not isinstance(node, (*FUNCTIONS, ast.ClassDef)):
                continue
            is_redefined = is_hidden or last[node.name] is not node and node.name not in self.used
            if isinstance(node, FUNCTIONS) and self.is_test_name(node.name) and is_test(node, scope):
                owner = scope.name if isinstance(scope, ast.ClassDef) else None
                yield Definition(file, node.lineno, node.name, owner, is_redefined)
            # A class inside a function is that function's own business.
            if not (isinstance(scope, FUNCTIONS) and isinstance(node, ast.ClassDef)):
                yield from self.definitions_in(file, node, is_redefined)


def is_test(function: ast.FunctionDef | ast.AsyncFunctionDef, scope: ast.AST) -> bool:
    """A decorator may make a fixture of it, or register a local function with the code under test."""
    decorators = [ast.dump(decorator) for decorator in function.decorator_list]
    if isinstance(scope, FUNCTIONS):
        return not decorators
    return not any("'fixture'" in decorator or "'nottest'" in decorator for decorator in decorators)


def last_definitions(scope: ast.AST) -> dict[str, ast.AST]:
    body = getattr(scope, "body", [])
    return {node.name: node for node in body if isinstance(node, (*FUNCTIONS, ast.ClassDef))}


def names_used_in(module: ast.Module) -> Iterator[str]:
    for node in ast.walk(module):
        if isinstance(node, ast.Name):
            yield node.id
        elif isinstance(node, ast.Attribute):
            yield node.attr
