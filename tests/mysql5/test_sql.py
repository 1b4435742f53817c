# SPDX-License-Identifier: GPL-2.0-only
"""What 5.7's applications send gets 5.7's answers."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from binlogs import in_background, wait_for
from switching import error_of, outcome

SCHEMA = [
    "CREATE TABLE d (id INT PRIMARY KEY, g INT, j JSON, u INT UNIQUE, offset INT, rows INT)",
    """INSERT INTO d VALUES (1, 1, '{"n": 10, "s": "a b"}', 1, 5, 6),
    (2, 1, '{"n": 9, "s": "a"}', NULL, 4, 7), (3, 2, '{"n": -2.5, "s": "é"}', NULL, 3, 8),
    (4, 2, '{"n": 100, "s": "10"}', 4, 2, 9), (5, 2, '{"n": -30, "s": "B"}', 5, 1, 1)""",
    "CREATE TABLE e (id INT PRIMARY KEY, d INT, v INT)",
    "INSERT INTO e VALUES (1, 1, 5), (2, 1, 6), (3, 2, 7)",
    "CREATE TABLE kinds (j JSON)",
    """INSERT INTO kinds VALUES ('true'), ('"1"'), ('0'), ('0.05'), ('null'), ('[1]'), ('false'),
    ('{"a": 1}'), ('18446744073709551615'), ('18446744073709551614'), ('-1e300'), (NULL)""",
    "CREATE VIEW v AS SELECT id, g, j->'$.n' n, CAST(g AS JSON) c FROM d",
    "CREATE FUNCTION named(a VARCHAR(9)) RETURNS INT"
    " CASE a WHEN 'new' THEN RETURN 1; ELSE RETURN 2; END CASE",
]
QUERIES = [
    "SELECT j->'$.s', j->>'$.s', d.j -> \"$.n\", j->'$.no', id-1>2 FROM d ORDER BY id",
    "SELECT CAST('[1,2]' AS JSON), CAST(1.50 AS JSON), CAST(1=1 AS JSON), CAST(NULL AS JSON)",
    "SELECT CONVERT(DATE '2020-01-02', JSON), JSON_ARRAY(CAST('{}' AS JSON), CAST(TRUE AS JSON))",
    "SELECT CAST('nope' AS JSON)",
    "SELECT a.id, b.id FROM d a, d b WHERE a.j->'$.n' > b.j->'$.n' ORDER BY 1, 2",
    "SELECT a.id, b.id FROM d a, d b WHERE a.j->'$.s' <= b.j->'$.s' ORDER BY 1, 2",
    "SELECT id FROM d WHERE j->'$.n' > 9 OR j->'$.s' = 'a' ORDER BY id",
    "SELECT id FROM d WHERE j->'$.n' >= CAST('1e1' AS JSON) ORDER BY id",
    "SELECT id FROM d WHERE j->'$.n' <=> CAST(10.0 AS JSON)",
    "SELECT id FROM d WHERE j->'$.n' BETWEEN 9 AND 10 ORDER BY id",
    "SELECT id FROM d WHERE j->'$.n' > (SELECT j->'$.n' FROM d WHERE id = 2) ORDER BY id",
    "SELECT id FROM d ORDER BY j->'$.n'",
    "SELECT j->'$.n' n FROM d ORDER BY n DESC LIMIT 2",
    "SELECT j->'$.s' FROM d ORDER BY 1",
    "SELECT id FROM d ORDER BY j->>'$.n'",
    "SELECT n, c FROM v ORDER BY n",
    "SELECT n FROM (SELECT j->'$.n' n FROM d LIMIT 9) x ORDER BY n",
    "SELECT j->'$.n' n, COUNT(*) FROM d GROUP BY n ORDER BY n",
    "SELECT d.id FROM d JOIN e ON e.d = d.id ORDER BY d.j->'$.n', e.v",
    "SELECT j FROM kinds ORDER BY j",
    "SELECT MIN(j->'$.n'), MAX(j->'$.n') FROM d WHERE id < 3",
    "SELECT g, ANY_VALUE(g + 1), ANY_VALUE(id) > 0 FROM d GROUP BY g",
    "SELECT ANY_VALUE(g), COUNT(*) FROM d WHERE id < 3",
    "SELECT g, ANY_VALUE(n) IS NULL FROM v GROUP BY g",
    "SELECT g, id FROM d GROUP BY g",
    "SELECT g, COUNT(*) FROM d",
    "SELECT g FROM d GROUP BY u",
    "SELECT d.g, SUM(v) FROM d JOIN e ON e.d = d.id GROUP BY d.id",
    "SELECT d.*, SUM(v) FROM e LEFT JOIN d ON e.d = d.id GROUP BY e.d",
    "SELECT d.g, e.v FROM d JOIN e ON e.d = d.id GROUP BY d.id",
    "SELECT n FROM v GROUP BY id",
    "SELECT g, COUNT(*) FROM d WHERE id = 4",
    "SELECT COUNT(*) FROM d ORDER BY id",
    "SELECT id, g FROM d GROUP BY id HAVING g > 1",
    "SELECT x.s FROM (SELECT d, SUM(v) s FROM e GROUP BY d) x GROUP BY x.d",
    "SELECT (SELECT g FROM d WHERE id = q.d), COUNT(*) FROM (SELECT * FROM e) q GROUP BY d",
    "SELECT (SELECT MAX(e.v) FROM e WHERE d = g) FROM v GROUP BY id",
    "SELECT (SELECT MAX(e.v) FROM e WHERE d = v.g), COUNT(*) FROM v WHERE id = 1",
    "SELECT named('new'), named('old'), named(NULL)",
    "SELECT id AS offset, g rows FROM d ORDER BY offset LIMIT 2 OFFSET 1",
    "SELECT offset, rows FROM d WHERE rows BETWEEN 6 AND 7 AND offset > 1 ORDER BY rows",
    "SELECT id AS row_number, g AS over, 1 except FROM d ORDER BY row_number",
    "SELECT @@transaction_isolation, @@transaction_read_only, @@super_read_only",
]


def test_the_answers_are_57s(site, compatible):
    oracle = site.start_mysql("--character-set-server=utf8mb4")
    for sql in oracle, compatible:
        for statement in SCHEMA:
            sql(statement)
    for prepares in False, True:
        answers = []
        for sql in oracle, compatible:
            answers.append({})
            for query in QUERIES:
                if prepares and outcome(sql, query) != "error":
                    sql("PREPARE s FROM %s", query)
                    sql("EXECUTE s")
                    answers[-1][query] = outcome(sql, "EXECUTE s")
                else:
                    answers[-1][query] = outcome(sql, query)
        assert answers[1] == answers[0]
        assert list(answers[0].values()).count("error") == 5


def test_mariadbs_own_clauses_work_in_57_mode(compatible):
    assert compatible(
        "WITH RECURSIVE r AS (SELECT 1 n UNION SELECT n + 1 FROM r WHERE n < 4)"
        " SELECT ROW_NUMBER() OVER w, SUM(n) OVER (ORDER BY n ROWS BETWEEN 1 PRECEDING AND"
        " CURRENT ROW) FROM r WINDOW w AS (ORDER BY n) EXCEPT SELECT 1, 1"
        " ORDER BY 1 OFFSET 1 ROWS FETCH FIRST 1 ROWS ONLY"
    ) == ((3, 5),)


def test_on_a_mariadb_directory_only_errors_change(new_server):
    server = new_server()
    comparison = "SELECT JSON_EXTRACT('10', '$') > JSON_EXTRACT('9', '$')"
    additions = [
        "SELECT j->>'$' FROM (SELECT '1' j) t",
        "SELECT CAST(1 AS JSON)",
        "SELECT ANY_VALUE(1)",
        "CREATE OR REPLACE TABLE g (a INT, b INT AS (a) STORED NOT NULL)",
    ]
    with server.running(["--mysql-compat=OFF"]) as sql:
        assert {outcome(sql, statement) for statement in additions} == {"error"}
    sql = server.start()
    for statement in additions:
        sql(statement)
    assert sql.value(comparison) == 0
    assert error_of(sql, "SELECT 1 AS offset") == 1064
    assert sql.value("SELECT /*+ MAX_EXECUTION_TIME(1) */ SLEEP(0.1)") == 0
    sql(
        "CREATE FUNCTION any_value(a INT) RETURNS INT"
        " BEGIN IF a = 0 THEN RETURN any_value(1); END IF; RETURN 42; END"
    )
    assert sql.value("SELECT ANY_VALUE(1)") == 42
    assert sql.value("BEGIN NOT ATOMIC SELECT ANY_VALUE(1); END") == 42


@pytest.mark.parametrize("form", ["STORED", "VIRTUAL"])
def test_not_null_on_a_generated_column_holds(compatible, form):
    sql = compatible
    sql(f"CREATE TABLE g (a INT, b INT AS (a + 1) {form} NOT NULL, c INT, KEY (b))")
    sql("INSERT INTO g (a) VALUES (1)")
    sql("INSERT INTO g VALUES (2, DEFAULT, 0)")
    for statement in "INSERT INTO g (a) VALUES (NULL)", "UPDATE g SET a = NULL":
        assert error_of(sql, statement) == 1048
    assert sql("SELECT b FROM g ORDER BY b") == ((2,), (3,))


def test_a_case_statement_on_text(compatible):
    sql = compatible
    choose = "CASE {} WHEN 'new' THEN SET @r = 1; ELSE SET @r = 2; END CASE"
    sql(f"CREATE PROCEDURE p(a VARCHAR(9)) {choose.format('a')}")
    sql("CREATE TABLE t (a TEXT)")
    sql(f"CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW {choose.format('NEW.a')}")
    for value, expected in ("new", 1), ("old", 2), ("new", 1):
        for statement in "CALL p(%s)", "INSERT INTO t VALUES (%s)":
            sql("SET @r = 0")
            sql(statement, value)
            assert sql.value("SELECT @r") == expected


def test_the_transaction_variables_are_the_tx_ones(compatible):
    sql = compatible
    sql("CREATE TABLE t (a INT)")
    sql("SET SESSION transaction_isolation = 'READ-COMMITTED', SESSION transaction_read_only = 1")
    assert sql("SELECT @@tx_isolation, @@tx_read_only") == (("READ-COMMITTED", 1),)
    assert error_of(sql, "INSERT INTO t VALUES (1)") == 1792


def test_max_execution_time_stops_only_selects(compatible):
    sql = compatible
    endless = "COUNT(*) FROM seq_1_to_999999999999 WHERE seq % 2"
    assert error_of(sql, f"SELECT /*+ MAX_EXECUTION_TIME(5) */ {endless}") == 3024
    sql("CREATE TABLE t (a INT)")
    sql("SET max_execution_time = 20")
    assert error_of(sql, f"SELECT {endless}") == 3024
    sql("INSERT INTO t SELECT SLEEP(0.1)")
    sql("SET max_execution_time = 0, max_statement_time = 0.02")
    assert error_of(sql, f"SELECT {endless}") == 1969
    sql("SET max_statement_time = 0")
    assert sql("SELECT * FROM t") == ((0,),)
    assert sql.status("Mysql_compat_selects_timed_out") == 2


def test_super_read_only_fences_root(new_server):
    server = new_server()
    sql = server.start()
    sql("CREATE TABLE t (a INT)")
    sql("CREATE FUNCTION f() RETURNS INT BEGIN INSERT INTO t VALUES (1); RETURN 1; END")
    in_background(
        server, "XA START 'x'", "INSERT t VALUES (3)", "XA END 'x'", "XA PREPARE 'x'"
    ).join()
    wait_for(lambda: sql.status("Threads_connected") == 1)
    sql("SET GLOBAL read_only = 1")
    writer = server.connect()
    writer("BEGIN")
    writer("INSERT INTO t VALUES (2)")

    sql("SET GLOBAL super_read_only = 1")
    assert error_of(writer, "COMMIT") == 1290
    for statement in [
        *("INSERT INTO t VALUES (1)", "UPDATE t, t u SET t.a = 1", "DROP TABLE t", "SELECT f()"),
        *("CREATE USER u", "CREATE DATABASE d", "START TRANSACTION READ WRITE", "XA COMMIT 'x'"),
        "CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET @a = 1",
    ]:
        assert error_of(sql, statement) == 1290, statement
    sql("CREATE TEMPORARY TABLE scratch SELECT 1 a")
    sql("SET GLOBAL gtid_slave_pos = '0-1-5'")

    sql("SET GLOBAL read_only = 0")
    assert sql.value("SELECT @@super_read_only") == 0
    sql("XA COMMIT 'x'")
    assert sql("SELECT * FROM t") == ((3,),)
    sql("SET GLOBAL super_read_only = 1")
    assert sql.value("SELECT @@read_only") == 1


def test_a_fenced_server_repairs_a_table_for_a_reader(new_server):
    server = new_server()
    sql = server.start()
    sql("CREATE TABLE t (a INT) ENGINE=MyISAM")
    sql("INSERT INTO t VALUES (1)")
    server.kill()
    assert server.start(["--super-read-only"])("SELECT * FROM t") == ((1,),)


@pytest.mark.parametrize(
    "steps",
    [
        ["DROP TABLE t"],
        ["CREATE DATABASE d"],
        ["XA START 'x'", "INSERT t VALUES (1)", "XA END 'x'", "XA PREPARE 'x'"],
    ],
    ids=lambda steps: steps[-1],
)
def test_nothing_that_queues_behind_the_fence_passes_it(new_server, steps):
    server = new_server()
    sql, slow, fencer, late = server.start(), *(server.connect() for _ in range(3))
    waiting = "SELECT COUNT(*) FROM information_schema.processlist WHERE state LIKE '%backup lock'"
    sql("CREATE TABLE t (a INT)")
    sql("CREATE TABLE held (a INT)")
    for step in steps[:-1]:
        late(step)
    slow("LOCK TABLE held WRITE")
    with ThreadPoolExecutor() as pool:
        fence = pool.submit(fencer, "SET GLOBAL super_read_only = 1")
        wait_for(lambda: sql.value(waiting) == 1)
        if len(steps) == 1:
            refusal = pool.submit(error_of, late, steps[-1])
            wait_for(lambda: sql.value(waiting) == 2)
        slow("UNLOCK TABLES")
        fence.result()
        assert (refusal.result() if len(steps) == 1 else error_of(late, steps[-1])) == 1290


def test_an_index_on_a_clipped_value_loses_no_row(compatible):
    compatible("CREATE TABLE t (a INT, g TINYINT AS (a + 1), KEY (g))")
    compatible("INSERT IGNORE INTO t (a) VALUES (300), (1), (-300)")
    assert compatible("SELECT a FROM t WHERE a + 1 > 200 OR a + 1 < -200") == ((300,), (-300,))


def test_an_empty_hexadecimal_literal_can_be_stored_in_a_definition(compatible):
    compatible("CREATE VIEW v AS SELECT X'' a, X'41' + 0 b")
    assert compatible("SELECT * FROM v") == ((b"", 65),)
