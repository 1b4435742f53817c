# SPDX-License-Identifier: GPL-2.0-only
"""Statistics_time in the slow log, and the tools that read that log."""

import json
import re
import subprocess

import pytest

ENTRY = re.compile(
    r"^# Query_time: (\S+)  Lock_time: \S+  Rows_sent: \d+  Rows_examined: \d+"
    r"(?:  Statistics_time: (\d+\.\d{6}))?\n(?:#.*\n|use .*\n)*SET timestamp=\d+;\n(.*);$",
    re.MULTILINE,
)
# Thousands of ranges take a measurable time to plan, however fast the machine.
WHERE = f"WHERE a IN ({','.join(map(str, range(0, 6000, 2)))})"


class Logged:
    def __init__(self, server, sql, path):
        self.server, self.sql, self.path = server, sql, path

    def __call__(self, statement):
        """Runs it, and returns (text, query time, statistics time) of each new entry."""
        start = self.path.stat().st_size
        self.sql(statement)
        # A statement is logged after its answer is sent, but before the next one runs.
        self.sql("SET @sync = 1")
        found = ENTRY.findall(self.path.read_text()[start:])
        return [
            (text, float(total), float(planning) if planning else None)
            for total, planning, text in found
            if text != "SET @sync = 1"
        ]


@pytest.fixture(params=["one-thread-per-connection", "pool-of-threads"])
def logged(request, new_server, tmp_path):
    path = tmp_path / "slow.log"
    server = new_server()
    options = ["--slow-query-log", f"--slow-query-log-file={path}", "--long-query-time=0"]
    options += ["--log-slow-disabled-statements=", f"--thread-handling={request.param}"]
    with server.running(options) as sql:
        sql("CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, KEY (a))")
        sql("INSERT INTO t SELECT seq, seq, 0 FROM seq_1_to_20000")
        sql("SET in_predicate_conversion_threshold = 0, eq_range_index_dive_limit = 0")
        assert sql("SELECT @@log_slow_statistics_time, @@global.log_slow_statistics_time") == (
            (0, 0),
        )
        yield Logged(server, sql, path)


def test_each_kind_of_statement(logged):
    assert logged(f"SELECT b FROM t {WHERE}")[0][2] is None
    logged("SET log_slow_statistics_time = ON")
    logged(f"PREPARE prepared FROM 'SELECT b FROM t {WHERE}'")
    logged(f"CREATE FUNCTION f() RETURNS INT DETERMINISTIC RETURN (SELECT SUM(b) FROM t {WHERE})")

    for statement in [
        f"SELECT b FROM t {WHERE}",
        f"UPDATE t SET b = b + 1 {WHERE} AND id < 100",
        f"DELETE FROM t {WHERE} AND b < 0",
        f"SELECT (SELECT SUM(b) FROM t {WHERE})",
        "EXECUTE prepared",
        "EXECUTE prepared",
        "SELECT f()",
        # Planning inside planning.
        "SELECT b FROM t WHERE id = f()",
    ]:
        ((_, total, planning),) = logged(statement)
        # Strictly less: a sum that was too large would be cut down to the query's time.
        assert 0.0005 < planning < total, statement

    for statement in ["SELECT 1", "DO SLEEP(0.01)", "INSERT INTO t VALUES (0, 0, 0)"]:
        assert [entry[2] for entry in logged(statement)] == [0]

    ((_, total, planning),) = logged(f"SELECT SLEEP(0.3), b FROM t {WHERE} LIMIT 1")
    assert planning <= total - 0.29


def test_a_call_sums_its_statements_once(logged):
    logged("SET log_slow_statistics_time = ON")
    logged(
        f"CREATE PROCEDURE p() BEGIN DO (SELECT SUM(b) FROM t {WHERE}); DO SLEEP(0.2);"
        f" UPDATE t SET b = 1 {WHERE} AND id < 0; END"
    )
    select, sleep, update, call = (entry[2] for entry in logged("CALL p()"))
    assert select > 0 and sleep == 0 and update > 0
    assert call == pytest.approx(select + update, abs=0.000003)


def test_the_usual_tools_read_the_log(logged, tmp_path):
    logged("SET log_slow_statistics_time = ON")
    times = [logged(f"SELECT b FROM t {WHERE} AND b = {n}")[0][2] for n in range(3)]

    def run(*command):
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    report = run(
        "pt-query-digest", "--no-version-check", "--output=json", "--limit=100%", logged.path
    )
    (selects,) = [
        c for c in json.loads(report)["classes"] if c["fingerprint"].startswith("select b")
    ]
    assert float(selects["metrics"]["Statistics_time"]["sum"]) == pytest.approx(sum(times))

    without = tmp_path / "without.log"
    without.write_text(re.sub(r"  Statistics_time: \S+", "", logged.path.read_text()))
    dumpslow = logged.server.binaries / "scripts" / "mariadb-dumpslow"
    summaries = [sorted(run(dumpslow, log).splitlines()) for log in (logged.path, without)]
    assert summaries[0] == summaries[1]
    assert any(line.startswith("Count: 3 ") for line in summaries[0])
