# SPDX-License-Identifier: GPL-2.0-only
"""Sets, gtid_next, gtid_purged and enforce_gtid_consistency, beside the real 5.7."""

import random
import threading

import pymysql
import pytest
from binlogs import wait_for
from members import OTHER

UUIDS = [OTHER, OTHER.upper(), "00000000-0000-0000-0000-000000000001", "f" * 8 + OTHER[8:]]


def answer(sql, statement, *parameters):
    try:
        return sql(statement, *parameters)
    except pymysql.MySQLError as error:
        return error.args[0]


def random_set(dice):
    def number():
        return dice.choice([dice.randint(1, 12)] * 9 + [2**63 - 2])

    def ranges():
        for _ in range(dice.randrange(5)):
            yield f":{number()}" + dice.choice(["", f"-{number()}", f" - {number()} "])

    parts = [dice.choice(UUIDS) + "".join(ranges()) for _ in range(dice.randrange(4))]
    text = dice.choice([",", ",\n", " , ", ",,"]).join(parts)
    if text and dice.random() < 0.25:
        at = dice.randrange(len(text))
        text = text[:at] + dice.choice(["", "", "0", "-", ":", ",", "x", " ", "9"]) + text[at + 1 :]
    return text


def test_random_sets(mysql, ours, seed):
    dice = random.Random(seed)
    kinds = set()
    for _ in range(3000):
        sets = random_set(dice), random_set(dice)
        for function in "GTID_SUBSET", "GTID_SUBTRACT":
            expected = answer(mysql.sql, f"SELECT {function}(%s, %s)", *sets)
            assert answer(ours.sql, f"SELECT {function}(%s, %s)", *sets) == expected, sets
            kinds.add(expected if function == "GTID_SUBSET" else None)
    assert kinds == {None, 1772, ((0,),), ((1,),)}


SCRIPT = f"""
CREATE TABLE t (a INT PRIMARY KEY)
CREATE TABLE m (a INT) ENGINE = MyISAM
SELECT @@gtid_mode, @@enforce_gtid_consistency, @@gtid_next, @@GLOBAL.gtid_purged
SELECT GTID_SUBSET(NULL, ''), GTID_SUBTRACT('', NULL)
SELECT GTID_SUBSET('')
CREATE TABLE made SELECT 1 a
CREATE TEMPORARY TABLE scratch SELECT 1 a
BEGIN
CREATE TEMPORARY TABLE other (a INT)
DROP TEMPORARY TABLE scratch
SET gtid_next = '{OTHER}:1'
INSERT INTO t VALUES (1)
INSERT INTO m VALUES (1)
ROLLBACK
UPDATE t, m SET t.a = 2, m.a = 2
SET gtid_next = 'nonsense'
SET gtid_next = '{OTHER}:0'
SET gtid_next = '{OTHER}:1-2'
SET gtid_next = 'ANONYMOUS'
SET GLOBAL gtid_next = 'AUTOMATIC'
SET gtid_next = '{OTHER}:2'
SELECT @@gtid_next
BEGIN
COMMIT
INSERT INTO t VALUES (2)
SELECT COUNT(*) FROM t
SET gtid_next = '{OTHER}:2'
INSERT INTO t VALUES (3)
DROP TABLE t
SET gtid_next = '{OTHER}:4'
INSERT INTO t VALUES (4)
SET gtid_next = '{OTHER}:5'
INSERT INTO t VALUES (4)
INSERT INTO t VALUES (5)
SET gtid_next = '{OTHER}:5'
SELECT WAIT_FOR_EXECUTED_GTID_SET('{OTHER}:5', 1)
SET gtid_next = '{OTHER}:6'
CREATE TABLE u (a INT)
SET gtid_next = '{OTHER}:7'
BEGIN
INSERT INTO t VALUES (7)
ROLLBACK
SET gtid_next = '{OTHER}:8'
COMMIT
SET gtid_next = 'automatic', sql_log_bin = 0
SET gtid_next = '{OTHER}:9'
BEGIN
INSERT INTO t VALUES (9)
COMMIT
SET gtid_next = DEFAULT
SET sql_log_bin = 1
SELECT * FROM t
SELECT WAIT_FOR_EXECUTED_GTID_SET('{OTHER}:2'), WAIT_FOR_EXECUTED_GTID_SET('{OTHER}:3', 1)
SELECT WAIT_FOR_EXECUTED_GTID_SET('x')
SELECT WAIT_FOR_EXECUTED_GTID_SET(NULL)
SELECT WAIT_FOR_EXECUTED_GTID_SET('', -1)
SET GLOBAL gtid_purged = '{OTHER}:100'
SET GLOBAL sql_slave_skip_counter = 1
CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_AUTO_POSITION = 1, MASTER_LOG_POS = 4
CHANGE MASTER TO NO_SUCH_OPTION = 1
RESET MASTER
SET GLOBAL gtid_purged = 'x'
SET GLOBAL gtid_purged = '{OTHER}:1-5:9'
INSERT INTO t VALUES (10)
FLUSH BINARY LOGS
INSERT INTO t VALUES (11)
PURGE BINARY LOGS TO 'bin.000002'
"""


