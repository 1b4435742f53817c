# SPDX-License-Identifier: GPL-2.0-only
"""Statements at which stock crashes, or breaks the protocol."""

import pytest


@pytest.mark.parametrize(
    "value, expected",
    [
        ("1 IN (SELECT 1)", 1),
        ("(SELECT 7)", 7),
        ("(SELECT MAX(a) FROM u)", 9),
        ("8 IN (SELECT a FROM u)", 1),
    ],
)
def test_a_constant_subquery_in_the_update_of_an_insert(new_server, value, expected):
    sql = new_server().start()
    sql("CREATE TABLE t (id INT PRIMARY KEY, n INT)")
    sql("INSERT INTO t VALUES (1, 0)")
    sql("CREATE TABLE u AS SELECT 8 AS a UNION SELECT 9")
    statement = f"INSERT INTO t SELECT 2, 5 UNION SELECT 1, 5 ON DUPLICATE KEY UPDATE n = {value}"
    sql(statement)
    assert sql("SELECT * FROM t ORDER BY id") == ((1, expected), (2, 5))
    sql("PREPARE s FROM %s", statement)
    for _ in range(2):
        sql("EXECUTE s")
    assert sql("SELECT n FROM t") == ((expected,), (expected,))


def test_a_handled_error_ends_the_result_of_a_check(new_server):
    sql = new_server().start()
    sql("CREATE TABLE t (a INT)")
    sql(
        "CREATE PROCEDURE p() BEGIN DECLARE CONTINUE HANDLER FOR SQLEXCEPTION SELECT 'handled';"
        " ALTER TABLE t CHECK PARTITION p0; SELECT 'after'; END"
    )
    cursor = sql.connection.cursor()
    cursor.execute("CALL p()")
    rows = list(cursor.fetchall())
    while cursor.nextset():
        rows += cursor.fetchall()
    assert rows == [("handled",), ("after",)]
