# SPDX-License-Identifier: GPL-2.0-only
"""binlog_preallocate: commits overwrite zeros, and no reader ever sees them."""

import os
import re
import threading

import pymysql
import pytest
from binlogs import (
    DURABLE,
    PREALLOCATING,
    active_log,
    decode,
    encryption,
    run,
    start_with_rows,
    wait_for,
    wait_for_zeros,
)
from tracing import thread_named, traced

from rig import replication


def counter(sql, name):
    return sql.status(f"Binlog_preallocate_{name}")


def events(sql, log):
    return sql("SHOW BINLOG EVENTS IN %s", log.name)


def test_commits_overwrite_zeros_in_the_first_file(new_server):
    server = new_server()
    sql = start_with_rows(server, PREALLOCATING, rows=0)
    wait_for(lambda: counter(sql, "bytes_written") >= 1 << 20)
    before = counter(sql, "syncs_over_zeros")
    for row in range(100):
        sql("INSERT INTO t VALUES (%s, '')", row)
    assert counter(sql, "syncs_over_zeros") == before + 100
    log, end = active_log(server, sql)
    assert log.name == "log.000001"
    assert set(log.read_bytes()[end:]) == {0}
    assert log.stat().st_size < end + (3 << 20)


def test_closed_logs_are_what_the_plain_path_writes(new_server):
    def closed_logs(name, options):
        server = new_server(name=name)
        sql = start_with_rows(server, options)
        sql("FLUSH BINARY LOGS")
        wait_for(lambda: "log.000002" in events(sql, server.datadir / "log.000002")[-1][5])
        sql("INSERT INTO t VALUES (-1, REPEAT('y', 3000000))")
        written = counter(sql, "bytes_written")
        server.stop()
        logs = sorted(server.datadir.glob("log.0?????"))
        decoded = decode(server, "--base64-output=decode-rows", "-v", *logs)
        assert decoded.stderr == ""
        varying = (
            r"(?m)^#\d{6} +[\d:]+|CRC32 \w+|TIMESTAMP=\d+|created .*|(Xid|xid|_id|time) ?= ?\d+"
        )
        files = {path.name: path.stat().st_size for path in server.datadir.glob("log*")}
        return written, files, re.sub(varying, "", decoded.stdout)

    padded, plain = closed_logs("padded", PREALLOCATING), closed_logs("plain", DURABLE)
    assert padded[0] > 0 == plain[0]
    assert padded[1:] == plain[1:]


@pytest.mark.parametrize("encrypted", [False, True])
def test_readers_stop_at_the_last_event(new_server, tmp_path, encrypted):
    server = new_server()
    sql = start_with_rows(server, PREALLOCATING + encrypted * encryption(server, tmp_path))
    log, end = wait_for_zeros(server, sql)
    assert sql("SHOW BINARY LOGS") == ((log.name, end),)
    assert events(sql, log)[-1][4] == end
    assert sql("SHOW BINLOG EVENTS FROM %s", end) == ()
    with pytest.raises(pymysql.Error, match=f"actual file size:{end}"):
        sql("SHOW BINLOG EVENTS FROM %s", end + 100)
    assert sql.value("SELECT BINLOG_GTID_POS(%s, %s)", log.name, end) == "0-1-51"
    assert sql.value("SELECT BINLOG_GTID_POS(%s, %s)", log.name, end + 100) is None

    remote = [*server.client("mariadb-binlog"), "--read-from-remote-server", log.name]
    answer = run(*remote)
    assert (answer.returncode, answer.stdout.count("Xid = ")) == (0, 50)
    assert "impossible position" in run(*remote, f"--start-position={end + 100}").stderr

    # As from stock's file, which ends there.
    short = tmp_path / log.name
    short.write_bytes(log.read_bytes()[:end])
    for options in [], ["--force-read"], [f"--start-position={end}"]:
        ours, stock = decode(server, *options, log), decode(server, *options, short)
        assert (ours.returncode, ours.stdout, ours.stderr) == (
            stock.returncode,
            stock.stdout,
            stock.stderr,
        )
    with log.open("rb") as ours, short.open("rb") as stock:
        assert decode(server, "-", stdin=ours).stderr == decode(server, "-", stdin=stock).stderr


def test_readers_keep_up_with_a_busy_log(new_server):
    primary, replica = new_server(name="primary"), new_server(name="replica")
    primary.listen_on_loopback()
    semi_sync = ["--rpl-semi-sync-master-enabled", "--rpl-semi-sync-master-timeout=600000"]
    sql = primary.start([*PREALLOCATING, "--max-binlog-size=500000", *semi_sync])
    follower = replica.start(["--server-id=2", "--rpl-semi-sync-slave-enabled"])
    replication.attach(follower, primary)
    sql("CREATE TABLE t (id INT PRIMARY KEY, text MEDIUMTEXT)")

    def write():
        writer = primary.connect()
        for row in range(600):
            size = 200_000 if row % 50 == 0 else row
            writer("INSERT INTO t VALUES (%s, REPEAT('x', %s))", row, size)

    writing = threading.Thread(target=write)
    writing.start()
    while writing.is_alive():
        log, end = active_log(primary, sql)
        assert events(sql, log)[-1][4] >= end
        local = decode(primary, "--base64-output=decode-rows", log)
        # A file that is being appended to can end within an event, as stock's does.
        assert not re.search("Event invalid|crc check", local.stderr)
    replication.catch_up(follower, sql)
    assert follower("CHECKSUM TABLE t") == sql("CHECKSUM TABLE t")
    assert sql.status("Rpl_semi_sync_master_yes_tx") == 601
    assert counter(sql, "syncs_over_zeros") > 0


