# SPDX-License-Identifier: GPL-2.0-only
"""Skipping dives changes no plan. EXPLAIN always dives, so plans are told by the work done."""

from random import Random

import pytest
from random_sql import Table, optimizer_settings, work_done

SKIPPED = "Innodb_range_dives_skipped"


def outcome(sql, statement, skip):
    sql(f"SET innodb_skip_needless_dives = {skip}")
    sql("FLUSH STATUS")
    return sql(statement), work_done(sql)


def test_same_plan_and_rows_with_and_without_the_shortcut(new_server, seed):
    random = Random(seed)
    tables = [Table(random, f"t{n}") for n in range(3)]
    shortcuts = 0
    with new_server().running() as sql:
        for table in tables:
            table.create(sql)
        # The first use of a table reads its statistics, with handler calls of its own.
        sql("SELECT 1 FROM t0, t1, t2 LIMIT 1")
        for _ in range(400):
            table = random.choice(tables)
            settings = optimizer_settings(random)
            statement = table.select(0.9) if random.random() < 0.9 else table.join(tables[0])
            if random.random() < 0.8:
                settings = settings.replace("mrr=on", "mrr=off")
            sql(settings)
            expected = outcome(sql, statement, "OFF")
            before = sql.status(SKIPPED)
            assert outcome(sql, statement, "ON") == expected, (settings, statement)
            shortcuts += sql.status(SKIPPED) > before
    assert shortcuts > 15


@pytest.fixture
def sql(new_server):
    with new_server().running() as session:
        session(
            "CREATE TABLE t (id INT PRIMARY KEY, a INT, b INT, pad CHAR(9), KEY (a, b), KEY (b))"
        )
        session("INSERT INTO t SELECT seq, seq DIV 2, seq % 50, '' FROM seq_1_to_20000")
        yield session


def test_only_a_query_without_alternatives_skips_its_dives(sql):
    keys = ",".join(str(key * 60) for key in range(150))
    forced = f"FROM t FORCE INDEX (a) WHERE a IN ({keys})"
    leaves = sql.status("Innodb_range_estimate_leaves_read")
    assert sql(f"SELECT COUNT(pad) {forced}") == ((299,),)
    assert sql.status(SKIPPED) == 150
    assert sql.status("Innodb_range_estimate_leaves_read") == leaves

    for statement in [
        f"SELECT pad FROM t WHERE a IN ({keys})",
        f"SELECT pad FROM t FORCE INDEX (a, b) WHERE a IN ({keys})",
        "SELECT pad FROM t FORCE INDEX (a) WHERE a = 5 AND b > 1",
        f"SELECT b {forced}",
        f"SELECT pad {forced} ORDER BY a",
        f"SELECT pad {forced} GROUP BY a",
        f"SELECT DISTINCT pad {forced}",
        f"SELECT MAX(pad) {forced}",
        f"SELECT (SELECT COUNT(pad) {forced})",
        f"SELECT pad {forced} AND id IN (SELECT b FROM t)",
        f"SELECT pad {forced} AND b + 0 IN (SELECT pad FROM t)",
        f"SELECT pad {forced} UNION SELECT ''",
        f"SELECT t.pad FROM t AS u, t FORCE INDEX (a) WHERE t.a IN ({keys}) AND u.id = t.b",
        f"EXPLAIN SELECT pad {forced}",
        f"ANALYZE SELECT pad {forced}",
        f"SET STATEMENT max_join_size = 100000 FOR SELECT pad {forced}",
        f"SET STATEMENT optimizer_switch = 'mrr=on' FOR SELECT pad {forced}",
        f"SET STATEMENT innodb_range_estimator = leaves FOR SELECT pad {forced}",
        f"SET STATEMENT innodb_skip_needless_dives = OFF FOR SELECT pad {forced}",
    ]:
        sql(statement)
        assert sql.status(SKIPPED) == 150, statement


def test_the_estimate_matters_even_when_the_primary_key_is_the_only_index(sql):
    """Which is why such a table keeps its dives unless the key is forced."""
    sql("CREATE TABLE p (a INT, b INT, pad CHAR(9), PRIMARY KEY (a, b))")
    sql("INSERT INTO p SELECT seq DIV 10, seq, '' FROM seq_0_to_999")
    sql("INSERT INTO p SELECT 500, seq, '' FROM seq_0_to_9")
    sql("ANALYZE TABLE p")

    def access(keys):
        return sql(f"EXPLAIN SELECT pad FROM p WHERE a IN ({','.join(map(str, keys))})")[0][3]

    assert (access(range(100)), access(range(100, 200))) == ("ALL", "range")
