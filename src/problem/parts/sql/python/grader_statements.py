"""Splits a file into its statements, and finds the line that an error is about."""

from __future__ import annotations

import re
import sqlite3
from collections.abc import Iterable, Iterator
from typing import NamedTuple

# As in SQLite, a comment or a quote that is never closed runs to the end.
TOKEN = re.compile(
    r"""(?P<blank>[ \t\n\f\r\ufeff\xa0]+|--[^\n]*|/\*.*?(?:\*/|\Z))
    |(?:'[^']*'?)+|(?:"[^"]*"?)+|(?:`[^`]*`?)+|\[[^\]]*\]?|[\w$]+|.""",
    re.VERBOSE | re.DOTALL,
)
# Python itself refuses some texts, such as one with a NUL.
ERRORS = (sqlite3.Error, sqlite3.Warning, ValueError, OverflowError)
MOST_TRIES = 200
STAND_IN = "grader_stand_in"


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


def clause(statement: Statement, keyword: str) -> int | None:
    """The index of the token with which the outermost query's clause starts. The keyword is a reserved word."""
    tokens = enumerate(statement.tokens)
    return next((index for index, token in tokens if token.depth == 0 and token.text.upper() == keyword), None)


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def words_of(statements: Iterable[Statement]) -> set[str]:
    return {token.text.upper() for statement in statements for token in statement.tokens}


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
    """Python does not pass on where an error is, so this compiles the statement again in other forms."""
    tokens = statement.tokens
    if message == "incomplete input":
        return tokens[-1]
    named = [token for token in tokens if unquoted(token) in message][:MOST_TRIES]
    # A name is at fault where another name in its place becomes the error's subject.
    owner, dot, name = message.partition(": ")[2].rpartition(".")
    for token in (token for token in named if unquoted(token) == name):
        before = statement.source[tokens[0].start : token.start]
        after = statement.source[token.end : tokens[-1].end]
        if error_of(before + STAND_IN + after, database).endswith(f": {owner}{dot}{STAND_IN}"):
            return token
    # Any other error is at the end of the shortest start of the statement that has it too.
    return next((token for token in named if error_of(statement.up_to(token), database) == message), tokens[0])


def unquoted(token: Token) -> str:
    return token.text.strip('"`[]')


def error_of(text: str, database: sqlite3.Connection) -> str:
    try:
        database.execute(f"EXPLAIN {text}").close()
    except ERRORS as error:
        return str(error)
    return ""
