# SPDX-License-Identifier: GPL-2.0-only
"""A DBA can see which Outrider runs, and which of its features are at work."""

import re

import pytest

from lib.checkout import REVISION
from lib.tree import Tree

DURABLE = ["--log-bin=log", "--sync-binlog=1", "--binlog-in-redo"]
GTIDS = ["--mysql-compat=5.7", "--gtid-mode=ON", "--enforce-gtid-consistency=ON"]
SWITCHES = {
    "prefetch": ("--innodb-prefetch-pages=0", "innodb_prefetch_pages is 0"),
    "planning from node pages": (
        "--innodb-range-estimator=leaves",
        "innodb_range_estimator is not nodes",
    ),
    "skipping needless dives": (
        "--innodb-skip-needless-dives=OFF",
        "innodb_skip_needless_dives is OFF",
    ),
    "one sync a commit": ("--binlog-in-redo=OFF", "binlog_in_redo is OFF"),
    "preallocation of the binary log": ("--binlog-preallocate=OFF", "binlog_preallocate is OFF"),
    "filling a new redo log with zeros": (
        "--innodb-log-file-zero-fill=OFF",
        "innodb_log_file_zero_fill is OFF",
    ),
    "syncing of definitions": ("--binlog-sync-definitions=OFF", "binlog_sync_definitions is OFF"),
    "5.7 mode": ("--mysql-compat=OFF", "mysql_compat is OFF"),
    "logging of MySQL's GTIDs": ("--mysql-compat=OFF", "it needs 5.7 mode"),
}


def test_a_server_names_its_revision_and_its_release(new_server, build_dir):
    assert dict(new_server().start()("SHOW STATUS LIKE 'Outrider%'")) == {
        "Outrider_revision": str(REVISION),
        "Outrider_upstream_release": Tree(build_dir).release(),
    }


def reported(server):
    """For each feature, why it is not active, or nothing."""
    line = r"(?m)Outrider: (.*) is (?:active|not active, because (.*))$"
    return dict(re.findall(line, server.log.read_text()))


def test_the_log_names_each_active_feature(new_server):
    server = new_server()
    server.start([*DURABLE, "--binlog-preallocate", "--log-slave-updates", *GTIDS])
    assert reported(server) == dict.fromkeys(SWITCHES, "")


def test_the_log_names_the_switch_of_each_idle_feature(new_server):
    server = new_server()
    server.start([option for option, _ in SWITCHES.values()])
    assert reported(server) == {feature: why for feature, (_, why) in SWITCHES.items()}


@pytest.mark.parametrize(
    "options, feature, why",
    [
        ([], "prefetch", ""),
        (DURABLE, "one sync a commit", ""),
        (["--binlog-in-redo"], "one sync a commit", "there is no binary log"),
        ([*DURABLE, "--sync-binlog=0"], "one sync a commit", "sync_binlog is not 1"),
        (["--mysql-compat=5.7"], "logging of MySQL's GTIDs", "gtid_mode is OFF"),
    ],
)
def test_the_log_says_what_else_a_feature_lacks_if_anything(new_server, options, feature, why):
    server = new_server()
    server.start(options)
    assert reported(server)[feature] == why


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
