# SPDX-License-Identifier: GPL-2.0-only
"""The build's notice of a newer release."""

import shutil
import subprocess


def apt_update(fork, mirror, *versions):
    stanza = "Package: mariadb-server\nVersion: {}\nArchitecture: all\nFilename: x.deb\n\n"
    (mirror.folder / "Packages").write_text("".join(map(stanza.format, versions)))
    subprocess.run(["apt-get", "update"], env=fork.environment, check=True, capture_output=True)


def test_it_follows_apts_lists(fork, mirror):
    apt_update(fork, mirror, "1:10.11.5-1", "1:11.8.7-1", "1:10.11.30+maria~deb12")
    assert "Debian lists" not in fork.assemble()
    apt_update(fork, mirror, "1:10.11.9-1", "1:10.11.10-0+deb12u1")
    for _ in range(2):
        assert "Debian lists MariaDB 10.11.10, but this build is on 10.11.5" in fork.assemble()
    assert "Debian lists" not in fork.assemble(fork.release("10.11.10"))


def test_it_remembers_what_the_download_saw(fork, mirror):
    mirror.offer(fork.tarball)
    mirror.offer(fork.release("10.11.6"), delivered=False)
    assert "Debian lists MariaDB 10.11.6" in fork.assemble("")
    shutil.rmtree(mirror.folder)
    assert "Debian lists MariaDB 10.11.6" in fork.assemble("")


def test_a_broken_apt_is_no_failure_and_a_working_one_is_asked_once(fork):
    tools, calls = fork.root / "bin", fork.root / "calls"
    tools.mkdir()
    fork.environment["PATH"] = f"{tools}:{fork.environment['PATH']}"
    for status in (100, 0, 0):
        for name in ("apt-cache", "apt-get"):
            (tools / name).write_text(f"#!/bin/sh\necho {name} $1 >>'{calls}'; exit {status}\n")
            (tools / name).chmod(0o755)
        fork.assemble()
    assert calls.read_text() == "apt-cache madison\n" * 2
