# SPDX-License-Identifier: GPL-2.0-only
"""Prefetch and estimates against splits, merges, purge, DDL, KILL and pool resizing."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pymysql
import pytest
from binlogs import DURABLE, wait_for

from rig import replication

SECONDS = 15
KEYS = 6000
LAYOUT = [
    "--innodb-page-size=4k",
    "--innodb-log-file-size=32M",
    "--innodb-flush-log-at-trx-commit=0",
]
INTERRUPTED, LOCK_WAIT, DEADLOCK, NO_TABLE, NO_THREAD, CHANGED = 1317, 1205, 1213, 1146, 1094, 1412


def key(number):
    """Wide keys on 4 KiB pages give a tree of four or five levels."""
    return f"RPAD(LPAD({number}, 6, '0'), 300, 'k')"


def create(sql, name, options=""):
    sql(
        f"CREATE OR REPLACE TABLE {name} (k VARCHAR(300) PRIMARY KEY, n INT NOT NULL,"
        f" a INT NOT NULL, pad BLOB, KEY (a)) CHARSET latin1 {options}"
    )


def fill(sql, name, low, high, step=1):
    sql(
        f"INSERT IGNORE INTO {name} SELECT {key('seq')}, seq, CRC32(seq) % 500,"
        " REPEAT('p', IF(seq % 20, 150, 9000))"
        f" FROM seq_{low}_to_{high}_step_{step} ORDER BY MD5(seq)"
    )


def read(sql, random):
    """Rows with n % 3 = 0 are never changed, so every reader must see exactly those."""
    table = random.choice(["plain", "zipped"])
    low = random.randrange(KEYS - 50)
    high = random.randrange(low + 40, KEYS)
    numbers = sorted(random.sample(range(KEYS), 120))
    between = f"k BETWEEN {key(low)} AND {key(high)}"
    span = list(range(low, high + 1))
    statement, expected = random.choice(
        [
            (f"SELECT n FROM {table} WHERE {between} ORDER BY k", span),
            (f"SELECT n FROM {table} WHERE {between} ORDER BY k DESC", span[::-1]),
            (
                f"SELECT n FROM {table} WHERE k IN ({','.join(map(key, numbers))}) ORDER BY k",
                numbers,
            ),
            (f"SELECT n FROM {table} FORCE INDEX (a) WHERE a >= 0 ORDER BY n", range(KEYS)),
            (
                f"SELECT y.n FROM plain x STRAIGHT_JOIN zipped y ON y.k = x.k WHERE x.{between}"
                " ORDER BY y.n",
                span,
            ),
            (
                "SELECT z.n FROM zipped x FORCE INDEX (a) STRAIGHT_JOIN plain y ON y.k = x.k"
                " STRAIGHT_JOIN zipped z ON z.k = y.k"
                f" WHERE x.a >= 0 AND y.n BETWEEN {low} AND {high} ORDER BY z.n",
                span,
            ),
            (
                f"SELECT n FROM {table} x WHERE {between} AND 0 <"
                " (SELECT LENGTH(pad) FROM plain y WHERE y.k = x.k) ORDER BY k",
                span,
            ),
            (f"SELECT n FROM {table} WHERE {between} AND pad LIKE '%p' ORDER BY k", span),
        ]
    )
    assert [n for (n,) in sql(statement) if n % 3 == 0] == [n for n in expected if n % 3 == 0]


def estimate(sql, random):
    low = random.randrange(KEYS - 900)
    width = random.choice([60, 900])
    table = random.choice(["plain", "zipped"])
    rows = sql(f"SHOW TABLE STATUS LIKE '{table}'")[0][4]
    (plan,) = sql(
        f"EXPLAIN SELECT n FROM {table} FORCE INDEX (PRIMARY)"
        f" WHERE k BETWEEN {key(low)} AND {key(low + width)}"
    )
    # An estimate is at most half of the table's count, which falls with each undone DELETE.
    assert (width / 20 if rows > 1500 else 1) <= int(plan[8]) <= width * 8


def write(sql, random):
    table = random.choice(["plain", "zipped"])
    low = random.randrange(KEYS - 300)
    if random.random() < 0.5:
        fill(sql, table, low, low + 299)
    else:
        sql(f"DELETE FROM {table} WHERE k BETWEEN {key(low)} AND {key(low + 299)} AND n % 3")


def write_and_undo(sql, random):
    """Also changes the rows that readers rely on, which they must never see."""
    table = random.choice(["plain", "zipped", "doomed"])
    low = random.randrange(KEYS - 300)
    rows = f"WHERE k BETWEEN {key(low)} AND {key(low + 299)}"
    values = (f"('{n:06}new', -3, {n % 500}, 'p')" for n in random.sample(range(KEYS), 100))
    try:
        sql("BEGIN")
        sql(f"UPDATE {table} SET a = a + 1, n = -3, pad = CONCAT(pad, 'x') {rows}")
        sql("SAVEPOINT s")
        sql(f"REPLACE INTO {table} VALUES {','.join(values)}")
        sql(f"DELETE FROM {table} {rows}")
        if random.random() < 0.5:
            sql("ROLLBACK TO s")
    finally:
        sql("ROLLBACK")


def alter(sql, random):
    table = random.choice(["plain", "zipped"])
    changes = [
        f"CREATE INDEX IF NOT EXISTS extra ON {table} (n, a)",
        f"DROP INDEX IF EXISTS extra ON {table}",
        f"ANALYZE TABLE {table}",
    ]
    sql("SET lock_wait_timeout = 1")
    time.sleep(0.5)
    sql(random.choice(changes))


def read_doomed(sql, random):
    """Stops early, so that reads are still in flight when the table goes."""
    sql(f"SELECT n FROM doomed LIMIT {random.randrange(1200)}")


def doom(sql, random):
    if random.random() < 0.5:
        sql("TRUNCATE doomed")
    else:
        sql("DROP TABLE IF EXISTS doomed")
        create(sql, "doomed")
    fill(sql, "doomed", 0, 1500)
    time.sleep(0.5)


def disturb(sql, random):
    readers = sql("SELECT id FROM information_schema.processlist WHERE info LIKE 'SELECT n %'")
    if readers and random.random() < 0.5:
        sql(f"KILL QUERY {random.choice(readers)[0]}")
    else:
        sql(f"SET GLOBAL innodb_buffer_pool_size = {random.choice([4, 5, 8])} << 20")
    time.sleep(0.3)


def keep_doing(action, server, random, stop):
    sql = server.connect()
    # Shrinking the pool gives up with this error while pages stay fixed.
    tolerated = {INTERRUPTED, LOCK_WAIT, DEADLOCK, NO_THREAD, *([1221] * (action is disturb))}
    if action in (read_doomed, write_and_undo):
        tolerated |= {NO_TABLE, CHANGED}
    done = 0
    try:
        while not stop.is_set():
            try:
                action(sql, random)
                done += 1
            except pymysql.MySQLError as error:
                if error.args[0] not in tolerated:
                    raise
    finally:
        stop.set()
    return done


def options_for(seed):
    return [
        "--innodb-buffer-pool-size=5M",
        "--innodb-buffer-pool-size-max=16M",
        "--innodb-lru-scan-depth=100",
        "--innodb-fatal-semaphore-wait-threshold=60",
        f"--innodb-use-native-aio={int(seed % 3 != 0)}",
        f"--innodb-linux-aio={'aio' if seed % 3 == 2 else 'auto'}",
    ]


def create_all(sql):
    for name, options in {"plain": "", "zipped": "KEY_BLOCK_SIZE=2", "doomed": ""}.items():
        create(sql, name, options)
        fill(sql, name, 0, KEYS - 1, step=3)
        fill(sql, name, 0, KEYS - 1, step=2)


def run_together(seed, *work):
    """Each is an action and its server."""
    stop = threading.Event()
    with ThreadPoolExecutor(len(work)) as pool:
        workers = [
            pool.submit(keep_doing, action, server, Random(seed * 100 + number), stop)
            for number, (action, server) in enumerate(work)
        ]
        stop.wait(SECONDS)
        stop.set()
    done = [worker.result() for worker in workers]
    assert all(done), done


@pytest.fixture
def slow_server(new_server, new_disk):
    """On a quicker disk, look-ahead gives up early."""
    return new_server(*LAYOUT, parent=new_disk("volatile").files)


def test_readers_see_the_right_rows_under_stress(slow_server, seed):
    server = slow_server
    with server.running(["--innodb-buffer-pool-size=64M"]) as sql:
        create_all(sql)
    with server.running(options_for(seed)) as sql:
        actions = [read, read, read, estimate, write, write, write_and_undo]
        actions += [read_doomed, doom, alter, disturb]
        run_together(seed, *((action, server) for action in actions))

        assert [row[3] for row in sql("CHECK TABLE plain, zipped")] == ["OK", "OK"]
        assert sql.status("Innodb_prefetch_pages_requested") > 500
        assert sql.status("Innodb_range_estimates_from_nodes") > 0
        wait_for(lambda: sql.status("Innodb_prefetch_pages_ahead") == 0)
    assert "corrupt" not in server.log.read_text().lower()


def write_slowly(sql, random):
    write(sql, random)
    time.sleep(0.1)


def interrupt_replica(sql, random):
    if random.random() < 0.5:
        sql("STOP SLAVE")
        sql(f"SET GLOBAL slave_parallel_threads = {random.choice([0, 0, 3])}")
        sql("START SLAVE")
    else:
        sql("FLUSH RELAY LOGS")
    time.sleep(1)


def change_replicas_own_index(sql, random):
    changes = ["CREATE INDEX IF NOT EXISTS own ON plain (n)", "DROP INDEX IF EXISTS own ON plain"]
    sql("SET lock_wait_timeout = 2")
    time.sleep(0.5)
    sql(random.choice(changes))


def test_a_replica_ends_with_the_right_rows_under_stress(new_server, new_disk, seed):
    primary = new_server(*LAYOUT, name="primary")
    with primary.running() as sql:
        create_all(sql)
    replica = new_server(name="replica", parent=new_disk("volatile").files, template=primary)
    primary.listen_on_loopback()
    source = primary.start([*DURABLE, "--sync-binlog=0", "--max-binlog-size=1M"])
    options = [*options_for(seed), "--server-id=2", "--slave-transaction-retries=1000"]
    sql = replica.start(options)
    replication.attach(sql, primary)

    work = [(action, primary) for action in (write_slowly, doom, alter)]
    work += [(x, replica) for x in (interrupt_replica, change_replicas_own_index, disturb)]
    run_together(seed, *work)
    assert sql.status("Innodb_prefetch_pages_requested") > 100
    # With work still to do.
    replica.stop()
    assert "corrupt" not in replica.log.read_text().lower()
    sql = replica.start([*options, "--innodb-buffer-pool-size=16M"])
    replication.catch_up(sql, source, seconds=600)
    check = "CHECKSUM TABLE plain, zipped, doomed"
    assert sql(check) == source(check)
