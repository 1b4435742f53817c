# SPDX-License-Identifier: GPL-2.0-only
"""binlog_in_redo after a crash. Cutting the log's file stands in for a lost cache."""

import os
import re
import shutil

import pytest
from binlogs import (
    CARRYING,
    DURABLE,
    active_log,
    decode,
    encryption,
    in_background,
    replicate,
    run,
    start_with_rows,
    wait_for,
)
from carrying import crash_with_a_lost_tail, rewrite_as_version_1
from tracing import held_at

from lib.command import Stop

REFUSAL = "redo log holds the tail of a binary log, which cannot be restored"


def files_of(server):
    """Without Aria's log and the DDL log, which any start opens before InnoDB can refuse."""
    paths = [path for path in server.datadir.rglob("*") if path.is_file()]
    return {
        path: path.read_bytes() for path in paths if not re.match("aria_log|ddl_rec", path.name)
    }


@pytest.mark.parametrize(
    "created_with, encrypted",
    [
        ([], []),
        (["--innodb-page-size=4k"], []),
        (["--binlog-preallocate"], []),
        ([], ["--encrypt-binlog"]),
        ([], ["--skip-encrypt-binlog", "--innodb-encrypt-log"]),
        (["--innodb-flush-method=allsync"], ["--innodb-encrypt-log"]),
    ],
)
def test_the_tail_is_restored(new_server, tmp_path, created_with, encrypted):
    server = new_server(*created_with)
    server.listen_on_loopback()
    options = CARRYING + (encryption(server, tmp_path) + encrypted if encrypted else [])
    # Every length around the ends of a piece, and a commit near the limit.
    sizes = [*range(1820, 1900), *range(3690, 3790), 0, 7_700]
    log, whole = crash_with_a_lost_tail(server, options, sizes)
    sql = server.start(options)
    assert log.read_bytes() == whole
    assert sql.status("Binlog_in_redo_bytes_restored") > 290_000
    assert sql.value("SELECT COUNT(*) FROM t") == 1 + len(sizes)
    assert replicate(new_server, server, sql)("CHECKSUM TABLE t") == sql("CHECKSUM TABLE t")


def test_version_1_records_are_restored(new_server):
    server = new_server()
    log, whole = crash_with_a_lost_tail(server, sizes=[300, 5000, 0])
    assert rewrite_as_version_1(log, whole) >= 5
    assert whole[-200:] in log.with_name("ib_logfile0").read_bytes()
    sql = server.start(CARRYING)
    assert log.read_bytes() == whole
    sql("DELETE FROM t WHERE id = 0")
    assert sql.value("SELECT COUNT(*) FROM t") == 3
    assert sql.status("Binlog_in_redo_groups_carried") == 1


def test_recovery_in_several_batches(new_server):
    # So large that no checkpoint syncs the tail.
    server = new_server("--innodb-log-file-size=512M", "--innodb-log-file-zero-fill=OFF")
    sizes = [7_000] * 1500
    log, whole = crash_with_a_lost_tail(server, CARRYING, sizes)
    sql = server.start([*CARRYING, "--innodb-buffer-pool-size=6M"])
    assert "Multi-batch recovery needed" in server.log.read_text()
    assert log.read_bytes() == whole
    assert sql.value("SELECT COUNT(*) FROM t") == 1501


@pytest.mark.parametrize("option", ["--no-such-option", "--innodb-log-file-size=20M"])
def test_a_start_that_discards_redo_restores_first(new_server, option):
    server = new_server()
    log, whole = crash_with_a_lost_tail(server)
    try:
        server.start([*DURABLE, option])
        server.stop()
    except Stop as error:
        assert "unknown option '--no-such-option'" in str(error)
    assert log.read_bytes() == whole
    assert server.start(DURABLE).value("SELECT COUNT(*) FROM t") == 21


