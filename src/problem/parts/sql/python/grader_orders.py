"""Finds other orders in which a query could give its rows, since its own ORDER BY leaves them open."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterator

from grader_statements import ERRORS, Statement, Token, clause, error_of, quoted, statements_of, words_of
from grader_ties import WAYS, Row, tie_breakers

# SQLite never checks a subquery that is not used, so the search for its width needs an end.
MOST_COLUMNS = 2000
VIEWS = """SELECT 'main', name, sql FROM sqlite_master WHERE type = 'view'
    UNION ALL SELECT 'temp', name, sql FROM sqlite_temp_master WHERE type = 'view'"""
# A view's schema and name, with the statement that made it.
View = tuple[str, str, Statement]


def other_orders(
    database: sqlite3.Connection, statement: Statement, rows: list[Row], view_names: set[str]
) -> list[list[Row]]:
    """`rows` are what the query gave, and it read the views of these names."""
    found = database.execute(VIEWS).fetchall()
    views = [(schema, name, next(statements_of(sql))) for schema, name, sql in found if name.lower() in view_names]
    words = words_of(statements_of(statement.source)) | words_of(made for _, _, made in views)
    try:
        if "ORDER" in words:
            pair = [with_ties_broken(database, statement, views, way) for way in WAYS]
        else:
            # This would also turn round a sorted subquery that SQLite stores, so it suits no other query.
            pair = [rows, read_backwards(database, statement)]
    except ERRORS:
        # A row that the query itself never reached may fail, which says nothing about the order.
        return []
    if "LIMIT" in words and Counter(pair[0]) != Counter(pair[1]):
        return pair
    # Another plan can change values, such as those of group_concat, and that is no matter of order either.
    return [other for other in pair if other != rows and Counter(other) == Counter(rows)]


def read_backwards(database: sqlite3.Connection, statement: Statement) -> list[Row]:
    database.execute("PRAGMA reverse_unordered_selects = ON")
    try:
        return database.execute(statement.text()).fetchall()
    finally:
        database.execute("PRAGMA reverse_unordered_selects = OFF")


def with_ties_broken(database: sqlite3.Connection, statement: Statement, views: list[View], way: str) -> list[Row]:
    if clause(statement, "ORDER") is not None:
        return database.execute(tie_broken(database, statement, way)).fetchall()
    database.execute("SAVEPOINT grader_views")
    try:
        for schema, name, made in views:
            # A view's query is checked only when it is read, so it is tried by itself.
            start = clause(made, "AS")
            assert start is not None, "SQLite stores no view without AS"
            query = tie_broken(database, Statement(made.source, made.tokens[start + 1 :]), way)
            database.execute(f"DROP VIEW {schema}.{quoted(name)}")
            head = made.source[made.tokens[1].start : made.tokens[start].end]
            database.execute(f"CREATE {'TEMP' if schema == 'temp' else ''} {head} {query}")
        return database.execute(tie_broken(database, statement, way)).fetchall()
    finally:
        database.execute("ROLLBACK TO grader_views")
        database.execute("RELEASE grader_views")


def tie_broken(database: sqlite3.Connection, query: Statement, way: str) -> str:
    """The query with all columns added to its outermost ORDER BY, or to each one within it if it has none."""
    text = query.text()
    for tokens in sorted(ordered_queries(query), key=lambda tokens: tokens[-1].end, reverse=True):
        at = tokens[-1].end - query.tokens[0].start
        before = text[:at]
        after = text[at:]
        # Only SQLite knows how many columns a subquery has.
        refused = (known for known in range(MOST_COLUMNS) if error_of(f"{before}, {known + 1} {after}", database))
        width = next(refused, 0)
        text = f"{before}{tie_breakers(tokens, width, way)} {after}"
    return text


def ordered_queries(query: Statement) -> Iterator[list[Token]]:
    """Each up to the end of its ORDER BY."""
    tokens = query.tokens
    outermost = clause(query, "ORDER")
    every = [at for at, token in enumerate(tokens) if token.text.upper() == "ORDER"]
    for start in every if outermost is None else [outermost]:
        depth = tokens[start].depth
        opening = max((at for at in range(start) if tokens[at].depth < depth), default=-1) + 1
        # A window or a function's argument has an ORDER BY too, in which a number is no column.
        if depth and tokens[opening + 1].text.upper() not in ("SELECT", "WITH", "VALUES"):
            continue
        end = start
        for token in tokens[start + 1 :]:
            if token.depth < depth or (token.depth == depth and token.text.upper() == "LIMIT"):
                break
            end += 1
        yield tokens[opening : end + 1]