def test_commits_pass_a_filler_that_is_stuck(new_server):
    server = new_server()
    sql = start_with_rows(server, PREALLOCATING, rows=0)
    wait_for(lambda: counter(sql, "bytes_written") >= 1 << 20)
    filler = thread_named(server, "binlog_filler")
    # It stops with its pages mapped, and goes on to dirty them once they hold commits.
    with traced(server, "-e", "inject=madvise:delay_enter=600s", thread=filler):
        for row in range(400):
            sql("INSERT INTO t VALUES (%s, REPEAT('x', 10000))", row)
        assert counter(sql, "syncs_appending") > 100
        written = counter(sql, "bytes_written")
    wait_for(lambda: counter(sql, "bytes_written") > written)
    assert decode(server, active_log(server, sql)[0]).stdout.count("Xid = ") == 400


def test_large_transactions_are_not_written_twice(new_server):
    server = new_server()
    sql = start_with_rows(server, PREALLOCATING, rows=0)
    for row in range(40):
        sql("INSERT INTO t VALUES (%s, REPEAT('x', 1000000))", row)
    assert counter(sql, "bytes_written") < 8 << 20


def test_a_nearly_full_disk_is_left_alone(new_disk, new_server):
    disk = new_disk(size_mib=512)
    server = new_server()
    with (disk.files / "ballast").open("wb") as ballast:
        space = os.statvfs(disk.files)
        os.posix_fallocate(ballast.fileno(), 0, space.f_bavail * space.f_frsize - (50 << 20))
    sql = start_with_rows(server, [*PREALLOCATING, f"--log-bin={disk.files / 'log'}"])
    wait_for(lambda: "disk is nearly full" in server.log_tail())
    log = disk.files / "log.000001"
    assert log.stat().st_size == active_log(server, sql)[1]
    assert counter(sql, "pauses_for_space") > 0 == counter(sql, "bytes_written")

    (disk.files / "ballast").unlink()
    wait_for(lambda: sql("UPDATE t SET text = UUID() LIMIT 1") or counter(sql, "bytes_written"))


@pytest.mark.parametrize(
    "change, reason",
    [
        ("binlog_preallocate = OFF", ""),
        ("sync_binlog = 0", "sync_binlog is not 1"),
        ("binlog_checksum = NONE", "binlog_checksum is NONE"),
    ],
)
def test_the_zeros_go_when_they_are_unwanted_or_unsafe(new_server, change, reason):
    server = new_server()
    sql = start_with_rows(server, DURABLE, rows=1)
    sql("SET GLOBAL binlog_preallocate = ON")
    wait_for_zeros(server, sql)
    sql(f"SET GLOBAL {change}")
    sql("DELETE FROM t")
    # A checkpoint event may still be on its way.
    wait_for(
        lambda: all(
            (server.datadir / name).stat().st_size == end for name, end in sql("SHOW BINARY LOGS")
        )
    )
    assert reason in server.log_tail()


@pytest.mark.parametrize("at_the_start", [0, 1])
def test_the_zeros_return_with_sync_binlog(new_server, at_the_start):
    server = new_server()
    sql = start_with_rows(server, [*PREALLOCATING, f"--sync-binlog={at_the_start}"], rows=1)
    for period in 0, 1:
        sql(f"SET GLOBAL sync_binlog = {period}")
        sql("UPDATE t SET text = UUID()")
    log, end = wait_for_zeros(server, sql)
    assert events(sql, log)[-1][4] == end
    assert log.with_suffix(".synced").exists() == bool(at_the_start)


@pytest.mark.parametrize("appended", [False, True])
def test_a_padded_copy_that_has_a_successor_is_an_error(new_server, tmp_path, appended):
    server = new_server()
    sql = start_with_rows(server, PREALLOCATING)
    log, end = wait_for_zeros(server, sql)
    copy = tmp_path / log.name
    copy.write_bytes(log.read_bytes() + appended * log.read_bytes()[4:end])
    sql("FLUSH BINARY LOGS")
    successor = log.with_suffix(".000002")
    assert decode(server, copy).returncode == 0
    assert decode(server, log, successor).returncode == 0

    answers = [decode(server, copy, successor)]
    (tmp_path / successor.name).touch()
    for answer in *answers, decode(server, copy):
        assert (answer.returncode, answer.stdout.count("Xid = ")) == (1, 50)
        assert f"has zeros at position {end}" in answer.stderr
