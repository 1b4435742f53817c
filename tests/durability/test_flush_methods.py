# SPDX-License-Identifier: GPL-2.0-only
"""The open flags and system calls of each innodb_flush_method, and the redo log's zeros."""

import os
import re
import tempfile
import time
from pathlib import Path

import pytest
from binlogs import PREALLOCATING, run, wait_for, wait_for_zeros
from tracing import traced

SMALL = ["--innodb-log-file-size=16M", "--innodb-stats-persistent=OFF"]
NO_FSYNC = "--innodb-flush-method=O_DIRECT_NO_FSYNC"


def open_flags(server, name):
    process = Path(f"/proc/{server.pid}")
    (link,) = [fd for fd in (process / "fd").iterdir() if fd.resolve().name == name]
    flags = int(re.search(r"flags:\s*(\d+)", (process / "fdinfo" / link.name).read_text())[1], 8)
    return {flag for flag in ("O_DIRECT", "O_DSYNC") if flags & getattr(os, flag)}


def write_pages(sql, statement):
    """Runs it, and has its pages written and a checkpoint made."""
    sql(statement)
    sql("SET GLOBAL innodb_max_dirty_pages_pct = 0")
    sql("FLUSH TABLES t FOR EXPORT")
    sql("UNLOCK TABLES")
    lsn = sql.status("Innodb_lsn_current")
    wait_for(lambda: sql.status("Innodb_lsn_last_checkpoint") >= lsn)


def synced_files(server, sql, statement):
    with traced(server, "-e", "trace=fsync,fdatasync") as trace:
        write_pages(sql, statement)
    return set(re.findall(r"sync\(\d+<[^>]*/([^/>]+)>", trace.read_text()))


def start_settled(server, options, table_options=""):
    """Starts with a table whose pages have all been overwritten before."""
    with server.running() as sql:
        sql(f"CREATE TABLE t (id INT PRIMARY KEY, n INT) {table_options}")
        sql("INSERT INTO t SELECT seq, 0 FROM seq_1_to_2000")
    sql = server.start(options)
    for _ in range(3):
        write_pages(sql, "UPDATE t SET n = n + 1")
    return sql


@pytest.mark.parametrize(
    "method, data_flags, redo_written_through, data_is_synced",
    [
        ("fsync", set(), False, True),
        ("O_DIRECT", {"O_DIRECT"}, False, True),
        ("allsync", {"O_DIRECT"}, True, True),
        ("O_DIRECT_NO_FSYNC", {"O_DIRECT"}, False, False),
    ],
)
def test_flags_and_syncs(
    new_disk, new_server, method, data_flags, redo_written_through, data_is_synced
):
    server = new_server(*SMALL, parent=new_disk("cloud").files)
    sql = start_settled(server, [f"--innodb-flush-method={method}"])
    assert sql.value("SELECT @@innodb_flush_method") == method
    assert open_flags(server, "t.ibd") == data_flags
    assert ("O_DSYNC" in open_flags(server, "ib_logfile0")) == redo_written_through
    synced = synced_files(server, sql, "UPDATE t SET n = n + 1")
    assert ("ib_logfile0" in synced) != redo_written_through
    assert ("t.ibd" in synced) == data_is_synced
    assert (sql.status("Innodb_data_syncs_skipped") == 0) == data_is_synced
    assert sql.status("Innodb_data_syncs_done") > 0


def test_no_fsync_syncs_the_first_write_to_reserved_space(new_disk, new_server):
    server = new_server(*SMALL, parent=new_disk("cloud").files)
    sql = start_settled(server, [NO_FSYNC])
    write_pages(sql, "INSERT INTO t SELECT seq, 0 FROM seq_2001_to_60000")
    size = (server.datadir / "test" / "t.ibd").stat().st_size
    assert "t.ibd" in synced_files(
        server, sql, "INSERT INTO t SELECT seq, 0 FROM seq_60001_to_63000"
    )
    assert (server.datadir / "test" / "t.ibd").stat().st_size == size


@pytest.mark.parametrize(
    "profile, file_system, table_options, reason",
    [
        ("volatile", "ext4", "", "does not say that its device writes through"),
        ("cloud", "ext4", "ROW_FORMAT=COMPRESSED KEY_BLOCK_SIZE=1", "not open for direct I/O"),
        ("cloud", "ext4", "PAGE_COMPRESSED=1", "frees and allocates"),
        ("cloud", "xfs", "", "only on ext4"),
    ],
)
def test_no_fsync_syncs_where_it_must(
    new_disk, new_server, profile, file_system, table_options, reason
):
    server = new_server(*SMALL, parent=new_disk(profile, file_system).files)
    sql = start_settled(server, [NO_FSYNC], table_options)
    assert "t.ibd" in synced_files(server, sql, "UPDATE t SET n = n + 1")
    (line,) = [line for line in server.log_tail().splitlines() if reason in line]
    assert "[Note]" in line


