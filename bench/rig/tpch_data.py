# SPDX-License-Identifier: GPL-2.0-only
"""TPC-H's tables and queries: the rows from tpchgen-cli, and the SQL from go-tpc."""

import re
from pathlib import Path

from lib.command import Stop, run

from . import go_tpc
from .server import Session

SCALE = 0.1
# Those that no primary key begins with.
FOREIGN_KEYS = {
    "nation": ["n_regionkey"],
    "supplier": ["s_nationkey"],
    "customer": ["c_nationkey"],
    "partsupp": ["ps_suppkey"],
    "orders": ["o_custkey"],
    "lineitem": ["l_partkey, l_suppkey", "l_suppkey"],
}
QUERIES = 22


def _go_text(name: str) -> str:
    return (go_tpc.source() / "tpch" / name).read_text()


def queries() -> dict[str, list[str]]:
    """The statements of each. Q15 has three."""
    found = re.findall(r"(?s)\bq(\d+) = `(.*?)`", _go_text("query.go"))
    if len(found) != QUERIES:
        raise Stop(f"go-tpc's query.go has {len(found)} queries, not {QUERIES}")
    return {f"Q{number}": [x for x in text.split(";") if x.strip()] for number, text in found}


def load(sql: Session, scratch: Path) -> None:
    run("tpchgen-cli", "--scale-factor", str(SCALE), "--output-dir", scratch)
    pattern = r"(?s)`\s*(CREATE TABLE IF NOT EXISTS (\w+).*?)`"
    for creation, table in re.findall(pattern, _go_text("ddl.go")):
        sql(creation)
        rows = scratch / f"{table}.tbl"
        sql(
            f"LOAD DATA INFILE %s INTO TABLE {table}"
            " FIELDS TERMINATED BY '|' LINES TERMINATED BY '|\\n'",
            str(rows),
        )
        rows.unlink()
        for columns in FOREIGN_KEYS.get(table, []):
            sql(f"ALTER TABLE {table} ADD INDEX ({columns})")
        sql(f"ANALYZE TABLE {table}")
    sql("SET GLOBAL innodb_fast_shutdown = 0")
