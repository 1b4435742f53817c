# SPDX-License-Identifier: GPL-2.0-only
"""scripts/lockstep with its two servers."""

import re

from binlogs import run

from lib.command import REPOSITORY

# An option gives our server another answer, so the test needs no difference that could be mended.
SCRIPT = """
CREATE TABLE t (a INT);
CREATE OR REPLACE TABLE t (b INT);
INSERT INTO t (a) VALUES (@@max_connections);
SELECT a FROM t;
SELECT a + 1 FROM t;
DROP TABLE t;
CREATE TABLE t (at DATETIME(6) DEFAULT NOW(6));
INSERT INTO t VALUES ();
SELECT at FROM t;
SELECT missing FROM t;
SELECT UUID();
PREPARE;
"""


def test_a_difference_counts_once(build_dir, mysql57, tmp_path):
    (tmp_path / "a.sql").write_text(SCRIPT)
    (tmp_path / "b.sql").write_text("CREATE TABLE t (a INT); SELECT a FROM t;")
    result = run(
        *(REPOSITORY / "scripts" / "lockstep", "--build-dir", build_dir, "a.sql", "b.sql"),
        *("--mysqld=--max-connections=77", "--details=details", "--at-least=95", "--timeout=120"),
        cwd=tmp_path,
    )
    assert result.returncode == 1
    assert "88.89% agree, and 95.0% must" in result.stderr
    for report in result.stdout, (tmp_path / "details").read_text():
        assert "9 statements were compared" in report
        assert "2 5.7 does not know the syntax" in report
        assert "1 is not deterministic" in report
        assert re.findall(r"\w\.sql:\d+: .*", report) == ["a.sql:5: SELECT a FROM t"]
        assert re.search(r"5.7: +a = '151'\s+ours: a = '77'", report)
