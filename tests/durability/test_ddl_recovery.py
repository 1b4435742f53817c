# SPDX-License-Identifier: GPL-2.0-only
"""After a crash in DDL, the tables are what a replay of the binary log makes."""

import signal

import pytest
from binlogs import DURABLE, decode, encryption, in_background, run, wait_for
from tracing import held_at

RANGES = (
    "PARTITION BY RANGE (id) (PARTITION p0 VALUES LESS THAN (10),"
    " PARTITION p1 VALUES LESS THAN (20), PARTITION p2 VALUES LESS THAN (30))"
)
IN_STATEMENT_FORMAT = "SET binlog_format = STATEMENT"


def start_with_tables(server, options=DURABLE):
    sql = server.start(options)
    for name, table_options in ("t", ""), ("m", "ENGINE=MyISAM"), ("p", RANGES):
        sql(f"CREATE TABLE {name} (id INT PRIMARY KEY) {table_options}")
        sql(f"INSERT INTO {name} VALUES (1), (2)")
    sql("INSERT INTO p VALUES (3), (11), (21)")
    sql("FLUSH TABLES")
    return sql


def kill_at(server, call, path, statements, occurrence=1):
    with held_at(server, call, path, occurrence) as wait_until_held:
        session = in_background(server, *statements)
        wait_until_held()
        server.send_signal(signal.SIGKILL)
    server.wait_for_exit()
    session.join()


def contents(sql):
    return {
        name: (sql(f"SHOW CREATE TABLE {name}"), sql(f"SELECT * FROM {name} ORDER BY 1"))
        for (name,) in sql("SHOW TABLES")
    }


def assert_agreement(server, sql):
    """Returns the tables."""
    recovered = contents(sql)
    remote = ["--read-from-remote-server", f"--socket={server.socket}", "--user=root"]
    events = decode(server, *remote, "--disable-log-bin", "--to-last-log", "log.000001")
    assert events.returncode == 0, events.stderr
    sql("SET sql_log_bin = 0")
    sql("DROP DATABASE test")
    sql("CREATE DATABASE test")
    sql("USE test")
    replay = run(*server.client("mariadb"), input=events.stdout)
    assert replay.returncode == 0, replay.stderr
    assert contents(sql) == recovered
    return recovered


@pytest.mark.parametrize(
    "statements",
    [
        ["TRUNCATE t"],
        ["TRUNCATE m"],
        ["SET sql_mode = ANSI_QUOTES", f'ALTER TABLE "p" TRUNCATE PARTITION p0,{" " * 5000}p2'],
        ["ALTER TABLE p DROP PARTITION p1"],
        [
            "SET time_zone = '-03:00'",
            "ALTER TABLE p ADD PARTITION"
            " (PARTITION p3 VALUES LESS THAN (UNIX_TIMESTAMP('2020-01-01')))",
        ],
        ["ALTER TABLE p REORGANIZE PARTITION p0, p1 INTO (PARTITION p1 VALUES LESS THAN (20))"],
        ["ALTER TABLE p EXCHANGE PARTITION p0 WITH TABLE t"],
        ["CREATE OR REPLACE TABLE t SELECT * FROM p"],
        [IN_STATEMENT_FORMAT, "CREATE OR REPLACE TABLE t SELECT * FROM p"],
    ],
    ids=lambda statements: statements[0][:35],
)
def test_a_kill_before_the_statement_is_logged(new_server, statements):
    server = new_server()
    before = contents(start_with_tables(server))
    kill_at(server, "write", server.datadir / "log.000001", statements)
    assert assert_agreement(server, server.start(DURABLE)) != before


