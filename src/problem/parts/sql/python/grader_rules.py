"""What a file may do to its database, as SQLite's authorizer is told."""

from __future__ import annotations

import sqlite3

PRAGMAS = {
    "case_sensitive_like",
    "data_version",
    "defer_foreign_keys",
    "foreign_key_check",
    "foreign_key_list",
    "foreign_keys",
    "index_info",
    "index_list",
    "recursive_triggers",
    "table_info",
    "table_list",
    "table_xinfo",
}
WRITES = {
    sqlite3.SQLITE_ALTER_TABLE,
    sqlite3.SQLITE_CREATE_TABLE,
    sqlite3.SQLITE_CREATE_VIEW,
    sqlite3.SQLITE_CREATE_VTABLE,
    sqlite3.SQLITE_DELETE,
    sqlite3.SQLITE_DROP_TABLE,
    sqlite3.SQLITE_DROP_VIEW,
    sqlite3.SQLITE_DROP_VTABLE,
    sqlite3.SQLITE_INSERT,
    sqlite3.SQLITE_UPDATE,
}


class Rules:
    def __init__(self, protected: set[str]) -> None:
        # The tables that may not be changed, in lower case.
        self.protected = protected
        self.writes = 0
        self.functions: set[str] = set()
        # The views that were read, in lower case.
        self.views: set[str] = set()
        # SQLite itself says only "not authorized".
        self.refusal = ""

    def __call__(
        self, action: int, first: str | None, second: str | None, schema: str | None, view: str | None
    ) -> int:
        if action == sqlite3.SQLITE_ALTER_TABLE:
            schema, first = first, second
        name = (first or "").lower()
        if view:
            self.views.add(view.lower())
        if action in (sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH):
            return self.refuse("ATTACH, DETACH and VACUUM are not allowed")
        if action == sqlite3.SQLITE_PRAGMA and name not in PRAGMAS:
            return self.refuse(f"PRAGMA {name} is not allowed")
        if action == sqlite3.SQLITE_FUNCTION:
            function = (second or "").lower()
            if function in ("load_extension", "fts3_tokenizer"):
                return self.refuse(f"{function} is not allowed")
            self.functions.add(function)
        # Even reading from a function such as json_each counts as a write to the schema's own table.
        if action in WRITES and not name.startswith("sqlite_"):
            if schema == "main" and name in self.protected:
                return self.refuse(f"this question asks for rows, so `{name}` may not be changed")
            self.writes += 1
        return sqlite3.SQLITE_OK

    def refuse(self, why: str) -> int:
        self.refusal = why
        return sqlite3.SQLITE_DENY
