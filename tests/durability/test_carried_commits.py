# SPDX-License-Identifier: GPL-2.0-only
"""binlog_in_redo while the server runs: its syncs, its fallbacks, and what others see."""

import re
import signal
from collections import Counter

import pymysql
import pytest
from binlogs import (
    CARRYING,
    DURABLE,
    active_log,
    decode,
    in_background,
    replicate,
    start_with_rows,
    wait_for,
)
from tracing import held_at, thread_of, traced

from rig import replication

INSERT = "INSERT INTO t VALUES (-1, '')"
QUIET = ["--innodb-flush-log-at-timeout=2700", "--innodb-stats-persistent=OFF"]


def counters(sql):
    rows = sql("SHOW GLOBAL STATUS LIKE 'Binlog_in_redo_%'")
    return Counter({name.removeprefix("Binlog_in_redo_"): int(value) for name, value in rows})


def paths_taken(sql, *statements):
    before = counters(sql)
    for statement in statements:
        sql(statement)
    grown = counters(sql) - before
    return {name: count for name, count in grown.items() if re.match("groups|fallbacks", name)}


def insert_concurrently(server, clients, rows):
    batches = [
        [f"INSERT INTO t VALUES ({1000 * (client + 1) + row}, '')" for row in range(rows)]
        for client in range(clients)
    ]
    for thread in [in_background(server, *batch) for batch in batches]:
        thread.join()


@pytest.mark.parametrize("options, files", [(CARRYING, 1), (DURABLE, 2)])
def test_how_many_files_a_commit_syncs(new_server, options, files):
    server = new_server()
    sql = start_with_rows(server, options + QUIET, rows=1)
    with traced(server, "-e", "trace=fsync,fdatasync", thread=thread_of(sql)) as trace:
        for row in range(1, 21):
            sql("INSERT INTO t VALUES (%s, '')", row)
    synced = Counter(re.findall(r"sync\(\d+<[^>]*/([^/>]+)>", trace.read_text()))
    assert set(synced) == set(["ib_logfile0", "log.000001"][:files])
    assert 15 <= min(synced.values()) <= max(synced.values()) <= 20


def test_fallbacks_are_counted_by_reason_and_stay_in_order(new_server):
    server = new_server()
    server.listen_on_loopback()
    sql = start_with_rows(server, CARRYING, rows=1)
    update = "UPDATE t SET text = UUID()"
    for statements, expected in [
        ([update], {"groups_carried": 1}),
        (["BEGIN", update, "SAVEPOINT s", update, "COMMIT"], {"groups_carried": 1}),
        (["CREATE TABLE a (n INT) ENGINE=MyISAM"], {"fallbacks_ddl": 1}),
        (["CREATE TABLE b SELECT * FROM t"], {"fallbacks_ddl": 1}),
        (["INSERT INTO a VALUES (1)"], {"fallbacks_engine": 1}),
        (
            ["XA START 'x'", update, "XA END 'x'", "XA PREPARE 'x'", "XA COMMIT 'x'"],
            {"fallbacks_xa": 2},
        ),
        (["INSERT INTO t VALUES (7, REPEAT('x', 300000))"], {"fallbacks_size": 1}),
        (["SET GLOBAL innodb_flush_log_at_trx_commit = 2", INSERT], {"fallbacks_settings": 1}),
        (["SET GLOBAL innodb_flush_log_at_trx_commit = 1", "DO 0"], {}),
        (["SET GLOBAL sync_binlog = 0", "DELETE FROM b"], {"fallbacks_settings": 1}),
        # The unsynced bytes must be synced before any that follow them are carried.
        (["SET GLOBAL sync_binlog = 1", "INSERT INTO b VALUES (1, '')"], {"fallbacks_backlog": 1}),
        (["DELETE FROM b"], {"groups_carried": 1}),
        (["SET GLOBAL binlog_in_redo = OFF", "INSERT INTO b VALUES (2, '')"], {}),
        (["SET GLOBAL binlog_in_redo = ON", "INSERT INTO b VALUES (3, '')"], {"groups_carried": 1}),
    ]:
        assert paths_taken(sql, *statements) == expected, statements
    check = "CHECKSUM TABLE t, a, b"
    assert replicate(new_server, server, sql)(check) == sql(check)


def test_during_the_sync_no_mutex_is_held_and_nothing_shows(new_server):
    server = new_server()
    server.listen_on_loopback()
    watch = ["--performance-schema", "--performance-schema-instrument=wait/synch/mutex/sql/%=ON"]
    sql = start_with_rows(server, CARRYING + QUIET + watch, rows=3)
    follower = replicate(new_server, server, sql)
    log, end = active_log(server, sql)
    events = sql("SHOW BINLOG EVENTS")

    with held_at(server, "fdatasync", server.datadir / "ib_logfile0") as wait_until_held:
        commit = in_background(server, INSERT)
        wait_until_held()
        mutexes = sql(
            "SELECT LOCKED_BY_THREAD_ID FROM performance_schema.mutex_instances WHERE NAME REGEXP"
            " 'BIN_LOG::LOCK_log$|LOCK_prepare_ordered|LOCK_after_binlog_sync|LOCK_commit_ordered'"
        )
        assert len(mutexes) >= 3 and set(mutexes) == {(None,)}
        assert active_log(server, sql) == (log, end)
        assert sql("SHOW BINARY LOGS") == ((log.name, end),)
        assert sql("SHOW BINLOG EVENTS") == events
        assert log.stat().st_size == end
        assert replication.status(follower)["Read_Master_Log_Pos"] == end
        assert sql("SELECT * FROM t WHERE id = -1") == ()
        assert commit.is_alive()
        rotation = in_background(server, "FLUSH BINARY LOGS")
    commit.join()
    rotation.join()
    replication.catch_up(follower, sql)
    assert follower.value("SELECT COUNT(*) FROM t") == 4


