# SPDX-License-Identifier: GPL-2.0-only
"""Concurrent clients, and their record of what the server acknowledged.

Each client changes only rows and tables of its own, apart from one shared counter. So the record
gives the exact contents, but for the one statement that each client had in flight.
"""

import random
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from rig.server import Server, Session

from .contents import Change, Contents, Ddl, Increment, Prepare, Resolve, Write, row_of

CLIENTS = 8
# A receipt is never changed again, so a later commit cannot hide the loss of an earlier one.
RECEIPTS = "receipts"
ITEMS = "items"
COUNTER = Increment("counter", 0)
MOST_OWN_TABLES = 3
ROW_FORMATS = {
    "dynamic": "ROW_FORMAT=DYNAMIC",
    "compressed": "ROW_FORMAT=COMPRESSED KEY_BLOCK_SIZE=1",
}


def _create_table(name: str, tables: str) -> str:
    columns = "id BIGINT PRIMARY KEY, version BIGINT NOT NULL, payload TEXT NOT NULL"
    return f"CREATE TABLE {name} ({columns}) ENGINE=InnoDB {ROW_FORMATS[tables]}"


@dataclass(frozen=True)
class Step:
    """A statement that makes changes durable."""

    statement: str
    changes: Sequence[Change]


class Record:
    def __init__(self) -> None:
        self.contents = Contents()
        self.acknowledged = 0
        self.in_flight: dict[Session, Step] = {}
        self._lock = threading.Lock()

    def run(
        self, sql: Session, statement: str, changes: Sequence[Change], *parameters: object
    ) -> None:
        self.in_flight[sql] = Step(statement, changes)
        sql(statement, *parameters)
        with self._lock:
            del self.in_flight[sql]
            self.contents.apply(changes)
            self.acknowledged += 1

    def define(self, sql: Session, statement: str) -> None:
        self.run(sql, statement, [Ddl(statement)])

    def resolve(self, sql: Session, xid: str, commit: bool) -> None:
        self.run(sql, f"XA {'COMMIT' if commit else 'ROLLBACK'} %s", [Resolve(xid, commit)], xid)

    def settle(self, recovered: Contents) -> None:
        """Takes in, whole, each statement in flight that the server turns out to have kept."""
        for step in self.in_flight.values():
            with_step = self.contents.copy()
            with_step.apply(step.changes)
            if len(with_step.differences(recovered)) < len(self.contents.differences(recovered)):
                self.contents = with_step
        self.in_flight.clear()


def create_shared_tables(sql: Session, record: Record, tables: str) -> None:
    for name in RECEIPTS, ITEMS, COUNTER.table:
        record.define(sql, _create_table(name, tables))
    record.define(sql, f"ALTER TABLE {ITEMS} ADD INDEX by_version (version)")
    first = Write(COUNTER.table, COUNTER.id, row_of(0, ""))
    record.run(sql, f"INSERT INTO {COUNTER.table} VALUES (%s, 0, '')", [first], COUNTER.id)


