# SPDX-License-Identifier: GPL-2.0-only
"""gh-ost and go-mysql, which come through Go's module proxy."""

from pathlib import Path

from installed import succeed

from rig import topology
from rig.server import LOOPBACK
from rig.topology import WriteLoad


def build(module, package, folder):
    program, home = folder / "program", Path(__file__).parent / module
    succeed("go", "build", "-buildvcs=false", "-o", program, package, cwd=home)
    return program


def test_gh_ost_alters_a_table_under_load(ours, mysql, tmp_path, cleanup):
    program = build("gh-ost", "github.com/github/gh-ost/go/cmd/gh-ost", tmp_path)
    mysql.follow(ours)
    ours.sql("GRANT ALL ON *.* TO migrator@%s IDENTIFIED BY 'pw'", LOOPBACK)
    load = WriteLoad(ours.sql, 1, has_only_rows=True)
    load.start(ours.server)
    cleanup.callback(load.stop)
    load.wait_for_commits(200)
    succeed(
        program,
        *(f"--host={LOOPBACK}", f"--port={ours.server.port}", "--user=migrator", "--password=pw"),
        *("--database=test", "--table=orders", "--alter=ADD INDEX (at)", "--chunk-size=10"),
        # Otherwise it connects to the name that the server gives its own host.
        *("--aliyun-rds", "--allow-on-master", "--ok-to-drop-table", "--execute"),
        "--serve-socket-file=control",
        cwd=tmp_path,
    )
    load.wait_for_commits(20)
    load.stop()
    load.settle(ours.sql)
    assert "KEY `at`" in ours.sql("SHOW CREATE TABLE orders")[0][1]
    assert ours.sql("SELECT COUNT(*) FROM orders WHERE doc->'$.paid' IS NULL") == ((0,),)
    mysql.require_same_as(ours)


def test_go_mysql_resumes_across_a_promotion(mysql, ours, tmp_path):
    reader = build("go", ".", tmp_path)

    def read(member, known, count):
        lines = succeed(reader, str(member.server.port), known, str(count)).splitlines()
        *rows, reached = (line for line in lines if "[info]" not in line)
        return rows, reached

    ours.follow(mysql)
    mysql.sql("CREATE TABLE t (id INT KEY, j JSON)")
    start = mysql.executed()
    insert = "INSERT INTO t VALUES ({0}, JSON_ARRAY({0}, 'x'))".format
    mysql.sql(insert(1))
    mysql.sql(insert(2))
    before, known = read(mysql, start, 1)
    topology.catch_up(ours.sql, mysql.sql)
    ours.sql("STOP SLAVE")
    ours.sql("FLUSH BINARY LOGS")
    ours.sql(insert(3))
    after, known = read(ours, known, 2)
    assert before + after == [f'{row} [{row},"x"]' for row in (1, 2, 3)]
    assert known == ours.executed().replace("\n", "")
