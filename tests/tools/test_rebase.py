"""scripts/rebase, on a made-up upstream."""

import hashlib
import shutil

import pytest

from lib.listings import foreign_changes


@pytest.fixture
def source(fork):
    """Gives the fork three patches. Returns the text of upstream's files."""
    fork.assemble()
    for name, file, line in (
        ("1-first", "a.cc", 10),
        ("2-second", "a.cc", 30),
        ("3-last", "b.cc", 5),
    ):
        fork.edit(file, f"line {line}\n", f"line {line}\nhook {line}\n")
        fork.save(name, "--new", f"Hook {line}\nThe reason")
    return (fork.root / "mariadb-10.11.5" / "sql" / "a.cc").read_text()


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def stop_at_a_conflict(fork, source):
    tarball = fork.release("10.11.6", source.replace("line 30\n", "line thirty\n"))
    return tarball, fork.rebase(tarball, fails=True)


def test_moved_lines_are_refreshed_reproducibly(fork, source):
    tarball = fork.release("10.11.6", "new\n" * 7 + source)
    fork.rebase(tarball)
    refreshed = contents(fork.series)
    assert "@@ -16,6 +16,7 @@" in refreshed["1-first.patch"]
    assert refreshed["1-first.patch"].startswith("Description: Hook 10\n The reason\n")
    checksum = hashlib.sha256(tarball.read_bytes()).hexdigest()
    assert refreshed["upstream.sha256"] == f"{checksum}  {tarball.name}\n"

    fork.rebase("10.11.6")
    assert contents(fork.series) == refreshed
    fork.assemble(tarball="")
    assert (fork.tree / "sql" / "a.cc").read_text().startswith("new\n")


def test_a_conflict_is_named_and_goes_on_after_the_fix(fork, source):
    before = contents(fork.series)
    tarball, message = stop_at_a_conflict(fork, source)
    assert "2-second.patch does not apply:\n  sql/a.cc, hunk 1: @@ -30,6" in message
    assert contents(fork.series) == before
    assert "in progress" in fork.rebase(tarball, fails=True)
    assert "a.cc.rej" in fork.rebase("--continue", fails=True)

    file = fork.root / "build dir" / "rebase" / "outrider" / "src" / "sql" / "a.cc"
    file.write_text(file.read_text().replace("line thirty\n", "line thirty\nhook 30\n"))
    file.with_suffix(".cc.rej").unlink()
    fork.rebase("--continue")
    assert " line thirty\n+hook 30\n" in contents(fork.series)["2-second.patch"]
    fork.assemble(tarball)
    assert [(fork.tree / "sql" / x).read_text().count("hook") for x in ("a.cc", "b.cc")] == [2, 1]


def test_an_interrupted_patch_is_applied_afresh(fork, source):
    fork.edit("b.cc", "line 50\n", "line 50\nhook 50\n")
    fork.save("1-first")
    before = contents(fork.series)
    failing = fork.root / "bin" / "patch"
    failing.parent.mkdir()
    # It applies the first file's part, and fails at the second's.
    failing.write_text(f'#!/bin/sh\nmkdir "$0.used" && exec {shutil.which("patch")} "$@"\n')
    failing.chmod(0o755)
    fork.environment["PATH"] = f"{failing.parent}:{fork.environment['PATH']}"
    assert "patch failed on sql/b.cc" in fork.rebase(fork.tarball, fails=True)
    failing.unlink()
    fork.rebase("--continue")
    assert contents(fork.series)["1-first.patch"] == before["1-first.patch"]


def test_a_patch_can_be_dropped(fork, source):
    stop_at_a_conflict(fork, source)
    fork.rebase("--skip")
    assert (fork.series / "series").read_text() == "1-first.patch\n3-last.patch\n"
    assert not (fork.series / "2-second.patch").exists()


def test_an_abort_changes_nothing(fork, source):
    before = contents(fork.series)
    stop_at_a_conflict(fork, source)
    fork.rebase("--abort")
    assert contents(fork.series) == before
    assert "no rebase is in progress" in fork.rebase("--continue", fails=True)


def test_listings_do_not_stop_it(fork, source):
    patch = fork.series / "2-second.patch"
    patch.write_text(patch.read_text().replace("Forwarded", "Listings-release: main.a\nForwarded"))
    fork.rebase(fork.release("10.11.6", source.replace("line 30\n", "line thirty\n")))
    assert "Listings-release" in patch.read_text() and "hook" not in patch.read_text()


def test_a_new_series_stands_beside_the_old(fork, source):
    before = contents(fork.series)
    tarball = fork.release("12.3.1")
    assert "--from" in fork.rebase(tarball, fails=True)
    fork.rebase(tarball, "--from", "10.11")
    assert contents(fork.series) == before
    assert contents(fork.root / "12.3")["3-last.patch"] == before["3-last.patch"]


def test_only_our_names_may_change_a_listing(source):
    ours = source.replace("line 9\n", "line 9\n--OUR-NAME=#\n  its help\n")
    assert foreign_changes(source, ours, ["our_name"]) == []
    assert foreign_changes(source, ours.replace("line 40", "other"), ["our_name"]) == [
        "-line 40\n+other\n"
    ]
    assert foreign_changes(source, ours.replace("line 50\n", ""), ["our_name"]) == ["-line 50\n"]
