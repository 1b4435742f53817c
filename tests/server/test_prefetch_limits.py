# SPDX-License-Identifier: GPL-2.0-only
"""Prefetch stays within its share of memory and of the buffer pool."""

import re
import time
from pathlib import Path
from random import Random

import pymysql
import pytest
from binlogs import wait_for


def load(sql, name, rows):
    sql(f"CREATE TABLE {name} (id INT PRIMARY KEY, a INT, pad CHAR(250), KEY (a)) CHARSET latin1")
    sql(f"INSERT INTO {name} SELECT seq, CRC32(seq) % {rows}, MD5(seq) FROM seq_1_to_{rows}")


def resident_kib(server):
    return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1])


def test_memory_is_flat_over_many_statements(new_server):
    random = Random(1)

    def soak(sql, rounds):
        for _ in range(rounds):
            low = random.randrange(29000)
            keys = ",".join(str(random.randrange(30000)) for _ in range(12))
            sql(f"SELECT pad FROM t WHERE id > {low} LIMIT 60")
            sql(f"SELECT pad FROM t FORCE INDEX (a) WHERE a > {low} LIMIT 5")
            sql(f"SELECT pad FROM t WHERE a IN ({keys}) LIMIT 4")
            sql(f"SELECT y.pad FROM t x STRAIGHT_JOIN t y ON y.id = x.a WHERE x.id > {low} LIMIT 4")

    server = new_server("--innodb-page-size=4k")
    with server.running(["--innodb-buffer-pool-size=3M", "--innodb-lru-scan-depth=100"]) as sql:
        load(sql, "t", 30000)
        soak(sql, 500)
        before, requested = resident_kib(server), sql.status("Innodb_prefetch_pages_requested")
        soak(sql, 4000)
        assert sql.status("Innodb_prefetch_pages_requested") - requested > 16000
        # Leaking one stream's state a statement would add over 20 MiB.
        assert resident_kib(server) - before < 4096


def test_stalled_scans_share_the_budget_and_leave_room(new_server):
    server = new_server("--innodb-buffer-pool-size=32M", "--innodb-read-ahead-threshold=0")
    with server.running() as sql:
        for number in range(7):
            load(sql, f"t{number}", 25000)
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    with server.running(["--innodb-lru-scan-depth=100"]) as sql:
        waiting = (
            "SELECT COUNT(*) FROM information_schema.processlist WHERE state = 'Writing to net'"
        )
        # Clients that do not read their rows stop their scans halfway. One at a time,
        # because scans that keep the processors busy do not look ahead.
        stalled = []
        for number in range(6):
            cursor = server.connect().connection.cursor(pymysql.cursors.SSCursor)
            cursor.execute(f"SELECT id, IF(id = 12000, REPEAT(pad, 200000), '') FROM t{number}")
            stalled.append(cursor)
            wait_for(lambda: sql.value(waiting) == len(stalled))

        budget = sql.status("Innodb_prefetch_pages_budget")
        assert budget / 2 < sql.status("Innodb_prefetch_pages_ahead") <= budget
        assert budget <= sql.status("Innodb_buffer_pool_pages_total") / 4

        requested = sql.status("Innodb_prefetch_pages_requested")
        sql("SELECT COUNT(pad) FROM t6")
        assert sql.status("Innodb_prefetch_pages_requested") - requested > 300

        for cursor in stalled:
            assert len(cursor.fetchall()) == 25000
        sql("DROP TABLE t0, t1, t2, t3, t4, t5")
        assert sql.status("Innodb_prefetch_pages_ahead") == 0


