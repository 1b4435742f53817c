# SPDX-License-Identifier: GPL-2.0-only
"""A table's definition means what it meant on 5.7."""

from switching import contents, error_of, outcome

VIRTUAL = "a INT NOT NULL, b INT AS (a + 1) NOT NULL"
VIRTUAL_KEYS = [
    f"CREATE TABLE one ({VIRTUAL}, UNIQUE (b))",
    f"CREATE TABLE two ({VIRTUAL}, c INT AS (a * 2) NOT NULL, UNIQUE (b, c), UNIQUE (c))",
    f"CREATE TABLE mixed ({VIRTUAL}, UNIQUE (b), UNIQUE (a))",
    f"CREATE TABLE added ({VIRTUAL})",
    f"CREATE TABLE bereft ({VIRTUAL}, PRIMARY KEY (a), UNIQUE (b))",
    *(f"INSERT {name} (a) VALUES (5), (1)" for name in ("one", "two", "mixed", "added", "bereft")),
    "ALTER TABLE added ADD UNIQUE (b)",
    "ALTER TABLE bereft DROP PRIMARY KEY",
]


def use_virtual_keys(sql):
    steps = [
        "INSERT INTO {} (a) VALUES (1)",
        "INSERT INTO {} (a) VALUES (2)",
        "UPDATE {} SET a = 7 WHERE b = 6",
        "SELECT a, b FROM {} FORCE INDEX (b) WHERE b > 2 ORDER BY b",
        "DELETE FROM {} WHERE b = 3",
        "UPDATE {} SET a = 5 WHERE b = 8",
        "CHECK TABLE {}",
    ]
    tables = contents(sql, "test")
    return tables, [outcome(sql, step.format(table)) for table in tables for step in steps]


def test_a_virtual_column_is_no_primary_key(site, new_server):
    server = new_server()
    with site.on_mysql() as oracle:
        sql = server.start()
        for statement in VIRTUAL_KEYS:
            oracle(statement)
            sql(statement)
        expected = use_virtual_keys(oracle)
    assert use_virtual_keys(sql) == expected
    assert use_virtual_keys(site.take_over()) == expected

    sql("CREATE TABLE strict (a INT, b INT AS (a) NOT NULL UNIQUE)")
    assert error_of(sql, "INSERT INTO strict (a) VALUES (NULL)") == 4025
    spatial = "CREATE TABLE g (a INT, b POINT AS (POINT(a, a)) NOT NULL, SPATIAL KEY (b))"
    assert error_of(sql, spatial) == 1904


def test_stock_reads_a_unique_virtual_column(new_server, new_stock):
    server = new_server()
    with server.running() as sql:
        for statement in VIRTUAL_KEYS:
            sql(statement)
        expected = use_virtual_keys(sql)
    assert use_virtual_keys(new_stock(server.datadir).start()) == expected
