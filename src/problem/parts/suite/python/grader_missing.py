"""Lets a test file load though a name that it imports is missing or broken, so that only the cases that use it fail."""

from __future__ import annotations

import ast
import builtins
import dis
import inspect
import sys
from collections.abc import Iterable
from pathlib import Path
from types import CodeType, FrameType, ModuleType
from typing import Any

from grader_failures import Failure, describe, describe_loading, error_of_kind, own_frames
from grader_layout import Layout
from grader_names import Lacks, file_of, names_read, undefined, wanted_from_star

USES = "call getitem setitem iter len contains bool eq ne lt le gt ge int float index enter"
READS = ("LOAD_GLOBAL", "LOAD_ATTR", "LOAD_METHOD")
OPERATORS = "add sub mul truediv floordiv mod pow"


def not_handed_in(module: str) -> Failure:
    return error_of_kind("a file is missing", f"`{module}` was not handed in")


class Missing:
    """Stands for a name. While test files load it passes for anything, and in a case it fails."""

    def __init__(self, imports: Imports, name: str, complaint: Failure) -> None:
        self._imports = imports
        self._complaint = complaint
        # pytest calls a parameter by it.
        self.__name__ = name

    def _use(self, *_args: object, **_keywords: object) -> Missing:
        if self._imports.is_loading:
            return self
        # The test may catch the error, and must not pass by that.
        self._imports.complaint = self._complaint
        raise ImportError(self._complaint["message"])

    def __getattr__(self, name: str) -> Missing:
        # The frameworks ask every object of a test file whether it is a test or a fixture.
        if name.startswith(("_", "pytest")):
            raise AttributeError(name)
        return self._use()

    def __getattribute__(self, name: str) -> Any:
        return self._use() if name == "__doc__" else super().__getattribute__(name)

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
        self.complaint: Failure | None = None
        # Why a `from module import *` gave no names.
        self.starred: Failure | None = None
        self.lacks = Lacks(layout, lambda name, complaint: self.missing(name, complaint) if self.is_loading else None)
        # What stands for the names that such an import did not give, by the file that reads each and its name.
        self.unstarred: dict[tuple[str, str], Missing] = {}
        self.scopes: dict[str, dict[str, Any]] = {}
        self.real_import = builtins.__import__
        setattr(builtins, "__import__", self.run_import)

    def run_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        top = name if fromlist and name in self.layout.absent else name.partition(".")[0]
        is_absent = level == 0 and top in self.layout.absent
        if not self.is_by_teacher(globals):
            return self.real_import(name, globals, locals, fromlist, level)
        if is_absent and not self.is_loading:
            if not has_fallback(sys._getframe(1)):
                self.lacks.found = not_handed_in(top)
            raise ModuleNotFoundError(f"`{top}` was not handed in")
        if is_absent:
            complaint = not_handed_in(top)
            if not fromlist:
                return self.missing(top, complaint)
            if "*" in fromlist:
                self.complete_star(globals, wanted_from_star(self.layout, name, globals), complaint)
            return self.completed(ModuleType(name), {wanted: complaint for wanted in fromlist})
        try:
            module = self.real_import(name, globals, locals, fromlist, level)
        except (Exception, SystemExit) as error:
            is_syntax = isinstance(error, SyntaxError) and self.layout.is_students(error.filename)
            if level or not (is_syntax or own_frames(self.layout, error)) or has_fallback(sys._getframe(1)):
                raise
            # The case may catch the error, and must not pass by that.
            if is_syntax and not self.is_loading:
                self.complaint = describe(self.layout, error)
            if not self.is_loading or len(self.layout.asked_for) < 2:
                raise
            failure = describe_loading(self.layout, error)
            if "*" in (fromlist or ()):
                self.complete_star(globals, wanted_from_star(self.layout, name, globals), failure)
            return self.stand_in_for(name, fromlist, failure)
        self.lacks.watch_modules()
        file = file_of(self.layout, module) if fromlist else None
        if not file:
            return module
        if self.is_loading and "*" in fromlist:
            for wanted in wanted_from_star(self.layout, name, globals):
                if wanted not in getattr(module, "__all__", vars(module)):
                    self.complete_star(globals, [wanted], undefined(file, wanted))
        lacking = [wanted for wanted in fromlist if wanted != "*" and not hasattr(module, wanted)]
        if not lacking or has_fallback(sys._getframe(1)):
            return module
        if self.is_loading:
            return self.completed(module, {wanted: undefined(file, wanted) for wanted in lacking})
        if lacking[0] in self.layout.reference_names.get(name, {}):
            self.lacks.found = undefined(file, lacking[0])
        return module

    def complete_star(self, scope: dict[str, Any], names: list[str], complaint: Failure) -> None:
        path = scope["__file__"]
        self.scopes[path] = scope
        for name in names_read(self.layout, path).intersection(names):
            scope[name] = self.missing(name, complaint)
            self.unstarred[path, name] = scope[name]

    def end_loading(self) -> None:
        """A case may look into `globals()` for what a `*` gave, and must find only that."""
        self.is_loading = False
        for (path, name), missing in self.unstarred.items():
            if self.scopes[path].get(name) is missing:
                del self.scopes[path][name]

    def stand_in_for(self, name: str, fromlist: Any, failure: Failure) -> Any:
        """For one of the student's modules that cannot be imported, while the others may be sound."""
        if not fromlist:
            parent, _, child = name.rpartition(".")
            top = name.partition(".")[0]
            if parent not in sys.modules:
                return self.missing(top, failure)
            setattr(sys.modules[parent], child, self.missing(child, failure))
            return sys.modules[top]
        if "*" in fromlist:
            self.starred = failure
        if name not in sys.modules:
            return self.completed(ModuleType(name), {wanted: failure for wanted in fromlist})
        # It is a package, and the fault lies in some of its modules.
        complaints = {}
        for wanted in fromlist:
            try:
                getattr(self.real_import(name, fromlist=[wanted]), wanted)
            except (Exception, SystemExit) as error:
                complaints[wanted] = describe_loading(self.layout, error)
        return self.completed(sys.modules[name], complaints)

    def is_by_teacher(self, globals: Any) -> bool:
        return isinstance(globals, dict) and self.layout.is_teachers(globals.get("__file__"))

    def missing(self, name: str, complaint: Failure) -> Missing:
        self.lacks_any = True
        return Missing(self, name, complaint)

    def completed(self, module: ModuleType, complaints: dict[str, Failure]) -> ModuleType:
        """A copy, since the module itself must go on lacking them."""
        copy = ModuleType(module.__name__)
        vars(copy).update(vars(module))
        vars(copy).update({name: self.missing(name, complaint) for name, complaint in complaints.items()})
        return copy

    def check_names_in(self, test: Any, arguments: Iterable[object]) -> None:
        """A case such as `assert pop is not None` uses a name without touching what it stands for."""
        pending, seen = [test, *arguments] if self.lacks_any else [], set()
        owner = getattr(test, "__self__", None)
        while pending and not self.complaint:
            value = pending.pop()
            if isinstance(value, Missing):
                self.complaint = value._complaint
            elif id(value) not in seen:
                seen.add(id(value))
                pending += self.reached_from(value, owner)

    def reached_from(self, value: Any, owner: object) -> list[object]:
        """Of a dictionary a case may well use one entry alone, so that counts only if all are missing."""
        if type(value) in (list, tuple, set):
            return list(value)
        if type(value) is dict:
            return list(value.values()) if all(isinstance(own, Missing) for own in value.values()) else []
        if not inspect.isfunction(value) and not inspect.ismethod(value):
            return []
        function = inspect.unwrap(getattr(value, "__func__", value))
        if not inspect.isfunction(function) or not self.is_by_teacher(function.__globals__):
            return []
        scope = function.__globals__
        return [
            scope.get(name, self.unstarred.get((scope["__file__"], name)))
            if is_global
            else inspect.getattr_static(owner, name, None)
            for is_global, name in names_in(function.__code__)
        ]


def names_in(code: CodeType) -> list[tuple[bool, str]]:
    """The globals and the attributes that it reads, each with whether it is a global."""
    steps = [step for step in dis.get_instructions(code) if step.opname in READS]
    inner = [constant for constant in code.co_consts if isinstance(constant, CodeType)]
    own = [(step.opname == "LOAD_GLOBAL", step.argval) for step in steps]
    return own + [name for nested in inner for name in names_in(nested)]


def has_fallback(importer: FrameType) -> bool:
    """Whether the import is in a `try` that goes on without it. The teacher has then said what should happen."""
    for node in ast.walk(ast.parse(Path(importer.f_code.co_filename).read_bytes())):
        if isinstance(node, ast.Try) and node.handlers:
            steps = [step for handler in node.handlers for step in handler.body]
            is_inside = node.lineno <= importer.f_lineno < node.handlers[0].lineno
            if is_inside and not any(isinstance(step, ast.Raise) for step in steps):
                return True
    return False
