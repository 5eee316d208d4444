"""What the grader is told of a failure. Of a traceback that is one statement of the test, and the student's lines."""

from __future__ import annotations

import ast
import dis
import re
import textwrap
import traceback
import warnings
from functools import lru_cache
from pathlib import Path
from types import CodeType
from typing import Any, Dict
from unittest import SkipTest

from grader_layout import Layout

LONGEST_TEXT = 2000
MOST_FRAMES = 8
LONGEST_STATEMENT = 12

Failure = Dict[str, Any]


def plain(outcome: str, message: str) -> Failure:
    return {"outcome": outcome, "message": message[:LONGEST_TEXT]}


def error_of_kind(kind: str, message: str) -> Failure:
    """For an error that is no exception. `kind` holds for any program that has it."""
    return {**plain("error", message), "kind": kind}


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
    failure["traceback"] = failing_statement(layout, error) + calls_in(frames)
    on_import = [frame for frame in frames if frame.name == "<module>"]
    if on_import and not isinstance(error, ImportError):
        failure["on_import"] = work_at(layout, on_import[-1].filename, on_import[-1].lineno or 0)
    if frames and not failure.get("on_import") and is_out_of_input(layout, error, frames[-1]):
        failure["out_of_input"] = {"file": frames[-1].filename, "line": frames[-1].lineno}
    return failure


def describe_loading(layout: Layout, error: BaseException, outcome: str | None = None) -> Failure:
    """Loading a test file runs the code at the top of it and of its classes, which may be for a hidden case."""
    failure = describe(layout, error, outcome)
    if not layout.hides_loading or failure["outcome"] == "syntax" or is_from_import(layout, error):
        return failure
    words = "while the tests were loaded; the message is left out, since it may quote a hidden test"
    told = plain(failure["outcome"], f"{type(error).__name__} {words}")
    return {**told, "traceback": calls_in(own_frames(layout, error))}


def is_from_import(layout: Layout, error: BaseException) -> bool:
    """Whether the teacher's code did no more than import a module, and so gave it no value."""
    trace = error.__traceback__
    while trace:
        code = trace.tb_frame.f_code
        if layout.is_teachers(code.co_filename) and operation_at(code, trace.tb_lasti) != "IMPORT_NAME":
            return False
        trace = trace.tb_next
    frames = own_frames(layout, error)
    return frames[0].name == "<module>" if frames else isinstance(error, ImportError)


def operation_at(code: CodeType, offset: int) -> str:
    steps = code.co_code
    while steps[offset] == dis.EXTENDED_ARG:
        offset += 2
    return dis.opname[steps[offset]]


def calls_in(frames: list[traceback.FrameSummary]) -> str:
    skipped = f"  [{len(frames) - MOST_FRAMES} calls are left out]\n" if len(frames) > MOST_FRAMES else ""
    return skipped + "".join(traceback.format_list(frames[-MOST_FRAMES:]))[:LONGEST_TEXT]


def failing_statement(layout: Layout, error: BaseException) -> str:
    """The statement of the case itself has its data, where that of a helper has only names."""
    steps = [(frame.f_code, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    # What a file does on import may be for a hidden case.
    steps = [step for step in steps if layout.is_teachers(step[0].co_filename) and step[0].co_name != "<module>"]
    if not steps:
        return ""
    code, line = next((step for step in steps if step[0].co_name.startswith("test")), steps[0])
    file = layout.name_of(code.co_filename)
    try:
        statements = [node for node in ast.walk(parse(layout, file)) if isinstance(node, ast.stmt)]
        lines = Path(layout.root, file).read_bytes().splitlines()
        # Inner statements come later.
        statement = [node for node in statements if node.lineno <= line <= (node.end_lineno or 0)][-1]
    except (SyntaxError, ValueError, OSError, IndexError):
        return ""
    lines = lines[statement.lineno - 1 : statement.end_lineno]
    lines[-1] = lines[-1][: statement.end_col_offset]
    lines[0] = b" " * statement.col_offset + lines[0][statement.col_offset :]
    text = textwrap.dedent(b"\n".join(lines[:LONGEST_STATEMENT]).decode("utf-8", "replace"))[:LONGEST_TEXT]
    return f'  File "{file}", line {statement.lineno}, in {code.co_name}\n{textwrap.indent(text, "    ")}\n'


def is_out_of_input(layout: Layout, error: BaseException, last: traceback.FrameSummary) -> bool:
    """Whether the student's last line reads input, and what stands in for the keyboard has run out."""
    paths = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    is_from_stand_in = bool(paths) and not layout.is_students(paths[-1])
    is_used_up = isinstance(error, (StopIteration, IndexError)) and is_from_stand_in
    # pytest and generators turn a StopIteration into this.
    if isinstance(error, RuntimeError) and isinstance(error.__cause__, StopIteration):
        return is_out_of_input(layout, error.__cause__, last)
    reads = re.search(r"\binput\s*\(|\bstdin\b", last.line or "")
    return bool(reads) and (is_used_up or isinstance(error, EOFError))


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


@lru_cache(maxsize=None)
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
        failure = plain("syntax", f"{file}:{line}: {type(error).__name__}: {words}")
        return {**failure, "traceback": quote, "syntax_error": {"file": file, "line": line}}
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
