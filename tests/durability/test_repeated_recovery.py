# SPDX-License-Identifier: GPL-2.0-only
"""What one recovery leaves, the next must accept."""

import signal

import pytest
from binlogs import in_background
from tracing import held_at


@pytest.mark.parametrize("page_kib", [1, 8])
def test_a_compressed_file_that_recovery_made_survives_another_crash(new_server, page_kib):
    server = new_server()
    sql = server.start()
    sql(f"CREATE TABLE t (id INT PRIMARY KEY) ROW_FORMAT=COMPRESSED KEY_BLOCK_SIZE={page_kib}")
    sql("INSERT INTO t VALUES (1)")
    server.kill()
    # A power cut can leave a new file empty.
    file = server.datadir / "test" / "t.ibd"
    file.write_bytes(b"")

    sql = server.start()
    sql("FLUSH TABLES t FOR EXPORT")
    sql("UNLOCK TABLES")
    sql("INSERT INTO t VALUES (2)")
    server.kill()
    assert file.stat().st_size == 64 * 1024

    assert server.start()("SELECT id FROM t") == ((1,), (2,))


def test_a_second_crash_while_recovery_finishes_an_alter(new_server):
    server = new_server()
    sql = server.start()
    sql("CREATE TABLE t (id INT PRIMARY KEY) SELECT 1 id")
    with held_at(server, "rename", "./test/t.ibd") as wait_until_held:
        alter = in_background(server, "ALTER TABLE t ADD added INT DEFAULT 2, ALGORITHM=COPY")
        wait_until_held()
        server.send_signal(signal.SIGKILL)
    server.wait_for_exit()
    alter.join()

    # Recovery drops the old table, and dies before it has removed the file.
    dying = ["-P", "./test/t.ibd", "-e", "inject=unlink:error=EIO:signal=KILL"]
    server.launch(under=["strace", "-f", "-o", "/dev/null", *dying])
    assert server.wait_for_exit(60) == -signal.SIGKILL

    assert server.start()("SELECT * FROM t") == ((1, 2),)


@pytest.mark.parametrize("new_name", ["a", "z"])
def test_a_checkpoint_between_a_rename_and_its_commit(request, new_server, new_name):
    if request.config.getoption("variant") != "debug":
        pytest.skip("NOT TESTED: this needs the debug build, which scripts/test --full uses")
    server = new_server()
    sql = server.start(["--debug-sync-timeout=60"])
    sql("CREATE TABLE t (id INT PRIMARY KEY) STATS_PERSISTENT=0 SELECT 1 id")
    pause = "SET debug_sync = 'after_innobase_rename_table SIGNAL renamed WAIT_FOR never'"
    rename = in_background(server, pause, f"RENAME TABLE t TO {new_name}")
    sql("SET debug_sync = 'now WAIT_FOR renamed'")
    sql("SET GLOBAL innodb_log_checkpoint_now = ON")
    server.kill()
    rename.join()
    assert (server.datadir / "test" / f"{new_name}.ibd").exists()

    assert server.start()("SELECT * FROM t") == ((1,),)
    assert f"{new_name}.ibd' back to" in server.log.read_text()
