# SPDX-License-Identifier: GPL-2.0-only
"""The programs that make the write loads."""

from lib import command

from . import sysbench
from .loads import SLAP, Load
from .server import Server

SYSBENCH_SECONDS = 3
SLAP_QUERIES = 1200


def _table_size(load: Load) -> list[str]:
    return [f"--table-size={load.table_rows}"] if load.script.startswith("oltp") else []


def prepare(server: Server, load: Load) -> None:
    if load.script != SLAP:
        sysbench.call(server, load.script, *_table_size(load), "prepare")


def run(server: Server, load: Load, clients: int) -> sysbench.Work:
    if load.script == SLAP:
        slap = [*server.client("mariadb-slap"), f"--concurrency={clients}", "--engine=innodb"]
        slap += ["--auto-generate-sql", "--auto-generate-sql-load-type=write"]
        # Its set-up would otherwise add a hundred commits to the count of syncs.
        slap += ["--auto-generate-sql-write-number=1", f"--number-of-queries={SLAP_QUERIES}"]
        seconds = sysbench.figure(command.run(*slap), "seconds to run all queries")
        return sysbench.Work(SLAP_QUERIES, seconds)
    limits = [f"--threads={clients}", f"--time={SYSBENCH_SECONDS}"]
    return sysbench.measure(server, load.script, *_table_size(load), *limits)
