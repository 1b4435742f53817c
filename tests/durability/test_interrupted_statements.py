# SPDX-License-Identifier: GPL-2.0-only
"""What recovery makes of a statement or a transaction that a kill interrupted."""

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


def test_a_recovered_table_with_a_data_directory_leaves_no_link_behind(new_server, tmp_path):
    server = new_server()
    with server.running(DURABLE) as sql:
        sql("CREATE TABLE t (id INT) DATA DIRECTORY = %s", str(tmp_path / "elsewhere"))
        sql("INSERT INTO t VALUES (0)")
    sql = server.start(DURABLE)
    # Recovery loads this transaction's table before it applies the log to the file's first page.
    sql("BEGIN")
    sql("INSERT INTO t SELECT seq FROM seq_1_to_5000")
    server.connect()("FLUSH ENGINE LOGS")
    server.kill()
    sql = server.start(DURABLE)
    # Each renames the old table to the same temporary name, and drops it.
    for _ in range(2):
        sql("ALTER TABLE t FORCE, ALGORITHM = COPY")
    assert [link.name for link in server.datadir.glob("test/*.isl")] == ["t.isl"]
