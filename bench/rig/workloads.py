# SPDX-License-Identifier: GPL-2.0-only
"""What is measured. Each workload runs on a freshly started server."""

import hashlib
import random
import subprocess
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from .dataset import GROUP_ROWS, ROWS, evict
from .server import Server, Session


@dataclass(frozen=True)
class Outcome:
    seconds: float
    # Must be the same for stock and Outrider.
    answer: str
    # It was given up after that time, and the answer comes from elsewhere.
    was_stopped: bool = False


Work = Callable[[Server, Session], Outcome]


@dataclass(frozen=True)
class Workload:
    name: str
    work: Work
    disks: tuple[str, ...] = ("cloud", "native")
    options: tuple[str, ...] = ()
    # Outrider is measured once with each of these; stock once for all.
    outrider_options: tuple[str, ...] = ("",)
    # Those that it reads, which are opened beforehand.
    table: str = "t"


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def query(statement: str, before: str = "DO 0", after: str = "DO 0") -> Work:
    def work(_: Server, sql: Session) -> Outcome:
        sql(before)
        start = time.perf_counter()
        rows = sql(statement)
        seconds = time.perf_counter() - start
        sql(after)
        return Outcome(seconds, _digest(repr(rows).encode()))

    return work


def plan(statement: str) -> Work:
    """Times an EXPLAIN. Its row estimates may differ from stock's, its choices not."""

    def work(_: Server, sql: Session) -> Outcome:
        start = time.perf_counter()
        rows = sql(f"EXPLAIN {statement}")
        seconds = time.perf_counter() - start
        return Outcome(seconds, repr([row[:6] for row in rows]))

    return work


def _time_program(command: list[str]) -> Outcome:
    start = time.perf_counter()
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    return Outcome(time.perf_counter() - start, _digest(output))


def dump(table: str) -> Work:
    return lambda server, _: _time_program(
        [*server.client("mariadb-dump"), "--compact", "test", table]
    )


def _loop(statement: str, times: int) -> str:
    """Repeats inside the server, where no client hides a difference."""
    return (
        f"BEGIN NOT ATOMIC DECLARE k, total BIGINT DEFAULT 0; FOR i IN 1..{times} DO"
        f" SET k = i * 7919 % {ROWS - 100}; SET total = total + ({statement});"
        " END FOR; SELECT total; END"
    )


CACHED = {
    "cached-scan": _loop("SELECT SUM(LENGTH(pad)) FROM t", 1),
    "cached-point": _loop("SELECT c FROM t WHERE id = k", 5000),
    "cached-range": _loop("SELECT SUM(c) FROM t WHERE id BETWEEN k AND k + 20", 2000),
    "cached-secondary": _loop("SELECT SUM(c) FROM t WHERE a BETWEEN k AND k + 20", 1000),
    "cached-in-list": _loop("SELECT SUM(c) FROM t WHERE id IN (k, k + 30, k + 60, k + 90)", 2000),
    "cached-join": _loop(
        "SELECT SUM(y.a) FROM t x STRAIGHT_JOIN t y ON y.id = x.c WHERE x.id BETWEEN k AND k + 99",
        300,
    ),
}
LARGE_POOL = ("--innodb-buffer-pool-size=512M",)


def best_warm_pass(statement: str) -> Work:
    def work(server: Server, sql: Session) -> Outcome:
        passes = [query(statement)(server, sql) for _ in range(13)]
        return min(passes[1:], key=lambda outcome: outcome.seconds)

    return work


def _keys(count: int, seed: int = 0) -> str:
    return ",".join(map(str, random.Random(seed).sample(range(ROWS), count)))


def _total(rows: str) -> str:
    """Spares the client the rows, so that it is the server that is timed."""
    return f"SELECT COUNT(*), SUM(CRC32(pad)) FROM ({rows}) AS r"


SCAN = "SELECT COUNT(*), SUM(CRC32(pad)) FROM t"
BKA = "SET join_cache_level = 6, optimizer_switch = 'mrr=on'"


def _jumping_queries(seed: int, scale: int = 1) -> dict[str, str]:
    low = random.Random(seed).randrange(ROWS - GROUP_ROWS)
    return {
        "secondary-range": f"SELECT pad FROM t WHERE a BETWEEN {low} AND {low + 2000 * scale - 1}",
        "one-key-value": f"SELECT pad FROM t WHERE grp = {low % (ROWS // GROUP_ROWS)}",
        "in-primary": f"SELECT pad FROM t WHERE id IN ({_keys(1000, seed)})",
        "in-secondary": f"SELECT pad FROM t WHERE c IN ({_keys(150, seed)})",
        "join": "SELECT i.pad FROM t AS o STRAIGHT_JOIN t AS i ON i.id = o.c"
        f" WHERE o.id BETWEEN {low} AND {low + 1500 * scale - 1}",
    }


def many_clients(server: Server, _: Session) -> Outcome:
    def client(number: int) -> str:
        sql = server.connect()
        queries = list(_jumping_queries(number).values())
        random.Random(number).shuffle(queries)
        return repr([sql(_total(rows)) for rows in queries])

    start = time.perf_counter()
    with ThreadPoolExecutor(32) as pool:
        answers = list(pool.map(client, range(32)))
    return Outcome(time.perf_counter() - start, _digest(repr(answers).encode()))


