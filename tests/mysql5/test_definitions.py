# SPDX-License-Identifier: GPL-2.0-only
"""A table's definition means what it meant on 5.7."""

import pytest
from binlogs import wait_for
from switching import contents, error_of, outcome

VIRTUAL = "a INT NOT NULL, b INT AS (a + 1) NOT NULL"
VIRTUAL_KEYS = [
    f"CREATE TABLE one ({VIRTUAL}, UNIQUE (b))",
    f"CREATE TABLE two ({VIRTUAL}, c INT AS (a * 2) NOT NULL, UNIQUE (b, c), UNIQUE (c))",
    f"CREATE TABLE mixed ({VIRTUAL}, UNIQUE (b), UNIQUE (a))",
    f"CREATE TABLE added ({VIRTUAL})",
    f"CREATE TABLE bereft ({VIRTUAL}, PRIMARY KEY (a), UNIQUE (b))",
    *(f"INSERT {name} (a) VALUES (5), (1)" for name in ("one", "two", "mixed", "added", "bereft")),
    "ALTER TABLE added ADD UNIQUE (b)",
    "ALTER TABLE bereft DROP PRIMARY KEY",
]


def use_virtual_keys(sql):
    steps = [
        "INSERT INTO {} (a) VALUES (1)",
        "INSERT INTO {} (a) VALUES (2)",
        "UPDATE {} SET a = 7 WHERE b = 6",
        "SELECT a, b FROM {} FORCE INDEX (b) WHERE b > 2 ORDER BY b",
        "DELETE FROM {} WHERE b = 3",
        "UPDATE {} SET a = 5 WHERE b = 8",
        "CHECK TABLE {}",
    ]
    tables = contents(sql, "test")
    return tables, [outcome(sql, step.format(table)) for table in tables for step in steps]


def test_a_virtual_column_is_no_primary_key(site, new_server):
    server = new_server()
    with site.on_mysql() as oracle:
        sql = server.start()
        for statement in VIRTUAL_KEYS:
            oracle(statement)
            sql(statement)
        expected = use_virtual_keys(oracle)
    assert use_virtual_keys(sql) == expected
    assert use_virtual_keys(site.take_over()) == expected

    sql("CREATE TABLE strict (a INT, b INT AS (a) NOT NULL UNIQUE)")
    assert error_of(sql, "INSERT INTO strict (a) VALUES (NULL)") == 4025
    spatial = "CREATE TABLE g (a INT, b POINT AS (POINT(a, a)) NOT NULL, SPATIAL KEY (b))"
    assert error_of(sql, spatial) == 1904


def test_stock_reads_a_unique_virtual_column(new_server, new_stock):
    server = new_server()
    with server.running() as sql:
        for statement in VIRTUAL_KEYS:
            sql(statement)
        expected = use_virtual_keys(sql)
    assert use_virtual_keys(new_stock(server.datadir).start()) == expected


IGNORED = [
    "CREATE TABLE parent (id INT, code VARCHAR(9), j JSON, UNIQUE (code) USING HASH)",
    "CREATE TABLE child (code VARCHAR(9), n INT CHECK (n > 0), other INT REFERENCES nowhere (id),"
    " CHECK (missing > 0), FOREIGN KEY (code) REFERENCES parent (code) ON DELETE CASCADE)",
    "ALTER TABLE child ADD CONSTRAINT positive CHECK (n > 0)",
    "INSERT INTO parent (id, code) VALUES (1, 'a'), (2, 'b'), (3, 'c')",
    "INSERT INTO child VALUES ('a', -1, 9), ('b', -2, 9)",
]


def use_ignored_clauses(sql):
    sql("DELETE FROM parent WHERE code = 'a'")
    kinds = {row[10] for row in sql("SHOW INDEX FROM parent")}
    return kinds, error_of(sql, "INSERT INTO parent (j) VALUES ('{')") > 0, contents(sql, "test")


def test_clauses_that_57_ignores(new_site, compatible):
    site, oracle = new_site(), new_site("oracle").start_mysql()
    site.prepare(*IGNORED)
    for statement in IGNORED:
        oracle(statement)
        compatible(statement)
    expected = use_ignored_clauses(oracle)
    assert use_ignored_clauses(compatible) == expected
    assert use_ignored_clauses(site.take_over()) == expected


def test_purge_is_the_first_to_open_a_partitioned_table(new_server):
    server = new_server()
    with server.running() as sql:
        sql(
            "CREATE TABLE t (a VARCHAR(9) COLLATE utf8mb4_unicode_ci, v INT AS (LENGTH(a)),"
            " KEY (v)) PARTITION BY RANGE COLUMNS (a) (PARTITION p VALUES LESS THAN ('m'))"
        )
        sql("INSERT INTO t (a) VALUES ('a')")
    with server.running(["--innodb-force-recovery=2"]) as sql:
        sql("DELETE FROM t")
    sql = server.start()
    wait_for(lambda: sql.status("Innodb_history_list_length") == 0)
    assert sql("SELECT v FROM t") == ()


