"""Finds the order that a query would have if its floats were exact, as when one sum is 1.1 + 2.2 and another 3.3."""

from __future__ import annotations

import sqlite3
from collections import Counter
from collections.abc import Iterator

from grader_statements import ERRORS, Statement, Token, clause, error_of, statements_of, unquoted


def without_noise(database: sqlite3.Connection, query: Statement, columns: list[str]) -> Statement | None:
    """The query, sorted by rounded keys. It is None if that makes no new tie, or cannot be done."""
    order = clause(query, "ORDER")
    if order is None:
        return None
    limit = clause(query, "LIMIT")
    unsorted = query.up_to(query.tokens[order - 1])
    at = query.tokens[clause(query, "FROM") or order].start - query.tokens[0].start

    def widened(more: list[str]) -> str:
        return unsorted[:at] + "".join(f", {key}" for key in more) + " " + unsorted[at:]

    # Of two columns with one name, SQLite sorts by the first.
    named = {column.lower(): f"c{number}" for number, column in reversed(list(enumerate(columns, 1)))}
    hidden: list[str] = []
    keys: list[tuple[str, str]] = []
    for tokens, direction in terms_of(query.tokens[order + 2 : limit]):
        key = query.source[tokens[0].start : tokens[-1].end]
        if key.isdecimal():
            key = f"c{int(key)}"
        elif (len(tokens) == 1 and unquoted(tokens[0]).lower() in named) or error_of(widened([key]), database):
            # A key that computes with an alias cannot be a column beside it.
            key = renamed(query.source, tokens, named)
        else:
            hidden.append(key)
            key = f"c{len(columns) + len(hidden)}"
        keys.append((key, " ".join(token.text for token in direction)))

    every = [f"c{number + 1}" for number in range(len(columns) + len(hidden))]
    head = f"WITH grader_keys({', '.join(every)}) AS ({widened(hidden)}) SELECT"
    merges = ", ".join(f"count(DISTINCT {rounded(key)}) < count(DISTINCT {key})" for key, _ in keys)
    shown = f"{head} {', '.join(every[: len(columns)])} FROM grader_keys"
    try:
        noisy = database.execute(f"{head} {merges} FROM grader_keys").fetchone()
        # A new column changes the rows of a DISTINCT.
        if not any(noisy) or Counter(database.execute(shown)) != Counter(database.execute(unsorted)):
            return None
    except ERRORS:
        # A key may need both an alias and a column that the query does not show.
        return None
    # A key without noise stays as it is, since an expression would lose its collation.
    terms = (f"{rounded(key) if is_noisy else key} {way}" for (key, way), is_noisy in zip(keys, noisy))
    rest = query.source[query.tokens[limit].start : query.tokens[-1].end] if limit else ""
    return next(statements_of(f"{shown} ORDER BY {', '.join(terms)} {rest}"))


def renamed(source: str, tokens: list[Token], names: dict[str, str]) -> str:
    """The expression, with its aliases replaced."""
    gaps = [source[one.end : other.start] for one, other in zip(tokens, tokens[1:])]
    words = (names.get(unquoted(token).lower(), token.text) for token in tokens)
    return "(" + "".join(word + gap for word, gap in zip(words, [*gaps, ""])) + ")"


def rounded(key: str) -> str:
    """To 13 digits and at most 12 decimals, which is well within what counts as one value. SQLite prints no infinity."""
    digits = f"CAST(printf('%.12e', round({key}, 12)) AS REAL)"
    return f"CASE WHEN typeof({key}) = 'real' AND abs({key}) < 9e999 THEN {digits} ELSE {key} END"


def terms_of(tokens: list[Token]) -> Iterator[tuple[list[Token], list[Token]]]:
    """Each term of an ORDER BY, as its key and the words that say how to sort by it."""
    commas = [at for at, token in enumerate(tokens) if token.depth == 0 and token.text == ","]
    for before, end in zip([-1, *commas], [*commas, len(tokens)]):
        term = tokens[before + 1 : end]
        words = [token.text.upper() for token in term]
        length = len(term)
        for starts, count in ((("NULLS",), 2), (("ASC", "DESC"), 1), (("COLLATE",), 2)):
            if length > count and words[length - count] in starts:
                length -= count
        yield term[:length], term[length:]
