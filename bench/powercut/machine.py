# SPDX-License-Identifier: GPL-2.0-only
"""A primary on simulated disks that lose power together, and its replica, which never does."""

import configparser
import secrets
import shutil
import signal
import subprocess
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from lib.command import REPOSITORY, Stop
from rig import disks
from rig.server import Server, Session

from . import binlog
from .configuration import Configuration

DISK_MIB = 1024
# Small, so that starts are quick, and so that a second of load evicts pages and makes checkpoints.
SMALL_SERVER = [
    "--innodb-buffer-pool-size=6M",
    "--innodb-log-file-size=4M",
    "--innodb-log-buffer-size=2M",
    "--innodb-data-file-path=ibdata1:6M:autoextend",
    "--innodb-temp-data-file-path=ibtmp1:3M:autoextend",
    "--innodb-autoextend-increment=2",
    "--aria-pagecache-buffer-size=1M",
    "--key-buffer-size=64K",
    "--table-open-cache=64",
    "--max-connections=40",
    "--performance-schema=OFF",
]
PRIMARY = [
    "--server-id=1",
    "--binlog-format=ROW",
    "--sync-binlog=1",
    "--innodb-flush-log-at-trx-commit=1",
    "--max-binlog-size=512K",
    # Not strict, or the replica would take its warning about DATA DIRECTORY for an error.
    "--sql-mode=NO_ENGINE_SUBSTITUTION",
]
REPLICA = [
    "--server-id=2",
    "--relay-log=relay",
    "--gtid-strict-mode=ON",
    "--innodb-buffer-pool-size=64M",
    "--innodb-flush-log-at-trx-commit=0",
    "--innodb-flush-method=nosync",
    "--innodb-doublewrite=OFF",
    "--debug-no-sync",
    # A DATA DIRECTORY is on the primary's disk.
    "--sql-mode=NO_DIR_IN_CREATE",
]
ENCRYPTION = [
    "--plugin-load-add=file_key_management",
    "--encrypt-binlog",
    "--encrypt-tmp-files",
    "--innodb-encrypt-log",
    "--innodb-encrypt-tables=FORCE",
]
# It never gives up waiting, so each acknowledgement promises that the replica has the events.
SEMI_SYNC = ["--rpl-semi-sync-master-enabled", "--rpl-semi-sync-master-timeout=999999999"]


@dataclass(frozen=True)
class Setup:
    """What all the cuts of a run share."""

    build_dir: Path
    variant: str
    simdisk: Path
    scratch: Path
    primary_options: Sequence[str] = ()

    def server(self, datadir: Path, log: Path | None = None) -> Server:
        return Server(self.build_dir, self.variant, datadir, log)

    def create_template(self) -> Server:
        template = self.server(self.scratch / "template")
        template.create(SMALL_SERVER)
        return template

    def recommended_options(self, **overrides: str) -> list[str]:
        parser = configparser.ConfigParser(allow_no_value=True, interpolation=None)
        parser.read_string((REPOSITORY / "support-files" / "outrider.cnf").read_text())
        prefix = "--loose-" if self.variant == "stock" else "--"
        return [
            prefix + name + ("" if value is None else f"={value}")
            for name, value in [*parser["mysqld"].items(), *overrides.items()]
        ]


def cut_power(server: Server, its_disks: Sequence[disks.Disk], seed: int) -> int:
    """Also brings the disks back. Returns how many blocks went back to an older version."""
    # The server dies while its I/O waits: in a real cut it could not react to an I/O error.
    for disk in its_disks:
        disk.hold()
    try:
        # Lets it submit the writes that it was about to, which the cut may then tear.
        time.sleep(0.01)
        server.send_signal(signal.SIGKILL)
    finally:
        reverted = sum(disk.cut_power(2 * seed + n) for n, disk in enumerate(its_disks))
    status = server.wait_for_exit()
    for disk in its_disks:
        disk.restore_power()
    if status != -signal.SIGKILL:
        raise Stop(f"the server had already ended with {status}:\n{server.log_tail()}")
    return reverted


