# SPDX-License-Identifier: GPL-2.0-only
"""Prefetch changes no row, order, warning or handler call."""

from random import Random

from random_sql import Table, optimizer_settings, work_done

# Small pages make deep trees, and the tables are several times the pool.
SMALL = ["--innodb-page-size=4k", "--innodb-buffer-pool-size=3M", "--innodb-lru-scan-depth=100"]


def outcome(sql, statement, pages):
    sql(f"SET innodb_prefetch_pages = {pages}")
    sql("FLUSH STATUS")
    sql("BEGIN")
    rows = sql(statement)
    result = rows, sql.connection.affected_rows(), sql("SHOW WARNINGS"), work_done(sql)
    sql("ROLLBACK")
    return result


def test_same_results_with_and_without_prefetch(new_server, seed):
    random = Random(seed)
    tables = [Table(random, f"t{n}") for n in range(3)]
    server = new_server(*SMALL)
    with server.running(["--innodb-buffer-pool-size=64M"]) as sql:
        for table in tables:
            table.create(sql)
        sql("SET GLOBAL innodb_fast_shutdown = 0")

    with server.running(["--innodb-flush-log-at-trx-commit=0"]) as sql:
        # An old snapshot keeps delete-marked records in the indexes.
        snapshot = server.connect()
        snapshot("START TRANSACTION WITH CONSISTENT SNAPSHOT")
        sql("DELETE FROM t0 WHERE id % 7 = 0")
        # The first use of a table reads its statistics, with handler calls of its own.
        sql("SELECT 1 FROM t0, t1, t2 LIMIT 1")

        for _ in range(250):
            table = random.choice(tables)
            settings = optimizer_settings(random)
            select, join = table.select(), table.join(random.choice(tables))
            statement = random.choice([select, select, join, f"{select} FOR UPDATE"])
            sql(settings)
            with_prefetch = outcome(sql, statement, random.choice([1, 5, 1024, 1024]))
            assert with_prefetch == outcome(sql, statement, 0), (settings, statement)

        # A rolled-back change can move estimates, and so the plan: compare only its effect.
        for _ in range(20):
            table = random.choice(tables)
            statement = table.change()
            effects = []
            for pages in (1024, 0):
                sql(f"SET innodb_prefetch_pages = {pages}")
                sql("BEGIN")
                sql(statement)
                effects.append(sql(f"SELECT SUM(CRC32(CONCAT(id, a, pad))) FROM {table.name}"))
                sql("ROLLBACK")
            assert effects[0] == effects[1], statement

        assert sql.status("Innodb_prefetch_pages_requested") > 5000
        assert sql.status("Innodb_prefetch_pages_ahead") == 0
