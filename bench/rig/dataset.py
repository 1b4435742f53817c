# SPDX-License-Identifier: GPL-2.0-only
"""The benchmark's table: rows inserted in random key order, so its leaves are scattered."""

from .server import Session

ROWS = 300_000
# Rows for each value of the column `grp`.
GROUP_ROWS = 2_000


def load(sql: Session) -> None:
    sql(
        "CREATE TABLE t (id INT PRIMARY KEY, a INT NOT NULL, grp INT NOT NULL, c INT NOT NULL,"
        " pad CHAR(200) NOT NULL, KEY (a), KEY (grp), KEY (c)) CHARSET latin1"
    )
    # A first row keeps InnoDB from sorting the rest into a bulk load.
    sql("INSERT INTO t VALUES (0, 0, 0, 0, '')")
    sql(
        f"INSERT INTO t SELECT seq, CONV(LEFT(MD5(seq), 8), 16, 10) % {ROWS},"
        f" CONV(LEFT(SHA1(seq), 8), 16, 10) % {ROWS // GROUP_ROWS},"
        f" CONV(RIGHT(MD5(seq), 8), 16, 10) % {ROWS}, REPEAT(MD5(seq), 6)"
        f" FROM seq_1_to_{ROWS - 1} ORDER BY SHA2(seq, 256)"
    )
    sql("ANALYZE TABLE t")
    # Finishes purge at shutdown, which would otherwise warm the pool at every start.
    sql("SET GLOBAL innodb_fast_shutdown = 0")
