# SPDX-License-Identifier: GPL-2.0-only
"""Runs the cold changes, each time on a fresh copy of the data."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import change_data
from .change_workloads import CHANGES, Change, Trial
from .context import Context
from .results import Result
from .server import Server
from .workloads import LARGE_POOL

DIRTY_POOL = "-dirty-pool"
# Recovery leaves no other page in the pool.
_BY_NAME = {
    f"cold-{change.name}{suffix}": change
    for suffix in ("", DIRTY_POOL)
    for change in CHANGES
    if not (suffix and "crash" in change.name)
}
NAMES = list(_BY_NAME)
_PRIMARY = ("--log-bin=log", "--server-id=1", "--binlog-format=ROW", *LARGE_POOL)


@contextmanager
def primary_for(context: Context, change: Change, template: Server) -> Iterator[Server | None]:
    if not change.on_primary:
        yield None
        return
    with context.folder() as folder:
        primary = context.server("stock", folder / "primary")
        primary.copy_from(template)
        primary.listen_on_loopback()
        try:
            sql = primary.start([*_PRIMARY, "--innodb-flush-log-at-trx-commit=0"])
            for statement in change.on_primary:
                sql(statement)
            sql("SET GLOBAL innodb_max_purge_lag_wait = 0")
            yield primary
        finally:
            primary.kill()


def _compare(context: Context, name: str, disk: str, template: Server, files: Path) -> None:
    context.progress(name, f"{disk} disk")
    change = _BY_NAME[name]
    result = Result("changes", {"Workload": name, "Disk": disk})
    with primary_for(context, change, template) as primary:
        for label, variant in [("stock", "stock"), ("Outrider", "release")] * context.repeats:
            server = Server(context.build_dir, variant, files / "data", template.log)
            server.copy_from(template)
            os.sync()
            try:
                trial = Trial(server, context.options, primary, name.endswith(DIRTY_POOL))
                result.add(label, seconds=change.work(trial))
            finally:
                server.kill()
                shutil.rmtree(server.datadir)
    context.record(result)


def run(context: Context, names: list[str]) -> None:
    with context.folder() as folder:
        context.progress(names[0], "loading the table")
        template = context.server("stock", folder / "data")
        template.create()
        with template.running([*LARGE_POOL, "--innodb-doublewrite=0"]) as sql:
            change_data.load(sql)
        for disk in context.disks(["cloud", "native"]):
            with context.mounted(disk) as files:
                for name in names:
                    _compare(context, name, disk, template, files)
