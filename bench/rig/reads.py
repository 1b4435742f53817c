# SPDX-License-Identifier: GPL-2.0-only
"""Runs the read workloads, each time on a server that has just started."""

import shutil
from collections.abc import Collection, Sequence
from pathlib import Path

from lib.command import Stop

from . import dataset, instructions
from .context import Context
from .peers import MysqlServer
from .results import Result
from .server import Server
from .workloads import CACHED, HEADLINE, LARGE_POOL, WORKLOADS, Workload, headline_reads

NAMES = [workload.name for workload in WORKLOADS]
SCALES = (1, 10)


def _measure(
    server: Server, workload: Workload, options: Sequence[str], into: Result, name: str
) -> str:
    with server.running([*workload.options, *options]) as sql:
        # Opening the table is not what is measured.
        sql(f"SELECT 1 FROM {workload.table} LIMIT 0")
        pages_before = sql.status("Innodb_pages_read")
        outcome = workload.work(server, sql)
        pages = sql.status("Innodb_pages_read") - pages_before
        into.add(name, seconds=outcome.seconds, pages=pages, peak_mib=server.memory_mib("VmHWM"))
        if outcome.was_stopped:
            into.add(name, stopped=1)
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    return outcome.answer


def compare(
    context: Context,
    table: str,
    workload: Workload,
    disk: str,
    datadir: Path,
    rivals: dict[str, Server] | None = None,
) -> None:
    entrants: list[tuple[str, Server, Sequence[str]]] = []
    for option in workload.outrider_options:
        name = option.partition("=")[2] or "Outrider"
        options = [*context.options, *option.split()]
        entrants.append((name, context.server("release", datadir), options))
    if rivals and workload.name in HEADLINE:
        entrants += [(name, server, MysqlServer.COLD) for name, server in rivals.items()]

    result = Result(table, {"Workload": workload.name, "Disk": disk})
    stock = context.server("stock", datadir)
    for _ in range(context.repeats):
        expected = _measure(stock, workload, context.options, result, "stock")
        for name, server, given in entrants:
            if _measure(server, workload, given, result, name) != expected:
                raise Stop(f"{workload.name}: the answers of stock and {name} differ")
    context.record(result)


def _template(
    context: Context, folder: Path, scale: int = 1, tables: Collection[str] = ()
) -> Server:
    template = context.server("stock", folder / f"data-{scale}")
    template.create()
    roomy = [f"--innodb-buffer-pool-size={512 * scale}M", "--innodb-doublewrite=0"]
    with template.running(roomy) as sql:
        dataset.load(sql, dataset.ROWS * scale)
        for name, load in dataset.EXTRA_TABLES.items():
            if name in tables:
                load(sql)
    return template


def _rivals(context: Context, template: Server, folder: Path) -> dict[str, Path]:
    """Gives the data directory of each MySQL."""
    rows = folder / "rows.tsv"
    with template.running(LARGE_POOL) as sql:
        dataset.export(sql, rows)
    datadirs = {name: folder / f"mysql-{number}" for number, name in enumerate(context.mysql)}
    for name, datadir in datadirs.items():
        server = MysqlServer(context.build_dir, context.mysql[name], datadir)
        server.create()
        with server.running([*LARGE_POOL, *server.COLD, f"--secure-file-priv={folder}"]) as sql:
            dataset.load_exported(sql, rows)
    return datadirs


def run(context: Context, names: list[str]) -> None:
    by_disk: dict[str, list[Workload]] = {}
    for workload in WORKLOADS:
        for disk in context.disks(workload.disks) if workload.name in names else []:
            by_disk.setdefault(disk, []).append(workload)

    with context.folder() as folder:
        context.progress(names[0], "loading the table")
        template = _template(
            context,
            folder,
            tables=[x.table.partition(",")[0] for x in WORKLOADS if x.name in names],
        )
        has_rivals = context.mysql and set(names) & set(HEADLINE)
        datadirs = _rivals(context, template, folder) if has_rivals else {}
        for disk, workloads in by_disk.items():
            with context.mounted(disk, size_mib=4096) as files:
                datadir = shutil.copytree(template.datadir, files / "data")
                rivals: dict[str, Server] = {}
                for name, source in datadirs.items() if disk in context.disks(["cloud"]) else []:
                    copy = shutil.copytree(source, files / source.name)
                    rivals[name] = MysqlServer(context.build_dir, context.mysql[name], copy)
                for workload in workloads:
                    context.progress(workload.name, f"{disk} disk")
                    table = "window" if len(workload.outrider_options) > 1 else "reads"
                    compare(context, table, workload, disk, datadir, rivals)


def count_instructions(context: Context, names: list[str]) -> None:
    with context.folder() as folder:
        template = _template(context, folder)
        for name in names:
            context.progress(name, "counting instructions")
            result = Result("instructions", {"Workload": name})
            for label, variant in ("stock", "stock"), ("Outrider", "release"):
                server = context.server(variant, template.datadir)
                with instructions.counted(server, LARGE_POOL) as (sql, count):
                    # The first run fills the caches.
                    sql(CACHED[name])
                    for _ in range(context.repeats):
                        result.add(label, instructions=count(sql, CACHED[name]))
            context.record(result)


def run_at_scales(context: Context, names: list[str]) -> None:
    """Outrider alone: stock's time is the pages that it reads times the disk's latency."""
    (disk,) = context.disks(["cloud"])
    results = {name: Result("scale", {"Workload": name, "Disk": disk}) for name in HEADLINE}
    for scale in SCALES:
        context.progress(names[0], f"{dataset.ROWS * scale:,} rows")
        with context.folder() as folder, context.mounted(disk, size_mib=4096) as files:
            datadir = shutil.copytree(_template(context, folder, scale).datadir, files / "data")
            server = context.server("release", datadir)
            for workload in headline_reads(scale) * context.repeats:
                _measure(server, workload, context.options, results[workload.name], f"{scale}x")
    for result in results.values():
        context.record(result)
