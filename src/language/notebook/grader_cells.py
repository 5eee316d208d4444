"""Runs a notebook's cells one by one, in IPython or in plain Python. A cell that fails does not stop the next."""

from __future__ import annotations

import ast
import linecache
import os
import re
import signal
import sys
import textwrap
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any, Callable

WORK = (ast.Call, ast.For, ast.While, ast.Await, ast.comprehension, ast.Assert, ast.Raise, ast.Delete)


class OutOfTime(KeyboardInterrupt):
    """Ends a cell as Jupyter's stop button would, so that what it has defined stays."""


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Of CPU time; 0 for none. The sandbox stops a cell that does not give way."""

    def interrupt(*_: object) -> None:
        raise OutOfTime("the cell ran out of time")

    if not seconds:
        yield
        return
    signal.signal(signal.SIGPROF, interrupt)
    outer = signal.setitimer(signal.ITIMER_PROF, seconds, 0.1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, *outer)


def definitions_in(tree: ast.Module) -> ast.Module:
    """Without the statements that do any work."""

    def is_kept(statement: ast.stmt) -> bool:
        is_definition = isinstance(statement, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef))
        return is_definition or not any(isinstance(node, WORK) for node in ast.walk(statement))

    tree.body = [statement for statement in tree.body if is_kept(statement)]
    return tree


def parse(text: str, file: str, line: int) -> ast.Module:
    """`line` is the number of the text's first line in the file."""
    try:
        return ast.increment_lineno(ast.parse(text, "<cell>"), line - 1)
    except SyntaxError as error:
        error.filename, error.lineno = file, (error.lineno or 1) + line - 1
        raise


class Plain:
    """For cells that are Python and no more."""

    def __init__(self, scope: dict[str, Any]) -> None:
        self.scope = scope

    def run(self, text: str, file: str, line: int, only_defines: bool) -> tuple[BaseException | None, Any]:
        """Returns the error, if any, and the value of the last statement."""
        try:
            tree = parse(textwrap.dedent(text) if text[:1].isspace() else text, file, line)
            exec(compile(definitions_in(tree) if only_defines else tree, file, "exec", dont_inherit=True), self.scope)
        except BaseException as error:
            return error, None
        return None, None


class InIpython:
    """The real IPython, without a kernel. `show` gets what a cell displays, by the kind of its data."""

    def __init__(self, module: ModuleType, show: Callable[[dict[str, Any]], None], kinds: list[str]) -> None:
        # A student's file must not hide a module that IPython needs.
        own_folders = (os.getcwd(), os.path.abspath("../program"))
        path, sys.path = sys.path, [folder for folder in sys.path if os.path.abspath(folder) not in own_folders]
        try:
            self.shell = self.start(module, show)
        finally:
            sys.path = path
        self.shell.display_formatter.active_types = kinds
        # A cell may replace these on the class, so that its errors are not seen.
        self.run_cell = self.shell.run_cell
        self.place = ("", 1, False)

    def start(self, module: ModuleType, show: Callable[[dict[str, Any]], None]) -> Any:
        os.environ["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
        core: Any = __import__("IPython.core.interactiveshell", fromlist=["_"])
        base: Any = core.InteractiveShell
        settings = __import__("traitlets.config", fromlist=["_"]).Config({"HistoryManager": {"enabled": False}})

        def enable_matplotlib(shell: Any, gui: object = None) -> Any:
            try:
                return base.enable_matplotlib(shell, "inline")
            except ImportError:
                # Many notebooks have the line by habit, and draw nothing.
                return "inline", "inline"

        def ignore(*_: object, **_keywords: object) -> None:
            pass

        def ask_exit(shell: Any) -> None:
            raise SystemExit

        quiet = ["enable_gui", "init_virtualenv", "showtraceback", "showsyntaxerror", "showindentationerror"]
        # Nobody reads the history, and drawing a traceback for it is slow.
        quiet.append("_format_exception_for_storage")
        changes: dict[str, Any] = {name: ignore for name in quiet}
        changes.update(enable_matplotlib=enable_matplotlib, ask_exit=ask_exit, system=base.system_raw)
        base.clear_instance()
        changed: Any = type("Shell", (base,), changes)
        shell = changed.instance(config=settings, user_module=module, user_ns=vars(module))
        shell.display_pub.publish = lambda data, *_, **_keywords: show(data)
        shell.display_pub.clear_output = ignore
        shell.displayhook.write_output_prompt = ignore
        shell.displayhook.write_format_data = lambda data, *_: show(data)
        shell.compile.cache = lambda *_, **_keywords: self.place[0]
        shell.compile.ast_parse = self.parse
        return shell

    def parse(self, source: str, filename: str = "<unknown>", symbol: str = "exec") -> ast.Module:
        file, line, only_defines = self.place
        tree = parse(source, file, line)
        return definitions_in(tree) if only_defines else tree

    def run(self, text: str, file: str, line: int, only_defines: bool) -> tuple[BaseException | None, Any]:
        """Returns the error, if any, and the value of the last statement."""
        # IPython drops blank lines at the start, which would shift the numbers.
        while text.partition("\n")[0].strip() == "" and "\n" in text:
            text, line = text.partition("\n")[2], line + 1
        outer, self.place = self.place, (file, line, only_defines)
        try:
            result = self.run_cell(text, store_history=True)
            return result.error_before_exec or result.error_in_exec, result.result
        except BaseException as error:
            return error, None
        finally:
            self.place = outer


def remember(file: str, text: str) -> None:
    """Tracebacks and `inspect` then find these lines in the file."""
    linecache.cache[file] = (len(text), None, [line + "\n" for line in text.split("\n")], file)


def calls_in(error: BaseException, is_shown: Callable[[str], bool]) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_shown(frame.filename)]
    if isinstance(error, SyntaxError) and error.filename and is_shown(error.filename):
        frames.append(traceback.FrameSummary(error.filename, error.lineno, "<module>"))
    summaries = [traceback.FrameSummary(own.filename, own.lineno, own.name) for own in frames[-8:]]
    return "".join(traceback.format_list(summaries))[:2000]