class Machine:
    def __init__(
        self,
        cleanup: ExitStack,
        setup: Setup,
        template: Server,
        configuration: Configuration,
        folder: Path,
    ) -> None:
        self._disks = [
            cleanup.enter_context(
                disks.simulated(
                    setup.simdisk,
                    folder,
                    configuration.profile,
                    configuration.file_system,
                    DISK_MIB,
                )
            )
            for _ in range(2 if configuration.layout == "apart" else 1)
        ]
        self.error_logs = folder / "error-logs"
        self.error_logs.mkdir()
        self.start_seconds = 0.0
        self._starts = 0

        self.primary = setup.server(self._disks[0].files / "data")
        cleanup.callback(self.primary.kill)
        self.primary.copy_from(template)
        self.primary.listen_on_loopback()
        self.log_folder = self._disks[-1].files / "data"
        if self.log_folder != self.primary.datadir:
            self.log_folder.mkdir()
            shutil.move(self.primary.datadir / "ib_logfile0", self.log_folder)
        self.other_folder = self._disks[-1].files / "elsewhere"
        self.other_folder.mkdir()
        subprocess.run(["sync", "--file-system", *(d.files for d in self._disks)], check=True)
        self._is_encrypted = configuration.encryption == "on"
        wait = configuration.semi_sync.replace("-", "_")
        self._options = [
            *setup.recommended_options(
                binlog_in_redo=configuration.binlog_in_redo,
                binlog_preallocate=configuration.binlog_preallocate,
            ),
            *PRIMARY,
            *(self._encryption(folder / "keys") if self._is_encrypted else []),
            *([*SEMI_SYNC, f"--rpl-semi-sync-master-wait-point={wait}"] if wait != "off" else []),
            f"--log-bin={self.log_folder / 'binlog'}",
            f"--innodb-log-group-home-dir={self.log_folder}",
            *setup.primary_options,
        ]

        self.replica = setup.server(folder / "replica", self.error_logs / "replica.log")
        cleanup.callback(self.replica.kill)
        self.replica.copy_from(template)
        self.replica.launch([*REPLICA, f"--rpl-semi-sync-slave-enabled={wait != 'off':d}"])

    def _encryption(self, keys: Path) -> list[str]:
        keys.write_text(f"1;{secrets.token_hex(32)}\n")
        plugins = self.primary.binaries / "plugin" / "file_key_management"
        return [f"--plugin-dir={plugins}", *ENCRYPTION, f"--file-key-management-filename={keys}"]

    def decode_logs(self, sql: Session) -> str:
        command = self.primary.client("mariadb-binlog")
        names = [row[0] for row in sql("SHOW BINARY LOGS")]
        if self._is_encrypted:
            # Only the server has the key.
            return binlog.decode([*command, "--read-from-remote-server"], names)
        return binlog.decode(command, [self.log_folder / name for name in names])

    def launch_primary(self) -> None:
        self._starts += 1
        self.primary.log = self.error_logs / f"primary-{self._starts:02}.log"
        self.primary.launch(self._options)

    def start_primary(self) -> Session:
        began = time.monotonic()
        self.launch_primary()
        sql = self.primary.wait_until_ready()
        self.start_seconds = time.monotonic() - began
        return sql

    def cut_power(self, seed: int) -> int:
        return cut_power(self.primary, self._disks, seed)

    def old_copies(self) -> list[str]:
        """What TRUNCATE and rebuilds have not removed."""
        folders = self.primary.datadir, self.other_folder
        return [path.name for folder in folders for path in folder.glob("*/#sql-ib*")]

    def keep_logs(self, destination: Path) -> None:
        shutil.copytree(self.error_logs, destination, dirs_exist_ok=True)
        # The disk may have failed to come back.
        with suppress(OSError):
            for path in self.log_folder.glob("*binlog*"):
                shutil.copy(path, destination)
