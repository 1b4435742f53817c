# SPDX-License-Identifier: GPL-2.0-only
"""Runs TPC-H's queries, each time on a server that has just started."""

import shutil
from pathlib import Path

import pymysql

from . import reads, tpch_data
from .context import Context
from .server import Server, Session
from .workloads import LARGE_POOL, Outcome, Work, Workload, query

# The tables and their indexes take about 190 MiB.
POOLS = {"tpch": "128M", "tpch-small-pool": "48M"}
NAMES = list(POOLS)
# With the small pool, stock would need hours for three rounds.
_STOCK_LIMIT_SECONDS = 120
_STATEMENT_TIMEOUT = 1969


def _work(statements: list[str], template: Server) -> Work:
    """Q15's view is made and dropped outside the time."""
    before, statement, after = statements if len(statements) > 1 else ("DO 0", *statements, "DO 0")
    timed = query(statement, before, after)

    def work(server: Server, sql: Session) -> Outcome:
        for (table,) in sql("SHOW TABLES"):
            sql(f"SELECT 1 FROM {table} LIMIT 0")
        if server.variant == "stock":
            sql("SET max_statement_time = %s", _STOCK_LIMIT_SECONDS)
        try:
            return timed(server, sql)
        except pymysql.OperationalError as error:
            if error.args[0] != _STATEMENT_TIMEOUT:
                raise
        sql(after)
        with template.running(LARGE_POOL) as roomy:
            answer = timed(template, roomy).answer
        return Outcome(_STOCK_LIMIT_SECONDS, answer, was_stopped=True)

    return work


def _template(context: Context, folder: Path) -> Server:
    template = context.server("stock", folder / "data")
    template.create()
    with template.running([*LARGE_POOL, "--innodb-doublewrite=0"]) as sql:
        tpch_data.load(sql, folder)
    return template


def run(context: Context, names: list[str]) -> None:
    queries = tpch_data.queries()
    if context.only_queries:
        queries = {f"Q{number}": queries[f"Q{number}"] for number in context.only_queries}
    with context.folder() as folder:
        context.progress(names[0], "loading the tables")
        template = _template(context, folder)
        for name in names:
            pool = (f"--innodb-buffer-pool-size={POOLS[name]}",)
            for disk in context.disks(["cloud", "native"]):
                with context.mounted(disk) as files:
                    datadir = shutil.copytree(template.datadir, files / "data")
                    for number, statements in queries.items():
                        context.progress(name, f"{number}, {disk} disk")
                        work = _work(statements, template)
                        workload = Workload(number, work, options=pool, table="region")
                        reads.compare(context, name, workload, disk, datadir)
