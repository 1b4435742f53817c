# SPDX-License-Identifier: GPL-2.0-only
"""binlog_in_redo beside what a DBA relies on: volumes, snapshots, going back, and secrets."""

import re

import pymysql
import pytest
from binlogs import CARRYING, DURABLE, active_log, decode, run, start_with_rows, wait_for
from carrying import crash_with_a_lost_tail
from tracing import held_at

from lib.command import REPOSITORY

INSERT = "INSERT INTO t VALUES (-1, '')"


def delete_logs(server):
    for path in server.datadir.glob("log.*"):
        path.unlink()


def test_a_binary_log_on_its_own_volume_is_whole_by_itself(new_disk, new_server):
    disk = new_disk("volatile", size_mib=64)
    server = new_server()
    sql = start_with_rows(server, [*CARRYING, f"--log-bin={disk.files / 'log'}"])
    sql("FLUSH BINARY LOGS")
    for row in range(100, 150):
        sql("INSERT INTO t VALUES (%s, '')", row)
    fallbacks = sql("SHOW GLOBAL STATUS LIKE 'Binlog_in_redo_fallbacks_volume'")
    disk.cut_power(seed=1)
    server.kill()
    disk.restore_power()
    assert decode(server, *sorted(disk.files.glob("log.0?????"))).stdout.count("Xid = ") == 100
    assert fallbacks[0][1] == "101"
    assert server.log.read_text().count("are on different file systems") == 1


def test_the_shipped_options_leave_no_zeros_for_an_archive(new_server):
    shipped = (REPOSITORY / "support-files" / "outrider.cnf").read_text()
    settings = re.findall(r"(?m)^(?:loose[-_])?(binlog\w+) = (.*)", shipped)
    server = new_server()
    sql = start_with_rows(server, DURABLE + [f"--{name}={value}" for name, value in settings])
    assert sql.status("Binlog_in_redo_groups_carried") == 50
    log, end = active_log(server, sql)
    assert log.stat().st_size == end


@pytest.mark.parametrize("options", [CARRYING, []], ids=["new-logs", "no-log"])
def test_a_crash_with_nothing_pending_starts_without_the_logs(new_server, options):
    server = new_server()
    sql = start_with_rows(server, CARRYING, rows=1)
    wait_for(lambda: sql.status("Binlog_in_redo_background_syncs"))
    server.kill()
    delete_logs(server)
    assert server.start(options).value("SELECT COUNT(*) FROM t") == 1


def test_so_does_a_second_crash_after_the_tail_was_restored(new_server):
    server = new_server()
    crash_with_a_lost_tail(server)
    server.start(CARRYING)("FLUSH ENGINE LOGS")
    server.kill()
    delete_logs(server)
    assert server.start(CARRYING).value("SELECT COUNT(*) FROM t") == 21


@pytest.mark.parametrize(
    "statements",
    [
        ["FLUSH TABLES WITH READ LOCK"],
        ["BACKUP STAGE START", "BACKUP STAGE BLOCK_COMMIT"],
    ],
)
def test_a_copy_made_while_commits_are_blocked_starts_without_the_logs(new_server, statements):
    server = new_server()
    sql = start_with_rows(server, CARRYING, rows=1)
    wait_for(lambda: sql.status("Binlog_in_redo_background_syncs"))
    # Within the second for which the background thread now rests.
    # A wide row is not carried, and its commit in InnoDB is not synced.
    for statement in INSERT, "UPDATE t SET text = REPEAT('x', 9000)", *statements:
        sql(statement)
    server.kill()
    delete_logs(server)
    assert server.start().value("SELECT SUM(LENGTH(text)) FROM t") == 18_000


@pytest.mark.parametrize("at_a_start", [False, True])
def test_stock_recovers_a_crash_once_it_is_off(new_server, request, at_a_start):
    server = new_server()
    if at_a_start:
        crash_with_a_lost_tail(server)
        sql = server.start(DURABLE)
        carried_up_to = int(re.search(r"End of log at LSN=(\d+)", server.log_tail())[1])
    else:
        sql = start_with_rows(server, CARRYING, rows=21)
        carried_up_to = sql.status("Innodb_lsn_current")
        sql("SET GLOBAL binlog_in_redo = OFF")
    sql(INSERT)
    assert sql.status("Innodb_lsn_last_checkpoint") >= carried_up_to
    server.kill()
    stock = request.getfixturevalue("new_stock")(server.datadir)
    assert stock.start(DURABLE).value("SELECT COUNT(*) FROM t") == 22


def test_turning_it_off_fails_if_the_wait_is_interrupted(new_server):
    server = new_server()
    sql = start_with_rows(server, CARRYING, rows=1)
    off = "SET GLOBAL binlog_in_redo = OFF"
    sql("SET max_statement_time = 0.5")
    with (
        held_at(server, "fdatasync", server.datadir / "test" / "t.ibd"),
        pytest.raises(pymysql.Error, match="max_statement_time"),
    ):
        sql(off)
    sql("SET max_statement_time = 0")
    sql(off)


def files_with(secret, folder):
    return [x.name for x in folder.rglob("*") if x.is_file() and secret in x.read_bytes()]


def test_a_statement_is_readable_only_in_the_binary_log(new_server, tmp_path):
    server = new_server()
    sql = start_with_rows(server, CARRYING, rows=0)
    sql("INSERT INTO t VALUES (1, HEX(AES_ENCRYPT('4111', 'sesame-open')))")
    assert sql.status("Binlog_in_redo_groups_carried") == 1
    assert files_with(b"sesame-open", server.datadir) == ["log.000001"]
    key = (server.datadir / "log.carried").read_bytes().split()[-1]

    backup = tmp_path / "backup"
    program = server.binaries / "extra" / "mariabackup" / "mariadb-backup"
    options = ["--backup", f"--socket={server.socket}", "--user=root", f"--target-dir={backup}"]
    assert run(program, "--no-defaults", *options).returncode == 0
    assert files_with(b"RECOVER_WITH_OUTRIDER", backup) == ["ib_logfile0"]
    sql("RESET MASTER")
    for folder in backup, server.datadir:
        for secret in b"sesame-open", key, bytes.fromhex(key.decode()):
            assert files_with(secret, folder) == []


def test_wide_rows_are_not_written_twice(new_server):
    server = new_server()
    sql = server.start(CARRYING)
    sql("CREATE TABLE t (n INT, text TEXT)")
    sql("INSERT INTO t VALUES (0, REPEAT('x', 20000))")
    before = sql.status("Innodb_lsn_current")
    for _ in range(20):
        sql("UPDATE t SET n = n + 1")
    assert sql.status("Innodb_lsn_current") - before < 20 * 2000
    assert sql.status("Binlog_in_redo_fallbacks_size") == 21
