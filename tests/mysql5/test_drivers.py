# SPDX-License-Identifier: GPL-2.0-only
"""Real drivers log in to a sha256_password account that 5.7 made, and use 5.7's SQL."""

import shutil
from pathlib import Path

import installed
import pymysql
import pytest

DRIVERS = Path(__file__).parent / "drivers"
CONNECTOR = "com.mysql:mysql-connector-j:8.0.33"
PASSWORD = "a password of more than thirty-two bytes"
QUERY = (
    "SELECT CONCAT_WS(' ', j->>'$.s', id, @@transaction_isolation) AS offset FROM t"
    " WHERE j->'$.n' > CAST(? AS JSON) ORDER BY j->'$.n' LIMIT 1"
)


def succeed(program, *arguments, **options):
    if not shutil.which(program):
        pytest.skip(f"NOT TESTED: this needs {program}, which scripts/test installs")
    return installed.succeed(program, *arguments, **options).strip()


def with_pymysql(port, _):
    connection = pymysql.connect(
        host="127.0.0.1", port=port, user="app", password=PASSWORD, database="test"
    )
    with connection, connection.cursor() as cursor:
        cursor.execute("SET SESSION transaction_isolation = 'READ-COMMITTED'")
        cursor.execute(QUERY.replace("?", "%s"), ["9"])
        return cursor.fetchone()[0]


def with_java(port, folder):
    copy = ["dependency:copy", f"-Dartifact={CONNECTOR}", f"-DoutputDirectory={folder}"]
    succeed("mvn", "--quiet", "--batch-mode", *copy, cwd=folder)
    (jar,) = folder.glob("*.jar")
    return succeed("java", "-cp", jar, DRIVERS / "Query.java", str(port), PASSWORD, QUERY)


def with_go(port, _):
    return succeed("go", "run", "-buildvcs=false", ".", str(port), PASSWORD, QUERY, cwd=DRIVERS)


@pytest.mark.parametrize("query", [with_pymysql, with_java, with_go])
def test_a_driver(site, tmp_path, query):
    site.prepare(
        f"CREATE USER app IDENTIFIED WITH sha256_password BY '{PASSWORD}'",
        "GRANT SELECT ON test.* TO app",
        "CREATE TABLE t (id INT, j JSON)",
        "INSERT INTO t SELECT n, JSON_OBJECT('n', n, 's', 'ok') FROM"
        " (SELECT 100 n UNION SELECT 9 UNION SELECT 20) numbers",
    )
    site.ours.listen_on_loopback()
    site.take_over()
    assert query(site.ours.port, tmp_path) == "ok 20 READ-COMMITTED"
