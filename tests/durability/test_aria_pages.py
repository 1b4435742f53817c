# SPDX-License-Identifier: GPL-2.0-only
"""A power cut that tears a page of the accounts does not keep the server from starting."""

import signal

import pytest
from binlogs import in_background, overwrite, wait_for
from tracing import held_at

from lib.command import Stop

COPY = "outrider_aria_page"
PAGE = 8192


def kill_in_a_write(server, name="global_priv.MAI"):
    """Gives the file, where the page belongs in it, and the page."""
    server.start()("CREATE USER clerk@localhost")
    file = server.datadir / "mysql" / name
    with held_at(server, "pwrite64", file) as wait_until_held:
        session = in_background(server, "FLUSH TABLES mysql.global_priv")
        wait_until_held()
        server.send_signal(signal.SIGKILL)
    server.wait_for_exit()
    session.join()
    line, _, pages = (server.datadir / COPY).read_bytes().partition(b"\n")
    *head, offset = line.decode().split()
    assert head == [COPY, "1", name] and len(pages) == 2 * PAGE
    return file, int(offset), pages[PAGE:]


def tear(file, offset, page):
    """The checksum is in the last sector."""
    overwrite(file, offset, page[:-512])


@pytest.mark.parametrize("name", ["global_priv.MAI", "global_priv.MAD"])
def test_a_torn_page_is_restored(new_server, name):
    server = new_server()
    tear(*kill_in_a_write(server, name))
    with server.running() as sql:
        assert sql("SELECT Host FROM mysql.global_priv WHERE User = 'clerk'") == (("localhost",),)
        assert sql("CHECK TABLE mysql.global_priv")[-1][3] == "OK"
    assert f"restored a torn page of 'mysql/{name}'" in server.log.read_text()
    assert not (server.datadir / COPY).exists()


def test_control_without_the_copy_the_server_does_not_start(new_server):
    server = new_server()
    tear(*kill_in_a_write(server))
    (server.datadir / COPY).unlink()
    with pytest.raises(Stop, match="Aria"):
        server.start()


def test_an_old_copy_changes_nothing(new_server):
    server = new_server()
    kill_in_a_write(server)
    copy = (server.datadir / COPY).read_bytes()
    with server.running() as sql:
        sql("CREATE USER later@localhost")
    (server.datadir / COPY).write_bytes(copy)
    assert server.start()("SELECT Host FROM mysql.global_priv WHERE User = 'later'")
    assert "restored" not in server.log.read_text()


def test_a_copy_from_a_later_release_is_named(new_server):
    server = new_server()
    (server.datadir / COPY).write_text(f"{COPY} 2\n")
    with pytest.raises(Stop, match=f"{COPY} is damaged, or from a later release"):
        server.start()


@pytest.mark.parametrize(
    "statement, trace",
    [
        ("CREATE USER fresh", "SELECT 1 FROM mysql.global_priv WHERE User = 'fresh'"),
        ("GRANT SELECT ON fresh.* TO clerk", "SELECT 1 FROM mysql.db WHERE Db = 'fresh'"),
        (
            "SET PASSWORD FOR clerk = PASSWORD('fresh')",
            "SELECT 1 FROM mysql.user WHERE Password = PASSWORD('fresh')",
        ),
        ("CREATE PROCEDURE fresh() DO 1", "SELECT 1 FROM mysql.proc WHERE name = 'fresh'"),
        ("ALTER PROCEDURE p COMMENT 'fresh'", "SELECT 1 FROM mysql.proc WHERE comment = 'fresh'"),
    ],
)
@pytest.mark.parametrize("is_on", [True, False], ids=["on", "control"])
def test_a_logged_statement_has_been_committed(new_server, statement, trace, is_on):
    server = new_server()
    options = ["--log-bin=bin", "--sync-binlog=1", f"--binlog-sync-definitions={is_on:d}"]
    sql = server.start(options)
    sql("CREATE USER clerk")
    sql("CREATE PROCEDURE p() DO 1")
    log = server.datadir / "bin.000001"
    before = log.stat().st_size
    with held_at(server, "fdatasync,fsync", log):
        session = in_background(server, statement)
        wait_for(lambda: log.stat().st_size > before)
        server.send_signal(signal.SIGKILL)
    server.wait_for_exit()
    session.join()
    assert bool(server.start(options)(trace)) == is_on
