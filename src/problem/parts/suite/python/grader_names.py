"""Notices when a test uses a name that the reference defines and the student's code lacks.

Python raises an ordinary error for such a name, which would satisfy a test that expects any error.
"""

from __future__ import annotations

import ast
import builtins
import inspect
import re
import sys
import traceback
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from types import FrameType, ModuleType, TracebackType
from typing import Any

from grader_failures import Failure, error_of_kind, operation_at, parse
from grader_layout import Layout, Names


def names_of_reference(layout: Layout) -> Names:
    """What its modules define, as far as the teacher's files mention it."""
    paths = [Path(layout.root, file) for file in layout.teachers_files]
    texts = [path.read_text("utf-8", "replace") for path in paths if path.is_file()]
    mentioned = {word for text in texts for word in re.findall(r"\w+", text) if not word.startswith("__")}
    modules = {name: module for name, module in list(sys.modules.items()) if file_of(layout, module)}

    def is_borrowed(value: object) -> bool:
        has_home = inspect.isclass(value) or inspect.isroutine(value)
        return inspect.ismodule(value) or has_home and getattr(value, "__module__", None) not in modules

    return {
        key: {
            name: sorted(mentioned.intersection(methods_of(value)))
            for name, value in list(vars(module).items())
            if name in mentioned and not is_borrowed(value)
        }
        for key, module in modules.items()
    }


def methods_of(value: object) -> list[str]:
    members = [member for base in value.__mro__ for member in vars(base).items()] if inspect.isclass(value) else []
    return [name for name, member in members if inspect.isroutine(member) or isinstance(member, property)]


def file_of(layout: Layout, module: object) -> str | None:
    """Its file, if it is a module of the student's."""
    if not issubclass(type(module), ModuleType):
        return None
    # An ordinary look-up would make a lazy module load itself.
    path = object.__getattribute__(module, "__dict__").get("__file__")
    return layout.name_of(path) if layout.is_students(path) else None


def undefined(owner: str, name: str) -> Failure:
    return error_of_kind("a name that the tests use is missing", f"{owner} does not define `{name}`")


class Lacks:
    def __init__(self, layout: Layout, stand_in: Callable[[str, Failure], object | None]) -> None:
        """`stand_in` gives what stands for a name while the test files load, and nothing afterwards."""
        self.layout = layout
        self.stand_in = stand_in
        # Set when the running case uses such a name.
        self.found: Failure | None = None

    def watch_modules(self) -> None:
        """A module that lacks nothing is left as it is."""
        for key, names in self.layout.reference_names.items():
            module = sys.modules.get(key)
            if type(module) is ModuleType and not names.keys() <= vars(module).keys():
                self.watch_module(module, set(names))

    def watch_module(self, module: ModuleType, names: set[str]) -> None:
        file = file_of(self.layout, module)

        def look_up(_module: ModuleType, name: str) -> object:
            if file and name in names and is_use(self.layout, sys._getframe(1)):
                stand_in = self.stand_in(name, undefined(file, name))
                if stand_in is not None:
                    return stand_in
                self.found = undefined(file, name)
            # This raises Python's own error.
            return ModuleType.__getattribute__(module, name)

        # A `__getattr__` in the module itself would show among its names.
        if file:
            module.__class__ = type("module", (ModuleType,), {"__getattr__": look_up})

    def watch_expectations(self, context: Any) -> None:
        """`context` is the class with which a framework expects an error."""
        real = context.__exit__

        def leave(own: object, kind: object, error: BaseException | None, trace: TracebackType | None) -> Any:
            if isinstance(error, (AttributeError, NameError)):
                frames = [frame for frame, _ in traceback.walk_tb(trace) if frame.f_globals is not globals()]
                if frames and self.layout.is_teachers(frames[-1].f_code.co_filename):
                    self.found = self.found or self.lack_behind(error)
            return real(own, kind, error, trace)

        if self.layout.reference_names:
            context.__exit__ = leave

    def lack_behind(self, error: BaseException) -> Failure | None:
        """From Python 3.10 on, an error says which name it is about, and on which object."""
        name = getattr(error, "name", None)
        for key, names in self.layout.reference_names.items():
            module = sys.modules.get(key)
            if name in names and (isinstance(error, NameError) or getattr(error, "obj", error) is module):
                return undefined(file_of(self.layout, module) or f"`{key}`", str(name))
            if not isinstance(error, AttributeError) or module is None:
                continue
            value = getattr(error, "obj", None)
            kind = value if inspect.isclass(value) else type(value)
            for owner, methods in names.items():
                if name in methods and vars(module).get(owner) is kind and not hasattr(kind, str(name)):
                    return undefined(f"`{owner}`", str(name))
        return None


def wanted_from_star(layout: Layout, module: str, scope: dict[str, Any]) -> list[str]:
    """The names that a file would get from the reference by `from module import *`, and has from nowhere else."""
    names = [name for name in layout.reference_names.get(module, {}) if not name.startswith("_")]
    return [name for name in names if name not in scope and not hasattr(builtins, name)]


@lru_cache(maxsize=None)
def names_read(layout: Layout, path: str) -> set[str]:
    """Without those that the file is ready to do without."""
    file = layout.name_of(path)
    reads = [node for node in ast.walk(parse(layout, file)) if isinstance(node, ast.Name)]
    guarded = guarded_lines(layout, file, "NameError")
    return {node.id for node in reads} - {node.id for node in reads if node.lineno in guarded}


def is_use(layout: Layout, frame: FrameType) -> bool:
    """Whether the teacher's code counts on the attribute that it is reading, where `hasattr` only asks."""
    if not layout.is_teachers(frame.f_code.co_filename):
        return False
    file = layout.name_of(frame.f_code.co_filename)
    if frame.f_lineno in guarded_lines(layout, file, "AttributeError"):
        return False
    is_read = operation_at(frame.f_code, frame.f_lasti) in ("LOAD_ATTR", "LOAD_METHOD", "LOOKUP_METHOD")
    return is_read or frame.f_lineno in getattr_lines(layout, file)


@lru_cache(maxsize=None)
def guarded_lines(layout: Layout, file: str, error: str) -> set[int]:
    """Those in a `try` that names this error or is at the top of the file. The teacher has said what should happen."""
    module = parse(layout, file)
    lines: set[int] = set()
    for node in ast.walk(module):
        if isinstance(node, ast.Try) and node.handlers:
            kinds = [kind for handler in node.handlers if handler.type for kind in ast.walk(handler.type)]
            is_named = any(isinstance(kind, ast.Name) and kind.id == error for kind in kinds)
            if is_named or node in module.body:
                lines.update(range(node.lineno, node.handlers[0].lineno))
    return lines


@lru_cache(maxsize=None)
def getattr_lines(layout: Layout, file: str) -> set[int]:
    """Those that call `getattr` without a default, and do not also ask whether a name exists."""
    reads: set[int] = set()
    asks: set[int] = set()
    for node in ast.walk(parse(layout, file)):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in ("getattr", "hasattr"):
            is_read = node.func.id == "getattr" and len(node.args) == 2
            (reads if is_read else asks).add(node.lineno)
    return reads - asks
