# SPDX-License-Identifier: GPL-2.0-only
"""File systems to measure on: simulated disks, and the machine's own."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from lib.command import Stop


@dataclass(frozen=True)
class Profile:
    read_us: int
    write_us: int
    flush_us: int
    at_once: int


NATIVE = "native"
PROFILES = {
    "cloud": Profile(read_us=1000, write_us=1000, flush_us=0, at_once=64),
    "volatile": Profile(read_us=100, write_us=50, flush_us=1000, at_once=64),
    "array": Profile(read_us=5000, write_us=200, flush_us=0, at_once=4),
}
SIZE_MIB = 2048


def _run(*command: str | Path) -> str:
    result = subprocess.run(command, check=False, capture_output=True, text=True)
    if result.returncode:
        raise Stop(f"{command[0]} failed: {result.stderr.strip()}")
    return result.stdout.strip()


def _unmount(folder: Path) -> None:
    for _ in range(100):
        if subprocess.run(["umount", folder], check=False, capture_output=True).returncode == 0:
            return
        time.sleep(0.1)
    _run("umount", folder)


def _simulate(cleanup: ExitStack, simdisk: Path, profile: Profile, scratch: Path) -> Path:
    if os.geteuid() != 0:
        raise Stop(f"a simulated disk needs root. Use sudo, or --disk {NATIVE}.")
    fuse, files = scratch / "fuse", scratch / "files"
    fuse.mkdir()
    files.mkdir()

    # In its own session, so that Ctrl-C does not take the disk from under the mount.
    daemon = subprocess.Popen(
        [simdisk, fuse, str(SIZE_MIB), *map(str, astuple(profile))], start_new_session=True
    )
    cleanup.callback(daemon.wait)
    cleanup.callback(daemon.terminate)
    while not (fuse / "disk").exists():
        if daemon.poll() is not None:
            raise Stop("the simulated disk did not start, for the reason above. It needs FUSE.")
        time.sleep(0.02)
    cleanup.callback(_unmount, fuse)

    device = Path(_run("losetup", "--find", "--show", "--direct-io=on", fuse / "disk"))
    cleanup.callback(_run, "losetup", "--detach", device)
    if not profile.flush_us:
        # The setting outlives the attachment.
        write_cache = Path("/sys/block", device.name, "queue/write_cache")
        cleanup.callback(write_cache.write_text, write_cache.read_text())
        write_cache.write_text("write through")

    _run("mkfs.ext4", "-q", "-E", "lazy_itable_init=0,lazy_journal_init=0,nodiscard", device)
    _run("mount", device, files)
    cleanup.callback(_unmount, files)
    return files


@contextmanager
def mounted(name: str, simdisk: Path, native_parent: Path) -> Iterator[Path]:
    """Gives an empty folder on the named disk, and leaves nothing behind."""
    with ExitStack() as cleanup:
        scratch = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=native_parent)))
        yield scratch if name == NATIVE else _simulate(cleanup, simdisk, PROFILES[name], scratch)
