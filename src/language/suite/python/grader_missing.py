"""Lets a test file load though the student lacks a name that it imports, so that only the cases that use it fail."""

from __future__ import annotations

import ast
import builtins
import dis
import inspect
import sys
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from grader_layout import Layout

USES = "call getitem setitem iter len contains bool eq ne lt le gt ge int float index enter"
OPERATORS = "add sub mul truediv floordiv mod pow"


class Missing:
    """Stands for a name. While test files load it passes for anything, and in a case it fails."""

    def __init__(self, imports: Imports, name: str, complaint: str) -> None:
        self._imports = imports
        self._complaint = complaint
        # pytest calls a parameter by it.
        self.__name__ = name

    def _use(self, *_args: object, **_keywords: object) -> Missing:
        if self._imports.is_loading:
            return self
        # The test may catch the error, and must not pass by that.
        self._imports.complaint = self._complaint
        raise ImportError(self._complaint)

    def __getattr__(self, name: str) -> Missing:
        # The frameworks ask every object of a test file whether it is a test or a fixture.
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return self._use()

    def __mro_entries__(self, _bases: object) -> tuple[type]:
        return (type(self.__name__, (), {"__init__": self._use}),)


for special in USES.split() + OPERATORS.split() + ["r" + operator for operator in OPERATORS.split()]:
    setattr(Missing, f"__{special}__", Missing._use)


class Imports:
    """Takes over the `import` statement, and changes it only in the teacher's files."""

    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.is_loading = True
        self.lacks_any = False
        # Set when the running case uses a missing name.
        self.complaint: str | None = None
        self.real_import = builtins.__import__
        setattr(builtins, "__import__", self.run_import)

    def run_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        top = name.partition(".")[0]
        is_absent = level == 0 and top in self.layout.absent
        if not (self.is_loading and (fromlist or is_absent) and self.is_by_teacher(globals)):
            if is_absent and self.is_by_teacher(globals):
                raise ModuleNotFoundError(f"`{top}` was not handed in")
            return self.real_import(name, globals, locals, fromlist, level)
        if is_absent:
            complaint = f"`{top}` was not handed in"
            if not fromlist:
                return self.missing(top, complaint)
            return self.completed(ModuleType(name), {wanted: complaint for wanted in fromlist})
        module = self.real_import(name, globals, locals, fromlist, level)
        path = vars(module).get("__file__") if isinstance(module, ModuleType) else None
        if not self.layout.is_students(path):
            return module
        lacking = [wanted for wanted in fromlist if wanted != "*" and not hasattr(module, wanted)]
        if not lacking or has_fallback(sys._getframe(1)):
            return module
        file = self.layout.name_of(path)
        return self.completed(module, {wanted: f"{file} does not define `{wanted}`" for wanted in lacking})

    def is_by_teacher(self, globals: Any) -> bool:
        return isinstance(globals, dict) and self.layout.is_teachers(globals.get("__file__"))

    def missing(self, name: str, complaint: str) -> Missing:
        self.lacks_any = True
        return Missing(self, name, complaint)

    def completed(self, module: ModuleType, complaints: dict[str, str]) -> ModuleType:
        """A copy, since the module itself must go on lacking them."""
        copy = ModuleType(module.__name__)
        vars(copy).update(vars(module))
        vars(copy).update({name: self.missing(name, complaint) for name, complaint in complaints.items()})
        return copy

    def named_by(self, test: Any) -> str | None:
        """A case such as `assert pop is not None` uses a name without touching what it stands for."""
        function = inspect.unwrap(getattr(test, "__func__", test)) if self.lacks_any else None
        if not inspect.isfunction(function):
            return None
        values = (function.__globals__.get(name) for name in globals_in(function.__code__))
        return next((value._complaint for value in values if isinstance(value, Missing)), None)


def globals_in(code: CodeType) -> list[str]:
    own = [step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL"]
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    return own + [name for nested in inner for name in globals_in(nested)]


def has_fallback(importer: FrameType) -> bool:
    """Whether the import is in a `try` that goes on without it. The teacher has then said what should happen."""
    for node in ast.walk(ast.parse(Path(importer.f_code.co_filename).read_bytes())):
        if isinstance(node, ast.Try) and node.handlers:
            steps = [step for handler in node.handlers for step in handler.body]
            is_inside = node.lineno <= importer.f_lineno < node.handlers[0].lineno
            if is_inside and not any(isinstance(step, ast.Raise) for step in steps):
                return True
    return False