def summary_of(error: BaseException) -> str:
    if isinstance(error, OutOfTime):
        return "it ran out of time"
    try:
        words = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        words = ""
    return f"{type(error).__name__}: {words}"[:2000].strip().rstrip(":")


def code_cells(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    """The number, the first line and the text of each."""
    at = 1
    while at < len(lines):
        heading = re.match(r"# %% Cell (\d+) \((\w+), (\d+) lines\)", lines[at])
        if not heading:
            return
        end = at + 1 + int(heading[3])
        if heading[2] == "code":
            yield int(heading[1]), at + 2, "\n".join(lines[at + 1 : end])
        at = end


def run_file(scope: dict[str, Any], needs_ipython: bool) -> None:
    """Runs the notebook that the module of this scope was made of."""
    file = scope["__file__"]
    with open(file, encoding="utf-8", newline="\n") as stream:
        lines = ["", *(line[1:] for line in stream.read().split("\n")[1:])]
    remember(file, "\n".join(lines))
    module = sys.modules.get(scope["__name__"])
    shell: Plain | InIpython = Plain(scope)
    if needs_ipython:
        # Only what is printed is a program's output.
        shell = InIpython(module if module and vars(module) is scope else ModuleType("notebook"), lambda _: None, [])
    # A suite's driver gives each cell limits of its own.
    watch = getattr(sys.modules.get("grader_watch"), "WATCH", None)
    for number, line, text in code_cells(lines):
        stops = watch.begin(file, number) if watch else 0
        error = None
        if stops < 2:
            with time_limit(watch.seconds if watch else 0):
                error, _ = shell.run(text, file, line, only_defines=stops == 1)
        if isinstance(error, SystemExit) and not watch:
            raise error
        if error:
            calls = calls_in(error, lambda path: os.path.dirname(path) == os.path.dirname(file))
            print(f"Cell {number} failed:\n{calls}{summary_of(error)}", file=sys.stderr)
        if watch:
            watch.end(number, summary_of(error) if error else "it had to be stopped" if stops else "")
    if isinstance(shell, InIpython) and shell.shell.user_ns is not scope:
        scope.update({name: value for name, value in shell.shell.user_ns.items() if not name.startswith("__")})


if "NOTEBOOK" in globals():
    run_file(*globals()["NOTEBOOK"])
