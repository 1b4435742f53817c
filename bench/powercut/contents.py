# SPDX-License-Identifier: GPL-2.0-only
"""What a database holds, in one form for the clients' record, the binary log and a server."""

import re
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from rig.server import Session


class Row(NamedTuple):
    version: int
    payload_crc: int


def row_of(version: int, payload: str) -> Row:
    return Row(version, zlib.crc32(payload.encode()))


@dataclass(frozen=True)
class Write:
    """Deletes the row if `row` is None."""

    table: str
    id: int
    row: Row | None


@dataclass(frozen=True)
class Increment:
    """Raises the version of a row that several clients share."""

    table: str
    id: int


@dataclass(frozen=True)
class Ddl:
    statement: str


@dataclass(frozen=True)
class Prepare:
    xid: str
    changes: Sequence["Change"]


@dataclass(frozen=True)
class Resolve:
    xid: str
    commit: bool


Change = Write | Increment | Ddl | Prepare | Resolve

_DDL = re.compile(
    r"(?P<verb>CREATE|DROP|RENAME|ALTER) TABLE (IF EXISTS )?(`test`\.)?`?(?P<table>\w+)`?"
    r"( TO (?P<target>\w+)| (?P<action>ADD|DROP) INDEX (?P<index>\w+))?"
)


def is_ddl(statement: str) -> bool:
    return bool(_DDL.match(statement))


@dataclass
class Table:
    indexes: set[str] = field(default_factory=lambda: {"PRIMARY"})
    rows: dict[int, Row] = field(default_factory=dict)


@dataclass
class Contents:
    tables: dict[str, Table] = field(default_factory=dict)
    prepared: dict[str, Sequence[Change]] = field(default_factory=dict)

    def copy(self) -> "Contents":
        tables = {name: Table(set(t.indexes), dict(t.rows)) for name, t in self.tables.items()}
        return Contents(tables, dict(self.prepared))

    def apply(self, changes: Sequence[Change]) -> None:
        """Raises KeyError for a change to something that is not there."""
        for change in changes:
            match change:
                case Write(table, key, None):
                    del self.tables[table].rows[key]
                case Write(table, key, Row() as row):
                    self.tables[table].rows[key] = row
                case Increment(table, key):
                    rows = self.tables[table].rows
                    rows[key] = rows[key]._replace(version=rows[key].version + 1)
                case Ddl(statement):
                    self._define(statement)
                case Prepare(xid, pending):
                    self.prepared[xid] = pending
                case Resolve(xid, commit):
                    pending = self.prepared.pop(xid)
                    self.apply(pending if commit else ())

    def _define(self, statement: str) -> None:
        parts = _DDL.match(statement)
        assert parts, statement
        name = parts["table"]
        if parts["verb"] == "CREATE":
            self.tables[name] = Table()
        elif parts["verb"] == "RENAME":
            self.tables[parts["target"]] = self.tables.pop(name)
        elif parts["action"] == "ADD":
            self.tables[name].indexes.add(parts["index"])
        elif parts["action"] == "DROP":
            self.tables[name].indexes.remove(parts["index"])
        elif name in self.tables or "IF EXISTS" not in statement:
            del self.tables[name]

    def differences(self, other: "Contents") -> list[str]:
        """One line each, with this side first."""
        found = [
            f"XA {xid} prepared: {xid in self.prepared} against {xid in other.prepared}"
            for xid in sorted(self.prepared.keys() ^ other.prepared.keys())
        ]
        for name in sorted(self.tables.keys() | other.tables.keys()):
            ours, theirs = self.tables.get(name), other.tables.get(name)
            if not ours or not theirs:
                found.append(f"table {name} exists: {bool(ours)} against {bool(theirs)}")
                continue
            if ours.indexes != theirs.indexes:
                found.append(f"indexes of {name}: {ours.indexes} against {theirs.indexes}")
            if ours.rows != theirs.rows:
                found += [
                    f"{name} row {key}: {ours.rows.get(key)} against {theirs.rows.get(key)}"
                    for key in sorted({key for key, _ in ours.rows.items() ^ theirs.rows.items()})
                ]
        return found


def read(sql: Session) -> Contents:
    """What a prepared transaction would change cannot be read, and is left empty."""
    contents = Contents(prepared={row[3].decode(): () for row in sql("XA RECOVER")})
    for (name,) in sql("SHOW TABLES"):
        rows = sql(f"SELECT id, version, CRC32(payload) FROM `{name}`")
        contents.tables[name] = Table(
            {index[2] for index in sql(f"SHOW INDEX FROM `{name}`")},
            {key: Row(version, crc) for key, version, crc in rows},
        )
    return contents