def test_groups_stay_large_and_replicas_carry_too(new_server):
    server = new_server()
    server.listen_on_loopback()
    sql = start_with_rows(server, CARRYING, rows=0)
    with traced(server, "-e", "trace=fdatasync", "-e", "inject=fdatasync:delay_exit=100ms"):
        insert_concurrently(server, clients=64, rows=10)
    assert sql.status("Binlog_in_redo_groups_carried") < 640 / 4
    decoded = decode(server, active_log(server, sql)[0]).stdout
    assert len(re.findall(r"GTID 0-1-\d+ cid=", decoded)) > 320

    options = [*CARRYING, "--server-id=2", "--log-slave-updates", "--slave-parallel-threads=8"]
    follower = replicate(new_server, server, sql, *options, "--slave-parallel-mode=conservative")
    assert follower("CHECKSUM TABLE t") == sql("CHECKSUM TABLE t")
    assert 0 < follower.status("Binlog_in_redo_groups_carried") < 640
    assert follower.status("Binlog_in_redo_fallbacks_engine") == 0


def test_the_log_is_synced_in_the_background(new_server):
    server = new_server()
    sql = start_with_rows(server, CARRYING, rows=1)
    wait_for(lambda: sql.status("Binlog_in_redo_background_syncs") == 1)
    with traced(server, "-e", "trace=fsync") as trace:
        sql(INSERT)
        wait_for(lambda: sql.status("Binlog_in_redo_background_syncs") == 2)
    assert "log.000001>" in trace.read_text()


@pytest.mark.parametrize("call, verb", [("pwrite64", "write"), ("fsync", "sync")])
def test_a_failure_after_the_commit_point_is_fatal_and_loses_nothing(new_server, call, verb):
    server = new_server()
    server.listen_on_loopback()
    sql = start_with_rows(server, CARRYING, rows=18)
    with traced(server, "-P", active_log(server, sql)[0], "-e", f"inject={call}:error=EIO"):
        with pytest.raises(pymysql.OperationalError):
            for row in range(100, 100_000):
                sql("INSERT INTO t VALUES (%s, '')", row)
        assert server.wait_for_exit() == -signal.SIGABRT
    assert f"Cannot {verb} the binary log: Input/output error" in server.log_tail()
    sql = server.start(CARRYING)
    assert sql.value("SELECT COUNT(*) FROM t") >= 18 + row - 100
    assert replicate(new_server, server, sql)("CHECKSUM TABLE t") == sql("CHECKSUM TABLE t")


@pytest.mark.parametrize(
    "options, said",
    [
        (["--binlog-in-redo"], "binlog_in_redo is idle: log_bin is off"),
        (["--binlog-preallocate"], "binlog_preallocate is idle: log_bin is off"),
        ([*CARRYING, "--sync-binlog=0"], "binlog_in_redo is idle: it needs sync_binlog=1"),
        ([*DURABLE, "--sync-binlog=0"], "binlog_reconcile_xa is idle: it needs sync_binlog=1"),
    ],
)
def test_a_switch_that_does_nothing_says_why_once(new_server, options, said):
    server = new_server()
    start_with_rows(server, options, rows=3)
    assert server.log.read_text().count(said) == 1


def test_a_write_out_of_turn_ends_the_process_and_loses_nothing(request, new_server):
    if request.config.getoption("variant") != "debug":
        pytest.skip("NOT TESTED: only the debug build can be made to break the rule")
    server = new_server()
    # Without a timeout, the server accepts debug_sync and ignores it.
    options = [*CARRYING, "--skip-stack-trace", "--debug-sync-timeout=60"]
    sql = start_with_rows(server, options, rows=3)
    leader = server.connect()
    leader("SET debug_sync = 'binlog_in_redo_before_sync SIGNAL away WAIT_FOR never'")
    leader.connection._execute_command(pymysql.constants.COMMAND.COM_QUERY, INSERT)
    sql("SET debug_sync = 'now WAIT_FOR away'")
    sql("SET debug_dbug = '+d,binlog_write_out_of_turn'")
    with pytest.raises(pymysql.OperationalError):
        sql("FLUSH BINARY LOGS")
    assert server.wait_for_exit() == -signal.SIGABRT
    assert "while a commit group was being synced" in server.log_tail()
    sql = server.start(CARRYING)
    logged = decode(server, server.datadir / "log.000001").stdout.count("Xid =")
    assert sql.value("SELECT COUNT(*) FROM t") == logged >= 3
