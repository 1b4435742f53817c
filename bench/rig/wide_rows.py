# SPDX-License-Identifier: GPL-2.0-only
"""Commits that change little in InnoDB and much in the binary log, which has the whole row."""

import os
import shutil
from pathlib import Path

from . import sysbench
from .context import Context
from .loads import DURABLE, EVERY_DISK, IN_REDO, STOCK, Contender
from .results import Result
from .server import Server

NAME = "commit-wide"
ROW_KB = (2, 8, 20, 80)
CLIENTS = (1, 8)
ROWS = 64
SECONDS = 1
Cases = dict[tuple[int, int], Result]


def _template(context: Context, folder: Path) -> Server:
    template = context.server("stock", folder / "data")
    template.create()
    with template.running() as sql:
        for size in ROW_KB:
            sql(f"CREATE TABLE wide{size} (id INT PRIMARY KEY, n INT NOT NULL, body MEDIUMBLOB)")
            body = f"REPEAT(RANDOM_BYTES(1000), {size})"
            sql(f"INSERT INTO wide{size} SELECT seq, 0, {body} FROM seq_1_to_{ROWS}")
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    return template


def _measure(
    context: Context, contender: Contender, template: Server, files: Path, cases: Cases
) -> None:
    server = Server(context.build_dir, contender.variant, files / "data", template.log)
    server.copy_from(template)
    os.sync()
    try:
        options = [*DURABLE, "--binlog-row-image=FULL", *contender.options, *context.options]
        sql = server.start(options)
        for (size, clients), result in cases.items():
            sql(f"SELECT SUM(CRC32(body)) FROM wide{size}")
            # Together the logs would fill the disk.
            sql("RESET MASTER")
            before = sql.status("Innodb_lsn_current")
            table = [f"--table-name=wide{size}", f"--table-size={ROWS}"]
            limits = [f"--threads={clients}", f"--time={SECONDS}"]
            work = sysbench.measure(server, "wide_row.lua", *table, *limits)
            redo_bytes = (sql.status("Innodb_lsn_current") - before) / work.events
            result.add(contender.name, rate=work.rate, redo_bytes=redo_bytes)
    finally:
        server.kill()
        shutil.rmtree(server.datadir)


def run(context: Context, _: list[str]) -> None:
    with context.folder() as folder:
        template = _template(context, folder)
        for disk in context.disks(EVERY_DISK):
            context.progress(NAME, f"{disk} disk")
            cases = {
                (size, count): Result(
                    NAME, {"Disk": disk, "Row, KB": str(size), "Clients": str(count)}
                )
                for size in ROW_KB
                for count in CLIENTS
            }
            with context.mounted(disk) as files:
                for contender in (STOCK, IN_REDO) * context.repeats:
                    _measure(context, contender, template, files, cases)
            for result in cases.values():
                context.record(result)
