# SPDX-License-Identifier: GPL-2.0-only
"""A crash after an XA statement is in the binary log, and before InnoDB has it."""

import os
import signal

import pytest
from binlogs import DURABLE, active_log, in_background, replicate, start_with_rows, wait_for
from tracing import held_at

WORK = ["XA START 'x', 'y', 3", "INSERT INTO t VALUES (-1, '')", "XA END 'x', 'y', 3"]
PREPARE, COMMIT, ROLLBACK = (f"XA {step} 'x', 'y', 3" for step in ("PREPARE", "COMMIT", "ROLLBACK"))
AWKWARD = [
    *("--autocommit=0", "--read-only", "--gtid-strict-mode", "--rpl-semi-sync-master-enabled"),
    *("--rpl-semi-sync-master-wait-point=AFTER_SYNC", "--rpl-semi-sync-master-timeout=999999999"),
]


def crash_within(server, sql, *statements):
    with held_at(server, "fsync", active_log(server, sql)[0]) as wait_until_held:
        in_background(server, *statements)
        wait_until_held()
        server.send_signal(signal.SIGKILL)
    server.wait_for_exit()


def prepare_and_leave(server, sql, *before):
    in_background(server, *before, *WORK, PREPARE).join()
    wait_for(lambda: sql.status("Threads_connected") == 1)


@pytest.mark.parametrize(
    "prepared, statements, rows, reconciled",
    [
        (False, [*WORK, PREPARE], 1, 1),
        (True, [COMMIT], 2, 1),
        (True, [ROLLBACK], 1, 1),
        (False, [*WORK, f"{COMMIT} ONE PHASE"], 2, 0),
    ],
)
def test_the_engine_and_the_log_agree(new_server, prepared, statements, rows, reconciled):
    server = new_server()
    server.listen_on_loopback()
    sql = start_with_rows(server, DURABLE, rows=1)
    # An earlier life of the same XID.
    in_background(server, *WORK, PREPARE, ROLLBACK).join()
    if prepared:
        prepare_and_leave(server, sql)
    crash_within(server, sql, *statements)

    for expected in reconciled, 0:
        server.kill()
        sql = server.start(DURABLE + AWKWARD)
        assert sql.status("Binlog_xa_reconciled") == expected
    sql("SET GLOBAL rpl_semi_sync_master_enabled = OFF")
    follower = replicate(new_server, server, sql)
    for session in sql, follower:
        assert session("XA RECOVER") == ()
        assert session.value("SELECT COUNT(*) FROM t") == rows


def test_an_acknowledged_prepare_in_an_old_log_stays_prepared(new_server):
    server = new_server()
    sql = start_with_rows(server, DURABLE, rows=1)
    in_background(server, *WORK, PREPARE, ROLLBACK).join()
    prepare_and_leave(server, sql)
    for _ in range(3):
        sql("FLUSH BINARY LOGS")
        sql("UPDATE t SET text = UUID() WHERE id = 0")
    server.kill()
    assert len(server.start(DURABLE)("XA RECOVER")) == 1


def test_an_unlogged_prepare_is_not_taken_for_an_earlier_one(new_server):
    server = new_server()
    sql = start_with_rows(server, DURABLE, rows=1)
    in_background(server, *WORK, PREPARE, ROLLBACK).join()
    prepare_and_leave(server, sql, "SET sql_log_bin = 0")
    server.kill()
    assert len(server.start(DURABLE)("XA RECOVER")) == 1
    assert "some XA statements were not logged" in server.log_tail()


def test_a_completion_from_another_server_counts(new_server):
    server = new_server()
    sql = start_with_rows(server, DURABLE, rows=1)
    prepare_and_leave(server, sql)
    sql("SET server_id = 7")
    sql(COMMIT)
    server.kill()
    assert server.start(DURABLE).status("Binlog_xa_reconciled") == 0


def test_a_read_only_innodb_is_not_taken_to_have_rolled_back(new_server):
    server = new_server()
    prepare_and_leave(server, start_with_rows(server, DURABLE, rows=1))
    server.kill()
    with server.running([*DURABLE, "--innodb-force-recovery=5"]) as sql:
        assert sql.status("Binlog_xa_reconciled") == 0


def test_the_switch_leaves_it_as_stock_does(new_server):
    server = new_server()
    sql = start_with_rows(server, DURABLE, rows=1)
    prepare_and_leave(server, sql)
    crash_within(server, sql, COMMIT)
    assert len(server.start([*DURABLE, "--binlog-reconcile-xa=OFF"])("XA RECOVER")) == 1


def test_the_log_of_an_unsynced_crash_is_not_trusted_later(new_server):
    server = new_server()
    sql = start_with_rows(server, [*DURABLE, "--sync-binlog=0"], rows=1)
    in_background(server, *WORK, PREPARE, ROLLBACK).join()
    log, end = active_log(server, sql)
    prepare_and_leave(server, sql)
    server.kill()
    os.truncate(log, end)
    for _ in range(2):
        assert len(server.start(DURABLE)("XA RECOVER")) == 1
        server.kill()
