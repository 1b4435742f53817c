"""A data directory of the 10.11 build, opened by the build of a later series."""

import pytest
from installed import succeed

from lib.command import REPOSITORY
from lib.tree import Tree
from rig import dataset
from rig.loads import DURABLE, IN_REDO, PREALLOCATE
from rig.server import Server

OPTIONS = [*DURABLE, *PREALLOCATE.options, *IN_REDO.options]
EARLIER = REPOSITORY / "build"
ROWS = 30_000


def contents(sql):
    return sql("SELECT COUNT(*), SUM(CRC32(CONCAT_WS(',', id, a, grp, c, pad))) FROM t")


def test_it_takes_over_after_a_clean_shutdown(request, build_dir, tmp_path, cleanup):
    if Tree(build_dir).release().startswith("10.11.") or not (EARLIER / "outrider").exists():
        pytest.skip("NOT TESTED: this needs a later series' build, and 10.11's in build/")
    old = Server(EARLIER, "release", tmp_path / "data")
    old.create()
    with old.running(OPTIONS) as sql:
        dataset.load(sql, ROWS)
        sql("DELETE FROM t WHERE id = 7")
        assert sql.status("Binlog_in_redo_groups_carried") > 0
        expected, position = contents(sql), sql.value("SELECT @@gtid_binlog_pos")

    new = Server(build_dir, request.config.getoption("variant"), old.datadir)
    cleanup.callback(new.kill)
    sql = new.start(OPTIONS)
    assert contents(sql) == expected and sql.value("SELECT @@gtid_binlog_pos") == position
    assert sql.status("Innodb_prefetch_pages_requested") > 0
    succeed(*new.client("mariadb-upgrade"))
    sql("DELETE FROM t WHERE id = 8")
    assert sql.status("Binlog_in_redo_groups_carried") > 0
    expected = contents(sql)

    new.kill()
    sql = new.start(OPTIONS)
    assert contents(sql) == expected and sql("CHECK TABLE t")[0][3] == "OK"