def test_a_scan_leaves_the_hot_set_cached(new_server):
    server = new_server("--innodb-buffer-pool-size=16M", "--innodb-lru-scan-depth=100")
    with server.running() as sql:
        load(sql, "hot", 10000)
        load(sql, "big", 200000)
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    with server.running(["--innodb-read-ahead-threshold=0"]) as sql:
        sql("SELECT COUNT(pad) FROM big WHERE id < 70000")
        # A page becomes hot when it is used again after innodb_old_blocks_time. 11.8 counts that
        # in whole seconds, and adds one.
        sql("SELECT COUNT(pad) FROM hot")
        time.sleep(2.5)
        sql("SELECT COUNT(pad) FROM hot")
        sql("SET GLOBAL innodb_old_blocks_time = 600000")

        requested = sql.status("Innodb_prefetch_pages_requested")
        sql("SELECT COUNT(pad) FROM big")
        assert sql.status("Innodb_prefetch_pages_requested") - requested > 2500
        read = sql.status("Innodb_pages_read")
        sql("SELECT COUNT(pad) FROM hot")
        assert sql.status("Innodb_pages_read") == read


KEYS = ",".join(str(key) for key in range(0, 9900, 11))
JOINS = "".join(f" JOIN t t{number} ON t{number}.id = t.id" for number in range(60))
PADS = " + ".join(f"CRC32(t{number}.pad)" for number in range(60))
MANY_QUEUES = {
    "partitions": (
        "PARTITION BY HASH (id) PARTITIONS 100",
        f"SELECT CRC32(far) FROM t FORCE INDEX (PRIMARY) WHERE id IN ({KEYS}) ORDER BY id DESC",
    ),
    "joined tables": (
        "",
        f"SELECT STRAIGHT_JOIN SUM(CRC32(t0.far) + {PADS}) FROM t FORCE INDEX (a) {JOINS}"
        " WHERE t.a = 0",
    ),
}


@pytest.mark.parametrize("shape", MANY_QUEUES)
def test_memory_is_bounded_for_a_statement(new_server, shape):
    layout, query = MANY_QUEUES[shape]
    server = new_server()
    with server.running(["--innodb-file-per-table=0"]) as sql:
        sql(f"CREATE TABLE t (id INT PRIMARY KEY, a INT, pad BLOB, far BLOB) {layout}")
        # A column off the page is a miss for each row, which keeps every queue growing.
        sql(
            "INSERT INTO t SELECT seq, seq % 11, REPEAT('x', 250),"
            " IF(seq % 11, '', REPEAT('y', 9000)) FROM seq_0_to_9900"
        )
        sql("CREATE INDEX a ON t (a)")
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    answers, peaks = [], []
    for pages in 0, 1024:
        with server.running([f"--innodb-prefetch-pages={pages}"]) as sql:
            answers.append(sql(query))
            assert (sql.status("Innodb_prefetch_pages_requested") > 0) == (pages > 0)
            pool_mib = sql.status("Innodb_buffer_pool_bytes_data") / 2**20
            peaks.append(server.memory_mib("VmHWM") - pool_mib)
    assert answers[0] == answers[1]
    assert peaks[1] - peaks[0] < 4, peaks


@pytest.mark.parametrize(
    "options, kept_free",
    [
        (["--innodb-buffer-pool-size=24M"], range(290, 310)),
        (["--innodb-buffer-pool-size=8M"], [256]),
        (["--innodb-buffer-pool-size=128M"], [1536]),
        (["--innodb-buffer-pool-size=24M", "--innodb-lru-scan-depth=1000"], [1000]),
        (["--innodb-buffer-pool-size=24M", "--innodb-prefetch-pages=0"], [1536]),
    ],
)
def test_only_the_default_free_target_is_scaled(new_server, options, kept_free):
    assert new_server().start(options).status("Innodb_prefetch_pages_kept_free") in kept_free


def test_a_small_pool_keeps_a_table_that_fits(new_server):
    sql = new_server().start(["--innodb-buffer-pool-size=24M"])
    load(sql, "t", 45000)

    def pages_read_by_passes():
        before = sql.status("Innodb_pages_read")
        for _ in range(3):
            sql("UPDATE t SET pad = MD5(pad)")
            # On a busy machine, undo that waits for purge would crowd the table out.
            sql("SET GLOBAL innodb_max_purge_lag_wait = 0")
        return sql.status("Innodb_pages_read") - before

    ours = pages_read_by_passes()
    sql("SET GLOBAL innodb_prefetch_pages = 0")
    assert pages_read_by_passes() > max(500, 2 * ours)
