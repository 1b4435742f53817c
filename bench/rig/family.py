# SPDX-License-Identifier: GPL-2.0-only
"""The usual sysbench family, where Outrider has nothing to gain and must lose nothing."""

import os
from dataclasses import dataclass
from functools import partial

from . import instructions, sysbench, turns
from .context import Context
from .peers import DebianServer, unpack_debians_server
from .results import Result
from .server import Server

# About 95 MiB.
ROWS = 400_000
CLIENTS = (1, 2, 8)
POOLS = {"cached": "--innodb-buffer-pool-size=512M", "4x pool": "--innodb-buffer-pool-size=24M"}


@dataclass(frozen=True)
class Member:
    name: str
    script: str
    # Enough for some hundred million instructions.
    counted_events: int
    arguments: tuple[str, ...] = ()

    def turn(self, clients: int, server: Server, events: int, seed: int) -> sysbench.Work:
        amount = [f"--threads={clients}", f"--events={events}", "--time=0"]
        keys = [f"--table-size={ROWS}", "--rand-type=uniform", f"--rand-seed={seed}"]
        return sysbench.measure(server, self.script, *self.arguments, *amount, *keys)


_LONG = ("--range-size=10000",)
# Reads come first, so that they see the table as it was loaded.
MEMBERS = [
    Member("point-query", "oltp_point_select", 2000),
    Member("random-points", "key_list.lua", 60),
    Member("hot-points", "key_list.lua", 60, ("--hot",)),
    Member("read-only-100", "oltp_read_only", 60),
    Member("read-only-10000", "oltp_read_only", 2, _LONG),
    Member("read-write-100", "oltp_read_write", 60),
    Member("read-write-10000", "oltp_read_write", 2, _LONG),
    Member("update-inlist", "key_list.lua", 30, ("--update",)),
    Member("update-one", "key_list.lua", 1000, ("--update", "--hot", "--keys=1")),
    Member("update-index", "oltp_update_index", 1000),
    Member("update-nonindex", "oltp_update_non_index", 1000),
    Member("delete", "oltp_delete", 1000),
    Member("insert", "oltp_insert", 1000),
]
NAMES = [member.name for member in MEMBERS]
_AGAINST_DEBIAN = ("read-only-100", "read-write-100")
_OURS_AND_STOCK = {"stock": "stock", "Outrider": "release"}


def _chosen(names: list[str] | tuple[str, ...]) -> list[Member]:
    return [member for member in MEMBERS if member.name in names]


def _compare(
    context: Context, servers: dict[str, Server], member: Member, table: str, **case: str
) -> None:
    for clients in CLIENTS:
        workload = member.name if table == "sysbench" else table
        context.progress(workload, ", ".join([*case.values(), f"{clients} clients"]))
        result = Result(table, {"Workload": member.name, **case, "Clients": str(clients)})
        turn = partial(member.turn, clients)
        players = {name: turns.Player(server, turn) for name, server in servers.items()}
        turns.compare(players, clients, context.repeats, result)
        context.record(result)


def run(context: Context, names: list[str]) -> None:
    (disk,) = context.disks(["native"])
    with context.folder() as folder:
        template = context.server("stock", folder / "data")
        sysbench.create_table(template, ROWS)
        for data, pool in POOLS.items():
            with context.mounted(disk) as files:
                servers = {x: context.server(y, files / y) for x, y in _OURS_AND_STOCK.items()}
                with turns.frozen(servers, template, [pool, *context.options]):
                    os.sync()
                    for member in _chosen(names):
                        _compare(context, servers, member, "sysbench", Data=data, Disk=disk)


def _settled_turn(member: Member, server: Server, seed: int) -> None:
    """Purge comes whole and last. Its timing would decide which pages must be reorganised."""
    sql = server.connect()
    sql("START TRANSACTION WITH CONSISTENT SNAPSHOT")
    member.turn(1, server, member.counted_events, seed)
    sql("COMMIT")
    sql("SET GLOBAL innodb_max_purge_lag_wait = 0")


def count_instructions(context: Context, names: list[str]) -> None:
    with context.folder() as folder:
        template = context.server("stock", folder / "data")
        sysbench.create_table(template, ROWS)
        for number, (data, pool) in enumerate(POOLS.items()):
            results = {
                name: Result("sysbench-instructions", {"Workload": name, "Data": data})
                for name in names
            }
            for label, variant in _OURS_AND_STOCK.items():
                server = context.server(variant, folder / f"{variant}-{number}")
                server.copy_from(template)
                with instructions.counted(server, [pool, *context.options]) as (sql, count):
                    sql("CHECK TABLE sbtest1")
                    for seed, member in enumerate(_chosen(names) * context.repeats, 1):
                        context.progress(member.name, f"{data}, instructions of {label}")
                        total = count(_settled_turn, member, server, seed)
                        results[member.name].add(label, instructions=total)
            for result in results.values():
                context.record(result)


def run_optimised(context: Context, _: list[str]) -> None:
    with context.folder() as folder:
        template = context.server("stock", folder / "data")
        sysbench.create_table(template, ROWS)
        servers = {
            "Debian's": DebianServer(
                context.build_dir,
                unpack_debians_server(context.build_dir, folder / "package"),
                folder / "debian",
            ),
            "Outrider": context.server("release", folder / "release"),
            "optimised": context.server("optimised", folder / "optimised"),
        }
        with turns.frozen(servers, template, [POOLS["cached"], *context.options]):
            os.sync()
            for member in _chosen(_AGAINST_DEBIAN):
                _compare(context, servers, member, "optimised")
