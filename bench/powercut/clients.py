# SPDX-License-Identifier: GPL-2.0-only
"""Concurrent clients, and the rows that they change."""

import random
from collections.abc import Callable, Sequence

from rig.server import Server, Session

from .changes import Change, Increment, Insert, Prepare, Write
from .contents import row_of
from .record import Record, Step

CLIENTS = 8
# A receipt is never changed again, so a later commit cannot hide the loss of an earlier one.
RECEIPTS = "receipts"
ITEMS = "items"
COUNTER = Increment("counter", 0)
ROW_FORMATS = {
    "dynamic": "ROW_FORMAT=DYNAMIC",
    "compressed": "ROW_FORMAT=COMPRESSED KEY_BLOCK_SIZE=1",
}
REDO_MIB = (4, 5, 6)


def create_table(name: str, tables: str) -> str:
    columns = "id BIGINT PRIMARY KEY, version BIGINT NOT NULL, payload TEXT NOT NULL"
    return f"CREATE TABLE {name} ({columns}) ENGINE=InnoDB {ROW_FORMATS[tables]}"


def create_shared_tables(sql: Session, record: Record, tables: str) -> None:
    for name in RECEIPTS, ITEMS, COUNTER.table:
        record.define(sql, "ddl", create_table(name, tables))
    record.define(sql, "ddl", f"ALTER TABLE {ITEMS} ADD INDEX by_version (version)")
    statement = f"INSERT INTO {COUNTER.table} VALUES ({COUNTER.id},0,'')"
    record.run(sql, Step("plain", statement, [Insert(COUNTER.table, COUNTER.id, row_of(0, ""))]))


