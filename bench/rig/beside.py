# SPDX-License-Identifier: GPL-2.0-only
"""A cold scan and a neighbour that commits or reads single rows, and the rates of both."""

import os
import signal
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import dataset, disks, sysbench
from .context import Context
from .loads import DURABLE, IN_REDO
from .results import Result
from .server import Server
from .turns import awake
from .workloads import SCAN

TABLE = "beside-scan"
SECONDS = 3
COLD_PAGES = 4000
# Smaller than either table. Being so small, it must be told to keep the pages in constant use.
POOL = (
    "--innodb-buffer-pool-size=48M",
    "--innodb-lru-scan-depth=100",
    "--innodb-old-blocks-time=2",
)


@dataclass(frozen=True)
class Setting:
    """One start of the two servers."""

    workload: str
    # The arguments of neighbour.lua, by their name in the table.
    neighbours: dict[str, tuple[str, ...]]
    options: tuple[str, ...]
    our_options: tuple[str, ...] = ()
    on_disks: tuple[str, ...] = ("cloud", "array")


_MORE = "beside-scan-settings"
SETTINGS = [
    Setting(
        TABLE,
        {"commits": (), "point reads": (f"--pages={COLD_PAGES}",)},
        DURABLE,
        on_disks=(*disks.PROFILES, disks.NATIVE),
    ),
    Setting(_MORE, {"commits, no binary log": ()}, ()),
    Setting(_MORE, {"commits, binlog_in_redo": ()}, DURABLE, IN_REDO.options),
    Setting(_MORE, {"commits, no syncs": ()}, ("--innodb-flush-log-at-trx-commit=0",)),
]
NAMES = [TABLE, _MORE]


def _template(context: Context, folder: Path) -> Server:
    template = context.server("stock", folder / "data")
    template.create()
    with template.running(["--innodb-buffer-pool-size=512M", "--innodb-doublewrite=0"]) as sql:
        sql("CREATE TABLE hot (id INT PRIMARY KEY, n INT NOT NULL) SELECT 1 AS id, 0 AS n")
        sql("CREATE TABLE cold (id INT PRIMARY KEY, pad VARBINARY(1450))")
        sql(f"INSERT INTO cold SELECT seq, REPEAT('x', 1450) FROM seq_1_to_{10 * COLD_PAGES}")
        dataset.load(sql)
    return template


@contextmanager
def _scanning(server: Server) -> Iterator[None]:
    """Over and over, as the table is twice the buffer pool. Freezes the server, and ends it.

    It spans all samples: a scan that began anew would meet the last one's pages in the pool.
    """
    scanner = server.connect()
    server.send_signal(signal.SIGSTOP)

    def scan() -> None:
        while True:
            scanner(SCAN)

    with ThreadPoolExecutor(1) as pool:
        scans = pool.submit(scan)
        try:
            yield
            if scans.done():
                scans.result()
        finally:
            server.kill()


def _measure(server: Server, arguments: tuple[str, ...]) -> dict[str, float]:
    sql = server.connect()
    # Pages that an earlier sample read may still be cached.
    arguments += (f"--done={sql.status('Com_stmt_execute')}",)
    # The neighbour arrives while the scan has the disk to itself.
    time.sleep(0.1)
    rows, start = sql.status("Handler_read_rnd_next"), time.perf_counter()
    work = sysbench.measure(server, "neighbour.lua", *arguments, f"--time={SECONDS}")
    rows = sql.status("Handler_read_rnd_next") - rows
    return {"rate": work.rate, "scan_rate": rows / (time.perf_counter() - start)}


def _compare(context: Context, setting: Setting, disk: str, template: Server) -> None:
    with context.mounted(disk) as files, ExitStack() as cleanup:
        servers = {}
        for name, variant in ("stock", "stock"), ("Outrider", "release"):
            log = template.log.with_name(f"{variant}.log")
            server = servers[name] = Server(context.build_dir, variant, files / variant, log)
            cleanup.callback(server.kill)
            server.copy_from(template)
            ours = setting.our_options if variant == "release" else ()
            sql = server.start([*POOL, *setting.options, *ours, *context.options])
            sql("SELECT 1 FROM t, hot, cold LIMIT 0")
            cleanup.enter_context(_scanning(server))
        os.sync()
        for neighbour, arguments in setting.neighbours.items():
            context.progress(setting.workload, f"{disk} disk, {neighbour}")
            result = Result(TABLE, {"Disk": disk, "Neighbour": neighbour})
            for name, server in list(servers.items()) * context.repeats:
                with awake(server):
                    result.add(name, **_measure(server, arguments))
            context.record(result)


def run(context: Context, names: list[str]) -> None:
    with context.folder() as folder:
        context.progress(names[0], "loading the tables")
        template = _template(context, folder)
        for setting in SETTINGS:
            for disk in context.disks(setting.on_disks) if setting.workload in names else []:
                _compare(context, setting, disk, template)
