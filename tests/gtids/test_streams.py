# SPDX-License-Identifier: GPL-2.0-only
"""What travels between a primary and a replica, and what stops it."""

import random

import pytest
from binlogs import encryption, wait_for
from cutting import CuttingLink
from members import OTHER
from random_json import document
from switching import abilities

from rig import replication, topology


@pytest.fixture(params=["we follow", "MySQL follows"])
def pair(request, mysql, ours):
    """A primary and its replica, which does not follow yet."""
    return (mysql, ours) if request.param == "we follow" else (ours, mysql)


def test_a_cut_after_every_event(pair, cleanup):
    primary, replica = pair
    primary.sql("CREATE TABLE t (a INT)")
    for row in range(25):
        for statement in "BEGIN", *[f"INSERT INTO t VALUES ({row})"] * (1 + row % 3), "COMMIT":
            primary.sql(statement)
        if row % 10 == 9:
            primary.sql("FLUSH BINARY LOGS")
    link = CuttingLink(primary.server)
    cleanup.callback(link.close)
    replica.sql("SET GLOBAL slave_parallel_workers = 0")
    topology.follow(replica.sql, link)
    replica.require_same_as(primary)
    assert link.cuts > 12


DEFINITIONS = """
CREATE DATABASE shop CHARACTER SET utf8mb4
ALTER DATABASE shop CHARACTER SET utf8
CREATE TABLE probe (a INT KEY AUTO_INCREMENT, j JSON, g INT AS (j->'$.n'), t TIMESTAMP(3) NULL)
CREATE TABLE twin LIKE probe
CREATE INDEX g ON probe (g)
CREATE TRIGGER copy AFTER INSERT ON probe FOR EACH ROW INSERT INTO twin (j) VALUES (NEW.j)
CREATE PROCEDURE fill(n INT) INSERT INTO probe (j, t) VALUES (JSON_OBJECT('n', n), NOW(3))
CREATE FUNCTION twice(n INT) RETURNS INT DETERMINISTIC RETURN 2 * n
CREATE VIEW shop.seen AS SELECT a, test.twice(g) doubled, j->>'$.n' n FROM probe
CREATE EVENT later ON SCHEDULE EVERY 1 DAY DO DELETE FROM twin
CALL fill(1)
ALTER TABLE probe ADD b BLOB, ADD e ENUM('x', 'y'), ADD d DECIMAL(9, 2), ADD p POINT
UPDATE probe SET b = 'b', e = 'y', d = 1.5, p = POINT(1, 2)
CREATE TABLE parts (a INT) PARTITION BY RANGE (a) (PARTITION p0 VALUES LESS THAN (5))
ALTER TABLE parts ADD PARTITION (PARTITION p1 VALUES LESS THAN (9))
INSERT INTO parts VALUES (1), (7)
ALTER TABLE parts TRUNCATE PARTITION p0
CREATE TABLE plain (a INT) ENGINE = MyISAM
INSERT INTO plain VALUES (1), (2)
ANALYZE TABLE probe
OPTIMIZE TABLE plain
CREATE TEMPORARY TABLE scratch (a INT)
INSERT INTO scratch VALUES (3)
INSERT INTO plain SELECT * FROM scratch
DROP TABLE scratch
BEGIN
CALL fill(2)
SAVEPOINT s
CALL fill(3)
ROLLBACK TO s
COMMIT
DROP EVENT later
DROP TRIGGER copy
CREATE USER one@localhost IDENTIFIED BY 'a', two@localhost
GRANT SELECT, UPDATE (a) ON test.probe TO one@localhost
GRANT REPLICATION CLIENT, PROCESS ON *.* TO three@localhost IDENTIFIED BY 'c'
GRANT ALL ON test.* TO two@localhost
REVOKE DELETE ON test.* FROM two@localhost
ALTER USER two@localhost IDENTIFIED BY 'b'
SET PASSWORD FOR one@localhost = 'd'
RENAME USER three@localhost TO four@localhost
FLUSH PRIVILEGES
"""


@pytest.mark.parametrize("binlog_format", ["ROW", "STATEMENT"])
def test_every_kind_of_statement(pair, binlog_format):
    primary, replica = pair
    replica.follow(primary)
    primary.sql(f"SET binlog_format = {binlog_format}")
    for statement in DEFINITIONS.strip().splitlines():
        primary.sql(statement)
    replica.require_same_as(primary)
    assert replica.sql("SELECT * FROM shop.seen") == ((1, 2, "1"), (2, 4, "2"))
    for user, password in ("one", "d"), ("two", "b"), ("four", "c"):
        expected = abilities(primary.server, user, password)
        assert expected and abilities(replica.server, user, password) == expected


