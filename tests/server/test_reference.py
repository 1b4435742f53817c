"""docs/reference.md against the running server."""

import re

import pymysql
import pytest

from lib.command import REPOSITORY
from lib.listings import REFERENCE, documented_names
from rig.server import Server

ROW = re.compile(r"(?m)^\| `(\w+)` \| `(.*?)` \| (session|global|start) \|(?: `(.*?)`)? \|")


def names(sql, kind):
    return {name for name, _ in sql(f"SHOW {'GLOBAL' if kind == 'STATUS' else 'SESSION'} {kind}")}


def where_it_is_set(sql, name):
    for scope in "session", "global":
        try:
            sql(f"SET {scope} {name} = @@global.{name}")
            return scope
        except pymysql.OperationalError:
            pass
    return "start"


def test_the_page_tells_the_truth(new_server):
    rows = ROW.findall(REFERENCE.read_text())
    assert [row[0] for row in rows] == documented_names()["Variables"]
    shipped = (REPOSITORY / "support-files" / "outrider.cnf").read_text()
    settings = dict(re.findall(r"(?m)^(?:loose_)?(\w+) = (.*)", shipped))
    sql = new_server().start()
    values = dict(sql("SHOW GLOBAL VARIABLES"))
    for name, default, scope, in_our_file in rows:
        assert (values[name], where_it_is_set(sql, name)) == (default, scope), name
        assert settings.get(name, default) == (in_our_file or default), name
    assert set(documented_names()["Counters"]) <= names(sql, "STATUS")


@pytest.mark.usefixtures("stock_build")
def test_it_has_all_that_stock_lacks(new_server, new_stock, build_dir):
    # Whichever variant is tested, because a debug build has more.
    server = Server(build_dir, "release", new_server().datadir)
    with server.running(["--mysql-compat=5.7"]) as sql:
        ours = names(sql, "VARIABLES") | names(sql, "STATUS")
    with new_stock(server.datadir).running() as sql:
        theirs = names(sql, "VARIABLES") | names(sql, "STATUS")
    page = documented_names()
    assert theirs <= ours
    kinds = "Variables", "Variables in 5.7 mode", "Counters", "Counters in 5.7 mode"
    assert ours - theirs == {name for kind in kinds for name in page[kind]} - theirs
