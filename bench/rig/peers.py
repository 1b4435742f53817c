# SPDX-License-Identifier: GPL-2.0-only
"""Servers that others have built, to compare with."""

import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from lib import debian_packages
from lib.command import Stop, default_cache_dir, run
from lib.tree import Tree

from .server import Server, Session


def installed_mysql(release: str) -> Path:
    prefix = default_cache_dir() / f"mysql-{release}"
    if not (prefix / "bin" / "mysqld").exists():
        raise Stop(f"this needs MySQL {release} in {prefix}, which scripts/test installs")
    return prefix


class MysqlServer(Server):
    # 5.7 would read from the page cache, and later releases would log the loading.
    COLD = ("--innodb-flush-method=O_DIRECT", "--skip-log-bin")

    def __init__(
        self, build_dir: Path, prefix: Path, datadir: Path, log: Path | None = None
    ) -> None:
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
        # Unlogged, or each new session would take a GTID.
        sql = Session(self.socket)
        if not sql("SHOW DATABASES LIKE 'test'"):
            sql("SET sql_log_bin = 0")
            sql("CREATE DATABASE test")
        sql.connection.close()
        return super().connect()


def unpack_debians_server(build_dir: Path, folder: Path) -> Path:
    """Of the series that is built. Returns its base folder."""
    folder.mkdir(exist_ok=True)
    release = Tree(build_dir).release()
    (package,) = debian_packages.download(["mariadb-server-core"], release, folder)
    run("dpkg-deb", "--extract", package, folder)
    return folder / "usr"


class DebianServer(Server):
    """The distribution's binary. Its clients are ours."""

    def __init__(self, build_dir: Path, base: Path, datadir: Path, log: Path | None = None) -> None:
        super().__init__(build_dir, "release", datadir, log)
        self._base = base

    def program(self) -> list[str]:
        return [str(self._base / "sbin" / "mariadbd"), "--no-defaults", f"--basedir={self._base}"]
