"""Splits a file into its statements, and finds the line that an error is about."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterator
from typing import NamedTuple

# As in SQLite, a comment or a quote that is never closed runs to the end.
TOKEN = re.compile(
    r"""(?P<blank>[ \t\n\f\r\ufeff]+|--[^\n]*|/\*.*?(?:\*/|\Z))
    |(?:'[^']*'?)+|(?:"[^"]*"?)+|(?:`[^`]*`?)+|\[[^\]]*\]?|[\w$]+|.""",
    re.VERBOSE | re.DOTALL,
)
# Python itself refuses some texts, such as one with a NUL.
ERRORS = (sqlite3.Error, sqlite3.Warning, ValueError, OverflowError)
MOST_TRIES = 200


class Token(NamedTuple):
    text: str
    start: int
    end: int
    # The number of brackets that are open after it.
    depth: int


class Statement(NamedTuple):
    source: str
    # Without the semicolon that ends it.
    tokens: list[Token]

    def up_to(self, last: Token) -> str:
        return self.source[self.tokens[0].start : last.end]

    def text(self) -> str:
        return self.up_to(self.tokens[-1])


def statements_of(source: str) -> Iterator[Statement]:
    tokens: list[Token] = []
    depth = 0
    for found in TOKEN.finditer(source):
        text = found.group()
        if found.group("blank") or (text == ";" and not tokens):
            continue
        # A trigger has semicolons within it.
        if text == ";" and sqlite3.complete_statement(source[tokens[0].start : found.end()].replace("\0", " ")):
            yield Statement(source, tokens)
            tokens = []
            depth = 0
            continue
        depth += (text == "(") - (text == ")")
        tokens.append(Token(text, found.start(), found.end(), depth))
    if tokens:
        yield Statement(source, tokens)


def place_of(message: str, statement: Statement, database: sqlite3.Connection) -> Token:
    """Python does not pass on where an error is. So this finds the shortest start of the statement that has it too."""
    tokens = statement.tokens
    if message == "incomplete input":
        return tokens[-1]
    named = [index for index, token in enumerate(tokens) if token.text.strip("\"`[]") in message]
    for index in named[:MOST_TRIES]:
        # A function is known as one only by the bracket after its name.
        is_call = index + 1 < len(tokens) and tokens[index + 1].text == "("
        last = tokens[index + is_call]
        closing = "" if message.endswith("syntax error") else ")" * last.depth
        try:
            database.execute(f"EXPLAIN {statement.up_to(last)}{closing}").close()
        except ERRORS as error:
            if str(error) == message:
                return tokens[index]
    return tokens[0]
