# SPDX-License-Identifier: GPL-2.0-only
"""The programs that make the write loads."""

import re
import subprocess
from dataclasses import dataclass

from lib.command import Stop

from .loads import SLAP, Load
from .server import Server

SYSBENCH_SECONDS = 3
SLAP_QUERIES = 1200


@dataclass(frozen=True)
class Result:
    writes: int
    seconds: float
    slow_ms: float | None = None


def _run(command: list[str]) -> str:
    result = subprocess.run(command, check=False, capture_output=True, text=True)
    if result.returncode:
        raise Stop(f"{command[0]} failed:\n{result.stdout}{result.stderr}")
    return result.stdout


def _sysbench(server: Server, load: Load, *arguments: str) -> str:
    command = ["sysbench", load.script, f"--mysql-socket={server.socket}", "--mysql-user=root"]
    if load.script.startswith("oltp"):
        command.append(f"--table-size={load.table_rows}")
    return _run([*command, "--mysql-db=test", *arguments])


def _figure(output: str, label: str) -> float:
    return float(re.findall(rf"{label}: +([\d.]+)", output)[0])


def prepare(server: Server, load: Load) -> None:
    if load.script != SLAP:
        _sysbench(server, load, "prepare")


def run(server: Server, load: Load, clients: int) -> Result:
    if load.script == SLAP:
        command = [*server.client("mariadb-slap"), f"--concurrency={clients}", "--engine=innodb"]
        command += ["--auto-generate-sql", "--auto-generate-sql-load-type=write"]
        # Its set-up would otherwise add a hundred commits to the count of syncs.
        command += ["--auto-generate-sql-write-number=1", f"--number-of-queries={SLAP_QUERIES}"]
        return Result(SLAP_QUERIES, _figure(_run(command), "seconds to run all queries"))
    limits = [f"--threads={clients}", f"--time={SYSBENCH_SECONDS}", "--percentile=99"]
    output = _sysbench(server, load, *limits, "run")
    return Result(
        int(_figure(output, "total number of events")),
        _figure(output, "total time"),
        _figure(output, "99th percentile"),
    )
