# SPDX-License-Identifier: GPL-2.0-only
"""A foreign key guards its parent from the server's start, before either table is used."""

import pymysql
import pytest


@pytest.mark.parametrize(
    "statement",
    ["DROP TABLE shop.parent", "CREATE OR REPLACE TABLE shop.parent (a INT)", "DROP DATABASE shop"],
)
def test_a_parent_is_not_dropped_after_a_restart(new_server, statement):
    server = new_server()
    with server.running() as sql:
        sql("CREATE DATABASE shop")
        sql("CREATE TABLE shop.parent (id INT PRIMARY KEY) SELECT 1 id")
        sql("CREATE TABLE child (id INT, FOREIGN KEY (id) REFERENCES shop.parent (id))")
    sql = server.start()
    with pytest.raises(pymysql.IntegrityError, match="foreign key constraint fails"):
        sql(statement)
    assert sql("SELECT id FROM shop.parent") == ((1,),)

    server.stop()
    sql = server.start()
    sql("SET foreign_key_checks = OFF")
    sql("DROP TABLE shop.parent")
