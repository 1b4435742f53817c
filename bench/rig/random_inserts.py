# SPDX-License-Identifier: GPL-2.0-only
"""Inserts into three random indexes that are several times the pool, beside MySQL.

MySQL 5.7 buffers such changes, and MariaDB reads each leaf.
"""

import os
import random
import shutil
import time
from pathlib import Path

from .context import Context
from .peers import MysqlServer
from .results import Result
from .server import Server, Session

NAME = "random-inserts"
# The three indexes then take about 80 MiB.
_DOUBLINGS = 19
_POOL = "--innodb-buffer-pool-size=24M"
# With rows of about 50 bytes an entry, this fills a change buffer of a quarter of the pool.
_ROWS_BEFORE_TIMING = 30_000
_SECONDS = 3


def _insert(sql: Session, dice: random.Random, rows: int) -> None:
    row = "('{:032x}','{:032x}','{:032x}')"
    values = (row.format(*(dice.getrandbits(128) for _ in range(3))) for _ in range(rows))
    sql(f"INSERT INTO r (a, b, c) VALUES {','.join(values)}")


def _load(sql: Session) -> None:
    sql(
        "CREATE TABLE r (id INT AUTO_INCREMENT PRIMARY KEY, a CHAR(32) NOT NULL,"
        " b CHAR(32) NOT NULL, c CHAR(32) NOT NULL) CHARSET latin1"
    )
    sql("INSERT INTO r VALUES (1, 'a', 'b', 'c')")
    for step in range(_DOUBLINGS):
        keys = ", ".join(f"MD5(CONCAT({column}, {step}))" for column in "abc")
        sql(f"INSERT INTO r (a, b, c) SELECT {keys} FROM r")
    sql("ALTER TABLE r ADD KEY (a), ADD KEY (b), ADD KEY (c)")
    # New indexes are packed, so at first every leaf would split, and in the timed part only
    # for a server that needs no warm-up.
    _insert(sql, random.Random(1), _ROWS_BEFORE_TIMING)
    sql("SET GLOBAL innodb_fast_shutdown = 0")


def _rate(sql: Session, dice: random.Random, rows: int) -> float:
    start, done = time.perf_counter(), 0
    while (seconds := time.perf_counter() - start) < _SECONDS:
        _insert(sql, dice, rows)
        done += rows
    return done / seconds


def _server(context: Context, name: str, datadir: Path, log: Path) -> Server:
    if name in context.mysql:
        return MysqlServer(context.build_dir, context.mysql[name], datadir, log)
    return Server(context.build_dir, "stock" if name == "stock" else "release", datadir, log)


def _measure(context: Context, server: Server, name: str, results: dict[int, Result]) -> None:
    is_mysql = isinstance(server, MysqlServer)
    dice = random.Random(0)
    sql = server.start([_POOL, *(MysqlServer.COLD if is_mysql else context.options)])
    # Without a change buffer, the pool is in its steady state much sooner.
    for _ in range(_ROWS_BEFORE_TIMING // 100 if is_mysql else 10):
        _insert(sql, dice, 100)
    for _ in range(context.repeats):
        for rows, result in results.items():
            result.add(name, rate=_rate(sql, dice, rows))


def run(context: Context, _: list[str]) -> None:
    with context.folder() as folder:
        context.progress(NAME, "loading the table")
        templates = {}
        for number, name in enumerate(["stock", *context.mysql]):
            templates[name] = _server(context, name, folder / str(number), folder / "log")
            templates[name].create()
            with templates[name].running(["--innodb-buffer-pool-size=512M"]) as sql:
                _load(sql)
        for disk in context.disks(["cloud", "iops-3000", "native"]):
            case = {"Disk": disk}
            results = {x: Result(NAME, {**case, "Rows a statement": str(x)}) for x in (1, 100)}
            with context.mounted(disk) as files:
                for name in "stock", "Outrider", *context.mysql:
                    context.progress(NAME, f"{disk} disk, {name}")
                    server = _server(context, name, files / "data", folder / "log")
                    server.copy_from(templates.get(name, templates["stock"]))
                    os.sync()
                    try:
                        _measure(context, server, name, results)
                    finally:
                        server.kill()
                        shutil.rmtree(server.datadir)
            for result in results.values():
                context.record(result)
