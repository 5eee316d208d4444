"""Runs one file of SQL on one database, and prints its rows or tables as lines of JSON."""

from __future__ import annotations

import json
import math
import re
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice

from grader_backwards import rows_backwards
from grader_noise import without_noise
from grader_orders import other_orders
from grader_rules import Rules
from grader_statements import ERRORS, Statement, Token, clause, place_of, quoted, statements_of
from grader_ties import Row, ties_of

# A column whose default is the time must get the same value in every run.
CLOCK = {"current_date": "2000-01-01", "current_time": "00:00:00", "current_timestamp": "2000-01-01 00:00:00"}
VARYING = {"random", "randomblob", *CLOCK}
DATE_FUNCTIONS = {"date", "datetime", "julianday", "strftime", "time", "timediff", "unixepoch"}
ROWS_PER_LINE = 200


def tell(event: str, content: object) -> None:
    print(json.dumps({event: content}, separators=(",", ":")))


def for_json(value: object) -> object:
    if isinstance(value, bytes):
        return {"literal": f"x'{value.hex()}'"}
    if isinstance(value, float) and math.isinf(value):
        return {"literal": "Inf" if value > 0 else "-Inf"}
    return value


def rows_for_json(rows: list[Row]) -> list[list[object]]:
    return [[for_json(value) for value in row] for row in rows]


def tell_rows(rows: Iterable[Row]) -> None:
    rest = iter(rows)
    while some := list(islice(rest, ROWS_PER_LINE)):
        tell("rows", rows_for_json(some))


def tell_error(message: str, source: str, place: Token | None) -> None:
    line = source.count("\n", 0, place.start if place else 0)
    tell("error", {"message": message, "line": line + 1, "text": source.split("\n")[line]})


def read(path: str) -> str:
    with open(path, encoding="utf-8", errors="replace", newline="") as file:
        return file.read()


def at_fixed_time(plain: sqlite3.Connection, function: str, *arguments: object) -> str | float | None:
    now = CLOCK["current_timestamp"]
    fixed = [now if isinstance(own, str) and own.lower() == "now" else own for own in arguments or ["now"]]
    result: str | float | None = plain.execute(f"SELECT {function}({','.join('?' * len(fixed))})", fixed).fetchone()[0]
    return result


def stop_clock(database: sqlite3.Connection) -> None:
    """For a schema that says 'now'. It slows the date functions down, so other databases keep SQLite's own."""
    plain = sqlite3.connect(":memory:")
    for function in DATE_FUNCTIONS:
        database.create_function(function, -1, partial(at_fixed_time, plain, function), deterministic=True)


def connect(path: str, is_script: bool) -> sqlite3.Connection:
    # The authorizer is asked only when a statement is compiled, so none may be kept.
    database = sqlite3.connect(":memory:" if is_script else path, isolation_level=None, cached_statements=0)
    database.text_factory = lambda data: data.decode("utf-8", "backslashreplace")
    for name, value in CLOCK.items():
        database.create_function(name, 0, value.__str__)
    for setting in ("locking_mode = EXCLUSIVE", "synchronous = OFF", "journal_mode = MEMORY", "temp_store = MEMORY"):
        database.execute(f"PRAGMA {setting}").fetchall()
    stored = "SELECT coalesce(group_concat(sql), '') FROM sqlite_master"
    schema = read(path) if is_script else database.execute(stored).fetchone()[0]
    if re.search("['\"]now['\"]", schema, re.IGNORECASE):
        stop_clock(database)
    if is_script:
        database.executescript(schema)
        database.commit()
    return database


def table_names(database: sqlite3.Connection) -> list[str]:
    found = database.execute("SELECT name FROM main.sqlite_master WHERE type IN ('table', 'view')")
    return [name for (name,) in found if not name.startswith("sqlite_")]


def tell_tables(database: sqlite3.Connection) -> None:
    for name in table_names(database):
        try:
            cursor = database.execute(f"SELECT * FROM main.{quoted(name)}")
            rows = cursor.fetchall()
        except sqlite3.OperationalError:
            # A view that cannot be read, as when its table is gone, is as good as missing.
            if database.execute("SELECT 1 FROM main.sqlite_master WHERE type = 'view' AND name = ?", [name]).fetchall():
                continue
            raise
        tell("table", [name.lower(), [column[0] for column in cursor.description]])
        tell_rows(rows)


