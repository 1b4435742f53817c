# SPDX-License-Identifier: GPL-2.0-only
"""Trains the instrumented server on a shop. No schema or statement is the benchmark's."""

import subprocess
import sys
import tempfile
from pathlib import Path

from lib.command import Stop, run_main, say
from rig import sysbench
from rig.loads import DURABLE, IN_REDO
from rig.server import Server

HERE = Path(__file__).parent
# Server options, and visits to the shop. Counts, not seconds: any machine gives the same mix.
PHASES = {
    "cached": (["--innodb-buffer-pool-size=256M"], 2500),
    "durable binary log": ([*DURABLE, *IN_REDO.options], 500),
    "small buffer pool": (["--innodb-buffer-pool-size=12M", "--log-bin=log"], 200),
}


def _run_client(server: Server, name: str, given: bytes = b"") -> bytes:
    command = [*server.client(name), "test"]
    result = subprocess.run(command, input=given, check=False, capture_output=True)
    if result.returncode:
        raise Stop(f"{name} failed:\n{result.stderr.decode(errors='replace')}")
    return result.stdout


def main() -> None:
    build_dir = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory(dir=build_dir) as folder:
        datadir = Path(folder, "data")
        Server(build_dir, "release", datadir).create()
        server = Server(build_dir, "profiled", datadir)
        with server.running():
            _run_client(server, "mariadb", (HERE / "schema.sql").read_bytes())
        for name, (options, visits) in PHASES.items():
            say(f"training: {name}")
            with server.running(options):
                for clients, protocol in (1, "auto"), (6, "auto"), (3, "disable"):
                    load = [f"--threads={clients}", f"--events={visits}", "--time=0"]
                    sysbench.call(
                        server, HERE / "shop.lua", *load, f"--db-ps-mode={protocol}", "run"
                    )
        say("training: reports and upkeep")
        with server.running():
            _run_client(server, "mariadb", (HERE / "upkeep.sql").read_bytes())
            _run_client(server, "mariadb", _run_client(server, "mariadb-dump"))


if __name__ == "__main__":
    run_main(main)
