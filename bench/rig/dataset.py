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


def export(sql: Session, file: Path) -> None:
    """For MySQL, which has no sequences. Keeps the order of insertion."""
    sql(f"SELECT * FROM t WHERE id > 0 {_ORDER.format('id')} INTO OUTFILE %s", str(file))


def load_exported(sql: Session, file: Path) -> None:
    _fill(sql, "LOAD DATA INFILE %s INTO TABLE t", str(file))
