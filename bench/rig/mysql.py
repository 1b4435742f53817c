# SPDX-License-Identifier: GPL-2.0-only
"""An installed MySQL release, to compare with."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from lib.command import Stop

from .server import Server, Session


class MysqlServer(Server):
    def __init__(self, build_dir: Path, prefix: Path, datadir: Path, log: Path) -> None:
        super().__init__(build_dir, "release", datadir, log)
        self._prefix = prefix.resolve()
        if not (prefix / "bin" / "mysqld").exists():
            raise Stop(f"{prefix} has no bin/mysqld")

    def own_client(self, name: str) -> list[str]:
        return [str(self._prefix / "bin" / name), *self.client(name)[1:]]

    def program(self) -> list[str]:
        program = [str(self._prefix / "bin" / "mysqld"), "--no-defaults"]
        # The X plugin would listen on a port. MariaDB's performance schema is off by default.
        return [*program, f"--basedir={self._prefix}", "--loose-mysqlx=0", "--performance-schema=0"]

    def create(self, options: Sequence[str] = ()) -> None:
        user = ["--user=root"] if os.geteuid() == 0 else []
        command = [*self.program(), *user, "--initialize-insecure", f"--datadir={self.datadir}"]
        result = subprocess.run([*command, *options], check=False, capture_output=True, text=True)
        if result.returncode:
            raise Stop(f"cannot create {self.datadir}:\n{result.stderr}")

    def connect(self) -> Session:
        Session(self.socket)("CREATE DATABASE IF NOT EXISTS test")
        return super().connect()
