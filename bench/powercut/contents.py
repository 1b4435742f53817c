# SPDX-License-Identifier: GPL-2.0-only
"""What a database holds, in one form for the clients' record, the binary log and a server."""

import zlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from rig.server import Session

if TYPE_CHECKING:
    from .changes import Change


class Row(NamedTuple):
    version: int
    payload_crc: int


def row_of(version: int, payload: str) -> Row:
    return Row(version, zlib.crc32(payload.encode()))


class Generator(NamedTuple):
    """A SEQUENCE without a cache."""

    next_value: int
    increment: int


@dataclass
class Table:
    indexes: set[str] = field(default_factory=lambda: {"PRIMARY"})
    rows: dict[int, Row] = field(default_factory=dict)
    partitions: set[int] = field(default_factory=set)
    # What each adds to the version of a new row.
    triggers: dict[str, int] = field(default_factory=dict)

    def copy(self) -> "Table":
        return Table(set(self.indexes), dict(self.rows), set(self.partitions), dict(self.triggers))


def _unequal(what: str, ours: Mapping[str, object], theirs: Mapping[str, object]) -> Iterator[str]:
    for name in sorted(ours.keys() | theirs.keys()):
        if ours.get(name) != theirs.get(name):
            yield f"{what} {name}: {ours.get(name)} against {theirs.get(name)}"


def _table_differences(name: str, ours: Table, theirs: Table) -> Iterator[str]:
    if ours.indexes != theirs.indexes:
        yield f"indexes of {name}: {ours.indexes} against {theirs.indexes}"
    if ours.partitions != theirs.partitions:
        yield f"partitions of {name}: {ours.partitions} against {theirs.partitions}"
    yield from _unequal(f"{name} trigger", ours.triggers, theirs.triggers)
    if ours.rows != theirs.rows:
        for key in sorted({key for key, _ in ours.rows.items() ^ theirs.rows.items()}):
            yield f"{name} row {key}: {ours.rows.get(key)} against {theirs.rows.get(key)}"


@dataclass
class Contents:
    tables: dict[str, Table] = field(default_factory=dict)
    prepared: dict[str, Sequence["Change"]] = field(default_factory=dict)
    # The number that each selects.
    views: dict[str, int] = field(default_factory=dict)
    sequences: dict[str, Generator] = field(default_factory=dict)

    def copy(self) -> "Contents":
        tables = {name: table.copy() for name, table in self.tables.items()}
        return Contents(tables, dict(self.prepared), dict(self.views), dict(self.sequences))

    def differences(self, other: "Contents") -> list[str]:
        """One line each, with this side first."""
        found = [
            f"XA {xid} prepared: {xid in self.prepared} against {xid in other.prepared}"
            for xid in sorted(self.prepared.keys() ^ other.prepared.keys())
        ]
        found += _unequal("view", self.views, other.views)
        found += _unequal("sequence", self.sequences, other.sequences)
        for name in sorted(self.tables.keys() | other.tables.keys()):
            ours, theirs = self.tables.get(name), other.tables.get(name)
            if ours and theirs:
                found += _table_differences(name, ours, theirs)
            else:
                found.append(f"table {name} exists: {bool(ours)} against {bool(theirs)}")
        return found


def _read_table(sql: Session, name: str) -> Table:
    rows = sql(f"SELECT id, version, CRC32(payload) FROM `{name}`")
    return Table(
        {index[2] for index in sql(f"SHOW INDEX FROM `{name}`")},
        {key: Row(version, crc) for key, version, crc in rows},
    )


def read(sql: Session) -> Contents:
    """What a prepared transaction would change cannot be read, and is left empty."""
    contents = Contents(prepared={row[3].decode(): () for row in sql("XA RECOVER")})
    for name, kind in sql("SHOW FULL TABLES"):
        if kind == "VIEW":
            contents.views[name] = sql.value(f"SELECT version FROM `{name}`")
        elif kind == "SEQUENCE":
            (state,) = sql(f"SELECT next_not_cached_value, increment FROM `{name}`")
            contents.sequences[name] = Generator(*state)
        else:
            contents.tables[name] = _read_table(sql, name)
    for table, number in sql(
        "SELECT table_name, partition_description FROM information_schema.partitions"
        " WHERE table_schema = 'test' AND partition_name IS NOT NULL"
    ):
        contents.tables[table].partitions.add(int(number))
    for name, _, table, *_ in sql("SHOW TRIGGERS"):
        # Unlike the list, this also needs the file that leads from the trigger to its table.
        definition = sql(f"SHOW CREATE TRIGGER `{name}`")[0][2]
        contents.tables[table].triggers[name] = int(definition.rpartition(" ")[2])
    return contents