@pytest.mark.parametrize(
    "statements",
    [
        ["CREATE TABLE n SELECT * FROM p"],
        ["CREATE OR REPLACE TABLE t SELECT * FROM p"],
        [IN_STATEMENT_FORMAT, "CREATE OR REPLACE TABLE t SELECT * FROM p"],
        ["ALTER TABLE p DROP PARTITION p1"],
        ["ALTER TABLE p EXCHANGE PARTITION p0 WITH TABLE t"],
    ],
    ids=lambda statements: statements[0][:35],
)
def test_a_kill_after_the_statement_is_logged(new_server, statements):
    server = new_server()
    before = contents(start_with_tables(server))
    kill_at(server, "fsync", server.datadir / "log.000001", statements)
    assert assert_agreement(server, server.start(DURABLE)) != before


def test_a_kill_between_the_partitions_of_a_truncate(new_server):
    server = new_server()
    start_with_tables(server)
    kill_at(server, "rename", "./test/p#P#p1.ibd", ["TRUNCATE p"])
    sql = server.start([*DURABLE, "--super-read-only"])
    assert sql("SELECT * FROM p") == ()
    sql("SET GLOBAL read_only = OFF")
    assert_agreement(server, sql)


def test_an_alter_that_recovery_undoes_is_not_logged(new_server):
    server = new_server()
    before = contents(start_with_tables(server))
    add = "ALTER TABLE p ADD PARTITION (PARTITION p3 VALUES LESS THAN (40))"
    kill_at(server, "fallocate", server.datadir / "test" / "p#P#p3.ibd", [add])
    assert assert_agreement(server, server.start(DURABLE)) == before


@pytest.mark.parametrize(
    "change, call, path, occurrence, has_committed",
    [
        ("FORCE", "rename", "./test/p#P#p1.ibd", 1, False),
        ("FORCE", "unlink", None, 1, True),
        # Between the renames of the .frm and the .par.
        ("COMMENT 'instant'", "rename", None, 2, True),
    ],
)
def test_a_kill_in_an_in_place_alter_of_partitions(
    new_server, change, call, path, occurrence, has_committed
):
    server = new_server()
    before = contents(start_with_tables(server))
    statement = f"ALTER TABLE p ADD n INT DEFAULT 7, {change}, ALGORITHM=INPLACE"
    kill_at(server, call, path, [statement], occurrence)
    sql = server.start(DURABLE)
    assert sql("CHECK TABLE p") == (("test.p", "check", "status", "OK"),)
    assert (assert_agreement(server, sql) != before) == has_committed


@pytest.mark.parametrize("is_elsewhere", [False, True])
@pytest.mark.parametrize("statement", ["ALTER TABLE t FORCE", "TRUNCATE t"])
def test_a_kill_leaves_no_old_copy_of_a_table(new_server, tmp_path, statement, is_elsewhere):
    server = new_server()
    sql = server.start(DURABLE)
    sql("CREATE TABLE t (id INT)" + is_elsewhere * f" DATA DIRECTORY='{tmp_path}'")

    def old_copies():
        return [*tmp_path.glob("test/#sql-ib*"), *server.datadir.glob("test/#sql-ib*")]

    # The old file is named after the new table in a rebuild, and after its own in TRUNCATE.
    table_id = sql.value(
        "SELECT table_id FROM information_schema.innodb_sys_tables WHERE name = 'test/t'"
    ) + ("FORCE" in statement)
    folder = tmp_path if is_elsewhere else "."
    kill_at(server, "unlink", f"{folder}/test/#sql-ib{table_id}.ibd", [statement])
    assert old_copies()
    sql = server.start(DURABLE)
    assert old_copies() == []
    sql("TRUNCATE t")


def test_a_table_s_only_file_is_not_taken_for_an_old_copy(new_server):
    server = new_server()
    start_with_tables(server)
    server.stop()
    server.start(DURABLE)
    server.kill()
    misnamed = (server.datadir / "test" / "t.ibd").rename(server.datadir / "test" / "#sql-ib9.ibd")
    server.start(DURABLE)
    assert misnamed.exists()


