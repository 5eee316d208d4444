"""Runs a query again, on copies of the tables that hold their rows in the opposite order."""

from __future__ import annotations

import sqlite3

from grader_statements import ERRORS, Statement, quoted, statements_of, words_of
from grader_ties import Row

LARGEST_DATABASE = 16 * 1024 * 1024
# The copies have no indexes, so the work needs an end. SQLite's steps count the same on every machine.
MOST_STEPS = 20_000_000
ROW_NUMBERS = {"ROWID", "_ROWID_", "OID"}
TABLES = """SELECT name FROM main.sqlite_master WHERE type = 'table'
    AND lower(name) NOT IN (SELECT lower(name) FROM sqlite_temp_master)"""


def rows_backwards(
    database: sqlite3.Connection, statement: Statement, rows: list[Row], given_tables: set[str]
) -> list[Row] | None:
    """`rows` are what the query gave. The result is None if the copies cannot stand in for the given tables."""
    words = words_of(statements_of(statement.source))
    size = database.execute("SELECT page_count * page_size FROM pragma_page_count, pragma_page_size").fetchone()[0]
    if words & ROW_NUMBERS or size > LARGEST_DATABASE:
        return None
    names = [quoted(name) for (name,) in database.execute(TABLES) if name.lower() in given_tables]
    database.execute("SAVEPOINT grader_copies")
    database.set_progress_handler(lambda: 1, MOST_STEPS)
    try:
        for name in names:
            # A temporary table hides the one of the same name.
            database.execute(f"CREATE TEMP TABLE {name} AS SELECT * FROM main.{name}")
        # A copy lacks its table's collations, which may matter to this query.
        if database.execute(statement.text()).fetchall() != rows:
            return None
        for name in names:
            database.execute(f"UPDATE temp.{name} SET _rowid_ = -_rowid_")
        return database.execute(statement.text()).fetchall()
    except ERRORS:
        return None
    finally:
        database.set_progress_handler(None, 0)
        # SQLite itself rolls back a write that it was told to stop.
        if database.in_transaction:
            database.execute("ROLLBACK TO grader_copies")
            database.execute("RELEASE grader_copies")
