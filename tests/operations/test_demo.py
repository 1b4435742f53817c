# SPDX-License-Identifier: GPL-2.0-only
"""scripts/demo. Its times depend on the machine, so only its counts are checked."""

import os
import re

import pytest
from binlogs import run

from lib.command import REPOSITORY


def demo(build_dir, *options):
    environment = {**os.environ, "OUTRIDER_BUILD_DIR": str(build_dir)}
    return run(REPOSITORY / "scripts" / "demo", *options, env=environment, timeout=900)


@pytest.fixture
def folder(tmp_path_factory):
    """Its path is short, because a socket will be in it."""
    folder = tmp_path_factory.mktemp("a b")
    if run("stat", "--file-system", "--format=%T", folder).stdout == "tmpfs\n":
        pytest.skip("NOT TESTED: the demo needs a disk, and the temporary folder is in memory")
    return folder


def test_it_measures_with_the_features_off_and_on(prefix, folder):
    result = demo(prefix.parent, "--dir", folder, "--rounds", "1")
    assert result.returncode == 0, result.stderr

    def row(label):
        return [int(x) for x in re.search(rf"{label} +(\d+) +(\d+)\n", result.stdout).groups()]

    off, on = row("one at a time")
    assert off > 1000 and on < off
    assert row("one sync, %") == [0, 100]
    assert len(re.findall(r"\dx as (fast|slow), but that may be noise", result.stdout)) == 2
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--rounds", "0"], "a number from 1 to 99"),
        (["--dir", "/no/such/folder"], "not a folder that you can write in"),
        ([], "build the server first"),
    ],
)
def test_it_says_what_is_wrong(folder, options, message):
    result = demo(folder, "--dir", folder, *options)
    assert result.returncode == 1 and message in result.stderr
    assert list(folder.iterdir()) == []