@pytest.mark.parametrize("verb", ["CREATE", "ALTER"])
def test_a_kill_before_a_change_of_a_database_is_logged(new_server, verb):
    server = new_server()
    sql = server.start(DURABLE)
    if verb == "ALTER":
        sql("CREATE DATABASE d")
    statement = f"{verb} DATABASE d CHARACTER SET greek"
    kill_at(server, "write", server.datadir / "log.000001", [statement])
    sql = server.start(DURABLE)
    assert "greek" in sql("SHOW CREATE DATABASE d")[0][1]
    assert [event[5] for event in sql("SHOW BINLOG EVENTS IN 'log.000002'")].count(statement) == 1


def test_a_database_without_its_options_is_removed(new_server):
    server = new_server()
    server.start(DURABLE)
    kill_at(server, "mkdir", "./d", ["CREATE DATABASE d"])
    (server.datadir / "d").mkdir()
    assert server.start(DURABLE)("SHOW DATABASES LIKE 'd'") == ()


def test_a_second_crash_does_not_log_it_twice(new_server):
    server = new_server()
    start_with_tables(server)
    kill_at(server, "write", server.datadir / "log.000001", ["ALTER TABLE p DROP PARTITION p1"])
    # The list of pending statements is emptied last.
    unfinished = (server.datadir / "ddl_recovery.log").read_bytes()
    server.start(DURABLE)
    server.kill()
    (server.datadir / "ddl_recovery.log").write_bytes(unfinished)
    assert_agreement(server, server.start(DURABLE))


def test_the_log_moves_on_before_the_statement_ends(new_server, tmp_path):
    server = new_server()
    options = [*DURABLE, *encryption(server, tmp_path)]
    sql = start_with_tables(server, options)
    # It then waits for a replica, with its entry in ddl_recovery.log still open.
    sql("SET GLOBAL rpl_semi_sync_master_timeout = 600000, rpl_semi_sync_master_enabled = ON")
    session = in_background(server, "CREATE TABLE n SELECT * FROM t")
    wait_for(lambda: sql.status("Rpl_semi_sync_master_wait_sessions"))
    sql("FLUSH LOCAL BINARY LOGS")
    wait_for(lambda: "log.000002" in [e[5] for e in sql("SHOW BINLOG EVENTS IN 'log.000002'")])
    server.kill()
    session.join()
    assert "n" in assert_agreement(server, server.start(options))


def test_a_large_event_does_not_hide_a_logged_statement(new_server):
    server = new_server()
    sql = start_with_tables(server)
    sql("CREATE TABLE wide SELECT 0 AS n, REPEAT('x', 9000000) AS text")
    sql("CREATE TABLE hashed (id INT) PARTITION BY HASH (id) PARTITIONS 2")
    alter = "ALTER TABLE hashed ADD PARTITION PARTITIONS 1"
    reader = server.connect()
    reader("BEGIN")
    reader("SELECT * FROM hashed")
    session = in_background(server, alter)
    wait_for(lambda: "Waiting for table metadata lock" in str(sql("SHOW PROCESSLIST")))
    sql("UPDATE wide SET n = 1")
    sql("SET GLOBAL rpl_semi_sync_master_timeout = 600000, rpl_semi_sync_master_enabled = ON")
    reader("ROLLBACK")
    wait_for(lambda: sql.status("Rpl_semi_sync_master_wait_sessions"))
    server.kill()
    session.join()
    server.start(DURABLE)
    assert sum(log.read_bytes().count(alter.encode()) for log in server.datadir.glob("log.0*")) == 1


def test_stock_takes_over_with_a_statement_pending(new_server, new_stock):
    server = new_server()
    before = contents(start_with_tables(server))
    kill_at(server, "rename", "./test/t.ibd", ["TRUNCATE t"])
    assert b"TRUNCATE t" in (server.datadir / "ddl_recovery.log").read_bytes()
    stock = new_stock(server.datadir)
    with stock.running(DURABLE) as sql:
        assert contents(sql) == before
    assert "[ERROR]" not in stock.log.read_text()
    assert contents(server.start(DURABLE)) == before
