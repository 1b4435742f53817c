# SPDX-License-Identifier: GPL-2.0-only
"""How wrong the two range estimators are, over a corpus of awkward tables."""

from dataclasses import asdict, dataclass
from random import Random
from statistics import mean

from .context import Context
from .results import Result
from .server import Server, Session

ROWS = 104_000
RANGES = 150
SERVER_OPTIONS = ["--innodb-buffer-pool-size=256M", "--innodb-flush-log-at-trx-commit=0"]


@dataclass(frozen=True)
class Table:
    name: str
    pad_type: str = "CHAR(100)"
    pad: str = "MD5(seq)"
    order: str = "seq"
    options: str = ""
    before_restart: str = "DO 0"
    under_old_snapshot: str = "DO 0"


CORPUS = [
    Table("uniform"),
    Table("fragmented", order="MD5(seq)"),
    Table(
        "skewed",
        pad_type="VARCHAR(4000)",
        pad=f"REPEAT('w', IF(seq BETWEEN 2001 AND {ROWS - 2000}, 1, 4000))",
    ),
    Table("varied", pad_type="VARCHAR(900)", pad="REPEAT('v', CRC32(seq) % 400)", order="MD5(seq)"),
    Table("queue", under_old_snapshot=f"DELETE FROM t WHERE id < {ROWS * 0.8}"),
    Table("stale", before_restart="UPDATE mysql.innodb_table_stats SET n_rows = 1000"),
    Table("partitioned", order="MD5(seq)", options="PARTITION BY HASH (id) PARTITIONS 4"),
    Table("compressed", order="MD5(seq)", options="KEY_BLOCK_SIZE=4"),
]


@dataclass(frozen=True)
class Errors:
    """An error is the factor between estimate and truth, so 1 is exact."""

    mean_stock: float
    mean_ours: float
    worst_stock: float
    worst_ours: float
    # The largest quotient of our error and stock's for one range.
    worst_ratio: float
    leaves_stock: float
    leaves_ours: float


def _load(sql: Session, table: Table) -> None:
    sql(
        f"CREATE OR REPLACE TABLE t (id INT PRIMARY KEY, a INT NOT NULL, pad {table.pad_type}"
        f" NOT NULL, KEY a (a)) CHARSET latin1 STATS_AUTO_RECALC=0 STATS_SAMPLE_PAGES=60000"
        f" {table.options}"
    )
    sql("INSERT INTO t VALUES (0, 0, '')")
    sql(
        f"INSERT INTO t SELECT seq, CRC32(seq) % {ROWS}, {table.pad} FROM seq_1_to_{ROWS}"
        f" ORDER BY {table.order}"
    )
    sql("ANALYZE TABLE t")
    sql(table.before_restart)


def _estimate(sql: Session, estimator: str, rows: str) -> tuple[int, int]:
    """Returns the rows that EXPLAIN shows, and the leaves read for that."""
    sql(f"SET innodb_range_estimator = {estimator}")
    before = sql.status("Innodb_range_estimate_leaves_read")
    estimate = int(sql(f"EXPLAIN SELECT pad FROM {rows}")[0][8])
    return estimate, sql.status("Innodb_range_estimate_leaves_read") - before


def measure(server: Server, table: Table, seed: int = 1) -> Errors:
    with server.running(SERVER_OPTIONS) as sql:
        _load(sql, table)
    with server.running(SERVER_OPTIONS) as sql:
        snapshot = server.connect()
        snapshot("START TRANSACTION WITH CONSISTENT SNAPSHOT")
        sql(table.under_old_snapshot)
        return _compare(sql, Random(seed))


def _compare(sql: Session, random: Random) -> Errors:
    errors: dict[str, list[float]] = {"leaves": [], "nodes": []}
    leaves: dict[str, list[int]] = {"leaves": [], "nodes": []}
    for _ in range(RANGES):
        column, key = random.choice([("id", "PRIMARY"), ("id", "PRIMARY"), ("a", "a")])
        width = round(100 * (ROWS / 100) ** random.random())
        # Some start or end beyond the table, which is how open ranges look.
        low = random.randint(-width // 4, ROWS - width * 3 // 4)
        rows = f"t FORCE INDEX ({key}) WHERE {column} BETWEEN {low} AND {low + width}"
        truth = max(1, sql.value(f"SELECT COUNT(*) FROM {rows}"))
        for estimator in errors:
            estimate, leaves_read = _estimate(sql, estimator, rows)
            errors[estimator].append(max(estimate / truth, truth / max(1, estimate)))
            leaves[estimator].append(leaves_read)

    stock, ours = errors["leaves"], errors["nodes"]
    worst_ratio = max(our / their for our, their in zip(ours, stock, strict=True))
    return Errors(
        mean(stock),
        mean(ours),
        max(stock),
        max(ours),
        worst_ratio,
        mean(leaves["leaves"]),
        mean(leaves["nodes"]),
    )


def run(context: Context, names: list[str]) -> None:
    with context.folder() as folder:
        server = context.server("release", folder / "data")
        server.create()
        for table in CORPUS:
            context.progress(names[0], table.name)
            result = Result("accuracy", {"Table": table.name})
            for seed in range(1, context.repeats + 1):
                result.add("Outrider", **asdict(measure(server, table, seed)))
            context.record(result)
