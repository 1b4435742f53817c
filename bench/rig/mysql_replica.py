# SPDX-License-Identifier: GPL-2.0-only
"""A cold replica of MySQL 5.7 catches up by GTID, with four workers and full durability."""

import os
import random
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import change_data as data
from . import topology
from .context import Context
from .dataset import ROWS
from .peers import MysqlServer, installed_mysql
from .results import Result
from .server import Server
from .topology import GTIDS, PRODUCTION_REPLICA
from .workloads import LARGE_POOL

NAME = "replica-of-mysql"
_MYSQL = "MySQL 5.7"
_UPDATES, _CLIENTS, _ROWS_A_STATEMENT = 3000, 16, 5000
_REPLICA = (*GTIDS, *PRODUCTION_REPLICA, "--server-id=2", "--innodb-flush-method=O_DIRECT")
# The delay makes large groups, so that MySQL's workers are always busy.
_PRIMARY = (*GTIDS, *LARGE_POOL, "--server-id=1", "--binlog-group-commit-sync-delay=5000")


def _server(context: Context, name: str, datadir: Path, log: Path | None = None) -> Server:
    if name == _MYSQL:
        return MysqlServer(context.build_dir, installed_mysql("5.7.20"), datadir, log)
    return Server(context.build_dir, "release", datadir, log)


def _load(template: Server) -> None:
    template.create()
    keys = list(range(0, 2 * ROWS, 2))
    random.Random(1).shuffle(keys)
    with template.running([*LARGE_POOL, "--innodb-doublewrite=0"]) as sql:
        topology.admit_replicas(sql)
        data.create(sql)
        for start in range(0, ROWS, _ROWS_A_STATEMENT):
            sql(data.insert(keys[start : start + _ROWS_A_STATEMENT]))
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    (template.datadir / "auto.cnf").unlink()


def _update(primary: Server) -> None:
    def client(number: int) -> None:
        sql = primary.connect()
        for key in data.existing(_UPDATES)[number::_CLIENTS]:
            sql(data.scramble("a") + data.among([key]))

    with ThreadPoolExecutor(_CLIENTS) as clients:
        list(clients.map(client, range(_CLIENTS)))


def _catch_up(replica: Server, options: list[str], primary: Server) -> float:
    sql, theirs = replica.start([*_REPLICA, *options]), primary.connect()
    sql("SELECT 1 FROM w LIMIT 0")
    topology.follow(sql, primary, "START SLAVE IO_THREAD")
    start = time.perf_counter()
    sql("START SLAVE SQL_THREAD")
    topology.catch_up(sql, theirs)
    return time.perf_counter() - start


def run(context: Context, _: list[str]) -> None:
    with context.folder() as folder:
        context.progress(NAME, "loading the table")
        templates = {x: _server(context, x, folder / x) for x in (_MYSQL, "Outrider")}
        _load(templates[_MYSQL])
        primary = _server(context, _MYSQL, folder / "primary")
        for copy in primary, templates["Outrider"]:
            copy.copy_from(templates[_MYSQL])
        with templates["Outrider"].running():
            pass
        primary.listen_on_loopback()
        with primary.running(_PRIMARY):
            _update(primary)
            for disk in context.disks(["cloud", "native"]):
                context.progress(NAME, f"{disk} disk")
                result = Result(NAME, {"Disk": disk})
                with context.mounted(disk) as files:
                    for name, template in [*templates.items()] * context.repeats:
                        replica = _server(context, name, files / "data", template.log)
                        replica.copy_from(template)
                        os.sync()
                        options = [] if name == _MYSQL else ["--binlog-in-redo", *context.options]
                        try:
                            result.add(name, seconds=_catch_up(replica, options, primary))
                        finally:
                            replica.kill()
                            shutil.rmtree(replica.datadir)
                context.record(result)
