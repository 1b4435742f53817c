# SPDX-License-Identifier: GPL-2.0-only
"""The disk loses what a real one may lose, and nothing else."""

import errno
import mmap
import os

import pytest

BLOCK = 4096
BLOCKS = 256


def overwrite(path, version, sync):
    descriptor = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_DIRECT)
    try:
        with mmap.mmap(-1, BLOCK * BLOCKS) as aligned:
            aligned.write(bytes([version]) * len(aligned))
            os.write(descriptor, aligned)
        if sync:
            os.fsync(descriptor)
    finally:
        os.close(descriptor)


def versions(path):
    content = path.read_bytes()
    blocks = [set(content[at : at + BLOCK]) for at in range(0, BLOCK * BLOCKS, BLOCK)]
    assert all(len(block) == 1 for block in blocks)
    return set().union(*blocks)


@pytest.mark.parametrize("file_system", ["ext4", "xfs"])
@pytest.mark.parametrize(("profile", "survivors"), [("volatile", {2, 3, 4}), ("cloud", {4})])
def test_a_cut_leaves_each_block_at_a_version_since_it_was_durable(
    new_disk, file_system, profile, survivors
):
    disk = new_disk(profile, file_system)
    path = disk.files / "file"
    for version, sync in (1, True), (2, True), (3, False), (4, False):
        overwrite(path, version, sync)
    disk.hold()
    disk.cut_power(seed=1)
    with pytest.raises(OSError):
        overwrite(path, 5, sync=True)
    disk.restore_power()
    assert versions(path) == survivors


def test_a_cut_loses_the_page_cache(new_disk):
    disk = new_disk("cloud")
    path = disk.files / "file"
    overwrite(path, 1, sync=True)
    with path.open("r+b") as file:
        file.write(bytes([2]) * BLOCK * BLOCKS)
    disk.cut_power(seed=1)
    disk.restore_power()
    assert versions(path) == {1}


def test_the_cache_holds_64_mib(new_disk):
    disk = new_disk("volatile")
    path = disk.files / "file"
    overwrite(path, 0, sync=True)
    for version in range(1, 101):
        overwrite(path, version, sync=False)
    disk.cut_power(seed=1)
    disk.restore_power()
    assert 100 - 64 <= min(versions(path)) < 50


def test_a_small_disk_fills_up(new_disk):
    disk = new_disk(size_mib=32)
    with pytest.raises(OSError) as failure:
        (disk.files / "file").write_bytes(bytes(32 << 20))
    assert failure.value.errno == errno.ENOSPC
