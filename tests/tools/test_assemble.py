# SPDX-License-Identifier: GPL-2.0-only
"""Assembling the tree, and saving edits of it."""

import pytest


@pytest.fixture
def patched(fork):
    fork.assemble()
    fork.edit("a.cc", "line 10\n", "line 10\nfirst hook\n")
    fork.save("first", "--new", "Why the first")
    fork.edit("a.cc", "line 40\n", "line 40\nsecond hook\n")
    fork.save("second", "--new", "Why the second")
    return fork


def text(fork, patch):
    return (fork.series / f"{patch}.patch").read_text()


def test_our_files_are_linked_and_unlinked(fork):
    fork.assemble()
    ours = fork.ours / "sql" / "feature" / "ours.cc"
    ours.write_text("edited\n")
    assert (fork.tree / "sql/feature/ours.cc").read_text() == "edited\n"
    ours.unlink()
    ours.parent.rmdir()
    fork.assemble()
    assert not (fork.tree / "sql/feature").is_symlink()


def test_the_tarballs_parser_is_left_out(fork):
    fork.assemble()
    assert sorted(path.name for path in (fork.tree / "sql").iterdir()) == [
        "a.cc",
        "b.cc",
        "feature",
    ]


def test_a_file_of_ours_may_not_replace_upstreams(fork):
    (fork.ours / "sql" / "a.cc").write_text("")
    assert "would replace upstream's file" in fork.assemble(fails=True)


def test_only_changed_files_are_touched(patched):
    def times():
        return [(patched.tree / "sql" / name).stat().st_mtime_ns for name in ("a.cc", "b.cc")]

    before = times()
    patched.assemble()
    assert times() == before
    (patched.series / "series").write_text("")
    patched.assemble()
    assert "hook" not in (patched.tree / "sql/a.cc").read_text()
    assert times()[0] > before[0] and times()[1] == before[1]


def test_an_edit_goes_to_the_patch_whose_lines_it_touches(patched):
    patched.edit("a.cc", "first hook\n", "first hook, improved\nand longer\n")
    patched.save()
    assert "+first hook, improved" in text(patched, "first")
    assert text(patched, "first").startswith("Description: Why the first\n")
    assert "improved" not in text(patched, "second")

    expected = (patched.tree / "sql/a.cc").read_text()
    patched.assemble(patched.release("10.11.6"))
    assert (patched.tree / "sql/a.cc").read_text() == expected


def test_an_edit_that_fits_no_patch_needs_a_name(patched):
    patched.edit("b.cc", "line 5\n", "changed\n")
    assert "Name the patch" in patched.save(fails=True)
    assert "not in the series" in patched.save("third", fails=True)
    patched.save("first.patch")
    assert "+changed" in text(patched, "first")


def test_unsaved_edits_are_never_overwritten(patched):
    patched.edit("a.cc", "line 25\n", "precious\n")
    patched.assemble()
    assert "in no patch" in patched.assemble(patched.release("10.11.6"), fails=True)
    (patched.series / "series").write_text("first.patch\n")
    assert "in no patch" in patched.assemble(fails=True)
    assert "precious" in (patched.tree / "sql/a.cc").read_text()
    patched.save("--discard")
    assert "precious" not in (patched.tree / "sql/a.cc").read_text()


def test_a_patch_gets_no_fuzz(patched):
    source = (patched.tree / "sql/b.cc").read_text().replace("line 8\n", "other context\n")
    message = patched.assemble(patched.release("10.11.6", source), fails=True)
    assert "first.patch does not apply" in message and "Hunk #1 FAILED" in message


def test_bad_tarballs_are_refused(fork):
    assert "not a source tarball of MariaDB 10.11" in fork.assemble(fork.release("11.4.1"), True)
    assert "is not a file" in fork.assemble(fork.root / "missing.tar.gz", fails=True)
    (fork.root / "notes.txt").write_text("not an archive")
    assert "cannot unpack" in fork.assemble(fork.root / "notes.txt", fails=True)
    fork.tarball.write_bytes(fork.tarball.read_bytes() + b"x")
    assert "SHA-256" in fork.assemble(fails=True)
