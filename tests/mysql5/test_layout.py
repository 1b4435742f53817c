# SPDX-License-Identifier: GPL-2.0-only
"""Every row is found where this server looks for it."""

import re

import pytest
from switching import contents

from lib.command import REPOSITORY

HANGUL = [chr(code) for code in range(0xAC00, 0xAC00 + 3000, 7)] + [*"aZ漢字ㄱ"]
# A table's one column, what follows its columns, and its values.
TABLES = {
    "days": (
        "DATE",
        "PARTITION BY KEY (a) PARTITIONS 7",
        [f"{y}-02-03" for y in range(1900, 2100)],
    ),
    "spaces": (
        "VARCHAR(9) COLLATE utf8mb4_unicode_ci",
        "PARTITION BY KEY (a) PARTITIONS 7",
        [f"{n}\xa0" for n in range(99)],
    ),
    "hours": (
        "TIME",
        "PARTITION BY HASH (EXTRACT(HOUR FROM a)) PARTITIONS 7",
        [f"{n}:00:00" for n in range(99)],
    ),
    "korean": ("VARCHAR(9) COLLATE euckr_korean_ci", "", HANGUL),
    "korean_isam": ("VARCHAR(9) COLLATE euckr_korean_ci", "ENGINE = MyISAM", HANGUL),
    "right": ("VARCHAR(9) COLLATE latin2_general_ci", "", [*"abcXYZ"]),
    "years": ("DATE", "PARTITION BY HASH (YEAR(a)) PARTITIONS 3", ["2020-01-01", "2021-01-01"]),
}


def fill(sql):
    sql("SET sql_mode = ''")
    for name, (column, rest, values) in TABLES.items():
        sql(f"CREATE TABLE `{name}` (a {column} PRIMARY KEY) {rest}")
        sql(f"INSERT IGNORE INTO `{name}` VALUES {', '.join(['(%s)'] * len(values))}", *values)


def hidden(sql):
    """The rows that a scan finds, and a lookup does not."""
    return [
        (name, value)
        for name in TABLES
        for (value,) in sql(f"SELECT CONCAT(a) FROM `{name}`")
        if len(sql(f"SELECT 1 FROM `{name}` WHERE a = %s", value)) != 1
    ]


def test_what_lies_elsewhere_is_rebuilt(site):
    with site.on_mysql() as sql:
        fill(sql)
        expected = contents(sql, "test")
    sql = site.take_over()
    assert contents(sql, "test") == expected
    assert not hidden(sql)
    copied = set(re.findall(r"copying `test`.`(\w+)`", site.ours.log.read_text()))
    assert copied == set(TABLES) - {"right", "years"}


PARTITIONINGS = [
    "LIST ({}) (PARTITION p0 VALUES IN (6), PARTITION p1 VALUES IN (30))",
    "RANGE ({}) (PARTITION p0 VALUES LESS THAN (24), PARTITION p1 VALUES LESS THAN (99))",
    "HASH ({}) PARTITIONS 5",
    "LIST (MINUTE(a)) SUBPARTITION BY HASH ({}) SUBPARTITIONS 5 (PARTITION p0 VALUES IN (0))",
]


@pytest.mark.parametrize("partitioning", PARTITIONINGS)
def test_a_row_lies_where_stock_looks_for_it(new_server, partitioning):
    server = new_server()
    with server.running(["--mysql-compat=5.7"]) as sql:
        sql(f"CREATE TABLE t (a TIME) PARTITION BY {partitioning.format('EXTRACT(HOUR FROM a)')}")
        sql("INSERT INTO t VALUES ('30:00:00')")
    with server.running(["--mysql-compat=OFF"]) as sql:
        assert sql.value("SELECT COUNT(*) FROM t WHERE a = '30:00:00'") == 1


def test_the_collations_that_are_not_verified_sort_as_57s(site, compatible):
    source = (REPOSITORY / "sql/mysql5/takeover/layout.cc").read_text()
    collations = re.findall(r'"(\w+)"', source.partition("kProvenCollations")[2].partition(";")[0])
    assert len(collations) > 5
    letters = [chr(code) for code in [*range(0xD800), *range(0xE000, 0x10000), 0x1F600, 0x1F601]]
    words = letters + [f"a{end}" for end in letters[:256]] + ["ss", "ae", "a  ", "a \t", ""]
    oracle = site.start_mysql()
    for sql in oracle, compatible:
        sql("CREATE TABLE words (id INT, word VARCHAR(3)) CHARSET utf8mb4 ENGINE = MyISAM")
        with sql.connection.cursor() as cursor:
            cursor.executemany("INSERT INTO words VALUES (%s, %s)", list(enumerate(words)))
    for name in collations:
        name = name.replace("utf8mb3", "utf8")
        key = f"CONVERT(word USING {name.partition('_')[0]}) COLLATE `{name}`"
        for sql in oracle, compatible:
            sql("SET sql_mode = ''")
            sql("DROP TABLE IF EXISTS t")
            sql(f"CREATE TABLE t (KEY (k)) ENGINE = MyISAM SELECT id, {key} k FROM words")
        query = "SELECT id FROM t FORCE INDEX (k) WHERE k >= '' OR k < ''"
        assert compatible(query) == oracle(query), name


def test_a_directory_that_an_earlier_release_took_over(site):
    """Such a release left MySQL's files as they were, and copied USING HASH as stock does."""
    with site.on_mysql() as sql:
        fill(sql)
        sql("CREATE USER void")
    folder = site.datadir / "test"
    originals = {file: file.read_bytes() for file in folder.glob("korean_isam.*")}
    site.take_over()
    site.ours.stop()
    with site.ours.running([*site.options, "--mysql-compat=OFF"]) as sql:
        sql("CREATE TABLE hashed (a INT, UNIQUE (a) USING HASH)")
        sql("CREATE TABLE long_one (a TEXT, UNIQUE (a))")
        sql("CREATE TABLE zoned (a TIMESTAMP, v INT AS (HOUR(a)), KEY (v))")
        sql("SET STATEMENT time_zone = '+05:00' FOR INSERT INTO zoned (a) VALUES (NOW())")
    for file, content in originals.items():
        file.write_bytes(content)
    (site.datadir / "mysql" / "outrider_mysql5.opt").unlink()

    for _ in range(2):
        site.ours.stop()
        sql = site.take_over()
        log = site.ours.log.read_text()
        repairs = re.findall(r"Run: (ALTER TABLE `test`.`(\w+)`.*?);", log)
        assert {name for _, name in repairs} == {"korean_isam", "hashed", "zoned"}
        assert "DROP USER 'void'@'%'" in log
    assert hidden(sql)
    for statement, _ in repairs:
        sql(statement)
    assert not hidden(sql)
    for is_verified in False, True:
        site.ours.stop()
        site.take_over()
        log = site.ours.log.read_text()
        assert "Run: ALTER" not in log and ("Verifying" in log) != is_verified