def test_json_reaches_mysql_as_the_same_text(mysql, ours, seed):
    dice = random.Random(seed)
    mysql.follow(ours)
    ours.sql("CREATE TABLE t (id INT KEY, j JSON, after CHAR(1))")
    ours.sql("CREATE TABLE keyless (j JSON)")
    for row in range(150):
        ours.sql(f"INSERT INTO t VALUES ({row}, {document(dice)}, 'x')")
    large = f'{{"a": [70000, -1, "{"x" * 70000}", true], "b": {{"c": 5000000000}}}}'
    ours.sql("INSERT INTO t VALUES (-1, %s, 'x'), (-2, %s, 'x')", large, "[" * 99 + "]" * 99)
    ours.sql("INSERT INTO keyless SELECT j FROM t")
    ours.sql("DELETE FROM keyless LIMIT 100")
    topology.catch_up(mysql.sql, ours.sql)
    # 5.7 prints these two raw.
    query = r"SELECT REPLACE(REPLACE(j, '\n', '\\n'), x'1f', '\\u001f') FROM t ORDER BY id"
    assert mysql.sql(query) == ours.sql(query)
    assert mysql.sql("SELECT COUNT(*) FROM keyless") == ((52,),)


def test_a_transaction_larger_than_memory(mysql, ours):
    ours.follow(mysql)
    mysql.sql("CREATE TABLE t (a MEDIUMTEXT)")
    mysql.sql("INSERT INTO t SELECT REPEAT(help_topic_id, 9000) FROM mysql.help_topic")
    mysql.sql("INSERT INTO t VALUES ('small')")
    ours.require_same_as(mysql)


def test_gaps_are_filled(pair):
    primary, replica = pair
    for member, numbers in (primary, range(1, 8)), (replica, [1, 3, 4, 7]):
        member.sql("SET sql_log_bin = 0")
        member.sql("CREATE TABLE t (a INT)")
        member.sql("SET sql_log_bin = 1")
        for number in numbers:
            member.sql(f"SET gtid_next = '{OTHER}:{number}'")
            member.sql(f"INSERT INTO t VALUES ({number})")
        member.sql("SET gtid_next = AUTOMATIC")
    replica.follow(primary).require_same_as(primary)
    position = primary.sql("SHOW MASTER STATUS")[0][1]
    wait_for(lambda: replica.status()["Read_Master_Log_Pos"] == position)
    assert replica.status()["Retrieved_Gtid_Set"] == f"{OTHER}:2:5-6"


def test_a_purged_gtid_stops_the_replica(pair):
    primary, replica = pair
    primary.sql("CREATE TABLE t (a INT)")
    primary.sql("FLUSH BINARY LOGS")
    wait_for(
        lambda: not primary.sql("PURGE BINARY LOGS BEFORE NOW() + INTERVAL 1 DAY")
        and primary.sql.value("SELECT @@GLOBAL.gtid_purged")
    )
    number, message = replica.follow(primary).error("IO")
    assert number == 1236 and "purged" in message


def test_a_replica_that_is_ahead_is_refused(pair):
    primary, replica = pair
    replica.sql("SET GLOBAL gtid_purged = %s", f"{primary.uuid()}:1-9")
    number, message = replica.follow(primary).error("IO")
    assert number == 1236 and "uuid" in message.lower()


def test_the_same_uuid_is_refused(mysql, ours):
    ours.server.stop()
    (ours.site.datadir / "auto.cnf").write_text(
        f'\ufeff[auto]\r\nserver_uuid = "{mysql.uuid().upper()}" # copied\r\n'
    )
    ours.on_outrider()
    for primary, replica in (mysql, ours), (ours, mysql):
        number, message = replica.follow(primary).error("IO")
        assert number == 1593 and "uuid" in message.lower()


def test_a_primary_without_gtids_is_refused(new_member, ours):
    number, message = ours.follow(new_member().on_mysql("--gtid-mode=OFF")).error("IO")
    assert number == 1593 and "gtid_mode" in message


def test_an_encrypted_log_is_served(new_member, new_ours, mysql, tmp_path):
    ours = new_ours()
    options = encryption(ours.server, tmp_path)
    for row in range(2):
        ours.server.kill()
        ours.on_outrider(*options).sql(f"CREATE TABLE t{row} (a INT)")
    assert ours.executed().endswith(":1-2")
    mysql.follow(ours).require_same_as(ours)


def test_a_replica_of_mariadbs_follows_too(ours, new_server):
    sql = new_server().start(["--server-id=9", "--slave-parallel-threads=2"])
    replication.attach(sql, ours.server)
    for statement in "CREATE TABLE t (a INT)", "FLUSH LOGS", "INSERT INTO t VALUES (1)":
        ours.sql(statement)
    replication.catch_up(sql, ours.sql)
    assert sql("SELECT a FROM t") == ((1,),)


def test_an_alter_is_logged_once(ours):
    ours.sql("CREATE TABLE t (a INT)")
    ours.sql("SET STATEMENT binlog_alter_two_phase = 1 FOR ALTER TABLE t ADD INDEX (a)")
    assert ours.executed().endswith(":1-2")
