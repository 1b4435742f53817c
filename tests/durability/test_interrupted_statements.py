# SPDX-License-Identifier: GPL-2.0-only
"""A kill between a statement's effect and its event, which recovery then has to write."""

import signal

import pytest
from binlogs import DURABLE, in_background, wait_for
from tracing import held_at


def kill_before_logging(server, statement):
    with held_at(server, "write", server.datadir / "log.000001") as wait_until_held:
        session = in_background(server, statement)
        wait_until_held()
        server.send_signal(signal.SIGKILL)
    server.wait_for_exit()
    session.join()


def logged_by_recovery(sql):
    return [event[5] for event in sql("SHOW BINLOG EVENTS IN 'log.000002'") if event[2] == "Query"]


@pytest.mark.parametrize("wait_point", ["AFTER_SYNC", "AFTER_COMMIT"])
def test_recovery_does_not_wait_for_a_semi_sync_replica(new_server, wait_point):
    server = new_server()
    server.start(DURABLE)("CREATE TABLE t (id INT)")
    kill_before_logging(server, "DROP TABLE t")
    sql = server.start(
        [
            *DURABLE,
            "--rpl-semi-sync-master-enabled",
            "--rpl-semi-sync-master-timeout=3000",
            f"--rpl-semi-sync-master-wait-point={wait_point}",
        ]
    )
    (event,) = logged_by_recovery(sql)
    assert "DROP TABLE" in event
    assert sql.status("Rpl_semi_sync_master_no_times") == 0

    sql("SET GLOBAL rpl_semi_sync_master_timeout = 600000")
    session = in_background(server, "CREATE TABLE u (id INT)")
    wait_for(lambda: sql.status("Rpl_semi_sync_master_wait_sessions"))
    server.kill()
    session.join()


@pytest.mark.parametrize("engine", ["InnoDB", "Aria"])
def test_a_sequence_and_the_log_agree_on_an_alter(new_server, engine):
    server = new_server()
    sql = server.start(DURABLE)
    sql(f"CREATE SEQUENCE s ENGINE={engine}")
    sql("FLUSH TABLES")
    alter = "ALTER SEQUENCE s RESTART WITH 50 INCREMENT BY 7"
    kill_before_logging(server, alter)
    sql = server.start(DURABLE)
    assert logged_by_recovery(sql) == [f"use `test`; {alter}"]
    assert sql("SELECT NEXTVAL(s), NEXTVAL(s)") == ((50, 57),)