def test_no_fsync_syncs_if_the_kernel_cannot_say_that_io_is_direct(new_disk, new_server):
    server = new_server(*SMALL, parent=new_disk("cloud").files)
    sql = server.start([NO_FSYNC])
    # The C library then answers in the kernel's place, and says nothing about direct I/O.
    with traced(server, "-e", "trace=statx", "-e", "inject=statx:error=ENOSYS"):
        sql("CREATE TABLE t (id INT PRIMARY KEY, n INT) SELECT seq id, 0 n FROM seq_1_to_2000")
        for _ in range(3):
            write_pages(sql, "UPDATE t SET n = n + 1")
    assert "t.ibd" in synced_files(server, sql, "UPDATE t SET n = n + 1")
    assert server.log_tail().count("does not say whether its I/O is direct") == 1


def test_the_switch_gives_stocks_no_fsync(new_disk, new_server):
    server = new_server(*SMALL, parent=new_disk("volatile").files)
    sql = start_settled(server, [NO_FSYNC, "--innodb-verify-no-fsync=OFF"])
    assert "still syncs" not in server.log_tail()
    if sql.value("SELECT @@version").startswith("10.11."):
        assert "t.ibd" not in synced_files(server, sql, "UPDATE t SET n = n + 1")
    else:
        # That is how later series skip syncs, though not those of an export.
        assert sql.value("SELECT @@innodb_doublewrite") == "fast"


def test_a_checkpoint_of_a_mapped_log_follows_the_sync_of_its_pages(new_server, cleanup):
    # InnoDB takes this folder for persistent memory.
    log_folder = cleanup.enter_context(tempfile.TemporaryDirectory(dir="/dev/shm"))
    server = new_server(*SMALL, f"--innodb-log-group-home-dir={log_folder}")
    plain_writes = ["--innodb-use-native-aio=OFF", "--innodb-doublewrite=OFF"]
    sql = server.start(
        [*plain_writes, "--innodb-write-io-threads=2", "--innodb-adaptive-flushing=OFF"]
    )
    if "(memory-mapped)" not in server.log.read_text():
        pytest.skip("NOT TESTED: this build or machine does not map the redo log")
    sql("CREATE TABLE t (id INT PRIMARY KEY, n INT) SELECT seq id, 0 n FROM seq_1_to_8000")
    sql("SET GLOBAL innodb_log_checkpoint_now = ON")
    sql("UPDATE t SET n = 1")
    sql("SET GLOBAL innodb_max_purge_lag_wait = 0")

    # The last writes end while the first sync is under way.
    slow = ["-e", "inject=pwrite64:delay_enter=200ms", "-e", "inject=fdatasync:delay_exit=2500ms"]
    calls = ["-P", server.datadir / "test" / "t.ibd", "-e", "trace=pwrite64,fdatasync"]
    with traced(server, "-ttt", *calls, *slow) as trace:
        lsn = sql.status("Innodb_lsn_current")
        sql("SET GLOBAL innodb_max_dirty_pages_pct = 0")
        wait_for(lambda: sql.status("Innodb_lsn_last_checkpoint") >= lsn)
        checkpoint_seen = time.time()
        lines = trace.read_text().splitlines()
    last_write = max(float(line.split()[1]) for line in lines if "pwrite64" in line)
    syncs_begun = [float(line.split()[1]) for line in lines if "fdatasync(" in line]
    assert any(last_write < begun < checkpoint_seen - 2.5 for begun in syncs_begun)


def test_mariabackup_takes_allsync_and_no_zeros(new_server, tmp_path):
    server = new_server(*SMALL)
    sql = start_settled(server, [*PREALLOCATING, "--innodb-flush-method=allsync"])
    log, end = wait_for_zeros(server, sql)
    backup = tmp_path / "backup"
    program = server.binaries / "extra" / "mariabackup" / "mariadb-backup"
    options = ["--no-defaults", "--innodb-flush-method=allsync", f"--target-dir={backup}"]
    for step in ["--backup", f"--socket={server.socket}", "--user=root"], ["--prepare"]:
        answer = run(program, *options, *step)
        assert answer.returncode == 0, answer.stderr
    assert next(backup.glob("*backup_binlog_info")).read_text().split()[:2] == [log.name, str(end)]
    assert not list(backup.glob("log.*"))


@pytest.mark.parametrize("zero_fill", [True, False])
def test_a_new_redo_log_is_written_not_just_reserved(new_disk, new_server, zero_fill):
    def is_written():
        extents = run("filefrag", "-v", server.datadir / "ib_logfile0")
        assert extents.returncode == 0
        return "unwritten" not in extents.stdout

    switch = f"--innodb-log-file-zero-fill={int(zero_fill)}"
    server = new_server(*SMALL, switch, parent=new_disk("cloud").files)
    assert is_written() == zero_fill
    sql = server.start(["--innodb-log-file-size=20M"])
    assert is_written() == zero_fill
    sql("SET GLOBAL innodb_log_file_size = 24 << 20")
    assert is_written() == zero_fill
    assert sql.status("Innodb_log_zeros_written") == zero_fill * (44 << 20)