def test_our_own_definitions_load_again(compatible):
    compatible("CREATE TABLE t (a INT, b INT AS (a) NOT NULL UNIQUE, c TEXT UNIQUE, j JSON)")
    definition = compatible("SHOW CREATE TABLE t")[0][1]
    compatible("DROP TABLE t")
    compatible(definition)
    assert compatible("SHOW CREATE TABLE t")[0][1] == definition
    compatible("INSERT INTO t (a, c) VALUES (1, 'x'), (2, 'y')")
    assert error_of(compatible, "INSERT INTO t (a, c) VALUES (3, 'x')") == 1062


@pytest.mark.parametrize("column", ["DATE", "DATETIME", "TIMESTAMP NULL"])
def test_a_bound_is_not_rounded(compatible, column):
    compatible(f"CREATE TABLE t (a {column}, KEY (a))")
    compatible("INSERT INTO t VALUES ('2020-12-31'), ('2021-01-01'), ('2021-01-02')")
    for result in "MIN(a)", "MAX(a)", "COUNT(*)":
        for operator in "<", "<=", ">=", ">":
            query = f"SELECT {result} FROM t %s WHERE a {operator} '2020-12-31 23:59:59.7'"
            assert compatible(query % "") == compatible(query % "USE INDEX ()"), query


@pytest.mark.parametrize("sql_mode", ["", "TRADITIONAL"])
def test_fractions_of_a_second_are_rounded(site, compatible, sql_mode):
    late = "2020-12-31 23:59:59.7"
    statements = [
        f"SET sql_mode = '{sql_mode}'",
        "CREATE TABLE t (a DATETIME, b TIMESTAMP NULL, c TIME, d DATE, e DATETIME(6),"
        " f DATETIME(2), v DATETIME AS (e), KEY (d), KEY (v))",
        f"INSERT INTO t VALUES ('{late}', '{late}', '1:59:59.5', '{late}', '{late}', '{late}99',"
        " DEFAULT)",
        "SELECT * FROM t",
        f"SELECT COUNT(*) FROM t WHERE d = '{late}' OR a = '{late}'",
        f"SELECT COUNT(*) FROM t WHERE d > '{late}'",
        f"SELECT CAST('{late}' AS DATETIME), CAST('{late}' AS TIME), DATE('{late}')",
        "SELECT FROM_UNIXTIME(1.9999999), SEC_TO_TIME(1.9999999), MAKETIME(1, 1, 1.9999999)",
        "ALTER TABLE t MODIFY f DATETIME, MODIFY e DATETIME",
        "SELECT * FROM t",
    ]
    oracle = site.start_mysql()
    for statement in statements:
        expected = outcome(oracle, statement)
        assert expected != "error" and outcome(compatible, statement) == expected, statement


def test_functions_of_a_time(site, compatible):
    units = ["HOUR", "MINUTE", "DAY_HOUR"]
    units += [f"{a}_{b}" for a in ("DAY", "HOUR") for b in ("MINUTE", "SECOND", "MICROSECOND")]
    calls = ["TIME_TO_SEC(t)", *(f"EXTRACT({unit} FROM t)" for unit in units)]
    oracle = site.start_mysql()
    for sql in oracle, compatible:
        sql("CREATE TABLE t (t TIME(6))")
        sql("INSERT INTO t VALUES ('31:22:59.7'), ('-838:00:01.000001'), ('1:02:03'), (NULL)")
    for call in calls:
        # DISTINCT cuts a value to its declared length.
        actual = compatible(f"SELECT DISTINCT CONCAT({call}) FROM t")
        assert actual == oracle(f"SELECT CONCAT({call}) FROM t"), call


OVER_SETTINGS = [
    "CONCAT(c, '|')",
    "DATE_FORMAT(d, '%W, (%M)')",
    "FROM_UNIXTIME(n)",
    "FROM_UNIXTIME(n, '%Y %b %H')",
    "WEEK(d)",
    "EXTRACT(WEEK FROM d)",
    "CONCAT(DAYNAME(d), MONTHNAME(d))",
    "HOUR(t)",
    "n - 1",
    "n / 7",
]
OTHER_SETTINGS = (
    "SET time_zone = '+05:30', lc_time_names = 'de_DE', default_week_format = 3,"
    " div_precision_increment = 9, sql_mode = 'PAD_CHAR_TO_FULL_LENGTH,NO_UNSIGNED_SUBTRACTION'"
)


