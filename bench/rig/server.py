# SPDX-License-Identifier: GPL-2.0-only
"""A throwaway server from a build folder, on a unix socket only."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pymysql

from lib.command import Stop

Rows = tuple[tuple[Any, ...], ...]

_VARIANTS = {"release": "outrider/release", "debug": "outrider/debug", "stock": "stock/release"}


class Session:
    def __init__(self, socket: Path) -> None:
        self.connection = pymysql.connect(unix_socket=str(socket), user="root", autocommit=True)

    def __call__(self, sql: str, *parameters: object) -> Rows:
        with self.connection.cursor() as cursor:
            cursor.execute(sql, parameters or None)
            return cursor.fetchall()

    def value(self, sql: str, *parameters: object) -> Any:
        return self(sql, *parameters)[0][0]

    def status(self, name: str) -> int:
        return int(self("SHOW GLOBAL STATUS WHERE Variable_name = %s", name)[0][1])


class Server:
    def __init__(self, build_dir: Path, variant: str, datadir: Path) -> None:
        self.binaries = build_dir.resolve() / _VARIANTS[variant]
        self.datadir = datadir
        self.log = datadir.with_name(f"{datadir.name}.log")
        self._process: subprocess.Popen[bytes] | None = None
        self._fixed_options: list[str] = []
        self.socket = Path()
        if not (self.binaries / "sql" / "mariadbd").exists():
            raise Stop(f"build the server first: cmake --build {build_dir} --target {variant}")

    @property
    def pid(self) -> int:
        assert self._process
        return self._process.pid

    def client(self, name: str) -> list[str]:
        program = self.binaries / "client" / name
        return [str(program), "--no-defaults", f"--socket={self.socket}", "--user=root"]

    def create(self, options: Sequence[str] = ()) -> None:
        """The options are also given at every start."""
        self._fixed_options = list(options)
        result = subprocess.run(
            [
                self.binaries / "scripts" / "mariadb-install-db",
                "--no-defaults",
                f"--srcdir={self.binaries.parent / 'src'}",
                f"--builddir={self.binaries}",
                f"--datadir={self.datadir}",
                # Safe because the socket is in a folder that only we can enter.
                "--auth-root-authentication-method=normal",
                "--skip-name-resolve",
                *options,
            ],
            check=False,
            capture_output=True,
            text=True,
        )
        if result.returncode:
            raise Stop(f"cannot create {self.datadir}:\n{result.stdout}{result.stderr}")

    def _wait_until_ready(self, process: subprocess.Popen[bytes]) -> Session:
        deadline = time.monotonic() + 300
        while process.poll() is None and time.monotonic() < deadline:
            try:
                return self.connect()
            except pymysql.OperationalError:
                time.sleep(0.02)
        raise Stop(f"the server did not start:\n{self.log_tail()}")

    def log_tail(self) -> str:
        return self.log.read_text(errors="replace")[-6000:]

    def connect(self) -> Session:
        session = Session(self.socket)
        session("USE test")
        return session

    @contextmanager
    def running(self, options: Sequence[str] = (), under: Sequence[str] = ()) -> Iterator[Session]:
        """Starts with an empty buffer pool, and insists on a clean shutdown."""
        private = Path(tempfile.mkdtemp(prefix="outrider-"))
        self.socket = private / "socket"
        command = [
            *under,
            str(self.binaries / "sql" / "mariadbd"),
            "--no-defaults",
            *(["--user=root"] if os.geteuid() == 0 else []),
            f"--datadir={self.datadir}",
            f"--socket={self.socket}",
            f"--lc-messages-dir={self.binaries / 'sql' / 'share'}",
            "--skip-networking",
            "--innodb-buffer-pool-load-at-startup=OFF",
            "--innodb-buffer-pool-dump-at-shutdown=OFF",
            *self._fixed_options,
            *options,
        ]
        with self.log.open("wb") as log:
            process = self._process = subprocess.Popen(
                command, stdout=log, stderr=log, start_new_session=True
            )
        try:
            yield self._wait_until_ready(process)
        finally:
            process.terminate()
            try:
                process.wait(300)
            except subprocess.TimeoutExpired:
                process.kill()
                process.wait()
            shutil.rmtree(private)
            if process.returncode:
                raise Stop(f"the server ended with {process.returncode}:\n{self.log_tail()}")