def check_refusals(server, refusals):
    log, whole = crash_with_a_lost_tail(server)
    before = files_of(server)
    for refuser, options, complaint in refusals:
        with pytest.raises(Stop, match=complaint):
            refuser.start(options)
        after = files_of(server)
        assert [path.name for path in before if before[path] != after.get(path)] == []
        assert not log.with_suffix(".000002").exists()
    with server.running(DURABLE) as sql:
        assert log.read_bytes() == whole
        assert sql.value("SELECT COUNT(*) FROM t") == 21


def test_a_start_that_cannot_restore_changes_nothing(new_server):
    server = new_server()
    refusals = [
        (server, [], f"{REFUSAL}: log_bin is off"),
        (server, [*DURABLE, "--innodb-force-recovery=6"], "redo log, which was not read"),
        (server, [*DURABLE, "--skip-innodb", "--default-storage-engine=Aria"], "was not read"),
    ]
    check_refusals(server, refusals)


def test_stock_refuses_and_changes_nothing(new_server, new_stock):
    server = new_server()
    refusals = [
        (new_stock(server.datadir), options, "RECOVER_WITH_OUTRIDER.*DO_NOT_FORCE_RECOVERY")
        for options in (DURABLE, [])
    ]
    check_refusals(server, refusals)
    with new_stock(server.datadir).running(DURABLE) as sql:
        assert sql.value("SELECT COUNT(*) FROM t") == 21


def test_stock_takes_over_after_a_clean_shutdown(new_server, new_stock):
    server = new_server()
    start_with_rows(server, [*CARRYING, "--binlog-preallocate"])
    server.stop()
    with new_stock(server.datadir).running(DURABLE) as sql:
        sql("DELETE FROM t WHERE id = 0")
    assert (
        decode(new_stock(server.datadir), *sorted(server.datadir.glob("log.0?????"))).stdout.count(
            "Xid ="
        )
        == 51
    )
    assert server.start(CARRYING).value("SELECT COUNT(*) FROM t") == 49


def change_the_key(log):
    marker = log.with_suffix(".carried")
    marker.write_text(re.sub(r"key \w+", "key " + "17" * 32, marker.read_text()))


@pytest.mark.parametrize(
    "harm, complaint",
    [
        (lambda log: log.with_suffix(".carried").unlink(), "is missing or unreadable"),
        (lambda log: log.with_suffix(".carried").write_text("version 3\n"), "a newer Outrider"),
        (change_the_key, "another key"),
        (lambda log: os.truncate(log, 400), "the file ends before it begins"),
        (
            lambda log: log.write_bytes(log.read_bytes()[:4] + b"time" + log.read_bytes()[8:]),
            "another",
        ),
    ],
)
def test_other_logs_are_not_written_to(new_server, harm, complaint):
    server = new_server()
    log, _ = crash_with_a_lost_tail(server)
    harm(log)
    before = log.read_bytes()
    with pytest.raises(Stop, match=f"{REFUSAL}.*{complaint}"):
        server.start(CARRYING)
    assert log.read_bytes() == before
    server.start([*CARRYING, "--binlog-in-redo-discard"])
    assert "discarding the binary log's tail" in server.log_tail()


def test_an_old_snapshot_leaves_newer_logs_alone(new_server, tmp_path):
    server = new_server()
    (tmp_path / "logs").mkdir()
    options = [*CARRYING, f"--log-bin={tmp_path / 'logs' / 'log'}"]
    start_with_rows(server, options)("FLUSH ENGINE LOGS")
    server.kill()
    snapshot = shutil.copytree(server.datadir, tmp_path / "snapshot")
    with server.running(options) as sql:
        sql("RESET MASTER")
        sql("DELETE FROM t")
    newer = (tmp_path / "logs" / "log.000001").read_bytes()
    shutil.rmtree(server.datadir)
    snapshot.rename(server.datadir)
    assert server.start(options).status("Binlog_in_redo_bytes_restored") == 0
    assert (tmp_path / "logs" / "log.000001").read_bytes() == newer


