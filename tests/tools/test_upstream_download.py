# SPDX-License-Identifier: GPL-2.0-only
"""Obtaining upstream with the real apt, from a repository in a local folder."""

import hashlib
import shutil

import pytest

from lib.apt_source import as_source_entries


class Mirror:
    def __init__(self, fork):
        self.fork, self.folder = fork, fork.root / "mirror"
        etc = fork.root / "etc"
        for folder in (self.folder, etc / "sources.list.d"):
            folder.mkdir(parents=True)
        self.sources = etc / "sources.list"
        self.sources.write_text(f"deb [trusted=yes] copy:{self.folder} ./\n")
        (etc / "apt.conf").write_text(f'Dir::Etc "{etc}";\n')
        fork.environment["APT_CONFIG"] = str(etc / "apt.conf")

    def offer(self, tarball, delivered=True):
        content = tarball.read_bytes()
        version = tarball.name.split("_")[1].removesuffix(".orig.tar.gz")
        with (self.folder / "Sources").open("a") as index:
            index.write(
                f"Package: mariadb\nBinary: mariadb-server\nVersion: 1:{version}-1\nDirectory: .\n"
                "Checksums-Sha256:\n"
                f" {hashlib.sha256(content).hexdigest()} {len(content)} {tarball.name}\n\n"
            )
        if delivered:
            shutil.copy(tarball, self.folder)

    def cached(self):
        return [path.name for path in (self.fork.cache / "upstream").iterdir()]


@pytest.fixture
def mirror(fork):
    return Mirror(fork)


def test_the_recorded_release_is_preferred_and_then_cached(fork, mirror):
    mirror.offer(fork.release("10.11.9"))
    mirror.offer(fork.tarball)
    assert "no recorded release" not in fork.assemble("")
    assert mirror.cached() == [fork.tarball.name]

    shutil.rmtree(mirror.folder)
    shutil.rmtree(fork.tree)
    assert "downloading" not in fork.assemble("")

    shutil.rmtree(fork.tree)
    (fork.cache / "upstream" / fork.tarball.name).write_text("damaged")
    assert "Delete the file" in fork.assemble("", fails=True)


def test_otherwise_the_newest_delivered_release_of_the_series_is_taken(fork, mirror):
    mirror.offer(fork.tarball, delivered=False)
    for version in ("10.11.9", "10.11.10", "11.8.1"):
        mirror.offer(fork.release(version))
    mirror.offer(fork.release("10.11.11"), delivered=False)
    assert "no recorded release is served any more; using mariadb_10.11.10" in fork.assemble("")
    assert mirror.cached() == ["mariadb_10.11.10.orig.tar.gz"]


def test_a_recorded_release_with_other_contents_is_refused(fork, mirror):
    mirror.offer(fork.release("10.11.5", "tampered\n"))
    assert "is expected" in fork.assemble("", fails=True)
    assert mirror.cached() == []


def test_an_unauthenticated_source_is_not_used(fork, mirror):
    mirror.offer(fork.release("10.11.9"))
    mirror.sources.write_text(mirror.sources.read_text().replace("[trusted=yes] ", ""))
    assert "OUTRIDER_UPSTREAM_TARBALL" in fork.assemble("", fails=True)


def test_both_formats_of_apt_sources_are_converted():
    one_line = (
        "# deb file:/off x main\r\n  deb [a=b] file:/m x main\r\ndeb-src [a=b] file:/m x main"
    )
    assert as_source_entries(one_line, deb822=False) == "deb-src [a=b] file:/m x main\n"
    stanza = "types: deb deb-src\nURIs: file:/m\n"
    assert as_source_entries(stanza, deb822=True) == "Types: deb-src\nURIs: file:/m\n"
