# SPDX-License-Identifier: GPL-2.0-only
"""binlog_error_action, with I/O errors injected into the real system calls."""

import signal

import pymysql
import pytest
from binlogs import DURABLE, PREALLOCATING, active_log, replicate, start_with_rows
from tracing import traced

INSERT = "INSERT INTO t VALUES (-1, '')"


def fail(server, sql, call, path, statement):
    injection = ["-P", path, "-e", f"inject={call}:error=EIO"]
    with traced(server, *injection), pytest.raises(pymysql.Error):
        sql(statement)


def rows_on_both(new_server, server, sql):
    sql("INSERT INTO t VALUES (-2, '')")
    follower = replicate(new_server, server, sql)
    return [session.value("SELECT COUNT(*) FROM test.t") for session in (sql, follower)]


@pytest.mark.parametrize(
    "options, call, file, statement, verb",
    [
        (DURABLE, "fsync", "log.000001", INSERT, "sync"),
        (PREALLOCATING, "fsync,fdatasync", "log.000001", INSERT, "sync"),
        (DURABLE, "write", "log.000001", INSERT, "write"),
        (DURABLE, "fsync", "log.000001", "FLUSH BINARY LOGS", "sync"),
        (PREALLOCATING, "ftruncate", "log.000001", "FLUSH BINARY LOGS", "shorten"),
        # The index is synced when it is opened again, and when the new name is added.
        (DURABLE, "fsync", "log.index", "FLUSH BINARY LOGS", "rotate"),
        (DURABLE, "fsync:when=2", "log.index", "FLUSH BINARY LOGS", "rotate"),
    ],
)
def test_abort_server_keeps_the_replica_equal(new_server, options, call, file, statement, verb):
    server = new_server()
    server.listen_on_loopback()
    sql = start_with_rows(server, options, rows=18)
    fail(server, sql, call, server.datadir / file, statement)
    assert server.wait_for_exit() == -signal.SIGABRT
    assert f"Cannot {verb} the binary log: Input/output error" in server.log_tail()
    on_primary, on_replica = rows_on_both(new_server, server, server.start(options))
    assert on_primary == on_replica >= 19


@pytest.mark.parametrize(
    "call, file", [("fsync", "log.index"), ("fsync", "log.000002"), ("fsync:when=2", "log.index")]
)
def test_a_failed_rotation_leaves_the_old_log_to_be_recovered(new_server, call, file):
    server = new_server()
    sql = start_with_rows(server, [*DURABLE, "--max-binlog-size=65536"], rows=1)
    rotating = "INSERT INTO t VALUES (-1, REPEAT('x', 70000))"
    fail(server, sql, call, server.datadir / file, rotating)
    assert server.wait_for_exit() == -signal.SIGABRT
    assert server.start(DURABLE).value("SELECT COUNT(*) FROM t") == 2


def test_ignore_error_is_stock_and_diverges(new_server):
    server = new_server()
    server.listen_on_loopback()
    sql = start_with_rows(server, [*DURABLE, "--binlog-error-action=IGNORE_ERROR"], rows=18)
    fail(server, sql, "fsync", active_log(server, sql)[0], INSERT)
    assert rows_on_both(new_server, server, sql) == [19, 20]


def test_a_clients_own_mistakes_abort_nothing(new_server):
    server = new_server()
    limits = ["--max-binlog-cache-size=65536", "--gtid-strict-mode"]
    sql = start_with_rows(server, [*PREALLOCATING, *limits], rows=3)
    with pytest.raises(pymysql.Error, match="max_binlog_cache_size"):
        sql("INSERT INTO t SELECT seq, REPEAT('x', 2000) FROM seq_100_to_900")
    sql("SET gtid_seq_no = 100")
    other = server.connect()
    other("SET gtid_seq_no = 200")
    other("DELETE FROM t WHERE id = 0")
    with pytest.raises(pymysql.Error):
        sql(INSERT)
    sql("FLUSH BINARY LOGS")
    with pytest.raises(pymysql.Error, match="cannot exceed 2147483647"):
        sql("RESET MASTER TO 3000000000")
    assert len(sql("SHOW BINARY LOGS")) == 2
    sql("RESET MASTER")
    assert sql.value("SELECT COUNT(*) FROM t") == 2
