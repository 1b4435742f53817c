# SPDX-License-Identifier: GPL-2.0-only
"""TPC-C, as go-tpc loads, runs and checks it, with a pool of a tenth of the data."""

import os
import re
import secrets
import shutil
import signal
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from lib.command import REPOSITORY, Stop, say
from lib.command import run as run_program

from . import disks, go_tpc, replication
from .context import Context
from .loads import DURABLE
from .peers import MysqlServer
from .results import Result
from .server import LOOPBACK, Server, Session

NAMES = ["tpcc", "tpcc-replica", "tpcc-power-cut"]
WAREHOUSES = 4
CLIENTS = (1, 4, 16)
# The tables and their indexes take about 360 MiB.
_POOL = "--innodb-buffer-pool-size=36M"
_SECONDS = 6
_ROOMY = ["--innodb-buffer-pool-size=1G", "--innodb-flush-log-at-trx-commit=0"]
_PASSWORD = secrets.token_hex(16)


def drive(server: Server, *arguments: str) -> str:
    login = ["--host", LOOPBACK, "--port", str(server.port), "--user=tpcc", "--password", _PASSWORD]
    output = run_program(go_tpc.program(), "tpcc", f"--warehouses={WAREHOUSES}", *login, *arguments)
    # It reports these and still ends with success.
    if "failed" in output and arguments[0] != "run":
        raise Stop(f"go-tpc {arguments[0]} failed:\n{output[-2000:]}")
    return output


def prepare(server: Server) -> None:
    server.create()
    server.listen_on_loopback()
    extra = ["--skip-log-bin"] if isinstance(server, MysqlServer) else []
    with server.running([*_ROOMY, *extra]) as sql:
        sql("CREATE USER tpcc@%s IDENTIFIED BY %s", LOOPBACK, _PASSWORD)
        sql("GRANT ALL ON test.* TO tpcc@%s", LOOPBACK)
        drive(server, "prepare", "--threads=2", "--no-check")
        # InnoDB's own statistics lag behind the load by chance, and the plans differ with them.
        for (table,) in sql("SHOW TABLES"):
            sql(f"ANALYZE TABLE {table}")
        sql("SET GLOBAL innodb_fast_shutdown = 0")


def shipped_options() -> list[str]:
    text = (REPOSITORY / "support-files" / "outrider.cnf").read_text()
    return [f"--{name}={value}" for name, value in re.findall(r"(?m)^(\w+) = (.*)", text)]


@contextmanager
def _started(
    context: Context, name: str, template: Server, datadir: Path, *options: str
) -> Iterator[tuple[Server, Session]]:
    log = template.log.with_name(f"{datadir.name}.log")
    if name in context.mysql:
        server: Server = MysqlServer(context.build_dir, context.mysql[name], datadir, log)
        own = ["--innodb-flush-method=O_DIRECT"]
    else:
        server = Server(context.build_dir, "stock" if name == "stock" else "release", datadir, log)
        own = [*([] if name == "stock" else shipped_options()), *context.options]
    server.copy_from(template)
    server.listen_on_loopback()
    os.sync()
    try:
        yield server, server.start([_POOL, *DURABLE, *own, *options])
    finally:
        server.kill()
        shutil.rmtree(datadir)


def _new_orders_a_minute(server: Server, clients: int, seconds: int = _SECONDS) -> float:
    output = drive(server, "run", f"--threads={clients}", f"--time={seconds}s", "--ignore-error")
    rates = re.findall(r"tpmC: ([\d.]+)", output)
    if not rates:
        raise Stop(f"go-tpc finished no new order:\n{output[-2000:]}")
    return float(rates[-1])


def _history_length(sql: Session) -> int:
    state = sql("SHOW ENGINE INNODB STATUS")[0][2]
    return int(re.findall(r"History list length (\d+)", state)[0])


def _check(server: Server) -> None:
    """Recovers from a crash first, with a pool in which the check takes seconds."""
    server.kill()
    sql = server.start([*DURABLE, *shipped_options(), *_ROOMY])
    # One condition would otherwise scan this table for each customer.
    sql("CREATE INDEX by_customer ON history (h_c_w_id, h_c_d_id, h_c_id)")
    drive(server, "check")


def _alone(context: Context, templates: dict[str, Server], disk: str) -> None:
    results = {x: Result("tpcc", {"Disk": disk, "Clients": str(x)}) for x in CLIENTS}
    with context.mounted(disk) as files:
        for name, template in templates.items():
            context.progress("tpcc", f"{disk} disk, {name}")
            with _started(context, name, template, files / "data") as (server, sql):
                _new_orders_a_minute(server, max(CLIENTS), 2)
                for clients, result in results.items():
                    for _ in range(context.repeats):
                        rate = _new_orders_a_minute(server, clients)
                        result.add(name, rate=rate, history=_history_length(sql))
                if name == "Outrider":
                    _check(server)
            # Saved after each server, once there is a ratio to show.
            if name != "stock":
                for result in results.values():
                    context.record(result)


def _with_replica(context: Context, template: Server, disk: str) -> None:
    """The lag is the time that the replica takes, after each run, to catch up."""
    result = Result("tpcc-replica", {"Disk": disk, "Clients": "4"})
    with context.mounted(disk) as files, context.mounted(disk) as other_files:
        for name in "stock", "Outrider":
            context.progress("tpcc-replica", f"{disk} disk, {name}")
            with (
                _started(context, name, template, files / "data") as (server, sql),
                _started(context, name, template, other_files / "copy", "--server-id=2") as (
                    _,
                    follower,
                ),
            ):
                replication.attach(follower, server)
                for _repeat in range(context.repeats):
                    rate = _new_orders_a_minute(server, 4)
                    end = time.perf_counter()
                    replication.catch_up(follower, sql, seconds=300)
                    result.add(name, rate=rate, lag=time.perf_counter() - end)
    context.record(result)


def _cut_power(context: Context, template: Server) -> None:
    """The disk's cache loses a random part of what was not flushed."""
    with (
        disks.simulated(
            context.build_dir / "disk" / "simdisk", context.scratch, "volatile"
        ) as disk,
        _started(context, "Outrider", template, disk.files / "data") as (server, _),
        ThreadPoolExecutor() as pool,
    ):
        context.progress("tpcc-power-cut", "volatile disk")
        clients = pool.submit(_new_orders_a_minute, server, max(CLIENTS))
        time.sleep(_SECONDS - 1)
        disk.hold()
        server.send_signal(signal.SIGKILL)
        reverted = disk.cut_power(seed=1)
        server.wait_for_exit()
        disk.restore_power()
        # They end with errors.
        clients.exception()
        _check(server)
        say(f"TPC-C is consistent after a power cut that took {reverted} blocks")


def run(context: Context, names: list[str]) -> None:
    with context.folder() as folder:
        context.progress(names[0], "loading the tables")
        ours = context.server("stock", folder / "data")
        templates = {"stock": ours, "Outrider": ours}
        for number, (name, prefix) in enumerate(context.mysql.items() if "tpcc" in names else []):
            templates[name] = MysqlServer(context.build_dir, prefix, folder / f"mysql-{number}")
        for template in dict.fromkeys(templates.values()):
            prepare(template)
        for disk in context.disks(["cloud", "native"]):
            if "tpcc" in names:
                _alone(context, templates, disk)
            if "tpcc-replica" in names:
                _with_replica(context, ours, disk)
        if "tpcc-power-cut" in names:
            _cut_power(context, ours)
