# SPDX-License-Identifier: GPL-2.0-only
"""docs/runbook.md, run as it is written. What needs root is in tests/shipping."""

import re
from pathlib import Path

import pytest
from binlogs import wait_for
from ledger import SCHEMA, Ledger
from runbook import PREAMBLE, Host, blocks

from lib.command import REPOSITORY
from rig import replication
from rig.server import LOOPBACK


@pytest.fixture
def new_host(build_dir, prefix, template_server, tmp_path, cleanup):
    def create(server_id):
        host = Host(build_dir, prefix, template_server, tmp_path / f"host{server_id}")
        cleanup.callback(host.server.kill)
        host.run("Set up the server", SERVER_ID=server_id)
        return host

    return create


@pytest.fixture
def host(new_host):
    host = new_host(1)
    for statement in SCHEMA:
        host.sql(statement)
    return host


def test_every_block_is_run_by_a_test():
    files = Path(__file__), REPOSITORY / "tests" / "shipping" / "test_runbook_as_root.py"
    tests = "".join(file.read_text() for file in files)
    assert [heading for heading in blocks() if f'"{heading}"' not in tests] == [PREAMBLE]


def test_a_mistake_is_found_by_its_rows(host):
    host.sql("CREATE TABLE books.precious SELECT 7 AS n")
    last_good = host.value("SELECT @@gtid_binlog_pos")
    host.sql(
        "SET STATEMENT binlog_format = ROW, binlog_annotate_row_events = OFF"
        " FOR DELETE FROM books.precious"
    )
    host.run("Archive the binary logs")
    found = host.run("Find the last good transaction", MISTAKE="DELETE FROM `books`.`precious`")
    assert found.splitlines()[0] == f"{last_good} ### DELETE FROM `books`.`precious`"


def test_a_mistake_and_a_crash_are_undone(host, tmp_path):
    ledger, backup = Ledger(), tmp_path / "the backup"
    host.sql("CREATE TABLE books.precious SELECT 7 AS n")
    with ledger.writing(lambda: host.server.socket):
        ledger.await_commits()
        host.run("Archive the binary logs")
        at_backup = host.run("Take a backup", BACKUP=backup).split()[-1]
        for _ in range(2):
            ledger.await_commits()
            host.run("Archive the binary logs")
        ledger.await_commits()
        host.sql("DROP TABLE books.precious")
        ledger.await_commits()
        assert int(host.status("Binlog_in_redo_groups_carried")) > 0
        host.server.kill()
    host.service("start")
    host.run("Archive the binary logs")
    found = host.run("Find the last good transaction", MISTAKE="DROP TABLE")
    before_mistake, end = (line.split()[0] for line in found.splitlines())

    assert "is not prepared" in host.refusal("Restore a backup", BACKUP=tmp_path)
    host.run("Restore a backup", BACKUP=backup)
    ledger.check(host.sql, up_to=at_backup)

    needed = (host.archive / "binlog.000003").rename(tmp_path / "mislaid")
    assert "binlog.000003" in host.refusal("Replay the archive", LAST_GOOD=end)
    ledger.check(host.sql, up_to=at_backup)
    needed.rename(host.archive / "binlog.000003")

    host.run("Replay the archive", LAST_GOOD=before_mistake)
    ledger.check(host.sql, up_to=before_mistake)
    assert host.value("SELECT n FROM books.precious") == 7
    host.run("Replay the archive", LAST_GOOD=end)
    ledger.check(host.sql)
    assert host.sql("SHOW TABLES FROM books LIKE 'precious'") == ()

    archived = {log: log.read_bytes() for log in host.archive.iterdir()}
    assert "another history" in host.refusal("Archive the binary logs")
    assert archived == {log: log.read_bytes() for log in host.archive.iterdir()}


def test_the_redo_log_is_measured_and_resized(host):
    ledger = Ledger()
    with ledger.writing(lambda: host.server.socket):
        ledger.await_commits()
        before = int(host.status("Innodb_lsn_current"))
        traffic = host.run("Measure the redo log's traffic", PERIOD=1)
        at_most = (int(host.status("Innodb_lsn_current")) - before) * 3600 >> 20
        host.run("Resize the redo log", REDO_MIB=24)
        assert (host.server.datadir / "ib_logfile0").stat().st_size == 24 << 20
        ledger.await_commits()
        host.server.kill()
    host.service("start")
    assert int(re.fullmatch(r"(\d+) MiB an hour\n", traffic)[1]) <= at_most
    assert host.value("SELECT @@innodb_log_file_size") == 24 << 20
    ledger.check(host.sql)


def test_a_switchover_and_a_failover_lose_no_commit(host, new_host, tmp_path):
    ledger, first, second = Ledger(), host, new_host(2)

    def follow(replica, primary):
        address = {"PRIMARY": LOOPBACK, "PORT": primary.server.port}
        replica.run("Become a replica", PASSWORD=password, **address)

    def promote(server):
        # On a busy machine, the primary must not give up on its replica.
        server.sql("SET GLOBAL rpl_semi_sync_master_timeout = 600000")
        server.run("Become the primary")

    def await_replicated_commits(primary):
        wait_for(lambda: int(primary.status("Rpl_semi_sync_master_yes_tx")) > 60)
        assert primary.status("Rpl_semi_sync_master_status") == "ON"

    with ledger.writing(lambda: first.server.socket):
        password = first.run("Create the replication account", NETWORK=LOOPBACK).strip()
        first.run("Take a backup", BACKUP=tmp_path / "backup")
        second.run("Restore a backup", BACKUP=tmp_path / "backup")
        follow(second, first)
        promote(first)
        await_replicated_commits(first)
        last = first.run("Fence the primary").strip()
        second.run("Finish replicating", LAST=last)
    ledger.check(second.sql)
    promote(second)
    follow(first, second)

    with ledger.writing(lambda: second.server.socket):
        await_replicated_commits(second)
        assert int(second.status("Binlog_in_redo_groups_carried")) > 0
        second.server.kill()
    first.run("Finish replicating")
    ledger.check(first.sql)
    promote(first)
    follow(second, first)

    with ledger.writing(lambda: first.server.socket):
        await_replicated_commits(first)
    replication.catch_up(second.server.connect(), first.server.connect())
    ledger.check(second.sql)
    everything = "SELECT * FROM books.entries ORDER BY id"
    assert second.sql(everything) == first.sql(everything)
    assert [server.value("SELECT @@read_only + 0") for server in (first, second)] == [0, 1]
