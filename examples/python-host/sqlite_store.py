"""The `store` import, in the SQLite format that every Carryover host shares. docs/stores.md has the rules."""

import json
import os
import sqlite3
from contextlib import suppress
from functools import wraps

from host import ROOT, CarryoverError, Fields
from wasmtime.component import Variant

NAMED = "tenant = ? AND user_id = ? AND workspace = ?"
SELECT = (ROOT / "host-tests/src/select.sql").read_text()


def imported(method):
    """Waits for locks no longer than the last argument allows, and turns errors into the WIT's `failure`."""

    @wraps(method)
    def guarded(self, *arguments):
        try:
            self.db.execute(f"PRAGMA busy_timeout = {arguments[-1]}")
            with self.db:
                return method(self, *arguments[:-1])
        except sqlite3.Error as error:
            return Variant("other", str(error))

    return guarded


class SqliteStore:
    def __init__(self, path):
        # Closing an existing file would drop the locks that SQLite holds on it in this process.
        with suppress(FileExistsError):
            os.close(os.open(path, os.O_CREAT | os.O_EXCL, 0o600))
        self.db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
        names = [name for (name,) in self.db.execute("SELECT name FROM sqlite_master")]
        if names and "carryover_format" not in names:
            raise CarryoverError("store-failed", f"{path} is another program's database.")
        if names and self.db.execute("SELECT max(version) FROM carryover_format").fetchone() != (1,):
            raise CarryoverError("unsupported-format", f"{path} is not in format 1.")
        self.db.executescript("""PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON;
            PRAGMA temp_store = MEMORY; PRAGMA journal_mode = WAL""")
        if not names:
            schema = (ROOT / "host-tests/src/schema.sql").read_text()
            self.db.executescript(f"BEGIN IMMEDIATE; {schema} COMMIT;")
        self._empty_log()

    @imported
    def read(self, scope, since, limit):
        self.db.execute("BEGIN")
        owner, head = self._head(scope)
        select = "SELECT key, version, value FROM carryover_rows WHERE scope = ? AND version > ?"
        return _page(head, self.db.execute(f"{select} ORDER BY version LIMIT ?", (owner, since, limit)))

    @imported
    def select(self, scope, ranges, limit):
        self.db.execute("BEGIN")
        owner, head = self._head(scope)
        ranges = json.dumps([(getattr(one, "from"), one.to, one.since) for one in ranges])
        values = {"scope": owner, "head": head.version, "ranges": ranges, "limit": limit}
        return _page(head, self.db.execute(SELECT, values))

    @imported
    def commit(self, change):
        scope, head = change.scope, change.head
        self.db.execute("BEGIN IMMEDIATE")
        if self._head(scope)[1].version != change.expected:
            return False
        [(owner,)] = self.db.execute(
            """INSERT INTO carryover_scopes (tenant, user_id, workspace, version, swept, due_at)
            VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
            SET version = excluded.version, swept = excluded.swept, due_at = excluded.due_at RETURNING id""",
            (scope.tenant, scope.user, scope.workspace, head.version, head.swept, getattr(head, "due-at")),
        )
        if change.sweep:
            sweep = "DELETE FROM carryover_rows WHERE scope = ? AND version <= ? AND value IS NULL"
            self.db.execute(sweep, (owner, head.swept))
        insert = "INSERT INTO carryover_rows (scope, key, version, value) VALUES (?, ?, ?, ?)"
        self.db.executemany(insert, [(owner, row.key, row.version, row.value) for row in change.rows])
        self.db.commit()
        if change.erase and not self._empty_log():
            return Variant("other", "a reader keeps the erased text in the write-ahead log")
        return True

    @imported
    def list_scopes(self, wanted):
        scopes = self.db.execute(
            """SELECT tenant, workspace, user_id FROM carryover_scopes WHERE tenant = coalesce(:tenant, tenant)
            AND user_id = coalesce(:user, user_id) AND (:due IS NULL OR due_at <= :due)""",
            {"tenant": wanted.tenant, "user": wanted.user, "due": getattr(wanted, "due-by")},
        )
        return [Fields(tenant=tenant, workspace=workspace, user=user) for tenant, workspace, user in scopes]

    def _head(self, scope):
        select = f"SELECT id, version, swept, due_at FROM carryover_scopes WHERE {NAMED}"
        found = self.db.execute(select, (scope.tenant, scope.user, scope.workspace)).fetchone()
        owner, version, swept, due_at = found or (None, 0, 0, None)
        return owner, Fields(version=version, swept=swept, due_at=due_at)

    def _empty_log(self):
        return self.db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0] == 0


def _page(head, rows):
    return Fields(head=head, rows=[Fields(key=key, version=at, value=value) for key, at, value in rows])