class Client:
    """Its statements hold only numbers and hexadecimal digits that it drew, so none is escaped."""

    def __init__(
        self, number: int, seed: str, server: Server, record: Record, binlog_format: str = "ROW"
    ) -> None:
        self.draw = random.Random(f"client {number} {seed}")
        self.record = record
        self._number = number
        self._server = server
        self._binlog_format = binlog_format
        self._plain = "plain" if binlog_format == "ROW" else "statement-format"
        self.sql = self._connect()
        # Without the rows that a prepared transaction has locked.
        self._items = [k for k in record.contents.tables[ITEMS].rows if k % CLIENTS == number]
        for pending in record.contents.prepared.values():
            locked = {change.id for change in pending if isinstance(change, Write)}
            self._items = [key for key in self._items if key not in locked]

    def _connect(self) -> Session:
        sql = self._server.connect()
        # Logging statements needs REPEATABLE READ. Even that locks no gap for a key that exists,
        # so clients never wait for each other's rows.
        isolation = "READ COMMITTED" if self._binlog_format == "ROW" else "REPEATABLE READ"
        sql(f"SET SESSION TRANSACTION ISOLATION LEVEL {isolation}")
        sql(f"SET binlog_format = {self._binlog_format}")
        return sql

    def close(self) -> None:
        if self.sql.connection.open:
            self.sql.connection.close()

    def new_name(self, prefix: str) -> str:
        return f"{prefix}_{self.draw.getrandbits(48):012x}"

    def new_keys(self, count: int) -> list[int]:
        """They are scattered, so that a few rows dirty and split many pages."""
        return [self.draw.getrandbits(56) * CLIENTS + self._number for _ in range(count)]

    def _values(self, most_bytes: int) -> tuple[int, str]:
        payload = self.draw.randbytes(self.draw.randint(0, most_bytes // 2)).hex()
        return self.draw.getrandbits(40), payload

    def _new_rows(
        self, table: str, keys: Sequence[int], most_bytes: int
    ) -> tuple[str, list[Change]]:
        changes: list[Change] = []
        tuples = []
        for key in keys:
            version, payload = self._values(most_bytes)
            changes.append(Insert(table, key, row_of(version, payload)))
            tuples.append(f"({key},{version},'{payload}')")
        return f"INSERT INTO {table} VALUES {','.join(tuples)}", changes

    def _insert(self, table: str, count: int, most_bytes: int = 200) -> list[Change]:
        statement, changes = self._new_rows(table, self.new_keys(count), most_bytes)
        self.sql(statement)
        return changes

    def _change_rows(self) -> list[Change]:
        changes = self._insert(RECEIPTS, 1, 20) + self._insert(ITEMS, self.draw.randint(1, 3))
        for _ in range(min(len(self._items), self.draw.randint(0, 2))):
            key = self._items.pop(self.draw.randrange(len(self._items)))
            if self.draw.random() < 0.4:
                self.sql(f"DELETE FROM {ITEMS} WHERE id = {key}")
                changes.append(Write(ITEMS, key, None))
            else:
                version, payload = self._values(200)
                values = f"version = {version}, payload = '{payload}'"
                self.sql(f"UPDATE {ITEMS} SET {values} WHERE id = {key}")
                changes.append(Write(ITEMS, key, row_of(version, payload)))
        return changes

    def _keep_items(self, changes: Sequence[Change]) -> None:
        self._items += [
            c.id for c in changes if isinstance(c, Write | Insert) and c.table == ITEMS and c.row
        ]

    def commit_rows(self, table: str, keys: Sequence[int]) -> None:
        self.record.run(self.sql, Step(self._plain, *self._new_rows(table, keys, 200)))

    def commit(self) -> None:
        choice = self.draw.random()
        if choice < 0.3:
            self.commit_rows(RECEIPTS, self.new_keys(1))
            return
        self.sql("BEGIN")
        changes = self._change_rows()
        if choice < 0.35:
            self.sql("ROLLBACK")
            return
        if choice < 0.45:
            self.sql(f"UPDATE {COUNTER.table} SET version = version + 1 WHERE id = {COUNTER.id}")
            changes.append(COUNTER)
        self.record.run(self.sql, Step(self._plain, "COMMIT", changes))
        self._keep_items(changes)

    def commit_large(self) -> None:
        """Larger than the binary log's cache, and than a single write to the log."""
        self.sql("BEGIN")
        changes = self._change_rows() + self._insert(ITEMS, self.draw.randint(10, 40), 16000)
        self.record.run(self.sql, Step("large", "COMMIT", changes))
        self._keep_items(changes)

    def commit_xa(self) -> None:
        xid = self.new_name("xa")
        self.sql(f"XA START '{xid}'")
        changes = self._change_rows()
        self.sql(f"XA END '{xid}'")
        choice = self.draw.random()
        if choice < 0.15:
            self.record.run(self.sql, Step("xa", f"XA COMMIT '{xid}' ONE PHASE", changes))
        else:
            self.record.run(self.sql, Step("xa", f"XA PREPARE '{xid}'", [Prepare(xid, changes)]))
            if choice < 0.25:
                # Left for recovery to find.
                self.close()
                self.sql = self._connect()
                return
            self.record.resolve(self.sql, xid, commit=choice >= 0.45)
            if choice < 0.45:
                return
        self._keep_items(changes)

    def rotate(self) -> None:
        self.record.run(self.sql, Step("rotation", "FLUSH BINARY LOGS", []))

    def purge(self, first_needed: str) -> None:
        self.sql("PURGE BINARY LOGS TO %s", first_needed)

    def resize_redo(self) -> None:
        present = self.sql.value("SELECT @@innodb_log_file_size")
        size = self.draw.choice([mib << 20 for mib in REDO_MIB if mib << 20 != present])
        self.record.redo_bytes = {present, size}
        self.record.run(self.sql, Step("resize", f"SET GLOBAL innodb_log_file_size = {size}", []))
        self.record.redo_bytes = {size}

    def now_and_then(self, action: Callable[[], None], share: float) -> Callable[[], None]:
        return lambda: action() if self.draw.random() < share else self.commit()