def sets(member):
    both = member.sql("SELECT @@GLOBAL.gtid_executed, @@GLOBAL.gtid_purged")[0]
    return [sorted(text.replace(member.uuid(), "own").split(",\n")) for text in both]


def test_statements_are_answered_as_57_does(mysql, ours):
    differences = []
    for statement in SCRIPT.strip().splitlines():
        theirs, mine = ((answer(x.sql, statement), sets(x)[0]) for x in (mysql, ours))
        if theirs != mine:
            differences.append((statement, theirs, mine))
    assert not differences, "\n".join(map(str, differences))
    expected = sets(mysql)
    assert sets(ours) == expected
    assert ours.sql("SHOW MASTER STATUS")[0][4] == ours.executed()
    for end in ours.server.kill, ours.server.stop:
        end()
        assert sets(ours.on_outrider()) == expected


def test_a_copy_without_logs_keeps_its_set(ours):
    ours.sql("CREATE TABLE t (a INT)")
    expected = ours.executed()
    ours.server.stop()
    for log in ours.site.datadir.glob("bin.*"):
        log.unlink()
    assert ours.on_outrider().sql.value("SELECT @@GLOBAL.gtid_purged") == expected
    ours.sql("DROP TABLE t")
    assert ours.executed() == f"{ours.uuid()}:1-2"


def test_a_claimed_gtid_is_waited_for_and_not_drawn(ours):
    holder, waiter = ours.server.connect(), ours.server.connect()
    ours.sql("CREATE TABLE t (a INT)")
    claim = f"SET gtid_next = '{ours.uuid()}:2'"
    holder(claim)
    thread = threading.Thread(target=lambda: (waiter(claim), waiter("INSERT INTO t VALUES (2)")))
    thread.start()
    wait_for(lambda: any(row[7] == claim for row in ours.sql("SHOW FULL PROCESSLIST")))
    ours.sql("INSERT INTO t VALUES (3)")
    assert ours.executed() == f"{ours.uuid()}:1:3"
    holder.connection.close()
    thread.join()
    assert ours.executed() == f"{ours.uuid()}:1-3"


def test_gtid_next_needs_a_privilege(ours):
    ours.sql("CREATE USER plain@localhost")
    connection = pymysql.connect(unix_socket=str(ours.server.socket), user="plain")
    with connection, pytest.raises(pymysql.MySQLError, match="1227"):
        connection.cursor().execute(f"SET gtid_next = '{OTHER}:1'")


def test_what_gtids_cannot_work_with_is_refused(ours):
    assert answer(ours.sql, "SET GLOBAL log_bin_compress = 1") == 1290
    assert answer(ours.sql, "CHANGE MASTER TO MASTER_USE_GTID = slave_pos") == 1290
    ours.server.stop()
    for option, cause in [
        ("--skip-log-bin", "add log-bin"),
        ("--log-slave-updates=0", "add log-slave-updates"),
        ("--gtid-mode=ON_PERMISSIVE", "it is ON or OFF"),
        ("--binlog-error-action=IGNORE_ERROR", "ABORT_SERVER"),
    ]:
        assert cause in ours.site.refusal(*ours.options, option)


@pytest.mark.parametrize("name", ["outrider_gtids", "auto.cnf"])
def test_a_damaged_file_is_named(ours, name):
    ours.server.stop()
    path = ours.site.datadir / name
    path.write_text(path.read_text()[:-3])
    ours.server.launch([*ours.site.options, *ours.options])
    assert ours.server.wait_for_exit() == 1
    assert f"gtid_mode: {name}" in ours.server.log_tail()


def test_with_gtids_off_the_log_is_stocks(new_ours):
    ours = new_ours("--gtid-mode=OFF")
    ours.sql("CREATE TABLE t (j JSON)")
    ours.sql("INSERT INTO t VALUES ('1')")
    kinds = {row[2] for row in ours.sql("SHOW BINLOG EVENTS")}
    assert "Write_rows_v1" in kinds and not any("gnorable" in kind for kind in kinds)
    assert answer(ours.sql, f"SET gtid_next = '{OTHER}:1'") == 1781
    assert answer(ours.sql, "CHANGE MASTER TO MASTER_AUTO_POSITION = 1") == 1777
