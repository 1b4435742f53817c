# SPDX-License-Identifier: GPL-2.0-only
"""A throwaway server from a build folder, on a unix socket and, if asked, on loopback."""

import os
import shlex
import shutil
import socket
import subprocess
import tempfile
import time
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pymysql

from lib.command import Stop, build_command

Rows = tuple[tuple[Any, ...], ...]

VARIANTS = {
    "release": "outrider/release",
    "debug": "outrider/debug",
    "profiled": "outrider/profiled",
    "optimised": "outrider/optimised",
    "stock": "stock/release",
    "serialised": "serialised/release",
}
LOOPBACK = "127.0.0.1"
# Root has no password, so it must not be reachable through a port.
_SOCKET_ACCOUNTS_ONLY = "DELETE FROM mysql.global_priv WHERE Host NOT IN ('localhost', '');"


def reserve_port() -> socket.socket:
    """Bound but not listening: a server may bind too, and no connection gets the port."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind((LOOPBACK, 0))
    return holder


class Session:
    def __init__(self, path: Path) -> None:
        self.connection = pymysql.connect(unix_socket=str(path), user="root", autocommit=True)

    def __call__(self, sql: str, *parameters: object) -> Rows:
        with self.connection.cursor() as cursor:
            cursor.execute(sql, parameters or None)
            return cursor.fetchall()

    def change(self, sql: str) -> int:
        """Returns the number of affected rows."""
        with self.connection.cursor() as cursor:
            return cursor.execute(sql)

    def value(self, sql: str, *parameters: object) -> Any:
        return self(sql, *parameters)[0][0]

    def status(self, name: str) -> int:
        return int(self("SHOW GLOBAL STATUS WHERE Variable_name = %s", name)[0][1])


class Server:
    def __init__(
        self, build_dir: Path, variant: str, datadir: Path, log: Path | None = None
    ) -> None:
        self.variant = variant
        self.binaries = build_dir.resolve() / VARIANTS[variant]
        # These variants build only their server.
        with_clients = {"serialised": "stock", "profiled": "release"}.get(variant, variant)
        self._clients = build_dir.resolve() / VARIANTS[with_clients] / "client"
        self.datadir = datadir
        self.log = log or datadir.with_name(f"{datadir.name}.log")
        self._process: subprocess.Popen[bytes] | None = None
        self._fixed_options: list[str] = []
        self._port_holder: socket.socket | None = None
        self.socket = Path()
        if not (self.binaries / "sql" / "mariadbd").exists():
            raise Stop(f"build the server first: {shlex.join(build_command(build_dir, variant))}")

    @property
    def pid(self) -> int:
        assert self._process
        return self._process.pid

    def memory_mib(self, field: str) -> float:
        """VmRSS is what is resident now, and VmHWM its peak."""
        status = Path(f"/proc/{self.pid}/status").read_text()
        return int(status.partition(f"{field}:")[2].split()[0]) / 1024

    def client(self, name: str) -> list[str]:
        program = self._clients / name
        return [str(program), "--no-defaults", f"--socket={self.socket}", "--user=root"]

    def create(self, options: Sequence[str] = ()) -> None:
        """The options are also given at every start."""
        self._fixed_options = list(options)
        with tempfile.TemporaryDirectory(prefix="outrider-") as private:
            extra_sql = Path(private, "extra.sql")
            extra_sql.write_text(f"{_SOCKET_ACCOUNTS_ONLY}\n")
            self._install([f"--extra-file={extra_sql}", f"--tmpdir={private}", *options])

    def _install(self, options: Sequence[str]) -> None:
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

    def copy_from(self, template: "Server") -> None:
        """Does what create does, faster, from a server that is stopped."""
        self._fixed_options = list(template._fixed_options)
        shutil.copytree(template.datadir, self.datadir)

    def listen_on_loopback(self) -> None:
        """From the next start on, and always on the same port."""
        if not self._port_holder:
            self._port_holder = reserve_port()
            weakref.finalize(self, self._port_holder.close)

    def share_port_with(self, other: "Server") -> None:
        """For two servers that take turns on one directory."""
        self._port_holder = other._port_holder

    @property
    def port(self) -> int:
        assert self._port_holder, "call listen_on_loopback before the server starts"
        return int(self._port_holder.getsockname()[1])

    def log_tail(self) -> str:
        return self.log.read_text(errors="replace")[-6000:]

    def connect(self) -> Session:
        session = Session(self.socket)
        session("USE test")
        return session

    def program(self) -> list[str]:
        sql = self.binaries / "sql"
        return [str(sql / "mariadbd"), "--no-defaults", f"--lc-messages-dir={sql / 'share'}"]

    def launch(self, options: Sequence[str] = (), under: Sequence[str] = ()) -> None:
        """Starts with an empty buffer pool and an empty log, and does not wait."""
        assert not self._process, "the server is already started"
        self.socket = Path(tempfile.mkdtemp(prefix="outrider-"), "socket")
        network = ["--skip-networking"]
        if self._port_holder:
            network = [f"--bind-address={LOOPBACK}", f"--port={self.port}", "--skip-name-resolve"]
        command = [
            *under,
            *self.program(),
            *(["--user=root"] if os.geteuid() == 0 else []),
            f"--datadir={self.datadir}",
            f"--socket={self.socket}",
            # A server that starts deletes the temporary tables that it finds there.
            f"--tmpdir={self.socket.parent}",
            *network,
            "--innodb-buffer-pool-load-at-startup=OFF",
            "--innodb-buffer-pool-dump-at-shutdown=OFF",
            *self._fixed_options,
            *options,
        ]
        with self.log.open("wb") as log:
            self._process = subprocess.Popen(
                command, stdout=log, stderr=log, start_new_session=True
            )

    def wait_until_ready(self, seconds: float = 300) -> Session:
        """Leaves no process behind if it fails."""
        assert self._process
        deadline = time.monotonic() + seconds
        while self._process.poll() is None and time.monotonic() < deadline:
            try:
                if self.socket.exists():
                    return self.connect()
            except pymysql.OperationalError:
                pass
            time.sleep(0.02)
        self.kill()
        raise Stop(f"the server did not start:\n{self.log_tail()}")

    def start(self, options: Sequence[str] = (), under: Sequence[str] = ()) -> Session:
        self.launch(options, under)
        return self.wait_until_ready()

    def wait_for_exit(self, seconds: float = 300) -> int:
        """Returns the exit status, or minus the signal. Kills a server that stays, and fails."""
        assert self._process
        try:
            status = self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self.wait_for_exit()
            raise Stop(f"the server did not exit:\n{self.log_tail()}") from None
        self._process = None
        shutil.rmtree(self.socket.parent)
        return status

    def send_signal(self, number: int) -> None:
        """Does not wait. Does nothing if the server is stopped."""
        if process := self._process:
            process.send_signal(number)

    def kill(self) -> None:
        """Sends SIGKILL and waits. Does nothing if the server is stopped."""
        if self._process:
            self._process.kill()
            self.wait_for_exit()

    def stop(self) -> None:
        """Insists on a clean shutdown. Does nothing if the server is stopped."""
        if self._process:
            self._process.terminate()
            if status := self.wait_for_exit():
                raise Stop(f"the server ended with {status}:\n{self.log_tail()}")

    @contextmanager
    def running(self, options: Sequence[str] = (), under: Sequence[str] = ()) -> Iterator[Session]:
        """Starts, and in the end stops whichever process is running by then."""
        try:
            yield self.start(options, under)
        finally:
            self.stop()
