# SPDX-License-Identifier: GPL-2.0-only
"""A statement that is interrupted must not succeed with what it had worked out until then."""

import time
from concurrent.futures import ThreadPoolExecutor

import pymysql
import pytest

QUERY_INTERRUPTED, STATEMENT_TIMEOUT = 1317, 1969

# It ends only when it is interrupted, and then gives its usual 0 and no error.
STALL = "BENCHMARK(1000000000000000, 1)"
SQUARE = "ST_GeomFromText('POLYGON((0 0, 0 4, 4 4, 4 0, 0 0))')"
POINT = f"POINT(1 + {STALL}, 1)"
DOCUMENT = f"CONCAT('[', {STALL}, ', 2]')"

VALUES = [
    f"{STALL} + (SELECT MAX(a) FROM t)",
    f"{STALL} + (SELECT a FROM t WHERE id = 1 UNION SELECT a FROM t WHERE id = 1)",
    f"{STALL} + EXISTS (SELECT 1 FROM t WHERE a > 1)",
    f"{STALL} + (2 IN (SELECT a FROM t))",
    f"{STALL} + (2 > ALL (SELECT a FROM t))",
    f"ST_Contains({SQUARE}, {POINT})",
    f"ST_Area(ST_Buffer({POINT}, 1))",
    f"LENGTH(JSON_REMOVE({DOCUMENT}, '$[1]'))",
    f"LENGTH(JSON_SET({DOCUMENT}, '$[1]', 3))",
]
STATEMENTS = [
    *(f"SELECT {value}" for value in VALUES),
    *(f"INSERT INTO plain VALUES ({value})" for value in VALUES),
    f"SELECT 1 FROM DUAL WHERE {VALUES[0]}",
    f"SELECT {VALUES[0]} INTO @into",
    f"SET @kept = {VALUES[0]}",
    f"DO {VALUES[0]}",
    f"EXECUTE IMMEDIATE 'SELECT {VALUES[0]}'",
    f"INSERT INTO t VALUES (9, {VALUES[0]})",
    f"INSERT INTO t VALUES (1, 1) ON DUPLICATE KEY UPDATE a = {VALUES[0]}",
    f"INSERT IGNORE INTO t SELECT 9, {VALUES[0]}",
    f"REPLACE INTO t VALUES (1, {VALUES[0]})",
    f"UPDATE t SET a = {VALUES[0]}",
    f"UPDATE plain SET a = {VALUES[0]}",
    f"DELETE FROM plain WHERE ISNULL({VALUES[0]})",
    f"DELETE FROM t WHERE id > {STALL}",
    f"CREATE TABLE copy SELECT {VALUES[0]} AS a",
    f"SELECT COUNT(*) FROM t WHERE id > {STALL}",
    "SELECT stalled_function()",
    "CALL stalled_procedure()",
]


@pytest.fixture
def server(new_server):
    server = new_server()
    options = ["--log-bin", "--binlog-format=STATEMENT", "--sql-mode="]
    with server.running([*options, "--log-bin-trust-function-creators"]) as sql:
        sql("CREATE TABLE t (id INT PRIMARY KEY, a INT) SELECT seq id, seq a FROM seq_1_to_3")
        sql("CREATE TABLE plain (a INT) ENGINE = MyISAM SELECT 7 AS a")
        sql(f"CREATE FUNCTION stalled_function() RETURNS INT RETURN {VALUES[0]}")
        sql(f"CREATE PROCEDURE stalled_procedure() INSERT INTO plain VALUES ({VALUES[0]})")
        yield server


def error_of(sql, statement):
    try:
        sql(statement)
    except pymysql.MySQLError as error:
        return error.args[0]
    return None


def with_time_limit(_, sql, statement):
    return error_of(sql, f"SET STATEMENT max_statement_time = 0.03 FOR {statement}")


def with_kill(other, sql, statement):
    session = sql.connection.thread_id()
    age = "SELECT TIME_MS FROM information_schema.PROCESSLIST WHERE ID = %s AND INFO IS NOT NULL"
    with ThreadPoolExecutor() as pool:
        outcome = pool.submit(error_of, sql, statement)
        while not outcome.done() and not any(ms > 30 for (ms,) in other(age, session)):
            time.sleep(0.01)
        other("KILL QUERY %s", session)
        return outcome.result()


@pytest.mark.parametrize(
    ("interrupt", "error"), [(with_kill, QUERY_INTERRUPTED), (with_time_limit, STATEMENT_TIMEOUT)]
)
def test_an_interrupted_statement_fails_and_changes_nothing(server, interrupt, error):
    sql, other = server.connect(), server.connect()
    sql("SET @kept = 5")

    def state():
        return [
            sql(query)
            for query in (
                "SELECT * FROM t",
                "SELECT * FROM plain",
                "SHOW TABLES",
                "SELECT @kept, @@gtid_binlog_pos",
            )
        ]

    wrong = []
    for statement in STATEMENTS:
        before = state()
        outcome = interrupt(other, sql, statement)
        if outcome != error or state() != before:
            wrong.append(f"{statement} gave error {outcome}, and left {state()}")
    assert not wrong, "\n".join(wrong)


def test_the_query_cache_keeps_no_interrupted_result(new_server):
    with new_server().running(["--query-cache-type=ON", "--query-cache-size=1M"]) as sql:
        sql("CREATE TABLE t (a INT) ENGINE = MyISAM SELECT seq AS a FROM seq_1_to_3")
        sql("CREATE TABLE one (n INT) ENGINE = MyISAM SELECT 10000000 AS n")
        # BENCHMARK() is never cached. Hashing is slow too, and nothing interrupts it.
        slow = " + ".join(["LENGTH(SHA2(REPEAT('x', n), 512))"] * 10)
        query = f"SELECT {slow}, (SELECT MAX(a) FROM t) FROM one"
        sql("SET max_statement_time = 0.03")
        assert error_of(sql, query) == STATEMENT_TIMEOUT
        sql("SET max_statement_time = 0")
        assert sql(query) == sql(query) == ((1280, 3),)
        assert sql.status("Qcache_hits") == 1
