# SPDX-License-Identifier: GPL-2.0-only
"""Prefetch changes no row, order, warning or handler call."""

import re
from random import Random

import pymysql
import pytest
from binlogs import DURABLE, decode, wait_for
from random_sql import Table, optimizer_settings, work_done

from rig import replication

# Small pages make deep trees, and the tables are several times the pool.
SMALL = ["--innodb-page-size=4k", "--innodb-buffer-pool-size=3M", "--innodb-lru-scan-depth=100"]
UNSYNCED = ["--innodb-flush-log-at-trx-commit=0", "--sync-binlog=0"]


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
        wait_for(lambda: sql.status("Innodb_prefetch_pages_ahead") == 0)


@pytest.fixture
def loaded(new_server, new_disk, seed):
    """Stopped, on a disk that is slow enough for look-ahead to go on."""
    random = Random(seed)
    tables = [Table(random, f"t{n}") for n in range(3)]
    server = new_server(*SMALL, "--innodb-log-file-size=32M", parent=new_disk("volatile").files)
    with server.running(["--innodb-buffer-pool-size=64M", *UNSYNCED]) as sql:
        for table in tables:
            table.create(sql)
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    return server, tables, random


def outcome_in_snapshot(sql, statement, pages):
    sql(f"SET innodb_prefetch_pages = {pages}")
    before = dict(work_done(sql))
    try:
        rows = sql(statement)
    except pymysql.OperationalError as error:
        # A sort that meets LIMIT ROWS EXAMINED.
        assert error.args[0] == pymysql.constants.ER.FILSORT_ABORT
        rows = error.args
    warnings = sql("SHOW WARNINGS")
    work = {name: int(value) - int(before.get(name, 0)) for name, value in work_done(sql)}
    if work.get("Handler_mrr_init", 0) > 1 and "BKA" in str(sql(f"EXPLAIN {statement}")):
        # Batched key access orders the matches of one row by their addresses in memory.
        rows = sorted(rows, key=str)
    return rows, warnings, {name: calls for name, calls in work.items() if calls}


def test_same_results_from_chains_subqueries_and_old_snapshots(loaded):
    server, tables, random = loaded
    with server.running(UNSYNCED) as sql:
        sql("SELECT 1 FROM t0, t1, t2 LIMIT 1")
        sql("START TRANSACTION WITH CONSISTENT SNAPSHOT")
        writer = server.connect()
        for _ in range(2):
            writer("UPDATE t0 SET pad = REVERSE(pad), a = a + 1 WHERE id % 5 = 0")
        writer("DELETE FROM t1 WHERE id % 7 = 0")
        # The first reading of the counters changes some of them.
        work_done(sql)

        for _ in range(40):
            table, settings = random.choice(tables), optimizer_settings(random)
            chain, subquery = table.chain(tables), table.subquery(random.choice(tables))
            statement = random.choice([chain, chain, subquery, subquery, table.select()])
            sql(settings)
            with_prefetch = outcome_in_snapshot(sql, statement, random.choice([5, 1024, 1024]))
            assert with_prefetch == outcome_in_snapshot(sql, statement, 0), (settings, statement)
        assert sql.status("Innodb_prefetch_pages_requested") > 2000
        assert sql.status("Innodb_prefetch_pages_ahead") == 0


def effect_of(sql, statement):
    try:
        return sql.change(statement), sql("SHOW WARNINGS")
    except pymysql.MySQLError as error:
        return error.args


def changes_for(random, tables, folder):
    yield "SET @n = 0, timestamp = 1700000000"
    yield "CREATE TABLE seen (n INT AUTO_INCREMENT KEY, id INT, KEY (id))"
    yield "CREATE TRIGGER note BEFORE INSERT ON t0 FOR EACH ROW INSERT seen SET id = NEW.id"
    for number in range(20):
        yield f"SET sql_mode = '{random.choice(['', 'STRICT_ALL_TABLES'])}'"
        yield "BEGIN"
        for step, table in enumerate(random.choices(tables, k=2)):
            file = folder / f"{number}-{step}.csv"
            file.write_text(table.lines())
            load = (
                f"LOAD DATA INFILE '{file}' {random.choice(['IGNORE', 'REPLACE'])} INTO TABLE"
                f" {table.name} FIELDS TERMINATED BY ',' OPTIONALLY ENCLOSED BY 0x27"
            )
            yield "SAVEPOINT s"
            yield random.choice([table.insert(), table.insert(), table.plain_change(), load])
        endings = [["COMMIT"], ["COMMIT"], ["ROLLBACK"], ["ROLLBACK TO s", "COMMIT"]]
        yield from random.choice(endings)


def contents(sql):
    return [sorted(sql(f"SELECT * FROM {name}"), key=repr) for name in ("t0", "t1", "t2", "seen")]


def test_same_effects_and_binary_log_from_changes(loaded, new_server, seed, tmp_path):
    server, tables, random = loaded
    statements = list(changes_for(random, tables, tmp_path))
    control = new_server(name="control", template=server)
    replica = new_server(name="replica", parent=server.datadir.parent, template=server)
    server.listen_on_loopback()

    results = []
    for each, pages in (control, 0), (server, 1024):
        sql = each.start([*DURABLE, *UNSYNCED, f"--innodb-prefetch-pages={pages}"])
        effects = [effect_of(sql, statement) for statement in statements]
        events = decode(each, "--verbose", each.datadir / "log.000001")
        images = re.findall(r"(?m)^###.*", events.stdout)
        results.append((effects, contents(sql), images))
    for without, with_prefetch in zip(*results, strict=True):
        assert with_prefetch == without
    assert len(images) > 1000 and sql.status("Innodb_prefetch_pages_requested") > 500

    follower = replica.start(
        ["--server-id=2", f"--slave-parallel-threads={seed % 2 * 4}", *UNSYNCED]
    )
    replication.attach(follower, server)
    replication.catch_up(follower, sql, seconds=300)
    assert follower.status("Innodb_prefetch_pages_requested") > 100
    assert contents(follower) == results[0][1]
