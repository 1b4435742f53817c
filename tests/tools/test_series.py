"""Our own series keep to the rules for patches, and apply."""

import tarfile

import pytest

from lib import upstream
from lib.command import REPOSITORY, default_cache_dir
from lib.series import MAX_ADDED_LINES, read_series, replay

SERIES = sorted(listing.parent for listing in REPOSITORY.glob("patches/*/series"))
each_series = pytest.mark.parametrize("folder", SERIES, ids=lambda folder: folder.name)


@each_series
def test_every_patch_is_listed(folder):
    assert sorted(patch.path for patch in read_series(folder)) == sorted(folder.glob("*.patch"))


@each_series
def test_a_patch_is_a_small_hook_that_says_why(folder):
    for patch in read_series(folder):
        title, reason, *_ = patch.header().splitlines()
        assert title.startswith("Description: ") and reason.startswith(" "), patch
        assert patch.files(), patch
        assert patch.added_code_lines() <= MAX_ADDED_LINES, patch


@each_series
def test_the_series_applies(folder, tmp_path):
    patches = read_series(folder)
    wanted = {name for patch in patches for name in patch.files()}
    with tarfile.open(upstream.obtain(folder, default_cache_dir() / "upstream"), "r|*") as archive:
        for member in archive:
            if (name := member.name.partition("/")[2]) in wanted:
                (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
                (tmp_path / name).write_bytes(archive.extractfile(member).read())
    before, *_, after = replay(patches, tmp_path, [])
    assert {name for name in after if after[name] != before[name]} == wanted