def ensure_is_repeatable(statement: Statement, rules: Rules) -> None:
    says_now = any(token.text.lower() in ("'now'", '"now"') for token in statement.tokens)
    if rules.functions & VARYING or (says_now and rules.functions & DATE_FUNCTIONS):
        raise ValueError("it goes by chance or by the clock, so it has no one answer; write a fixed value")


@contextmanager
def without_rules(database: sqlite3.Connection, rules: Rules) -> Iterator[None]:
    """The query has passed the rules already, and they would refuse what is done around it."""
    database.set_authorizer(lambda *_: sqlite3.SQLITE_OK)
    yield
    database.set_authorizer(rules)


def tell_backwards(database: sqlite3.Connection, statement: Statement, rows: list[Row], tables: set[str]) -> None:
    found = rows_backwards(database, statement, rows, tables)
    if found is not None:
        tell("backwards", rows_for_json(found))


def tell_orders(
    database: sqlite3.Connection, statement: Statement, rows: list[Row], rules: Rules, tables: set[str]
) -> None:
    with without_rules(database, rules):
        for other in other_orders(database, statement, rows, rules.views):
            tell("other_order", rows_for_json(other))
        tell_backwards(database, statement, rows, tables)


def tell_ties(database: sqlite3.Connection, statement: Statement, width: int, count: int) -> None:
    tell("has_limit", clause(statement, "LIMIT") is not None)
    for tie, given in ties_of(database, statement, width, count):
        tell_rows(tie)
        tell("tie", given)


def run(database: sqlite3.Connection, statement: Statement, rules: Rules, mode: str, tables: set[str]) -> None:
    """`tables` are the names of those that the database came with, in lower case."""
    # Other programs begin a transaction by themselves, so students end one that they never began.
    if statement.tokens[0].text.upper() == "COMMIT" and not database.in_transaction:
        return
    writes = rules.writes
    rules.functions.clear()
    rules.views.clear()
    cursor = database.execute(statement.text())
    if mode == "answer":
        ensure_is_repeatable(statement, rules)
    if mode == "tables" or cursor.description is None or statement.tokens[0].text.upper() == "PRAGMA":
        for _ in cursor:
            pass
        return
    columns = [column[0] for column in cursor.description]
    tell("result", columns)
    is_query = rules.writes == writes
    if mode == "orders" and is_query:
        tell_orders(database, statement, cursor.fetchall(), rules, tables)
    elif mode == "exact" and is_query:
        cursor.close()
        if exact := without_noise(database, statement, columns):
            rows = database.execute(exact.text()).fetchall()
            tell_rows(rows)
            tell("were_exact", True)
            tell_orders(database, exact, rows, rules, tables)
    elif mode != "answer" or not is_query or clause(statement, "ORDER") is None:
        tell_rows(cursor)
    elif rows := cursor.fetchall():
        if exact := without_noise(database, statement, columns):
            tell_ties(database, exact, len(columns), len(rows))
            tell("were_exact", True)
        tell_ties(database, statement, len(columns), len(rows))
        with without_rules(database, rules):
            tell_backwards(database, statement, rows, tables)


def main(mode: str, file: str, path: str, form: str) -> None:
    database = connect(path, form == "script")
    if mode == "before":
        return tell_tables(database)
    tables = {name.lower() for name in table_names(database)}
    rules = Rules(tables if mode in ("rows", "orders", "exact") else set())
    database.set_authorizer(rules)
    source = read(file)
    statement = None
    for statement in statements_of(source):
        try:
            run(database, statement, rules, mode, tables)
        except ERRORS as error:
            message = rules.refusal or str(error)
            return tell_error(message, source, place_of(str(error), statement, database))
    if statement is None:
        return tell("empty", True)
    if mode == "tables" and database.in_transaction:
        return tell_error("the transaction is never committed", source, statement.tokens[-1])
    tell("wrote", rules.writes > 0)
    if mode == "tables":
        tell_tables(database)
    return None


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except MemoryError:
        tell("out_of_memory", True)
