# SPDX-License-Identifier: GPL-2.0-only
"""Scattered tables on a slow disk, and what a piece of work reads from them."""

from contextlib import contextmanager
from dataclasses import dataclass

ROWS = 20_000
# Small pages give many leaves for few rows.
LAYOUT = ["--innodb-page-size=4k", "--innodb-log-file-size=32M", "--innodb-read-ahead-threshold=0"]
QUICK = ["--innodb-flush-log-at-trx-commit=0", "--innodb-stats-auto-recalc=0"]


def scattered(sql, name, rows=ROWS, extra=""):
    """Its ids are even. `ref` is another row's id, and a twentieth of the rows have each `kind`."""
    sql(
        f"CREATE TABLE {name} (id INT PRIMARY KEY, ref INT, wide BIGINT, kind TINYINT,"
        " day DATE, u CHAR(32), v VARCHAR(32), pad CHAR(120), KEY (ref), UNIQUE (u), KEY (v))"
        f" CHARSET latin1 {extra}"
    )
    ref = f"2 * (CRC32(seq) % {rows})"
    for series in "seq_0_to_0", f"seq_1_to_{rows - 1}":
        sql(
            f"INSERT INTO {name} SELECT 2 * seq, {ref}, {ref}, CRC32(MD5(seq)) % 20,"
            " '2020-01-01' + INTERVAL CRC32(SHA1(seq)) % 400 DAY, MD5(seq), MD5(-seq), ''"
            f" FROM {series} ORDER BY BINARY SHA1(seq)"
        )
    sql(f"ANALYZE TABLE {name}")


def new_row(key):
    u, v = key * 2654435761 % 2**32, key * 40503 % 2**16
    return f"({key}, {key * 7919 % (2 * ROWS)}, 0, 0, '2020-01-01', '{u:08x}', '{v:04x}', '')"


def some_ids(count, odd=False):
    return [2 * (number * 7919 % ROWS) + odd for number in range(1, count + 1)]


@dataclass
class Reading:
    pages: int = 0
    unforeseen: int = 0

    def assert_prefetched(self, least_pages=100):
        assert self.pages >= least_pages and self.unforeseen <= self.pages / 3, self


@contextmanager
def reading(sql, work):
    """Counts the pages read, and the waits of that kind of work that nobody foresaw."""
    names = "Innodb_pages_read", f"Innodb_page_waits_{work}_unforeseen"
    before, counts = [sql.status(name) for name in names], Reading()
    yield counts
    counts.pages, counts.unforeseen = (
        sql.status(x) - y for x, y in zip(names, before, strict=True)
    )
