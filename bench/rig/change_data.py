# SPDX-License-Identifier: GPL-2.0-only
"""The table that the cold changes work on, and their statements.

Its ids are even and were inserted in random order. The keys of its four secondary indexes
follow from the id, and are scattered.
"""

import hashlib
import random

from .dataset import ROWS
from .server import Session

COLUMNS = ("u", "a", "b", "c")
FIRST_NEIGHBOUR = 200_000


def create(sql: Session) -> None:
    sql(
        "CREATE TABLE w (id INT PRIMARY KEY, u CHAR(32) NOT NULL, a CHAR(32) NOT NULL,"
        " b CHAR(32) NOT NULL, c CHAR(32) NOT NULL, n INT NOT NULL, pad CHAR(100) NOT NULL,"
        " UNIQUE KEY (u), KEY (a), KEY (b), KEY (c)) CHARSET latin1"
    )


def load(sql: Session) -> None:
    create(sql)
    # A first row keeps InnoDB from sorting the rest into a bulk load.
    sql(insert([0]))
    keys = ", ".join(f"MD5(CONCAT('{column}', 2 * seq))" for column in COLUMNS)
    sql(
        f"INSERT INTO w SELECT 2 * seq, {keys}, 0, '' FROM seq_1_to_{ROWS - 1}"
        " ORDER BY BINARY SHA2(seq, 256)"
    )
    sql("ANALYZE TABLE w")
    sql("SET GLOBAL innodb_fast_shutdown = 0")


def existing(count: int) -> list[int]:
    return [2 * number for number in random.Random(1).sample(range(ROWS), count)]


def absent(count: int) -> list[int]:
    return [key + 1 for key in existing(count)]


def row(key: int, salt: str = "") -> list[str]:
    hashes = (hashlib.md5(f"{salt}{column}{key}".encode()).hexdigest() for column in COLUMNS)
    return [str(key), *hashes, "1", ""]


def insert(keys: list[int], verb: str = "INSERT", salt: str = "") -> str:
    rows = ("('" + "','".join(row(key, salt)) + "')" for key in keys)
    return f"{verb} INTO w VALUES {','.join(rows)}"


def scramble(*columns: str) -> str:
    return "UPDATE w SET " + ", ".join(f"{column} = MD5({column})" for column in columns)


def among(keys: list[int]) -> str:
    return f" WHERE id IN ({','.join(map(str, keys))})"


def neighbours(count: int) -> str:
    return f" WHERE id BETWEEN {FIRST_NEIGHBOUR} AND {FIRST_NEIGHBOUR + 2 * count - 1}"


def fill_pool_with_dirty_pages(sql: Session) -> None:
    """Writes as many new pages as the pool has."""
    rows = sql.value("SELECT @@innodb_buffer_pool_size") // 8000
    sql("CREATE TABLE filler (id INT PRIMARY KEY, pad VARCHAR(7900)) CHARSET latin1")
    sql("INSERT INTO filler VALUES (0, '')")
    sql(f"INSERT INTO filler SELECT seq, REPEAT('x', 7900) FROM seq_1_to_{rows}")