class Client:
    def __init__(self, number: int, seed: str, server: Server, record: Record, tables: str) -> None:
        self._number = number
        self._draw = random.Random(f"client {number} {seed}")
        self._server = server
        self._record = record
        self._tables = tables
        self._sql = self._connect()
        # Without the rows that a prepared transaction has locked.
        self._items = [k for k in record.contents.tables[ITEMS].rows if k % CLIENTS == number]
        self._own_tables = sorted(record.contents.tables.keys() - {RECEIPTS, ITEMS, COUNTER.table})
        for pending in record.contents.prepared.values():
            locked = {change.id for change in pending if isinstance(change, Write)}
            self._items = [key for key in self._items if key not in locked]

    def _connect(self) -> Session:
        sql = self._server.connect()
        # Without gap locks, clients never wait for each other's rows.
        sql("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED")
        return sql

    def close(self) -> None:
        if self._sql.connection.open:
            self._sql.connection.close()

    def _name(self, prefix: str) -> str:
        return f"{prefix}_{self._draw.getrandbits(48):012x}"

    def _values(self, most_bytes: int) -> tuple[int, str]:
        payload = self._draw.randbytes(self._draw.randint(0, most_bytes // 2)).hex()
        return self._draw.getrandbits(40), payload

    def _new_rows(
        self, table: str, count: int, most_bytes: int = 200
    ) -> tuple[str, list[Change], list[object]]:
        """Keys are scattered, so that a few rows dirty and split many pages."""
        changes: list[Change] = []
        parameters: list[object] = []
        for _ in range(count):
            key = self._draw.getrandbits(56) * CLIENTS + self._number
            version, payload = self._values(most_bytes)
            changes.append(Write(table, key, row_of(version, payload)))
            parameters += key, version, payload
        return f"INSERT INTO {table} VALUES {','.join(['(%s,%s,%s)'] * count)}", changes, parameters

    def _insert(self, table: str, count: int, most_bytes: int = 200) -> list[Change]:
        statement, changes, parameters = self._new_rows(table, count, most_bytes)
        self._sql(statement, *parameters)
        return changes

    def _change_rows(self) -> list[Change]:
        changes = self._insert(RECEIPTS, 1, 20) + self._insert(ITEMS, self._draw.randint(1, 3))
        for _ in range(min(len(self._items), self._draw.randint(0, 2))):
            key = self._items.pop(self._draw.randrange(len(self._items)))
            if self._draw.random() < 0.4:
                self._sql(f"DELETE FROM {ITEMS} WHERE id = %s", key)
                changes.append(Write(ITEMS, key, None))
            else:
                values = self._values(200)
                update = f"UPDATE {ITEMS} SET version = %s, payload = %s WHERE id = %s"
                self._sql(update, *values, key)
                changes.append(Write(ITEMS, key, row_of(*values)))
        return changes

    def _keep_items(self, changes: Sequence[Change]) -> None:
        self._items += [
            c.id for c in changes if isinstance(c, Write) and c.table == ITEMS and c.row
        ]

    def _autocommit_rows(self, table: str, count: int) -> None:
        statement, changes, parameters = self._new_rows(table, count)
        self._record.run(self._sql, statement, changes, *parameters)

    def commit(self) -> None:
        choice = self._draw.random()
        if choice < 0.3:
            self._autocommit_rows(RECEIPTS, 1)
            return
        self._sql("BEGIN")
        changes = self._change_rows()
        if choice < 0.35:
            self._sql("ROLLBACK")
            return
        if choice < 0.45:
            self._sql(f"UPDATE {COUNTER.table} SET version = version + 1 WHERE id = %s", COUNTER.id)
            changes.append(COUNTER)
        self._record.run(self._sql, "COMMIT", changes)
        self._keep_items(changes)

    def commit_large(self) -> None:
        """Larger than the binary log's cache, and than a single write to the log."""
        self._sql("BEGIN")
        changes = self._change_rows() + self._insert(ITEMS, self._draw.randint(10, 40), 16000)
        self._record.run(self._sql, "COMMIT", changes)
        self._keep_items(changes)

    def commit_xa(self) -> None:
        xid = self._name("xa")
        self._sql("XA START %s", xid)
        changes = self._change_rows()
        self._sql("XA END %s", xid)
        choice = self._draw.random()
        if choice < 0.15:
            self._record.run(self._sql, "XA COMMIT %s ONE PHASE", changes, xid)
        else:
            self._record.run(self._sql, "XA PREPARE %s", [Prepare(xid, changes)], xid)
            if choice < 0.25:
                # Left for recovery to find.
                self.close()
                self._sql = self._connect()
                return
            self._record.resolve(self._sql, xid, commit=choice >= 0.45)
            if choice < 0.45:
                return
        self._keep_items(changes)

    def change_schema(self) -> None:
        choice = self._draw.random()
        if not self._own_tables or (choice < 0.25 and len(self._own_tables) < MOST_OWN_TABLES):
            name = self._name("t")
            self._record.define(self._sql, _create_table(name, self._tables))
        else:
            name = self._own_tables.pop(self._draw.randrange(len(self._own_tables)))
            if choice < 0.4:
                self._record.define(self._sql, f"DROP TABLE {name}")
                return
            if choice < 0.6:
                old_name, name = name, self._name("t")
                self._record.define(self._sql, f"RENAME TABLE {old_name} TO {name}")
            else:
                indexed = "extra" in self._record.contents.tables[name].indexes
                action = "DROP INDEX extra" if indexed else "ADD INDEX extra (version)"
                how = self._draw.choice(["ALGORITHM=NOCOPY", "FORCE", "ALGORITHM=COPY"])
                self._record.define(self._sql, f"ALTER TABLE {name} {action}, {how}")
        self._own_tables.append(name)
        self._autocommit_rows(name, 5)

    def rotate(self) -> None:
        self._sql("FLUSH BINARY LOGS")

    def purge(self, first_needed: str) -> None:
        self._sql("PURGE BINARY LOGS TO %s", first_needed)

    def now_and_then(self, action: Callable[[], None], share: float) -> Callable[[], None]:
        return lambda: action() if self._draw.random() < share else self.commit()
