# SPDX-License-Identifier: GPL-2.0-only
"""What one recovery leaves, the next must accept."""

import pytest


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