def over_settings(kind):
    columns = "".join(
        f", g{i} VARCHAR(60) AS ({expression}) {kind}, KEY (g{i})"
        for i, expression in enumerate(OVER_SETTINGS)
    )
    name = f"`{kind.lower()}`"
    return [
        f"CREATE TABLE {name} (id INT KEY, c CHAR(5), d DATE, n INT UNSIGNED, t TIMESTAMP NULL"
        f"{columns}, last VARCHAR(60) AS (g1) STORED)",
        f"INSERT INTO {name} (id, c, d, n, t) VALUES (1, 'a', '2021-01-03', 86400, '2021-01-03')",
    ]


# A session with other settings writes a stored value, and the copy must keep it.
SETTINGS_TABLES = [*over_settings("VIRTUAL"), OTHER_SETTINGS, *over_settings("STORED")]


def test_generated_columns_over_settings(site, new_server):
    with site.on_mysql() as oracle:
        for statement in SETTINGS_TABLES:
            oracle(statement)
        expected = contents(site.mysql.connect(), "test")
    created = new_server()
    sql = created.start(["--mysql-compat=5.7"])
    for statement in SETTINGS_TABLES:
        sql(statement)
    site.take_over()
    for server in created, site.ours:
        sql, other = server.connect(), server.connect()
        assert contents(sql, "test") == expected
        other(OTHER_SETTINGS)
        other("INSERT INTO `virtual` (id, c, d, n, t) VALUES (2, 'b', '2021-01-04', 9, NOW())")
        other("UPDATE `virtual` SET c = 'c', d = '2022-01-02', n = 7, t = NOW() WHERE id = 1")
        sql("DELETE FROM `virtual` WHERE id = 2")
        assert [row[3] for row in sql("CHECK TABLE `virtual` EXTENDED")] == ["OK"]
        for i in range(len(OVER_SETTINGS)):
            query = f"SELECT g{i} FROM `virtual` "
            assert sql(query + f"FORCE INDEX (g{i})") == other(query + "USE INDEX ()")
        assert "[ERROR]" not in server.log.read_text()
    for function in "USER()", "NOW()", "RAND()", "@@time_zone":
        assert error_of(sql, f"CREATE TABLE no (a TEXT AS (CONCAT({function})) STORED)") == 3102


@pytest.mark.parametrize("engine", ["InnoDB", "MyISAM"])
def test_a_stored_value_is_the_same_to_every_session(compatible, engine):
    sql = compatible
    sql(
        "CREATE TABLE t (n INT KEY, s DATETIME AS (FROM_UNIXTIME(n)) STORED,"
        f" v INT AS (HOUR(s)), KEY (s), KEY (v)) ENGINE = {engine}"
    )
    sql("SET time_zone = '+05:00'")
    sql("INSERT INTO t (n) VALUES (3600), (7200), (10800)")
    sql("SET time_zone = '+01:00'")
    sql("DELETE FROM t WHERE HOUR(s) = 6")
    sql("REPLACE INTO t (n) VALUES (7200)")
    sql("ALTER TABLE t ADD KEY later (v, n)")
    for index in "v", "later":
        assert sql(f"SELECT v FROM t FORCE INDEX ({index})") == sql(
            "SELECT HOUR(s) FROM t ORDER BY 1"
        )
    assert sql("SELECT n FROM t ORDER BY n") == ((7200,), (10800,))
    assert [row[3] for row in sql("CHECK TABLE t EXTENDED")] == ["OK"]


def test_generated_columns_over_settings_need_no_57_mode(site):
    """With the switch off, the server reads a definition as stock does."""
    site.prepare(*over_settings("STORED"))
    expected = contents(site.take_over(), "test")
    site.ours.stop()
    sql = site.take_over("--mysql-compat=OFF")
    sql("DELETE FROM `stored`")
    sql(over_settings("STORED")[1])
    assert contents(sql, "test") == expected


def test_a_definition_with_a_bad_date_stays_as_it_was_written(compatible):
    compatible("CREATE TABLE dated (u INT, v INT AS (IF(FROM_UNIXTIME(u) = '', 1, 0)))")
    before = compatible("SHOW CREATE TABLE dated")
    compatible("INSERT IGNORE INTO dated (u) VALUES (1)")
    compatible("SELECT * FROM dated")
    assert compatible("SHOW CREATE TABLE dated") == before
    assert "= ''" in before[0][1]


def test_a_row_is_deleted_although_its_virtual_column_warns(compatible):
    compatible("CREATE TABLE warns (id INT PRIMARY KEY, s VARCHAR(9), v INT AS (s + 0), KEY (v))")
    compatible("INSERT IGNORE INTO warns (id, s) VALUES (1, 'abc')")
    compatible("DELETE FROM warns WHERE id = 1")
    assert compatible("SELECT id FROM warns") == ()


def test_mariadbs_own_types_are_selected_into_a_table(compatible):
    compatible(
        "CREATE TABLE own SELECT COALESCE(CAST('::1' AS INET6), CAST('::2' AS INET6)) a, UUID() u"
    )
    assert compatible("SELECT a FROM own") == (("::1",),)
