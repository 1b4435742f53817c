# SPDX-License-Identifier: GPL-2.0-only
"""Runs the write loads, each time on a fresh copy of the data."""

import os
import shutil
import tempfile
from pathlib import Path

from . import clients
from .context import Context
from .loads import LOADS, Contender, Load
from .peers import MysqlServer
from .results import Result
from .server import Server, Session

NAMES = [load.name for load in LOADS]


def _syncs(sql: Session) -> int:
    """InnoDB's, and those of the binary log among the server's own."""
    return sql.status("Innodb_data_fsyncs") + sql.status("Syncs")


def _server(context: Context, contender: Contender, datadir: Path, log: Path) -> Server:
    if contender.mysql:
        return MysqlServer(context.build_dir, contender.mysql, datadir, log)
    return Server(context.build_dir, contender.variant, datadir, log)


def _template(context: Context, load: Load, contender: Contender, folder: Path) -> Server:
    home = Path(tempfile.mkdtemp(dir=folder))
    template = _server(context, contender, home / "data", home / "server.log")
    template.create()
    with template.running() as sql:
        clients.prepare(template, load)
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    return template


def _measure(
    context: Context, load: Load, contender: Contender, count: int, template: Server, files: Path
) -> dict[str, float | None]:
    server = _server(context, contender, files / "data", template.log)
    server.copy_from(template)
    if contender.grown_mib:
        with (server.datadir / "test" / "sbtest1.ibd").open("ab") as table:
            table.writelines(bytes(1 << 20) for _ in range(contender.grown_mib))
    os.sync()
    try:
        sql = server.start([*load.options, *contender.options, *context.options])
        before = 0 if contender.mysql else _syncs(sql)
        work = clients.run(server, load, count)
        syncs = None if contender.mysql else (_syncs(sql) - before) / work.events
    finally:
        server.kill()
        shutil.rmtree(server.datadir)
    return {"rate": work.rate, "syncs": syncs, "slow_ms": work.slow_ms}


def _run(context: Context, load: Load, folder: Path) -> None:
    context.progress(load.name, "loading the table")
    ours = _template(context, load, load.baseline, folder)
    templates = dict.fromkeys((load.baseline, *load.contenders), ours)
    for name, prefix in context.mysql.items() if load.name == "commit" else []:
        rival = Contender(name, mysql=prefix)
        templates[rival] = _template(context, load, rival, folder)
    for disk in context.disks(load.disks):
        with context.mounted(disk) as files:
            for count in load.clients:
                context.progress(load.name, f"{disk} disk, {count} clients")
                result = Result(load.name, {"Disk": disk, "Clients": str(count)})
                for _ in range(context.repeats):
                    for contender, template in templates.items():
                        figures = _measure(context, load, contender, count, template, files)
                        result.add(contender.name, **figures)
                context.record(result)


def run(context: Context, names: list[str]) -> None:
    for load in LOADS:
        if load.name in names:
            with context.folder() as folder:
                _run(context, load, folder)
