# SPDX-License-Identifier: GPL-2.0-only
"""Random schemas and JSON documents that 5.7 wrote read back the same."""

import random

from random_json import document, string
from switching import contents

PLAIN = {
    "INT": lambda dice: dice.randrange(-(2**31), 2**31),
    "BIGINT UNSIGNED": lambda dice: dice.randrange(2**64),
    "DECIMAL(20, 6)": lambda dice: f"{dice.uniform(-1e9, 1e9):.6f}",
    "DOUBLE": lambda dice: repr(dice.uniform(-1, 1) * 10 ** dice.randrange(-30, 30)),
    "BIT(5)": lambda dice: dice.randrange(32),
    "VARCHAR(300)": string,
    "TEXT": string,
    "ENUM('a', 'b')": lambda dice: dice.choice(["'a'", "'b'"]),
    "DATETIME(3)": lambda dice: f"'2020-02-{dice.randrange(1, 29)} 10:11:12.345'",
    "TIMESTAMP": lambda dice: f"'2001-02-03 {dice.randrange(24)}:00:00'",
    "JSON": document,
}
GENERATED = [
    ("BIGINT", "id * 2", True),
    ("VARCHAR(40)", "CONCAT('#', id)", True),
    ("VARCHAR(40)", "doc->>'$.name'", True),
    ("INT", "doc->'$.n'", True),
    ("DECIMAL(8, 2)", "doc->'$.price'", True),
    ("JSON", "doc->'$.list'", False),
]
STORAGE = [
    "",
    "ROW_FORMAT=REDUNDANT",
    "ROW_FORMAT=COMPACT TABLESPACE innodb_system",
    "TABLESPACE innodb_system",
    "KEY_BLOCK_SIZE=8",
    "ENGINE=MyISAM",
    "PARTITION BY KEY (id) PARTITIONS 3",
    "PARTITION BY RANGE (id) SUBPARTITION BY HASH (id) SUBPARTITIONS 2"
    " (PARTITION p VALUES LESS THAN (5), PARTITION q VALUES LESS THAN MAXVALUE)",
    "PARTITION BY LIST (id % 2) SUBPARTITION BY KEY (id)"
    " (PARTITION p VALUES IN (0) (SUBPARTITION a), PARTITION q VALUES IN (1) (SUBPARTITION b))",
]


def source_document(dice):
    number = dice.choice([dice.randrange(-99, 99), "'12'", "TRUE"])
    return (
        f"JSON_OBJECT('name', 'é{dice.random():.4}', 'n', {number},"
        f" 'price', {dice.uniform(0, 99):.2f}, 'list', JSON_ARRAY(1, 'two', 3.50))"
    )


def make_table(sql, dice, name, storage):
    """Returns its indexed generated columns."""
    types = dice.choices(list(PLAIN), k=dice.randrange(12)) + ["JSON"]
    nullable = [dice.random() < 0.7 for _ in types]
    columns = [
        f"c{i} {kind} {'NULL' if nullable[i] else 'NOT NULL'}" for i, kind in enumerate(types)
    ]
    indexed = []
    for i, (kind, expression, can_index) in enumerate(dice.sample(GENERATED, dice.randrange(5))):
        form = dice.choice(["VIRTUAL", "STORED"])
        column = f"g{i} {kind} AS ({expression}) {form} {dice.choice(['', 'NOT NULL'])}"
        columns.insert(dice.randrange(len(columns) + 1), column)
        if can_index and dice.random() < 0.5 and (form == "STORED" or "MyISAM" not in storage):
            indexed.append(f"g{i}")
    parts = ["id INT PRIMARY KEY", "doc JSON", *columns, *(f"KEY ({key})" for key in indexed)]
    sql(f"CREATE TABLE {name} ({', '.join(parts)}) CHARSET utf8mb4 {storage}")

    names = ", ".join(f"c{i}" for i in range(len(types)))
    for row in range(25):
        values = ", ".join(
            "NULL" if can_be_null and dice.random() < 0.2 else str(PLAIN[kind](dice))
            for kind, can_be_null in zip(types, nullable, strict=True)
        )
        sql(f"INSERT {name} (id, doc, {names}) VALUES ({row}, {source_document(dice)}, {values})")
    sql(f"UPDATE {name} SET doc = {source_document(dice)} WHERE id = 3")
    sql(f"DELETE FROM {name} WHERE id = 4")
    return indexed


def describe(sql, indexes):
    nullability = sql(
        "SELECT table_name, column_name, is_nullable, extra LIKE '%GENERATED'"
        " FROM information_schema.columns WHERE table_schema = 'test' ORDER BY 1, ordinal_position"
    )
    by_index = {
        (table, key): sql(f"SELECT {key}, id FROM {table} FORCE INDEX ({key}) ORDER BY 1, 2")
        for table, keys in indexes.items()
        for key in keys
    }
    return contents(sql, "test"), nullability, by_index


def test_random_tables(site, seed):
    dice = random.Random(seed)
    with site.on_mysql("--explicit-defaults-for-timestamp") as sql:
        indexes = {
            f"t{i}": make_table(sql, dice, f"t{i}", storage)
            for i, storage in enumerate(STORAGE * 2)
        }
        expected = describe(sql, indexes)
    sql = site.take_over()
    found = describe(sql, indexes)
    for table, rows in expected[0].items():
        for ours, theirs in zip(found[0][table], rows, strict=True):
            assert ours == theirs
    assert found == expected
    assert {row[3] for table in indexes for row in sql(f"CHECK TABLE {table} EXTENDED")} == {"OK"}


def test_the_edges_of_json(site):
    with site.on_mysql() as sql:
        sql("CREATE TABLE parent (id INT KEY AUTO_INCREMENT, j JSON NOT NULL)")
        sql("CREATE TABLE child (id INT, j JSON, FOREIGN KEY (id) REFERENCES parent (id))")
        sql("CREATE TABLE deep (j JSON)")
        sql("SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'")
        sql("INSERT INTO parent (id) VALUES (0)")
        sql("INSERT INTO child VALUES (0, JSON_ARRAY(REPEAT('x', 70000), 70000, -70000, 1.5))")
        sql("INSERT INTO deep SELECT " + "JSON_ARRAY(1, " * 99 + "9.99" + ")" * 99)
        sql("CREATE TABLE made (j JSON, n JSON AS (j->'$[0]'))")
        sql("INSERT INTO made (j) VALUES ('[10]'), ('[9]')")
        expected = contents(sql, "test")
    sql = site.take_over()
    assert sql("SELECT n FROM made ORDER BY n") == (("9",), ("10",))
    assert contents(sql, "test") == expected
    assert sql.value("SELECT JSON_DEPTH(j) FROM deep") == 100
    assert "REFERENCES `parent`" in sql("SHOW CREATE TABLE child")[0][1]
