# SPDX-License-Identifier: GPL-2.0-only
"""Counts the server's instructions, for differences that the clock's noise would hide."""

import re
import subprocess

from .server import Server
from .workloads import LARGE_POOL

HEADER = "| Workload | Instructions, stock | Outrider | Difference |\n|---|--:|--:|--:|"


def count(server: Server, statement: str) -> int:
    """Counts the second run of the statement; the first fills the caches."""
    output = server.datadir.with_name("callgrind.out")
    valgrind = ["valgrind", "--tool=callgrind", "--instr-atstart=no"]
    valgrind.append(f"--callgrind-out-file={output}")

    def instrument(state: str) -> None:
        command = ["vgdb", f"--pid={server.pid}", "instrumentation", state]
        subprocess.run(command, check=True, capture_output=True)

    # Valgrind supports neither io_uring nor the terabytes reserved for growing the pool.
    options = [*LARGE_POOL, "--innodb-use-native-aio=0", "--innodb-buffer-pool-size-max=512M"]
    with server.running(options, under=valgrind) as sql:
        sql(statement)
        instrument("on")
        sql(statement)
        instrument("off")
    return int(re.findall(r"(?m)^totals: (\d+)", output.read_text())[-1])


def row(name: str, stock: int, outrider: int) -> str:
    millions = f"{stock / 1e6:,.1f} M | {outrider / 1e6:,.1f} M"
    return f"| {name} | {millions} | {outrider / stock - 1:+.1%} |"
