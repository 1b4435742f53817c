# SPDX-License-Identifier: GPL-2.0-only
"""A log's new length is synced with fsync, since a reader can make ext4's fdatasync miss it."""

import re

import pytest
from binlogs import (
    CARRYING,
    DURABLE,
    PREALLOCATING,
    start_with_rows,
    wait_for,
)
from tracing import thread_of, traced

from rig import replication

INSERT = "INSERT INTO t VALUES (-1, '')"
SYNCS = ["-e", "trace=fsync,fdatasync"]


def calls_on(trace, name):
    return re.findall(rf"(\w+)\(\d+<[^>]*/{re.escape(name)}>", trace.read_text())


@pytest.mark.parametrize(
    "statement, file",
    [
        (INSERT, "log.000001"),
        ("CREATE TABLE u (n INT)", "log.000001"),
        ("FLUSH BINARY LOGS", "log.000001"),
        ("FLUSH BINARY LOGS", "log.index"),
    ],
)
def test_a_statement_syncs_the_length(new_server, statement, file):
    server = new_server()
    sql = start_with_rows(server, DURABLE, rows=0)
    with traced(server, *SYNCS, thread=thread_of(sql)) as trace:
        sql(statement)
    assert calls_on(trace, file)[-1] == "fsync"


def test_carried_commits_get_theirs_in_the_background(new_server):
    server = new_server()
    sql = start_with_rows(server, CARRYING, rows=1)
    wait_for(lambda: sql.status("Binlog_in_redo_background_syncs") == 1)
    with traced(server, *SYNCS) as trace:
        sql(INSERT)
        wait_for(lambda: sql.status("Binlog_in_redo_background_syncs") == 2)
    assert calls_on(trace, "log.000001") == ["fsync"]


@pytest.mark.parametrize("size, call", [(10, "fdatasync"), (4 << 20, "fsync")])
def test_only_a_commit_over_zeros_does_without(new_server, size, call):
    server = new_server()
    sql = start_with_rows(server, PREALLOCATING, rows=1)
    wait_for(lambda: sql.status("Binlog_preallocate_bytes_written"))
    with traced(server, *SYNCS, thread=thread_of(sql)) as trace:
        sql("INSERT INTO t VALUES (-1, REPEAT('x', %s))", size)
    assert calls_on(trace, "log.000001") == [call]


def test_a_replica_syncs_the_length_of_its_relay_log(new_server):
    server, replica = new_server(), new_server(name="replica")
    server.listen_on_loopback()
    sql = start_with_rows(server, DURABLE, rows=1)
    follower = replica.start(["--server-id=2", "--relay-log=relay", "--sync-relay-log=1"])
    replication.attach(follower, server)
    replication.catch_up(follower, sql)
    active = (replica.datadir / "relay.index").read_text().split("/")[-1].strip()
    with traced(replica, *SYNCS) as trace:
        sql(INSERT)
        replication.catch_up(follower, sql)
        follower("STOP SLAVE")
    assert set(calls_on(trace, active)) == {"fsync"}
