# SPDX-License-Identifier: GPL-2.0-only
"""File systems to measure on: simulated disks, and the machine's own."""

import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import astuple, dataclass
from pathlib import Path

from lib.command import Stop, run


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
    "iops-1000": Profile(read_us=2000, write_us=2000, flush_us=0, at_once=2),
    "iops-3000": Profile(read_us=1000, write_us=1000, flush_us=0, at_once=3),
}
FILE_SYSTEMS = {
    "ext4": ("mkfs.ext4", "-q", "-b4096", "-Elazy_itable_init=0,lazy_journal_init=0,nodiscard"),
    "ext3": ("mkfs.ext3", "-q", "-b4096", "-Elazy_itable_init=0,nodiscard"),
    "xfs": ("mkfs.xfs", "-q", "-K"),
}
SIZE_MIB = 2048


def _unmount(folder: Path) -> None:
    for _ in range(500):
        if subprocess.run(["umount", folder], check=False, capture_output=True).returncode == 0:
            return
        time.sleep(0.02)
    run("umount", folder)


def missing_prerequisite(file_system: str = "ext4") -> str | None:
    """Why this machine cannot have a simulated disk, if it cannot."""
    if os.geteuid() != 0:
        return "a simulated disk needs root"
    for device, what in ("/dev/fuse", "FUSE"), ("/dev/loop-control", "loop devices"):
        try:
            os.close(os.open(device, os.O_RDWR))
        except OSError as error:
            return f"a simulated disk needs {what}: {error}"
    for program in "losetup", "mount", FILE_SYSTEMS[file_system][0]:
        if not shutil.which(program):
            return f"a simulated disk needs {program}; run scripts/install-packages test"
    if file_system not in Path("/proc/filesystems").read_text().split() and not (
        shutil.which("modprobe")
        and subprocess.run(["modprobe", "--quiet", file_system], check=False).returncode == 0
    ):
        return f"the kernel has no {file_system}"
    return None


class Disk:
    """A simulated disk, whose file system is at `files` while it has power."""

    def __init__(self, daemon: subprocess.Popen[str], profile: Profile, scratch: Path) -> None:
        self.files = scratch / "files"
        self._image = scratch / "fuse" / "disk"
        self._daemon = daemon
        self._profile = profile
        self._attachment = ExitStack()

    def _command(self, line: str) -> int:
        assert self._daemon.stdin and self._daemon.stdout
        print(line, file=self._daemon.stdin, flush=True)
        answer = self._daemon.stdout.readline().strip()
        if not answer.isdigit():
            raise Stop(f"the simulated disk answered {line!r} with {answer!r}")
        return int(answer)

    def _attach(self, make_file_system: Sequence[str] = ()) -> None:
        device = Path(run("losetup", "--find", "--show", "--direct-io=on", self._image).strip())
        self._attachment.callback(run, "losetup", "--detach", device)
        # The setting outlives the attachment.
        write_cache = Path("/sys/block", device.name, "queue/write_cache")
        self._attachment.callback(write_cache.write_text, "write back")
        write_cache.write_text("write back" if self._profile.flush_us else "write through")
        if make_file_system:
            run(*make_file_system, device)
        run("mount", device, self.files)
        self._attachment.callback(_unmount, self.files)

    def _detach(self) -> None:
        self._attachment.close()

    def hold(self) -> None:
        """Makes all I/O wait, until cut_power."""
        self._command("hold")

    def cut_power(self, seed: int) -> int:
        """Fails all I/O from now on. Returns how many blocks went back to an older version."""
        return self._command(f"cut {seed}")

    def restore_power(self) -> None:
        """Mounts what survived. No file on the disk may still be open."""
        self._detach()
        self._command("restore")
        self._attach()
        self._command("pace")


@contextmanager
def simulated(
    simdisk: Path,
    parent: Path,
    profile: str = "cloud",
    file_system: str = "ext4",
    size_mib: int = SIZE_MIB,
) -> Iterator[Disk]:
    """Gives an empty disk, mounted below `parent`. XFS needs at least 300 MiB."""
    if reason := missing_prerequisite(file_system):
        raise Stop(reason)
    with ExitStack() as cleanup:
        # Removed one by one, so that a failed unmount never leads to deleting through it.
        scratch = Path(tempfile.mkdtemp(prefix="disk-", dir=parent))
        cleanup.callback(scratch.rmdir)
        fuse = scratch / "fuse"
        for folder in fuse, scratch / "files":
            folder.mkdir()
            cleanup.callback(folder.rmdir)

        # In its own session, so that Ctrl-C does not take the disk from under the mount.
        daemon = subprocess.Popen(
            [simdisk, fuse, str(size_mib), *map(str, astuple(PROFILES[profile]))],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        cleanup.enter_context(daemon)
        cleanup.callback(daemon.terminate)
        while not (fuse / "disk").exists():
            if daemon.poll() is not None:
                raise Stop("the simulated disk did not start, for the reason above. It needs FUSE.")
            time.sleep(0.02)
        cleanup.callback(_unmount, fuse)

        disk = Disk(daemon, PROFILES[profile], scratch)
        cleanup.callback(disk._detach)
        # The end of its input ends a hold, which would block the unmount.
        assert daemon.stdin
        cleanup.callback(daemon.stdin.close)
        disk._attach(FILE_SYSTEMS[file_system])
        yield disk


@contextmanager
def mounted(name: str, simdisk: Path, native_parent: Path, size_mib: int) -> Iterator[Path]:
    """Gives an empty folder on the named disk, and leaves nothing behind."""
    if name == NATIVE:
        with tempfile.TemporaryDirectory(dir=native_parent) as folder:
            yield Path(folder)
    elif reason := missing_prerequisite():
        raise Stop(f"{reason}. The alternative is --disk {NATIVE}.")
    else:
        with simulated(simdisk, native_parent, name, size_mib=size_mib) as disk:
            yield disk.files
