# SPDX-License-Identifier: GPL-2.0-only
"""Measures with fio, in a file that has no name: however we end, the kernel removes it."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, Popen, TimeoutExpired

MIB = 1 << 20
LARGEST_FILE = 256 * MIB
SMALLEST_FILE = 16 * MIB
DEPTHS = (1, 4, 16, 64, 256)
# A running server needs its free space more than we do.
_FREE_PER_BYTE_USED = 4


class CannotTell(Exception):
    """Says why."""


@dataclass(frozen=True)
class Syncs:
    """A second, each of one write of 4 KiB."""

    appending: float
    overwriting: float


class Prober:
    def __init__(self, seconds: float) -> None:
        """All probes together end within that time."""
        self._deadline = time.monotonic() + seconds

    @contextmanager
    def _scratch(self, folder: Path) -> Iterator[tuple[int, int]]:
        """Gives a file, and how many bytes it may take."""
        try:
            room = min(LARGEST_FILE, shutil.disk_usage(folder).free // _FREE_PER_BYTE_USED)
            if room < SMALLEST_FILE:
                raise CannotTell(f"under {SMALLEST_FILE * _FREE_PER_BYTE_USED // MIB} MiB are free")
            with tempfile.TemporaryFile(dir=folder, prefix=".outrider-check-") as file:
                yield file.fileno(), room
        except PermissionError:
            raise CannotTell("you may not write there; run this as the folder's owner") from None
        except OSError as error:
            raise CannotTell(f"the scratch file failed: {error.strerror}") from None

    def _run(self, command: list[str], file: int) -> str:
        process = Popen(command, pass_fds=[file], stdout=PIPE, stderr=PIPE, errors="replace")
        try:
            output, errors = process.communicate(timeout=max(0, self._deadline - time.monotonic()))
        except TimeoutExpired:
            raise CannotTell("the disk is too slow or too busy to measure in time") from None
        finally:
            # Without waiting: on a stalled disk it cannot end.
            process.kill()
        if process.returncode:
            complaint = (errors.strip() or f"status {process.returncode}").splitlines()[0]
            raise CannotTell(f"fio failed: {complaint}")
        return output

    def _fio(self, file: int, milliseconds: int, *options: str) -> float:
        """Gives the operations a second."""
        if not shutil.which("fio"):
            raise CannotTell("fio is not installed")
        command = ["fio", "--name=check", "--thread", "--output-format=json", "--refill_buffers"]
        command += [f"--filename=/proc/self/fd/{file}", "--allow_file_create=0", "--fallocate=none"]
        command += [f"--runtime={milliseconds}ms", *options]
        output = self._run(command, file)
        try:
            # Warnings may come first.
            (job,) = json.loads(output[output.index("{") :])["jobs"]
            rate = float(job["read"]["iops"] + job["write"]["iops"])
        except (ValueError, KeyError, TypeError):
            raise CannotTell("fio's answer is not the JSON expected") from None
        if not rate > 0:
            raise CannotTell("fio finished no operation")
        return rate

    def reads(self, folder: Path) -> dict[int, float]:
        """Random direct reads of 16 KiB a second, by how many are in flight."""
        with self._scratch(folder) as (file, room):
            fill = ["--rw=write", "--bs=1m", f"--size={room}", "--create_on_open=1"]
            self._fio(file, 8000, *fill, "--direct=1", "--end_fsync=1")
            read = ["--rw=randread", "--bs=16k", "--direct=1", "--ioengine=libaio", "--time_based"]
            return {depth: self._fio(file, 1200, *read, f"--iodepth={depth}") for depth in DEPTHS}

    def syncs(self, folder: Path) -> Syncs:
        with self._scratch(folder) as (file, _):
            write = ["--rw=write", "--bs=4k", "--fdatasync=1", "--create_on_open=1"]
            appending = self._fio(file, 1500, *write, f"--size={SMALLEST_FILE}")
            written = f"--size={os.fstat(file).st_size}"
            return Syncs(appending, self._fio(file, 1500, *write, written, "--time_based"))
