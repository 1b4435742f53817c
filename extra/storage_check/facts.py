# SPDX-License-Identifier: GPL-2.0-only
"""What the kernel says about a folder's storage. None stands for what it does not say."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Facts:
    file_system: str | None = None
    mount_options: str | None = None
    device: str | None = None
    scheduler: str | None = None
    queue_size: str | None = None
    write_cache: str | None = None

    def is_mounted_with(self, *options: str) -> bool:
        return bool(set(options) & set((self.mount_options or "").split(",")))


def _read(path: Path) -> str | None:
    try:
        return path.read_text(errors="replace").strip()
    except OSError:
        return None


def parse_mount(mountinfo: str, mount_id: str) -> tuple[str | None, str | None]:
    """Gives the file system, and the options of the mount and of its superblock."""
    for line in mountinfo.split("\n"):
        # Spaces within a field are escaped, and the source may be empty.
        mount, _, superblock = (part.split(" ") for part in line.partition(" - "))
        if mount[0] == mount_id and len(mount) > 5 and len(superblock) > 2:
            options = f"{mount[5]},{superblock[2]}".split(",")
            return superblock[0], ",".join(dict.fromkeys(options))
    return None, None


def _mount(folder: Path) -> tuple[str | None, str | None]:
    handle = os.open(folder, os.O_PATH)
    try:
        found = re.search(r"mnt_id:\s*(\d+)", _read(Path(f"/proc/self/fdinfo/{handle}")) or "")
    finally:
        os.close(handle)
    mountinfo = _read(Path("/proc/self/mountinfo")) or ""
    return parse_mount(mountinfo, found[1]) if found else (None, None)


def read_facts(folder: Path) -> Facts:
    file_system, mount_options = _mount(folder)
    number = folder.stat().st_dev
    device = Path(f"/sys/dev/block/{os.major(number)}:{os.minor(number)}").resolve()
    if (device / "partition").exists():
        device = device.parent
    if not (device / "queue").is_dir():
        return Facts(file_system, mount_options)
    scheduler, queue_size, write_cache = (
        _read(device / "queue" / name) for name in ("scheduler", "nr_requests", "write_cache")
    )
    if chosen := re.search(r"\[(.*)\]", scheduler or ""):
        scheduler = chosen[1]
    return Facts(file_system, mount_options, device.name, scheduler, queue_size, write_cache)
