# SPDX-License-Identifier: GPL-2.0-only
"""A DBA can see which Outrider runs, and which of its features are at work."""

import pytest

from lib.checkout import REVISION
from lib.tree import Tree

DURABLE = ["--log-bin=log", "--sync-binlog=1", "--binlog-in-redo"]


def test_a_server_names_its_revision_and_its_release(new_server, build_dir):
    assert dict(new_server().start()("SHOW STATUS LIKE 'Outrider%'")) == {
        "Outrider_revision": str(REVISION),
        "Outrider_upstream_release": Tree(build_dir).release(),
    }


@pytest.mark.parametrize(
    "options, line",
    [
        ([], "prefetch is active"),
        (["--innodb-prefetch-pages=0"], "prefetch is not active, because innodb_prefetch_pages"),
        (["--binlog-in-redo"], "one sync a commit is not active, because there is no binary log"),
        ([*DURABLE, "--sync-binlog=0"], "one sync a commit is not active, because sync_binlog"),
        (DURABLE, "one sync a commit is active"),
    ],
)
def test_the_log_says_whether_a_feature_is_active(new_server, options, line):
    server = new_server()
    server.start(options)
    assert f"Outrider: {line}" in server.log.read_text()


def test_performance_schema_sees_carried_writes(new_server):
    sql = new_server().start([*DURABLE, "--performance-schema"])
    sql("CREATE TABLE t (a INT)")
    for n in range(50):
        sql("INSERT INTO t VALUES (%s)", n)
    assert sql.status("Binlog_in_redo_groups_carried") == 50
    name, size = sql("SHOW MASTER STATUS")[0][:2]
    written = sql.value(
        "SELECT sum_number_of_bytes_write FROM performance_schema.file_summary_by_instance"
        " WHERE file_name LIKE %s",
        f"%/{name}",
    )
    assert written == size
