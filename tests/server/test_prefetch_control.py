# SPDX-License-Identifier: GPL-2.0-only
"""Prefetch gives way to other sessions, and to the DBA's settings."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import count

import pymysql
import pytest
from binlogs import wait_for

from rig.loads import DURABLE, IN_REDO
from rig.server import Server

REQUESTED = "Innodb_prefetch_pages_requested"
DEPTH = "Innodb_prefetch_read_depth"
SCAN = "SELECT COUNT(pad) FROM t"
# Each table is several times this pool, so that every scan is cold.
SMALL_POOL = ["--innodb-buffer-pool-size=8M", "--innodb-read-ahead-threshold=0"]
ROWS = 3000


def load(sql, name):
    sql(f"CREATE TABLE {name} (id INT PRIMARY KEY, pad VARBINARY(7000))")
    sql(f"INSERT INTO {name} SELECT seq, REPEAT('x', 7000) FROM seq_1_to_{ROWS}")


@pytest.fixture(scope="module")
def loaded(request, build_dir, template_server, tmp_path_factory):
    datadir = tmp_path_factory.mktemp("loaded") / "data"
    server = Server(build_dir, request.config.getoption("variant"), datadir)
    server.copy_from(template_server)
    with server.running() as sql:
        load(sql, "t")
        load(sql, "other")
        sql("CREATE TABLE hot (n INT) SELECT 0 AS n")
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    return server


@pytest.fixture
def server(loaded):
    """Not started. No test depends on what another has changed."""
    yield loaded
    loaded.stop()


def requests_of(sql, statement=SCAN):
    before = sql.status(REQUESTED)
    sql(statement)
    return sql.status(REQUESTED) - before


@contextmanager
def endless_scan(server):
    scanner, sql = server.connect(), server.connect()
    with ThreadPoolExecutor(1) as pool:
        scans = pool.submit(scanner, f"BEGIN NOT ATOMIC LOOP DO ({SCAN}); END LOOP; END")
        try:
            wait_for(lambda: sql.status(REQUESTED) > 100)
            yield
        finally:
            sql(f"KILL {scanner.connection.thread_id()}")
        assert isinstance(scans.exception(), pymysql.Error)


COMMIT = ["UPDATE hot SET n = n + 1"]
NEIGHBOURS = {
    "redo": ([], COMMIT),
    "binlog": (DURABLE, COMMIT),
    "binlog_in_redo": ([*DURABLE, *IN_REDO.options], COMMIT),
    "no syncs": (["--innodb-flush-log-at-trx-commit=0"], COMMIT),
    "xa": ([], ["XA START 'x'", *COMMIT, "XA END 'x'", "XA PREPARE 'x'", "XA COMMIT 'x'"]),
    "point reads": ([], ["SELECT LENGTH(pad) FROM other WHERE id = {key}"]),
}


@pytest.mark.parametrize("neighbour", NEIGHBOURS)
def test_a_scan_gives_way_to_a_neighbour_until_it_leaves(server, neighbour):
    """How deep it may go beside one is a matter of time, and tested on a simulated queue."""
    options, statements = NEIGHBOURS[neighbour]
    sql, keys = server.start([*SMALL_POOL, *options]), count(step=701)

    def depth_after_some_work():
        for statement in statements:
            sql(statement.format(key=next(keys) % ROWS))
        return sql.status(DEPTH)

    with endless_scan(server):
        assert sql.status(DEPTH) >= 8
        assert any(depth_after_some_work() == 0 for _ in range(500))
        wait_for(lambda: depth_after_some_work() > 0)
        wait_for(lambda: sql.status(DEPTH) >= 8)
        before = sql.status(REQUESTED)
        wait_for(lambda: sql.status(REQUESTED) > before + ROWS)


def test_a_session_is_not_its_own_neighbour(server):
    sql = server.start(SMALL_POOL)
    for _ in range(3):
        assert requests_of(sql, f"UPDATE hot SET n = n + ({SCAN})") > ROWS / 4
        sql(COMMIT[0])
        assert sql.status(DEPTH) >= 8


@pytest.mark.parametrize(
    "rows",
    ["t", f"t WHERE id IN ({','.join(map(str, range(2, ROWS, 4)))})"],
    ids=["scan", "key list"],
)
def test_the_global_switch_stops_a_statement_under_way(server, rows):
    sql, reader = server.start(SMALL_POOL), server.connect()
    sql("DO GET_LOCK('halfway', 0)")
    halting = f"SELECT COUNT(pad), SUM(IF(id = 602, GET_LOCK('halfway', 60), 0)) FROM {rows}"
    halted = "SELECT COUNT(*) FROM information_schema.processlist WHERE state = 'User lock'"
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(reader, halting)
        wait_for(lambda: sql.value(halted))
        sql("SET GLOBAL innodb_prefetch_pages = 0")
        requested = sql.status(REQUESTED)
        sql("DO RELEASE_LOCK('halfway')")
        assert reading.result()[0][1] == 1
    assert 0 < requested == sql.status(REQUESTED)


def test_the_global_switch_stops_open_sessions_until_they_or_it_say_otherwise(server):
    sql, chosen = server.start(SMALL_POOL), server.connect()
    chosen("SET innodb_prefetch_pages = 64")
    assert requests_of(sql) > 0
    sql("SET GLOBAL innodb_prefetch_pages = 0")
    chosen("SET STATEMENT innodb_prefetch_pages = 8 FOR DO 0")
    assert requests_of(sql) == requests_of(chosen) == requests_of(sql, "CHECK TABLE t") == 0

    chosen("SET innodb_prefetch_pages = 64")
    # The scans without prefetch count as neighbours for a moment.
    wait_for(lambda: requests_of(chosen))
    wait_for(
        lambda: requests_of(server.connect(), f"SET STATEMENT innodb_prefetch_pages = 8 FOR {SCAN}")
    )
    sql("SET GLOBAL innodb_prefetch_pages = 0")
    assert requests_of(chosen) == 0

    sql("SET GLOBAL innodb_prefetch_pages = DEFAULT")
    wait_for(lambda: requests_of(sql))
    wait_for(lambda: requests_of(chosen))


@pytest.mark.parametrize("most", [0, 16])
def test_the_maximum_holds(server, most):
    maximum = f"--maximum-innodb-prefetch-pages={most}"
    sql = server.start([*SMALL_POOL, maximum, "--innodb-prefetch-pages=500"])
    values = "SELECT @@global.innodb_prefetch_pages, @@session.innodb_prefetch_pages"
    assert sql(values) == ((most, most),)
    for scope in "SESSION", "GLOBAL":
        sql(f"SET {scope} innodb_prefetch_pages = 1024")
        assert most == 0 or "Truncated incorrect" in sql("SHOW WARNINGS")[0][2]
        assert sql(values) == ((most, most),)
        sql(f"SET {scope} innodb_prefetch_pages = DEFAULT")
        assert sql(values) == ((most, most),)
    assert (requests_of(sql) > 0) == (most > 0)
