"""Finds out how far a query's own ORDER BY fixes its rows, by running it with the ties broken both ways."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator

from grader_noise import without_noise
from grader_statements import Statement, clause

Row = tuple[object, ...]
WAYS = ("ASC", "DESC")


def tie_breakers(width: int, way: str) -> str:
    return "".join(f", {column + 1} COLLATE BINARY {way}" for column in range(width))


def ties_of(
    database: sqlite3.Connection, statement: Statement, columns: list[str], count: int
) -> Iterator[tuple[list[Row], int]]:
    """For an ordered query of `count` rows: each group of rows that tie, and how many of them the query gives."""
    limit = clause(statement, "LIMIT")
    first = skipped(database, statement, limit) if limit else 0
    last = first + count
    orders = possible_orders(database, Statement(statement.source, statement.tokens[:limit]), columns)
    tie: list[Row] = []
    unpaired: Counter[tuple[int, Row]] = Counter()
    for end, (one, *others) in enumerate(zip(*orders), 1):
        tie.append(one)
        for order, other in enumerate(others):
            for row, step in ((one, 1), (other, -1)):
                unpaired[order, row] += step
                if not unpaired[order, row]:
                    del unpaired[order, row]
        # The orders have given the same rows so far only where no tie is open.
        if not unpaired:
            if end > first:
                yield tie, min(end, last) - max(end - len(tie), first)
            if end >= last:
                return
            tie = []
    raise ValueError("the query gives other rows each time that it runs")


def possible_orders(database: sqlite3.Connection, query: Statement, columns: list[str]) -> list[Iterable[Row]]:
    def both_ways(text: str) -> list[Iterable[Row]]:
        return [database.execute(text + tie_breakers(len(columns), way)) for way in WAYS]

    exact = without_noise(database, query, columns)
    if exact is None:
        return both_ways(query.text())
    own = [list(order) for order in both_ways(query.text())]
    more = [list(order) for order in both_ways(exact)]
    # Another plan can change values, such as those of group_concat, and then says nothing about these rows.
    return [*own, *(order for order in more if Counter(order) == Counter(own[0]))]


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
