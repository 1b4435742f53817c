# SPDX-License-Identifier: GPL-2.0-only
"""The benchmark's table: rows inserted in random key order, so its leaves are scattered."""

from pathlib import Path

from lib.command import Stop

from .server import Session

ROWS = 300_000
# Rows for each value of the column `grp`.
GROUP_ROWS = 2_000
# Without BINARY, stock 11.8.9 drops rows of a sequence from this sort.
_ORDER = "ORDER BY BINARY SHA2({}, 256)"


def _fill(sql: Session, statement: str, *parameters: object) -> None:
    sql(
        "CREATE TABLE t (id INT PRIMARY KEY, a INT NOT NULL, grp INT NOT NULL, c INT NOT NULL,"
        " pad CHAR(200) NOT NULL, KEY (a), KEY (grp), KEY (c)) CHARSET latin1"
    )
    # A first row keeps InnoDB from sorting the rest into a bulk load.
    sql("INSERT INTO t VALUES (0, 0, 0, 0, '')")
    sql(statement, *parameters)
    sql("ANALYZE TABLE t")
    # Finishes purge at shutdown, which would otherwise warm the pool at every start.
    sql("SET GLOBAL innodb_fast_shutdown = 0")


def load(sql: Session, rows: int = ROWS) -> None:
    _fill(
        sql,
        f"INSERT INTO t SELECT seq, CONV(LEFT(MD5(seq), 8), 16, 10) % {rows},"
        f" CONV(LEFT(SHA1(seq), 8), 16, 10) % {rows // GROUP_ROWS},"
        f" CONV(RIGHT(MD5(seq), 8), 16, 10) % {rows}, REPEAT(MD5(seq), 6)"
        f" FROM seq_1_to_{rows - 1} {_ORDER.format('seq')}",
    )
    if (loaded := sql.value("SELECT COUNT(*) FROM t")) != rows:
        raise Stop(f"the table has {loaded} rows, not {rows}")


def load_tenants(sql: Session) -> None:
    sql("CREATE TABLE tenants (tenant INT, id INT, pad CHAR(200), PRIMARY KEY (tenant, id))")
    sql(f"INSERT INTO tenants SELECT 7, id, pad FROM t {_ORDER.format('id')}")
    sql("ANALYZE TABLE tenants")


def load_blobs(sql: Session) -> None:
    """1,500 values of 10 to 60 KB, which were not written in the order of their keys."""
    sql("CREATE TABLE blobs (id INT PRIMARY KEY, body LONGBLOB)")
    sql("INSERT INTO blobs VALUES (0, '')")
    sql(
        "INSERT INTO blobs SELECT seq, REPEAT(MD5(seq), 320 + CRC32(seq) % 1600)"
        f" FROM seq_1_to_1500 {_ORDER.format('seq')}"
    )


def load_partitions(sql: Session) -> None:
    sql(
        "CREATE TABLE parts (id INT PRIMARY KEY, grp INT, pad CHAR(200), KEY (grp)) CHARSET latin1"
        " PARTITION BY HASH (id) PARTITIONS 64"
    )
    # Each value of grp is once in each partition.
    sql("INSERT INTO parts SELECT id, id DIV 64, pad FROM t")
    sql("ANALYZE TABLE parts")


# Beside t, for the workloads that name them.
EXTRA_TABLES = {"tenants": load_tenants, "blobs": load_blobs, "parts": load_partitions}


def evict(sql: Session, kept_mib: int = 8) -> None:
    """Empties the buffer pool of a server that cannot be restarted, but for its least size."""
    size = sql.value("SELECT @@innodb_buffer_pool_size")
    sql("SET GLOBAL innodb_buffer_pool_size = %s", kept_mib << 20)
    sql("SET GLOBAL innodb_buffer_pool_size = %s", size)


def export(sql: Session, file: Path) -> None:
    """For MySQL, which has no sequences. Keeps the order of insertion."""
    sql(f"SELECT * FROM t WHERE id > 0 {_ORDER.format('id')} INTO OUTFILE %s", str(file))


def load_exported(sql: Session, file: Path) -> None:
    _fill(sql, "LOAD DATA INFILE %s INTO TABLE t", str(file))
