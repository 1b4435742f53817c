# SPDX-License-Identifier: GPL-2.0-only
"""A value that does not fit an indexed column is compared as it was given."""

import pytest

NUMBERS = ["1.5", "1.4", "1.1", "1.5e0", "'1.5'", "2", "2.0", "'2'", "-0.4", "3/2", "1.55", "-1"]
NUMBERS += ["1.54e0", "300", "1e30"]
DATES = ["'2020-01-02'", "'2020-01-02 10:00:00'", "TIMESTAMP'2020-01-02 10:00:00'"]
FRACTIONS = ["'2020-01-02 00:00:00.4'", "'2020-01-02 00:00:00.6'", "'2020-01-01 23:59:59.9'"]
TIMES = ["'00:00:02.4'", "'00:00:02.6'", "2.5", "'-00:00:00.4'", "'-00:00:02.6'"]
TIMES_WITH_DATES = ["TIMESTAMP(CURDATE(), '00:00:02')", "TIMESTAMP(CURDATE(), '00:00:02.4')"]
TIMES_WITH_DATES += [f"TIMESTAMP(CURDATE() + INTERVAL {x} DAY, '00:00:02')" for x in (-1, 1)]
DAYS = "DATE'2020-01-01' + INTERVAL seq DAY"

EQUALITIES = [
    "SELECT id FROM {t} WHERE a = {v}",
    "SELECT id FROM {t} WHERE a IN ({v}, {v})",
    "SELECT MAX(b), MIN(b) FROM {t} WHERE a = {v}",
    "SELECT MAX(a) FROM {t} WHERE a = {v}",
    "SELECT a, MAX(b) FROM {t} WHERE a = {v} GROUP BY a",
    "SELECT id FROM given LEFT JOIN {t} ON a = {v}",
    "SELECT 1 FROM given WHERE {v} IN (SELECT a FROM {t})",
]
OTHERS = [
    "SELECT {v} IN (SELECT a FROM {t})",
    "SELECT x NOT IN (SELECT a FROM {t}) FROM given",
    "SELECT MIN(a), MAX(a) FROM {t} WHERE a BETWEEN {v} AND {v}",
    *(
        shape.format(function=function, condition=f"a {operator} {{v}}")
        for function in ("MIN", "MAX")
        for operator in ("<", "<=", ">", ">=")
        for shape in (
            "SELECT {function}(a) FROM {{t}} WHERE {condition}",
            "SELECT {function}(a) FROM {{t}} WHERE {condition} AND b = 1",
            "SELECT b, {function}(a) FROM {{t}} WHERE {condition} GROUP BY b",
        )
    ),
]
ALL = EQUALITIES + OTHERS
CASES = [
    *((kind, "seq", NUMBERS, ALL) for kind in ("INT", "TINYINT UNSIGNED", "BIGINT NOT NULL")),
    *((kind, "seq / 10", NUMBERS, ALL) for kind in ("DECIMAL(5, 1)", "DOUBLE(5, 1)")),
    *((kind, DAYS, DATES, ALL) for kind in ("DATE", "DATETIME")),
    *((kind, DAYS, FRACTIONS, OTHERS) for kind in ("DATE", "DATETIME", "TIMESTAMP NULL")),
    ("YEAR", "2000 + seq", ["2", "'2'", "2002", "2001.5", "2001.4"], ALL),
    ("BINARY(3)", "seq", ["'2'", "x'320000'", "x'32000001'"], ALL),
    ("TIME", "SEC_TO_TIME(seq - 9.0)", TIMES, OTHERS),
    ("TIME", "SEC_TO_TIME(seq)", TIMES_WITH_DATES, OTHERS),
    ("TIMESTAMP NULL", DAYS, ["'9999-12-31'", "'2200-01-01'", "'1900-01-01'"], OTHERS),
]


@pytest.fixture
def sql(new_server):
    with new_server().running(["--innodb-flush-log-at-trx-commit=0"]) as session:
        yield session


def create(sql, table, kind, values, keys=""):
    sql(f"CREATE OR REPLACE TABLE {table} (id INT PRIMARY KEY, a {kind}, b INT {keys})")
    sql(f"INSERT INTO {table} SELECT seq, {values}, seq MOD 2 FROM seq_0_to_58")
    sql(f"ANALYZE TABLE {table}")


@pytest.mark.parametrize("mode", ["", "TIME_ROUND_FRACTIONAL"])
def test_an_index_changes_no_answer(sql, mode):
    sql("SET sql_mode = %s, timestamp = 1600000000", mode)
    wrong = []
    for kind, values, constants, queries in CASES:
        create(sql, "plain", kind, values)
        create(sql, "keyed", kind, values, ", KEY (a, b), KEY (b, a)")
        create(sql, "uniquely", kind, values, ", UNIQUE (a)")
        for constant in constants:
            sql(f"CREATE OR REPLACE TEMPORARY TABLE given SELECT {constant} x FROM seq_1_to_2")
            for query in queries:
                right = sorted(sql(query.format(t="plain", v=constant)))
                for table in "keyed", "uniquely":
                    text = query.format(t=table, v=constant)
                    if (answer := sorted(sql(text))) != right:
                        wrong.append(f"{kind}: {text} gave {answer}, not {right}")
    assert not wrong, "\n".join(wrong)


def test_no_row_is_deleted_for_its_neighbour(sql):
    create(sql, "t", "INT", "seq", ", KEY (a)")
    sql("DELETE t FROM t JOIN seq_1_to_2 WHERE a = 1.5")
    assert sql("SELECT COUNT(*) FROM t") == ((59,),)


@pytest.mark.parametrize(
    ("kind", "values", "bound"),
    [
        ("INT", "seq", "9223372036854775807"),
        ("DATETIME", DAYS, FRACTIONS[0]),
        ("TIME", "SEC_TO_TIME(seq - 9.0)", "NOW(6)"),
    ],
)
def test_a_rounded_bound_still_takes_one_lookup(sql, kind, values, bound):
    create(sql, "t", kind, values, ", KEY (a)")
    (plan,) = sql(f"EXPLAIN SELECT MAX(a) FROM t WHERE a < {bound}")
    assert plan[-1] == "Select tables optimized away"


def test_a_time_is_found_by_the_value_that_stored_it(sql):
    """Applications rely on this, which stock and MySQL 5.7 and 8.4 do."""
    create(sql, "t", "DATETIME", DAYS, ", KEY (a)")
    sql("INSERT INTO t VALUES (100, '2021-01-01 10:00:00.123', 0)")
    assert sql("SELECT id FROM t WHERE a = '2021-01-01 10:00:00.123'") == ((100,),)


def test_bits_are_found_by_the_bytes_that_stored_them(sql):
    create(sql, "t", "BIT(8)", "seq", ", KEY (a)")
    assert sql("SELECT id FROM t WHERE a = _binary'0'") == ((48,),)
