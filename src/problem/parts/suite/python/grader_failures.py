"""What the grader is told of a failure. Of a traceback that is only the student's own lines."""

from __future__ import annotations

import ast
import traceback
import warnings
from pathlib import Path
from typing import Any, Dict
from unittest import SkipTest

from grader_layout import Layout

LONGEST_TEXT = 2000
MOST_FRAMES = 8

Failure = Dict[str, Any]


def plain(outcome: str, message: str) -> Failure:
    return {"outcome": outcome, "message": message[:LONGEST_TEXT]}


def describe(layout: Layout, error: BaseException, outcome: str | None = None) -> Failure:
    """`outcome` is for the exceptions by which a framework fails or skips a case."""
    if outcome is None:
        kinds = [(AssertionError, "failed"), (SkipTest, "skipped"), (MemoryError, "memory")]
        outcome = next((name for kind, name in kinds if isinstance(error, kind)), "error")
    # A framework or a test file may wrap the student's error in one of its own.
    inner: BaseException | None = error
    frames: list[traceback.FrameSummary] = []
    for _ in range(5):
        if inner is None or frames:
            break
        if isinstance(inner, SyntaxError) and layout.is_students(inner.filename):
            return syntax_error(layout, layout.name_of(inner.filename)) or plain("error", text_of(inner))
        frames = own_frames(layout, inner)
        inner = inner.__cause__ or inner.__context__
    message = text_of(error)
    if outcome in ("error", "memory") or not message:
        message = type(error).__name__ + (f": {message}" if message else "")
    failure = plain(outcome, message)
    skipped = f"  [{len(frames) - MOST_FRAMES} calls are left out]\n" if len(frames) > MOST_FRAMES else ""
    failure["traceback"] = skipped + "".join(traceback.format_list(frames[-MOST_FRAMES:]))[:LONGEST_TEXT]
    on_import = [frame for frame in frames if frame.name == "<module>"]
    if on_import and not isinstance(error, ImportError):
        failure["on_import"] = work_at(layout, on_import[-1].filename, on_import[-1].lineno or 0)
    return failure


def text_of(error: BaseException) -> str:
    try:
        return str(error)[:LONGEST_TEXT].strip()
    except Exception:
        return ""


def own_frames(layout: Layout, error: BaseException) -> list[traceback.FrameSummary]:
    frames = []
    for frame, line in traceback.walk_tb(error.__traceback__):
        path, name = frame.f_code.co_filename, frame.f_code.co_name
        if layout.is_students(path):
            frames.append(traceback.FrameSummary(layout.name_of(path), line, name, lookup_line=False))
    return frames


def parse(layout: Layout, file: str) -> ast.Module:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        source = Path(layout.root, file).read_bytes()
        # Some errors, such as a `return` outside a function, are found only by compiling.
        compile(source, file, "exec", dont_inherit=True)
        return ast.parse(source)


def syntax_error(layout: Layout, file: str) -> Failure | None:
    """The file is read again, since a program can raise a SyntaxError with any words in it."""
    try:
        parse(layout, file)
    except (SyntaxError, ValueError) as error:
        line, words = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
        quote = "".join(traceback.format_exception_only(type(error), error))[:LONGEST_TEXT]
        return {**plain("syntax", f"{file}:{line}: {type(error).__name__}: {words}"), "traceback": quote}
    return None


def work_in(layout: Layout, file: str) -> list[ast.stmt]:
    """The statements that do something when the file is imported, besides defining names."""
    try:
        statements = parse(layout, file).body
    except (SyntaxError, ValueError, OSError):
        return []
    definitions = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)

    def is_work(statement: ast.stmt) -> bool:
        is_guarded = isinstance(statement, ast.If) and "__name__" in ast.dump(statement.test)
        acts = any(
            isinstance(node, (ast.Call, ast.While, ast.For, ast.Raise)) for node in ast.walk(statement)
        )
        return acts and not is_guarded and not isinstance(statement, definitions)

    return [statement for statement in statements if is_work(statement)]


def work_at(layout: Layout, file: str, line: int) -> dict[str, object] | None:
    is_work = any(own.lineno <= line <= (own.end_lineno or 0) for own in work_in(layout, file))
    return {"file": file, "line": line} if is_work else None


def likeliest_work(layout: Layout, file: str) -> dict[str, object] | None:
    """For an import that never returns, and so leaves no traceback: a `while`, or else the last thing done."""
    work = work_in(layout, file)
    loops = [statement for statement in work if isinstance(statement, ast.While)]
    return {"file": file, "line": (loops or work)[-1].lineno} if work else None
