# SPDX-License-Identifier: GPL-2.0-only
"""Runs sysbench against a server, with its own scripts or those in lua/."""

import re
from dataclasses import dataclass
from pathlib import Path

from lib.command import run

from .server import Server

OUR_SCRIPTS = Path(__file__).with_name("lua")


@dataclass(frozen=True)
class Work:
    events: int
    seconds: float
    slow_ms: float | None = None

    @property
    def rate(self) -> float:
        return self.events / self.seconds


def figure(output: str, label: str) -> float:
    return float(re.findall(rf"{label}: +([\d.]+)", output)[0])


def call(server: Server, script: str | Path, *arguments: str) -> str:
    if isinstance(script, str) and script.endswith(".lua"):
        script = OUR_SCRIPTS / script
    connection = [f"--mysql-socket={server.socket}", "--mysql-user=root", "--mysql-db=test"]
    return run("sysbench", script, *connection, *arguments)


def measure(server: Server, script: str, *arguments: str) -> Work:
    output = call(server, script, *arguments, "--percentile=99", "run")
    return Work(
        int(figure(output, "total number of events")),
        figure(output, "total time"),
        figure(output, "99th percentile"),
    )


def create_table(server: Server, rows: int) -> None:
    """Makes a data directory with sysbench's usual table, and leaves no purge to do."""
    server.create()
    with server.running(["--innodb-buffer-pool-size=512M"]) as sql:
        call(server, "oltp_insert", f"--table-size={rows}", "--rand-type=uniform", "prepare")
        sql("ANALYZE TABLE sbtest1")
        sql("SET GLOBAL innodb_fast_shutdown = 0")
