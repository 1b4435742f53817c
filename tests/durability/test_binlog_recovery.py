# SPDX-License-Identifier: GPL-2.0-only
"""The end of a crashed binary log, in the server's recovery and in the offline tool."""

import pytest
from binlogs import (
    DURABLE,
    KEY,
    NO_SPILL,
    PREALLOCATING,
    active_log,
    encryption,
    fill_up,
    in_background,
    overwrite,
    replicate,
    start_with_rows,
    trim_tool,
    wait_for,
    wait_for_zeros,
)

from lib.command import Stop

AS_STOCK = [*DURABLE, "--binlog-trim-torn-tail=OFF"]


def crash_with_a_hole(server, options):
    """Leaves a last transaction whose end was written without its middle."""
    sql = start_with_rows(server, options)
    log, sound_end = wait_for_zeros(server, sql)
    sql("INSERT INTO t VALUES (-1, REPEAT('y', 20000))")
    server.kill()
    overwrite(log, sound_end // 4096 * 4096 + 8192, bytes(4096))
    return log, sound_end


@pytest.mark.parametrize("algorithm", [None, "aes_cbc", "aes_ctr"])
@pytest.mark.parametrize("offline", [False, True])
def test_a_torn_overwrite_is_cut(new_server, tmp_path, algorithm, offline):
    server = new_server()
    server.listen_on_loopback()
    encrypted = encryption(server, tmp_path, algorithm) if algorithm else []
    log, sound_end = crash_with_a_hole(server, PREALLOCATING + encrypted)
    before = log.read_bytes()

    if offline:
        keys = [f"--key-file={tmp_path / 'keys'}"] if algorithm else []
        assert f"position {sound_end}," in trim_tool(server, "--check", *keys, log).stdout
        assert log.read_bytes() == before
        assert trim_tool(server, *keys, log).returncode == 0
    sql = server.start((AS_STOCK if offline else DURABLE) + encrypted)

    assert log.read_bytes() == before[:sound_end]
    assert log.with_suffix(".torn-000001").read_bytes() == before[sound_end:].rstrip(b"\0")
    assert sql.status("Binlog_tail_bytes_trimmed") == (0 if offline else len(before) - sound_end)
    assert [name for name, _ in sql("SHOW BINARY LOGS")] == ["log.000001", "log.000002"]
    sql("DELETE FROM t WHERE id = 0")
    assert replicate(new_server, server, sql).value("SELECT COUNT(*) FROM test.t") == 49


@pytest.mark.parametrize("trims", [True, False])
def test_a_kill_while_the_disk_is_full(new_disk, new_server, trims):
    disk = new_disk(size_mib=64)
    server = new_server()
    server.listen_on_loopback()
    options = [*(DURABLE if trims else AS_STOCK), f"--log-bin={disk.files / 'log'}", NO_SPILL]
    sql = start_with_rows(server, options)
    ballast = fill_up(disk.files)
    in_background(server, "INSERT INTO t VALUES (-1, REPEAT('y', 8000000))")
    wait_for(lambda: "Disk is full" in server.log_tail())
    server.kill()
    ballast.unlink()

    sql = server.start(options)
    sql("DELETE FROM t WHERE id = 0")
    if trims:
        assert replicate(new_server, server, sql)("CHECKSUM TABLE test.t") == sql(
            "CHECKSUM TABLE t"
        )
    else:
        with pytest.raises(Stop, match="1236"):
            replicate(new_server, server, sql)


@pytest.mark.parametrize("damage", [bytes(4096), b"\xff"], ids=["lost-block", "changed-byte"])
def test_deep_damage_is_reported_and_nothing_is_cut(new_server, damage):
    server = new_server()
    log, _ = wait_for_zeros(server, start_with_rows(server, PREALLOCATING))
    server.kill()
    overwrite(log, 8192, damage)
    before = log.read_bytes()

    with pytest.raises(Stop, match=r"log.000001' is damaged at position \d+"):
        server.start(PREALLOCATING)
    refusal = trim_tool(server, log)
    assert refusal.returncode == 1 and "is damaged at position" in refusal.stderr
    assert log.read_bytes() == before
    assert not log.with_suffix(".000002").exists()

    assert trim_tool(server, "--cut-at-damage", log).returncode == 0
    kept = log.read_bytes() + log.with_suffix(".torn-000001").read_bytes()
    assert kept == before.rstrip(b"\0")
    server.start(PREALLOCATING)


def test_without_sync_binlog_damage_does_not_stop_the_start(new_server):
    server = new_server()
    options = [*DURABLE, "--sync-binlog=0"]
    log, end = active_log(server, start_with_rows(server, options))
    server.kill()
    overwrite(log, 8192, bytes(4096))
    server.start(options)
    assert "is damaged at position" in server.log_tail()
    assert log.stat().st_size == end


def test_nor_does_it_if_sync_binlog_was_lowered_meanwhile(new_server):
    server = new_server()
    sql = server.start(DURABLE)
    sql("SET GLOBAL sync_binlog = 0")
    sql("CREATE TABLE t (text TEXT)")
    for _ in range(9):
        sql("INSERT INTO t VALUES (REPEAT('x', 2000))")
    sql("FLUSH ENGINE LOGS")
    server.kill()
    overwrite(server.datadir / "log.000001", 8192, bytes(4096))
    server.start(DURABLE)
    assert "is damaged at position" in server.log_tail()


@pytest.mark.parametrize("statement", ["RESET MASTER", "PURGE BINARY LOGS TO 'log.000002'"])
def test_what_was_cut_is_deleted_with_its_log(new_server, statement):
    server = new_server()
    log, _ = crash_with_a_hole(server, PREALLOCATING)
    sql = server.start(DURABLE)
    assert log.with_suffix(".torn-000001").exists()
    sql(statement)
    assert not log.with_suffix(".torn-000001").exists()


def test_the_tool_spares_a_running_server_and_other_files(new_server, tmp_path):
    server = new_server()
    log, end = wait_for_zeros(server, start_with_rows(server, PREALLOCATING))
    assert "Stop the server first" in trim_tool(server, log).stderr
    assert log.stat().st_size > end
    server.stop()
    assert "closed properly" in trim_tool(server, log).stdout
    for path, complaint in [
        (log.with_suffix(".index"), "not a binary log"),
        (tmp_path / "absent", "No such file"),
        (tmp_path, "Is a directory"),
    ]:
        answer = trim_tool(server, path)
        assert answer.returncode == 1 and complaint in answer.stderr


def test_the_tool_needs_the_right_key(new_server, tmp_path):
    server = new_server()
    log, end = crash_with_a_hole(server, PREALLOCATING + encryption(server, tmp_path))
    before = log.read_bytes()
    keys = tmp_path / "other-keys"
    assert "is encrypted" in trim_tool(server, log).stderr
    for text, complaint in (f"1;{KEY[::-1]}", "is encrypted"), (f"2;{KEY}\n1;abc", "has no line"):
        keys.write_text(text)
        assert complaint in trim_tool(server, f"--key-file={keys}", log).stderr
    assert log.read_bytes() == before
    keys.write_text(f"\ufeff# keys\r\n11;{KEY[::-1]}\r\n 1;{KEY.upper()} \r\n")
    assert trim_tool(server, f"--key-file={keys}", log).returncode == 0
    assert log.stat().st_size == end
