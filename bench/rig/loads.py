# SPDX-License-Identifier: GPL-2.0-only
"""The write loads: what the clients do, on which disks, and which servers compete."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Contender:
    name: str
    variant: str = "release"
    options: tuple[str, ...] = ()
    # Zeros to append to the table's file beforehand: what perfect growth ahead would give.
    grown_mib: int = 0
    # Where a MySQL release is installed, to run it instead of one of our builds.
    mysql: Path | None = None


STOCK = Contender("stock", "stock")
PREALLOCATE = Contender("binlog_preallocate", options=("--binlog-preallocate",))
IN_REDO = Contender("binlog_in_redo", options=("--binlog-in-redo",))
UNSAFE = Contender("stock, sync_binlog=0", "stock", ("--sync-binlog=0",))
# The old way also synced each commit record.
OLD_WAY = Contender("one at a time", "serialised", ("--innodb-flush-log-at-trx-commit=3",))
SLAP = "mysqlslap"


@dataclass(frozen=True)
class Load:
    name: str
    # Each is compared with the baseline.
    contenders: tuple[Contender, ...]
    options: tuple[str, ...]
    # Of sysbench, or SLAP.
    script: str = "oltp_insert"
    table_rows: int = 10_000
    disks: tuple[str, ...] = ("cloud",)
    clients: tuple[int, ...] = (1, 32)
    baseline: Contender = STOCK


DURABLE = ("--log-bin=log", "--server-id=1", "--binlog-format=ROW", "--sync-binlog=1")
EVERY_DISK = ("cloud", "volatile", "native")

LOADS = [
    Load("commit", (PREALLOCATE, IN_REDO, UNSAFE), DURABLE, disks=(*EVERY_DISK, "array")),
    Load(
        "commit-gtids",
        (Contender("gtid_mode=ON", options=("--gtid-mode=ON",)),),
        (*DURABLE, "--mysql-compat=5.7", "--log-slave-updates", "--binlog-in-redo"),
        baseline=Contender("gtid_mode=OFF"),
    ),
    Load("group-commit", (OLD_WAY, IN_REDO), DURABLE, SLAP, clients=(1, 5, 10, 20, 30, 50)),
    Load(
        "commit-rotating", (PREALLOCATE, IN_REDO), (*DURABLE, "--max-binlog-size=1M"), clients=(32,)
    ),
    # Another size than the template's makes the server create its redo log anew.
    Load("first-lap", (Contender("Outrider"),), ("--innodb-log-file-size=128M",), clients=(1,)),
    Load(
        "flush-method",
        tuple(
            Contender(method, options=(f"--innodb-flush-method={method}",))
            for method in ("O_DIRECT", "allsync", "O_DIRECT_NO_FSYNC")
        ),
        ("--innodb-buffer-pool-size=16M",),
        script="oltp_update_non_index",
        table_rows=300_000,
        disks=EVERY_DISK,
        clients=(16,),
    ),
    Load(
        "file-growth",
        (Contender("stock, file grown ahead", "stock", grown_mib=512),),
        (),
        script="bulk_insert",
        disks=("cloud", "native"),
        clients=(1,),
    ),
]
