# SPDX-License-Identifier: GPL-2.0-only
"""A torn page is repaired in its file, even if its doublewrite copy hides its tablespace."""

import pytest
from binlogs import encryption, overwrite

PAGE = 16384
ROOT = 3 * PAGE


@pytest.mark.parametrize(
    "table_options", ["ENCRYPTED=YES", "PAGE_COMPRESSED=1", "ENCRYPTED=YES PAGE_COMPRESSED=1"]
)
def test_a_torn_page_is_whole_at_later_starts(new_server, tmp_path, table_options):
    server = new_server()
    options = [*encryption(server, tmp_path), "--innodb-stats-persistent=OFF"]
    with server.running(options) as sql:
        sql(f"CREATE TABLE t (id INT PRIMARY KEY) {table_options}")
        sql("CREATE TABLE other (id INT PRIMARY KEY) ENCRYPTED=YES")
    sql = server.start(options)
    for table in "other", "t":
        sql(f"INSERT INTO {table} VALUES (1), (2)")
    sql("FLUSH TABLES other, t FOR EXPORT")
    server.kill()
    file = server.datadir / "test" / "t.ibd"
    written = file.read_bytes()[ROOT : ROOT + PAGE]
    overwrite(file, ROOT + 40, b"torn" * 10)

    with server.running(options):
        repaired = file.read_bytes()[ROOT : ROOT + PAGE]
    assert repaired[40:80] != b"torn" * 10 and repaired[:8] == written[:8]
    assert server.start(options)("SELECT * FROM t") == ((1,), (2,))
