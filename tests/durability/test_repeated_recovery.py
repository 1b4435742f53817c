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
