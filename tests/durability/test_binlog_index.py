# SPDX-License-Identifier: GPL-2.0-only
"""The list of logs: after a crash, after an edit, and with a second server."""

import codecs
import signal

import pytest
from binlogs import (
    CARRYING,
    DURABLE,
    PREALLOCATING,
    in_background,
    replicate,
    start_with_rows,
    wait_for,
)
from carrying import crash_with_a_lost_tail
from tracing import held_at

from lib.command import Stop
from rig import replication


def log_names(sql):
    return [name for name, _ in sql("SHOW BINARY LOGS")]


@pytest.mark.parametrize(
    "call, file, logs_left",
    [("unlink", "./log.000002", 2), ("unlink", "./log.index", 1), ("openat", "./log.~rec~", 1)],
)
def test_a_crash_in_reset_master_while_a_commit_waits(new_server, call, file, logs_left):
    server = new_server()
    sql = start_with_rows(server, DURABLE, rows=3)
    sql("FLUSH BINARY LOGS")
    with held_at(server, call, file) as wait_until_held:
        in_background(server, "RESET MASTER")
        wait_until_held()
        before = sql.status("Handler_prepare")
        in_background(server, "INSERT INTO t VALUES (-1, '')")
        wait_for(lambda: sql.status("Handler_prepare") > before + 1)
        sql("DO SLEEP(0.2)")
        server.send_signal(signal.SIGKILL)
    server.wait_for_exit()
    sql = server.start(DURABLE)
    assert "Found 1 prepared transaction" in server.log_tail()
    assert len(log_names(sql)) == logs_left
    assert sql.value("SELECT COUNT(*) FROM t FOR UPDATE") == 3
    assert not (server.datadir / "log.resetting").exists()


@pytest.mark.parametrize("torn", [bytes(13), b"./log.00", b"./lo" + bytes(9), bytes(9) + b"004\n"])
def test_the_index_is_never_left_with_a_hole(new_server, torn):
    server = new_server()
    index = server.datadir / "log.index"
    sql = start_with_rows(server, DURABLE, rows=0)
    sql("FLUSH BINARY LOGS")
    with index.open() as before_purge:
        wait_for(lambda: sql("PURGE BINARY LOGS TO 'log.000002'") or "01" not in index.read_text())
        assert before_purge.read() == "./log.000001\n./log.000002\n"
    sql("FLUSH BINARY LOGS")
    server.kill()
    index.write_bytes(index.read_bytes() + torn)
    logs = server.start(DURABLE)("SHOW BINARY LOGS")
    assert [name for name, _ in logs] == ["log.000002", "log.000003", "log.000004"]


EDITS = {
    "no-last-newline": lambda text: text.rstrip(),
    "windows": lambda text: codecs.BOM_UTF8 + text.replace(b"\n", b"\r\n"),
    "blanks": lambda text: text.replace(b"\n", b" \n\n"),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_index_hides_no_log_from_a_replica(new_server, edit):
    server = new_server()
    server.listen_on_loopback()
    sql = start_with_rows(server, DURABLE, rows=3)
    sql("FLUSH BINARY LOGS")
    sql("DELETE FROM t WHERE id = 0")
    server.stop()
    index = server.datadir / "log.index"
    index.write_bytes(EDITS[edit](index.read_bytes()))
    sql = server.start(DURABLE)
    assert log_names(sql) == ["log.000001", "log.000002", "log.000003"]
    assert replicate(new_server, server, sql)("CHECKSUM TABLE t") == sql("CHECKSUM TABLE t")


def test_nor_from_recovery(new_server):
    server = new_server()
    log, whole = crash_with_a_lost_tail(server)
    log.with_suffix(".index").write_text("./log.000001")
    server.start(CARRYING)
    assert log.read_bytes() == whole


def test_nor_does_an_edited_index_of_relay_logs(new_server):
    primary, replica = new_server(), new_server(name="replica")
    primary.listen_on_loopback()
    sql = start_with_rows(primary, DURABLE, rows=3)
    options = ["--server-id=2", "--relay-log=relay", "--skip-slave-start"]
    with replica.running(options) as follower:
        replication.attach(follower, primary)
        replication.catch_up(follower, sql)
    index = replica.datadir / "relay.index"
    before = index.read_text()
    index.write_text(before.rstrip())
    replica.start(options)
    assert index.read_text().startswith(before)


def test_an_index_that_is_not_text_is_refused(new_server):
    server = new_server()
    index = server.datadir / "log.index"
    index.write_text("./log.000001\n", encoding="utf-16")
    with pytest.raises(Stop, match=r"Line 1 of the index file .* Save the file as UTF-8"):
        server.start(DURABLE)
    assert index.read_text(encoding="utf-16") == "./log.000001\n"


def test_a_second_server_leaves_the_logs_alone(new_server, tmp_path):
    first, folder = new_server(), tmp_path / "logs"
    folder.mkdir()
    options = [*PREALLOCATING, "--binlog-in-redo", f"--log-bin={folder / 'log'}"]
    sql = start_with_rows(first, options)
    wait_for(lambda: sql.status("Binlog_preallocate_bytes_written") > 2 << 20)
    before = {path: path.read_bytes() for path in folder.glob("log.*")}
    # With an index of its own, only the lock shows the first.
    rivals = {"same": [], "own-index": [f"--log-bin-index={tmp_path / 'own'}"]}
    servers = [new_server(name=name) for name in rivals]
    for server, extra in zip(servers, rivals.values(), strict=True):
        server.launch(options + extra)
    for server in servers:
        with pytest.raises(Stop, match="Another server is using the binary logs"):
            server.wait_until_ready()
    assert {path: path.read_bytes() for path in folder.glob("log.*")} == before
    assert servers[0].start([*DURABLE, f"--log-bin={folder / 'other'}"])("SHOW BINARY LOGS")


def test_so_it_does_those_of_a_server_that_takes_no_lock(new_server):
    server = new_server()
    with (server.datadir / "log.index").open("w"), pytest.raises(Stop, match="Another server"):
        server.start(DURABLE)
