# SPDX-License-Identifier: GPL-2.0-only
"""What a statement or an event does to the contents."""

from collections.abc import Sequence
from dataclasses import dataclass

from . import definitions
from .contents import Contents, Generator, Row


@dataclass(frozen=True)
class Write:
    """Deletes the row if `row` is None."""

    table: str
    id: int
    row: Row | None


@dataclass(frozen=True)
class Insert:
    """A new row as a statement gives it, before the table's triggers change it."""

    table: str
    id: int
    row: Row


@dataclass(frozen=True)
class Increment:
    """Raises the version of a row that several clients share."""

    table: str
    id: int


@dataclass(frozen=True)
class Advance:
    """Leaves a sequence in this state, which must not be an earlier one."""

    sequence: str
    state: Generator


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


Change = Write | Insert | Increment | Advance | Ddl | Prepare | Resolve


def apply(contents: Contents, changes: Sequence[Change]) -> None:
    """Raises KeyError for a change to something that is not there."""
    for change in changes:
        match change:
            case Insert(table, key, row):
                added = sum(contents.tables[table].triggers.values())
                contents.tables[table].rows[key] = Row(row.version + added, row.payload_crc)
            case Write(table, key, None):
                del contents.tables[table].rows[key]
            case Write(table, key, Row() as row):
                contents.tables[table].rows[key] = row
            case Increment(table, key):
                rows = contents.tables[table].rows
                rows[key] = rows[key]._replace(version=rows[key].version + 1)
            case Advance(name, state):
                # Equal if a NEXTVAL in flight reached only the log, and so gave nobody its value.
                if state.next_value < contents.sequences[name].next_value:
                    raise KeyError(f"a value of {name} below {state.next_value}")
                contents.sequences[name] = state
            case Ddl(statement):
                definitions.apply(contents, statement)
            case Prepare(xid, pending):
                contents.prepared[xid] = pending
            case Resolve(xid, commit):
                pending = contents.prepared.pop(xid)
                apply(contents, pending if commit else ())
