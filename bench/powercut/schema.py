# SPDX-License-Identifier: GPL-2.0-only
"""DDL for a client to run. Each public method has objects of its own, known by their prefix."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

from .clients import Client, create_table
from .definitions import PARTITION_EXPRESSION, PARTITIONS, partition_of

MOST_OF_A_KIND = 2
MOST_TRIGGERS = 3
# Statements by their ingredient. One ingredient is drawn, and then one of its statements.
Menu = Mapping[str, list[str]]


def _partition(number: int) -> str:
    return f"PARTITION p{number} VALUES IN ({number})"


class Schema:
    def __init__(
        self, client: Client, tables: str, ingredients: frozenset[str], other_folder: Path
    ) -> None:
        self._client = client
        self._draw = client.draw
        self._record = client.record
        self._tables = tables
        self._ingredients = ingredients
        self._other_folder = other_folder

    def _change_one(
        self, among: Iterable[str], prefix: str, creations: Menu, changes: Callable[[str], Menu]
    ) -> list[str]:
        """Creates an object or changes one. Returns the names that there are afterwards."""
        names = self._record.names(among, prefix)
        creates = not names or (len(names) < MOST_OF_A_KIND and self._draw.random() < 0.4)
        menu = creations if creates else changes(self._draw.choice(names))
        ingredient = self._draw.choice([name for name in menu if name in self._ingredients])
        self._record.define(self._client.sql, ingredient, self._draw.choice(menu[ingredient]))
        return self._record.names(among, prefix)

    def _change_table(self, prefix: str, creations: Menu, changes: Callable[[str], Menu]) -> None:
        """Then gives each table rows, so that no statement is without a visible effect."""
        tables = self._record.contents.tables
        for name in self._change_one(tables, prefix, creations, changes):
            keys = self._client.new_keys(8)
            if partitions := tables[name].partitions:
                keys = [key for key in keys if partition_of(key) in partitions]
            if keys:
                self._client.commit_rows(name, keys)

    def _rename(self, name: str) -> str:
        return f"RENAME TABLE {name} TO {self._client.new_name(name.partition('_')[0])}"

    def _for_any_table(self, name: str) -> list[str]:
        indexed = "extra" in self._record.contents.tables[name].indexes
        action = "DROP INDEX extra" if indexed else "ADD INDEX extra (version)"
        ways = "ALGORITHM=NOCOPY", "FORCE", "ALGORITHM=COPY"
        alters = [f"ALTER TABLE {name} {action}, {how}" for how in ways]
        return [*alters, self._rename(name), f"DROP TABLE {name}"]

    def change_tables(self) -> None:
        create = create_table(self._client.new_name("t"), self._tables)
        folder = self._client.sql.connection.escape(str(self._other_folder))
        creations = {"ddl": [create], "data-directory": [f"{create} DATA DIRECTORY={folder}"]}
        if names := self._record.names(self._record.contents.tables, "t"):
            creations["create-select"] = [f"{create} SELECT * FROM {names[0]}"]

        def changes(name: str) -> Menu:
            if self._draw.random() < 0.25 and "truncate" in self._ingredients:
                return {"truncate": [f"TRUNCATE TABLE {name}"]}
            # Dropping makes room for the several ways to create.
            return {"ddl": [*self._for_any_table(name), f"DROP TABLE {name}"]}

        self._change_table("t", creations, changes)

    def change_partitions(self) -> None:
        first = ", ".join(map(_partition, self._draw.sample(range(PARTITIONS), 2)))
        create = create_table(self._client.new_name("p"), self._tables)
        create += f" PARTITION BY LIST ({PARTITION_EXPRESSION}) ({first})"

        def changes(name: str) -> Menu:
            present = sorted(self._record.contents.tables[name].partitions)
            one = f"PARTITION p{self._draw.choice(present)}"
            if self._draw.random() < 0.2 and "truncate" in self._ingredients:
                return {
                    "truncate": [f"TRUNCATE TABLE {name}", f"ALTER TABLE {name} TRUNCATE {one}"]
                }
            if self._draw.random() < 0.5:
                return {"partitions": self._for_any_table(name)}
            actions = [f"REBUILD {one}"]
            if len(present) > 1:
                actions.append(f"DROP {one}")
            if absent := [number for number in range(PARTITIONS) if number not in present]:
                actions.append(f"ADD PARTITION ({_partition(self._draw.choice(absent))})")
            return {"partitions": [f"ALTER TABLE {name} {action}" for action in actions]}

        self._change_table("p", {"partitions": [create]}, changes)

    def change_triggers(self) -> None:
        create = create_table(self._client.new_name("g"), self._tables)

        def changes(table: str) -> Menu:
            if self._draw.random() < 0.2:
                return {"triggers": self._for_any_table(table)}
            present = sorted(self._record.contents.tables[table].triggers)
            body = f"BEFORE INSERT ON {table} FOR EACH ROW"
            body += f" SET NEW.version = NEW.version + {self._draw.getrandbits(30)}"
            statements: list[str] = []
            if present:
                name = self._draw.choice(present)
                statements += f"DROP TRIGGER {name}", f"CREATE OR REPLACE TRIGGER {name} {body}"
            if len(present) < MOST_TRIGGERS:
                statements += 2 * [f"CREATE TRIGGER {self._client.new_name('on')} {body}"]
            return {"triggers": statements}

        self._change_table("g", {"triggers": [create]}, changes)

    def change_views(self) -> None:
        query = f"AS SELECT {self._draw.getrandbits(30)} AS version"

        def changes(name: str) -> Menu:
            replacements = [
                f"{verb} VIEW {name} {query}" for verb in ("CREATE OR REPLACE", "ALTER")
            ]
            return {"views": [*replacements, self._rename(name), f"DROP VIEW {name}"]}

        creations = {"views": [f"CREATE VIEW {self._client.new_name('v')} {query}"]}
        self._change_one(self._record.contents.views, "v", creations, changes)

    def change_sequences(self) -> None:
        start = (
            f"START WITH {self._draw.randint(1, 2**30)} INCREMENT BY {self._draw.randint(1, 99)}"
        )
        create = f"CREATE SEQUENCE {self._client.new_name('s')} {start} NOCACHE ENGINE=InnoDB"

        def changes(name: str) -> Menu:
            alter = f"ALTER SEQUENCE {name} RE{start}"
            return {"sequences": [alter, alter, self._rename(name), f"DROP SEQUENCE {name}"]}

        sequences = self._record.contents.sequences
        for name in self._change_one(sequences, "s", {"sequences": [create]}, changes):
            for _ in range(self._draw.randint(0, 2)):
                self._record.take_next_value(self._client.sql, name)
