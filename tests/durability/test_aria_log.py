# SPDX-License-Identifier: GPL-2.0-only
"""A power cut in a write to Aria's log damages no account and no routine."""

import os
import shutil
import signal

import pytest
from binlogs import in_background, overwrite
from tracing import held_at, traced

from lib.command import Stop

SECTOR = 512
PAGE = 8192
TEXT = "x" * 1500
CHANGES = {
    "account": (
        "SET PASSWORD FOR clerk = PASSWORD('new')",
        "SELECT HEX(Priv) FROM mysql.global_priv WHERE User = 'clerk'",
    ),
    "routine": (
        f"ALTER PROCEDURE p COMMENT '{TEXT}'",
        "SELECT body, comment FROM mysql.proc WHERE name = 'p'",
    ),
}


def log_of(server):
    return max(server.datadir.glob("aria_log.0*"))


def room_in_last_page(server):
    page = log_of(server).read_bytes()[-PAGE:]
    return PAGE - len(page.rstrip(b"\xff"))


def prepare(server, options):
    sql = server.start(["--aria-checkpoint-interval=0", *options])
    sql(f"CREATE USER clerk IDENTIFIED BY 'old' REQUIRE SUBJECT '{TEXT[:SECTOR]}'")
    sql("CREATE PROCEDURE p() SELECT 'body'")
    while room_in_last_page(server) < PAGE - 4 * SECTOR:
        sql("SET PASSWORD FOR clerk = PASSWORD('old')")
    return sql


def rows_after_each_tear(server, statement, query):
    """Cuts the statement at its first sync, and loses each written sector in turn."""
    log = log_of(server)
    before = log.read_bytes()
    with held_at(server, "fdatasync", log) as wait_until_held:
        session = in_background(server, statement)
        wait_until_held()
        server.send_signal(signal.SIGKILL)
    server.wait_for_exit()
    session.join()
    after = log.read_bytes()
    sectors = [slice(at, at + SECTOR) for at in range(0, len(before), SECTOR)]
    written = [x for x in sectors if before[x] != after[x]]
    assert len(written) > 1
    crashed = shutil.copytree(server.datadir, server.datadir.with_name("crashed"))
    for lost in written:
        shutil.rmtree(server.datadir)
        shutil.copytree(crashed, server.datadir)
        overwrite(log, lost.start, before[lost])
        try:
            with server.running() as sql:
                yield sql(query)
        except Stop:
            yield "no start"


@pytest.mark.parametrize(
    "change, is_on",
    [("account", True), ("routine", True), ("account", False)],
    ids=["account", "routine", "control"],
)
def test_a_torn_record_is_not_replayed(new_server, change, is_on):
    server = new_server()
    statement, query = CHANGES[change]
    old = prepare(server, [f"--binlog-sync-definitions={is_on:d}"])(query)
    found = list(rows_after_each_tear(server, statement, query))
    assert all(rows == old for rows in found) == is_on


def log_calls(server, sql, statement):
    """Each write to the log as its length, and each sync as None."""
    with traced(server, "-P", log_of(server), "-e", "trace=pwrite64,fsync,fdatasync") as trace:
        sql(statement)
        # The tracer has written the statement's calls before the next one can end.
        sql("DO SLEEP(0.1)")
    lines = [line for line in trace.read_text().splitlines() if "aria_log" in line]
    return [int(line.rpartition("= ")[2]) if "pwrite64" in line else None for line in lines]


def test_one_byte_follows_the_sync_and_then_the_new_pages(new_server):
    server = new_server()
    sql = prepare(server, [])
    room = room_in_last_page(server)
    calls = log_calls(server, sql, f"ALTER PROCEDURE p COMMENT '{TEXT * 8}'")
    assert calls[0] > room - SECTOR and calls[1:4] == [None, 1, None]
    assert calls[4] % PAGE == 0 and calls[5] is None
    server.kill()
    assert server.start().value("SELECT comment FROM mysql.proc WHERE name = 'p'") == TEXT * 8


def test_a_commit_to_another_aria_table_has_one_sync(new_server):
    server = new_server()
    sql = prepare(server, [])
    sql("CREATE TABLE t (a TEXT) ENGINE=Aria TRANSACTIONAL=1")
    sql("INSERT INTO t VALUES ('')")
    assert log_calls(server, sql, f"INSERT INTO t VALUES ('{TEXT}')")[1:] == [None]


@pytest.mark.parametrize("lost", [PAGE // 2, PAGE])
def test_an_unfinished_record_at_the_end_costs_no_later_account(new_server, lost):
    server = new_server()
    prepare(server, [])(f"ALTER PROCEDURE p COMMENT '{TEXT * 8}'")
    server.kill()
    log = log_of(server)
    # The record that starts in the page before loses its end.
    os.truncate(log, log.stat().st_size - lost)
    server.start()("CREATE USER later")
    server.kill()
    assert server.start()("SELECT 1 FROM mysql.global_priv WHERE User = 'later'")


def test_the_record_of_a_new_table_is_guarded(new_server):
    server = new_server()
    sql = prepare(server, [])
    calls = log_calls(server, sql, "CREATE TABLE mysql.t (a INT) ENGINE=Aria TRANSACTIONAL=1")
    assert calls[1:4] == [None, 1, None]
