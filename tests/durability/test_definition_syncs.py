# SPDX-License-Identifier: GPL-2.0-only
"""DDL syncs the folders that it changes before it is in the binary log."""

import re

import pytest
from binlogs import DURABLE, start_with_rows
from tracing import traced


@pytest.mark.parametrize("switch", ["ON", "OFF"])
def test_the_folder_is_synced_between_its_change_and_the_log(new_server, switch):
    server = new_server()
    sql = start_with_rows(server, [*DURABLE, f"--binlog-sync-definitions={switch}"], rows=1)
    for statement, folder in [
        ("RENAME TABLE t TO u", "test"),
        ("ALTER TABLE u ADD n INT", "test"),
        ("DROP TABLE u", "test"),
        ("CREATE DATABASE d", "data"),
        ("DROP DATABASE d", "data"),
    ]:
        with traced(server, "-e", "trace=fdatasync,/^(rename|unlink|mkdir|rmdir)") as trace:
            sql(statement)
        before_log = trace.read_text().partition("log.000001>")[0]
        after_change = re.split(r'\.frm"|dir\("\./d', before_log)
        assert len(after_change) > 1, statement
        is_synced = bool(re.search(rf"fdatasync\(\d+<[^>]*/{folder}>", after_change[-1]))
        assert is_synced == (switch == "ON"), statement
    assert (sql.status("Binlog_definition_syncs") > 0) == (switch == "ON")