def old_snapshot(server: Server, sql: Session) -> Outcome:
    """A fifth of the rows have one newer version, written in no order of their keys."""
    writer = server.connect()
    sql("START TRANSACTION WITH CONSISTENT SNAPSHOT")
    writer(SCAN)
    writer(f"UPDATE t FORCE INDEX (a) SET pad = REVERSE(pad) WHERE a < {ROWS // 5}")
    evict(writer)
    outcome = query(SCAN, after="COMMIT")(server, sql)
    writer(f"UPDATE t SET pad = REVERSE(pad) WHERE a < {ROWS // 5}")
    return outcome


HEADLINE = ("scan", "secondary-range", "join")


def headline_reads(scale: int) -> list[Workload]:
    """For a table of `scale` times the rows, of which each reads as many times more."""
    rows = {name: _total(rows) for name, rows in _jumping_queries(0, scale).items()}
    return [Workload(name, query({**rows, "scan": SCAN}[name])) for name in HEADLINE]


_JUMPING = _jumping_queries(seed=0)
# The clustered index has about 6,600 pages, or 104 MiB.
_QUARTER_POOL = ("--innodb-buffer-pool-size=26M",)
_WIDE_RANGES = (
    "SELECT pad FROM t WHERE id BETWEEN 1000 AND 200000 AND a BETWEEN 1000 AND 60000"
    " AND grp BETWEEN 10 AND 90 AND c BETWEEN 1000 AND 150000"
)

_OUTER = "o.id BETWEEN 100000 AND 101499"
_FOLLOWING = {
    "join-chain": "SELECT z.pad FROM t o STRAIGHT_JOIN t y ON y.id = o.c"
    f" STRAIGHT_JOIN t z ON z.id = y.a WHERE {_OUTER}",
    "join-from-rows": "SELECT i.pad FROM t o STRAIGHT_JOIN t i ON i.id = o.c"
    " WHERE o.a BETWEEN 100000 AND 101499",
    "join-filtered": "SELECT i.pad FROM t o IGNORE INDEX (grp) STRAIGHT_JOIN t i ON i.id = o.c"
    f" WHERE o.id BETWEEN 100000 AND 129999 AND o.grp < {ROWS // GROUP_ROWS / 20}",
    "join-after-sort": "SELECT i.pad FROM t o IGNORE INDEX (a) STRAIGHT_JOIN t i ON i.id = o.c"
    f" WHERE {_OUTER} ORDER BY o.a LIMIT 1500",
    "subquery": f"SELECT (SELECT pad FROM t i WHERE i.id = o.c) AS pad FROM t o WHERE {_OUTER}",
}
_CONSTANT_PART = (
    f"SELECT i.pad FROM t o STRAIGHT_JOIN tenants i ON i.tenant = 7 AND i.id = o.c WHERE {_OUTER}"
)

WORKLOADS = [
    Workload("scan", query(SCAN), disks=("cloud", "volatile", "array", "native")),
    Workload("dump", dump("t")),
    Workload("scan-backward", query(_total(f"SELECT pad FROM t ORDER BY id DESC LIMIT {ROWS}"))),
    Workload("scan-small-pool", query(SCAN), options=_QUARTER_POOL),
    Workload("limit-10", query("SELECT pad FROM t WHERE id > 150000 ORDER BY id LIMIT 10")),
    Workload("bounded-range", query(f"{SCAN} WHERE id BETWEEN 100000 AND 120000")),
    Workload(
        "window",
        query(SCAN),
        disks=("cloud",),
        options=LARGE_POOL,
        outrider_options=tuple(f"--innodb-prefetch-pages={4 << n}" for n in range(9)),
    ),
    *[Workload(name, query(_total(rows))) for name, rows in _JUMPING.items()],
    *[Workload(name, query(_total(rows))) for name, rows in _FOLLOWING.items()],
    Workload("join-constant-part", query(_total(_CONSTANT_PART)), table="tenants, t"),
    Workload("blobs", query("SELECT SUM(CRC32(body)) FROM blobs"), table="blobs"),
    Workload("blobs-dump", dump("blobs"), table="blobs"),
    Workload("old-snapshot", old_snapshot, options=LARGE_POOL),
    Workload("loose-scan", query("SELECT grp, MIN(id) FROM t GROUP BY grp")),
    Workload("analyze-table", query("ANALYZE TABLE t")),
    Workload("partitions", query(_total("SELECT pad FROM parts WHERE grp = 2000")), table="parts"),
    Workload("join-batched", query(_total(_JUMPING["join"]), before=BKA)),
    # On a primary key, upstream batches only if it may also sort the keys.
    Workload(
        "join-sorted-keys",
        query(_total(_JUMPING["join"]), before=f"{BKA}, optimizer_switch = 'mrr_sort_keys=on'"),
    ),
    *[Workload(f"{name}-limit-5", query(f"{rows} LIMIT 5")) for name, rows in _JUMPING.items()],
    Workload("join-batched-limit-5", query(f"{_JUMPING['join']} LIMIT 5", before=BKA)),
    Workload(
        "update-secondary-range",
        query("UPDATE t SET pad = '' WHERE a BETWEEN 5000 AND 6999", "BEGIN", "ROLLBACK"),
    ),
    Workload("add-index", query("CREATE INDEX x ON t (c, a)", after="DROP INDEX x ON t")),
    Workload("check-table", query("CHECK TABLE t")),
    Workload("32-clients", many_clients, options=_QUARTER_POOL),
    Workload("explain-four-ranges", plan(_WIDE_RANGES)),
    Workload(
        "in-secondary-forced",
        query(_JUMPING["in-secondary"].replace("FROM t ", "FROM t FORCE INDEX (c) ")),
    ),
    *[
        Workload(name, best_warm_pass(statement), disks=("native",), options=LARGE_POOL)
        for name, statement in CACHED.items()
    ],
]
