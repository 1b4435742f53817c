# SPDX-License-Identifier: GPL-2.0-only
"""The commands of docs/mysql5.md, as they are written."""

import shlex

from binlogs import run
from runbook import PREAMBLE, blocks

from rig.server import LOOPBACK
from rig.topology import WriteLoad


def attempt(heading, primary, replica):
    """Only a socket admits root, so the stand-in for the client finds that by the port."""
    sockets = " ".join(f"[{x.server.port}]={x.server.socket}" for x in (primary, replica))
    program = shlex.quote(primary.site.mysql.own_client("mysql")[0])
    setting = f"""
        declare -A sockets=({sockets})
        mysql() {{ {program} --no-defaults -uroot --socket="${{sockets[${{2#*=}}]}}" "${{@:3}}"; }}
        PRIMARY={LOOPBACK} REPLICA={LOOPBACK} PASSWORD=pw
        PRIMARY_PORT={primary.server.port} REPLICA_PORT={replica.server.port}
    """
    page = blocks("mysql5.md")
    return run("bash", "-c", setting + page[PREAMBLE] + page[heading], timeout=120)


def follow_page(heading, primary, replica):
    result = attempt(heading, primary, replica)
    assert result.returncode == 0, result.stderr


def test_there_and_back(new_member):
    first, second = new_member().on_mysql(), new_member().on_mysql("--super-read-only=0")
    second.follow(first)
    load = WriteLoad(first.sql, 1, has_only_rows=True)
    load.start(first.server)
    load.wait_for_commits(50)
    follow_page("Swap a replica", first, second)
    assert second.server.wait_for_exit() == 0
    second.on_outrider("--super-read-only")
    for primary, replica in (first, second), (second, first):
        load.wait_for_commits(50)
        follow_page("Watch it", primary, replica)
        load.stop()
        follow_page("Promote it", primary, replica)
        assert primary.sql.value("SELECT @@super_read_only") == 1
        load.start(replica.server)
    load.stop()
    second.require_same_as(first)

    second.sql("SET GLOBAL read_only = 0")
    second.sql("CREATE TABLE errant (a INT)")
    assert attempt("Watch it", first, second).returncode == 1
