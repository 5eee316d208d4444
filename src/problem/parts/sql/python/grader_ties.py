"""Finds out how far a query's own ORDER BY fixes its rows, by running it with the ties broken both ways."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterator

from grader_statements import Statement, Token, clause

Row = tuple[object, ...]
WAYS = ("ASC", "DESC")


def tie_breakers(query: list[Token], width: int, way: str) -> str:
    """More terms for the ORDER BY with which `query` ends."""
    words = [token.text.upper() for token in query if token.depth == query[-1].depth]
    is_set = any(word in ("UNION", "INTERSECT", "EXCEPT") and after != "ALL" for word, after in zip(words, words[1:]))
    # A set's rows differ in any collation, and with COLLATE SQLite 3.40 loses its last GROUP BY.
    collation = "" if is_set else "COLLATE BINARY"
    return "".join(f", {column + 1} {collation} {way}" for column in range(width))


def ties_of(
    database: sqlite3.Connection, statement: Statement, width: int, count: int
) -> Iterator[tuple[list[Row], int]]:
    """For an ordered query of `count` rows: each group of rows that tie, and how many of them the query gives."""
    limit = clause(statement, "LIMIT")
    tokens = statement.tokens[:limit]
    unlimited = statement.up_to(tokens[-1])
    first = skipped(database, statement, limit) if limit else 0
    last = first + count
    rising, falling = (database.execute(unlimited + tie_breakers(tokens, width, way)) for way in WAYS)
    tie: list[Row] = []
    unpaired: Counter[Row] = Counter()
    for end, (one, other) in enumerate(zip(rising, falling), 1):
        tie.append(one)
        for row, step in ((one, 1), (other, -1)):
            unpaired[row] += step
            if not unpaired[row]:
                del unpaired[row]
        # The two orders have given the same rows so far only where no tie is open.
        if not unpaired:
            if end > first:
                yield tie, min(end, last) - max(end - len(tie), first)
            if end >= last:
                return
            tie = []
    raise ValueError("the query gives other rows each time that it runs")


def skipped(database: sqlite3.Connection, statement: Statement, limit: int) -> int:
    """The offset, which may be any expression."""
    outermost = [token for token in statement.tokens[limit:] if token.depth == 0]
    end = statement.tokens[-1].end
    for token in outermost:
        if token.text.upper() == "OFFSET":
            expression = statement.source[token.end : end]
            break
        if token.text == ",":
            expression = statement.source[outermost[0].end : token.start]
            break
    else:
        return 0
    return max(int(database.execute(f"SELECT CAST(({expression}\n) AS INTEGER)").fetchone()[0]), 0)