@pytest.mark.parametrize(
    "statements",
    [["RESET MASTER"] * 2, ["FLUSH BINARY LOGS", "PURGE BINARY LOGS TO 'log.000002'"]],
)
def test_records_of_a_closed_log_are_retired(new_server, statements):
    server = new_server()
    sql = start_with_rows(server, CARRYING)
    for statement in statements:
        sql(statement)
    log, _ = active_log(server, sql)
    server.kill()
    before = log.read_bytes()
    sql = server.start(CARRYING)
    assert log.read_bytes() == before
    assert sql.value("SELECT COUNT(*) FROM t") == 50


def test_what_semi_sync_recovery_cut_stays_cut(new_server):
    server = new_server()
    waiting = [
        "--rpl-semi-sync-master-wait-point=AFTER_SYNC",
        "--rpl-semi-sync-master-timeout=9999999",
    ]
    sql = start_with_rows(server, CARRYING + waiting, rows=5)
    log, end = active_log(server, sql)
    sql("SET GLOBAL rpl_semi_sync_master_enabled = ON")
    in_background(server, "INSERT INTO t VALUES (-1, '')")
    wait_for(lambda: sql.status("Rpl_semi_sync_master_wait_sessions"))
    as_replica = [*CARRYING, "--rpl-semi-sync-slave-enabled", "--init-rpl-role=SLAVE"]
    for _ in range(2):
        server.kill()
        assert server.start(as_replica).value("SELECT COUNT(*) FROM t") == 5
        assert log.stat().st_size == end


@pytest.mark.parametrize(
    "checkpoint",
    [
        "SET GLOBAL innodb_max_dirty_pages_pct_lwm = 0.0001",
        "SET GLOBAL innodb_log_file_size = 8 << 20",
    ],
)
def test_a_checkpoint_syncs_what_it_passes(new_server, checkpoint):
    server = new_server()
    sql = start_with_rows(server, CARRYING, rows=1)
    wait_for(lambda: sql.status("Binlog_in_redo_background_syncs"))
    log, _ = active_log(server, sql)
    with held_at(server, "fsync", log) as wait_until_held:
        sql("INSERT INTO t VALUES (-1, '')")
        lsn = sql.status("Innodb_lsn_current")
        sql("SET GLOBAL innodb_max_dirty_pages_pct = 0.0001")
        in_background(server, checkpoint)
        wait_until_held()
        # Without the held sync, the checkpoint would take a few milliseconds.
        sql("DO SLEEP(3)")
        assert sql.status("Innodb_lsn_last_checkpoint") < lsn
    wait_for(lambda: sql.status("Innodb_lsn_last_checkpoint") >= lsn)


@pytest.mark.usefixtures("stock_build")
def test_stock_mariabackup_copies_a_carrying_server(new_server, new_stock, tmp_path):
    server = new_server("--innodb-page-size=4k")
    sql = start_with_rows(server, CARRYING)
    load = [f"INSERT INTO t VALUES ({row}, REPEAT('z', 7000))" for row in range(100, 1500)]
    writer = in_background(server, *load)
    backup = tmp_path / "backup"
    program = new_stock(server.datadir).binaries / "extra" / "mariabackup" / "mariadb-backup"
    for step in ["--backup", f"--socket={server.socket}", "--user=root"], ["--prepare"]:
        options = ["--no-defaults", "--innodb-page-size=4k", f"--target-dir={backup}"]
        answer = run(program, *options, *step)
        assert answer.returncode == 0, answer.stderr
    writer.join()
    assert sql.status("Binlog_in_redo_groups_carried") == 1450
    assert not list(backup.glob("RECOVER*"))

    name, position, _ = next(backup.glob("*backup_binlog_info")).read_text().split()
    logged = decode(new_stock(server.datadir), f"--stop-position={position}", server.datadir / name)
    server.datadir = backup
    with new_stock(server.datadir).running(["--innodb-page-size=4k"]) as restored:
        assert restored.value("SELECT COUNT(*) FROM t") == logged.stdout.count("Xid =")
