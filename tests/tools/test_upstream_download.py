# SPDX-License-Identifier: GPL-2.0-only
"""Obtaining upstream with the real apt, from a repository in a local folder."""

import shutil

from lib.apt_source import as_source_entries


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
