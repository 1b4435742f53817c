# SPDX-License-Identifier: GPL-2.0-only
"""MySQL can follow us, and load our dump."""

from binlogs import run
from following import attach, catch_up
from switching import abilities, contents


def test_mysql_follows_us(site, new_server):
    server = new_server()
    server.listen_on_loopback()
    logging = ["--log-bin=bin", "--server-id=1", "--binlog-format=STATEMENT"]
    sql = server.start(["--mysql-compat=5.7", *logging])
    sql("GRANT REPLICATION SLAVE ON *.* TO replica@'127.0.0.1' IDENTIFIED BY 'pw'")
    follower = site.start_mysql("--server-id=2")
    attach(follower, site, sql, server)
    for statement in [
        "CREATE TABLE probe (a DATETIME(6), b DATETIME)",
        "INSERT INTO probe VALUES (NOW(6), '2020-12-31 23:59:59.7')",
        "SET explicit_defaults_for_timestamp = 1",
        "CREATE TABLE explicit (a INT, b TIMESTAMP)",
        "SET explicit_defaults_for_timestamp = 0",
        "CREATE TABLE implicit (a INT, b TIMESTAMP(6))",
        "INSERT INTO explicit (a) VALUES (1)",
        "INSERT INTO implicit (a) VALUES (1)",
        "CREATE USER `o'b`@localhost IDENTIFIED BY 'first'",
        "SET PASSWORD FOR `o'b`@localhost = PASSWORD('second')",
    ]:
        sql(statement)
    catch_up(follower, sql)
    assert contents(follower, "test") == contents(sql, "test")
    assert abilities(site.mysql, "o'b", "second") is not None
    assert abilities(site.mysql, "o'b", "first") is None


def test_mysql_loads_our_dump(new_site):
    site, former = new_site(), new_site("former")
    site.prepare(
        "CREATE TABLE t (v INT AS (a + 1), a INT, d DATE, j JSON, n INT AS (j->'$[0]') NOT NULL,"
        " s CHAR(9) AS (DATE_FORMAT(d, '%M')) STORED, KEY (v)) CHARSET utf8",
        "INSERT INTO t (a, d, j) VALUES (1, '2020-02-03', '[4]'), (2, NULL, '[5]')",
        "CREATE TABLE plain SELECT 1 a",
        "CREATE TABLE parts (`get` INT) PARTITION BY HASH (`get`) PARTITIONS 2",
        "CREATE TABLE days (d DATE) PARTITION BY RANGE COLUMNS (d)"
        " (PARTITION `key` VALUES LESS THAN (MAXVALUE))",
        "CREATE VIEW w AS SELECT (a + 1) * 2 % 3 b FROM t WHERE NOT (a = 1 AND a > 0)",
    )
    expected = contents(site.take_over(), "test")
    dump = run(*site.ours.client("mariadb-dump"), "--databases", "test")
    assert dump.returncode == 0, dump.stderr
    sql = former.start_mysql()
    former.feed_mysql(dump.stdout)
    assert contents(sql, "test") == expected
