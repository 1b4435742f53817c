# SPDX-License-Identifier: GPL-2.0-only
"""What DDL does to the contents, whether a client wrote it or the server rewrote it for its log."""

import re
from collections.abc import Callable
from typing import Any

from .contents import Contents, Generator, Table

PARTITIONS = 4
# Partition `pN` has the keys for which this is N. The lowest bits of a key name its client.
PARTITION_EXPRESSION = f"id DIV 256 MOD {PARTITIONS}"

_Rule = Callable[[Contents, re.Match[str]], None]
_RULES: list[tuple[re.Pattern[str], _Rule]] = []


def partition_of(key: int) -> int:
    return key // 256 % PARTITIONS


def apply(contents: Contents, statement: str) -> None:
    """Raises KeyError for a change to something that is not there, or an unknown statement."""
    plain = statement.replace("`", "").replace(" test.", " ")
    for pattern, rule in _RULES:
        if parts := pattern.match(plain):
            rule(contents, parts)
            return
    raise KeyError(f"a meaning for {statement!r}")


def _rule(pattern: str) -> Callable[[_Rule], _Rule]:
    def register(rule: _Rule) -> _Rule:
        _RULES.append((re.compile(pattern), rule))
        return rule

    return register


def _partitions_in(text: str) -> set[int]:
    return {int(number) for number in re.findall(r"VALUES IN \((\d)\)", text)}


@_rule(r"CREATE TABLE (\w+)(?:.* SELECT \* FROM (\w+))?")
def _create_table(contents: Contents, parts: re.Match[str]) -> None:
    rows = dict(contents.tables[parts[2]].rows) if parts[2] else {}
    contents.tables[parts[1]] = Table(rows=rows, partitions=_partitions_in(parts.string))


@_rule(r"TRUNCATE TABLE (\w+)")
def _truncate(contents: Contents, parts: re.Match[str]) -> None:
    contents.tables[parts[1]].rows.clear()


@_rule(r"ALTER TABLE (\w+) (ADD|DROP) INDEX (\w+)")
def _change_index(contents: Contents, parts: re.Match[str]) -> None:
    indexes = contents.tables[parts[1]].indexes
    (indexes.add if parts[2] == "ADD" else indexes.remove)(parts[3])


@_rule(r"ALTER TABLE (\w+) ADD PARTITION")
def _add_partition(contents: Contents, parts: re.Match[str]) -> None:
    contents.tables[parts[1]].partitions |= _partitions_in(parts.string)


@_rule(r"ALTER TABLE (\w+) (DROP|TRUNCATE|REBUILD) PARTITION p(\d)")
def _change_partition(contents: Contents, parts: re.Match[str]) -> None:
    table, action, number = contents.tables[parts[1]], parts[2], int(parts[3])
    if action != "REBUILD":
        table.rows = {key: row for key, row in table.rows.items() if partition_of(key) != number}
    if action == "DROP":
        table.partitions.remove(number)


@_rule(r"CREATE .*?TRIGGER (\w+) BEFORE INSERT ON (\w+) .* \+ (\d+)")
def _create_trigger(contents: Contents, parts: re.Match[str]) -> None:
    contents.tables[parts[2]].triggers[parts[1]] = int(parts[3])


@_rule(r"(?:CREATE|ALTER) .*?VIEW (\w+) AS SELECT (\d+)")
def _define_view(contents: Contents, parts: re.Match[str]) -> None:
    contents.views[parts[1]] = int(parts[2])


@_rule(r"(?:CREATE|ALTER) SEQUENCE (\w+) (?:RE)?START WITH (\d+) INCREMENT BY (\d+)")
def _define_sequence(contents: Contents, parts: re.Match[str]) -> None:
    contents.sequences[parts[1]] = Generator(int(parts[2]), int(parts[3]))


def _holder_of(contents: Contents, name: str) -> dict[str, Any]:
    """Empty if nothing has the name."""
    holders: list[dict[str, Any]] = [contents.tables, contents.views, contents.sequences]
    holders += [table.triggers for table in contents.tables.values()]
    return next((holder for holder in holders if name in holder), {})


@_rule(r"RENAME TABLE (\w+) TO (\w+)")
def _rename(contents: Contents, parts: re.Match[str]) -> None:
    holder = _holder_of(contents, parts[1])
    holder[parts[2]] = holder.pop(parts[1])


@_rule(r"DROP (?:TABLE|VIEW|SEQUENCE|TRIGGER) (IF EXISTS )?(\w+)")
def _drop(contents: Contents, parts: re.Match[str]) -> None:
    holder = _holder_of(contents, parts[2])
    if holder or not parts[1]:
        del holder[parts[2]]
