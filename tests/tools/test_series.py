"""Our own series keep to the rules for patches, and apply."""

import re
import tarfile
from collections import Counter
from contextlib import nullcontext
from pathlib import Path

import pytest

from lib import upstream
from lib.command import REPOSITORY, Stop, default_cache_dir
from lib.series import MAX_ADDED_LINES, Patch, read_series, replay

SERIES = sorted(listing.parent for listing in REPOSITORY.glob("patches/*/series"))
each_series = pytest.mark.parametrize("folder", SERIES, ids=lambda folder: folder.name)
FIRST_REPAIR, FIRST_HOOK = "0010", "0100"

TAKES_LOCK_LOG = r"_lock\(mysql_bin_log\.get_log_lock|= (mysql_bin_log\.|binary_log->)get_log_lock"
OTHER_TAKERS_OF_LOCK_LOG = {
    "backup.cc": 1,  # syncs the log
    "mysqld.cc": 1,  # opens the first log, before any commit
    "sql_repl.cc": 2,  # SHOW BINLOG EVENTS and SHOW BINARY LOGS read it
    "wsrep_sst.cc": 1,  # on a Galera node, where no group is carried
}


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
def test_the_repairs_come_before_the_hooks(folder):
    patches = [patch for patch in read_series(folder) if patch.path.name >= FIRST_REPAIR]
    are_repairs = [patch.is_repair() for patch in patches]
    assert are_repairs == sorted(are_repairs, reverse=True)
    assert are_repairs == [patch.path.name < FIRST_HOOK for patch in patches]


@each_series
def test_a_repair_names_a_test_that_exists(folder):
    for patch in filter(Patch.is_repair, read_series(folder)):
        file, _, name = patch.field("Test").partition("::")
        assert name and f"def {name}(" in (REPOSITORY / file).read_text(), patch


def changed_lines(diff):
    lines = [b"".join(line.split()) for line in diff.splitlines()[2:] if line[:1] in b"+-"]
    return Counter(line for line in lines if line[1:])


def shared(folder, other):
    """Upstream may have a fault in one series only, but every hook is in both."""
    return [x for x in read_series(folder) if (other / x.path.name).exists() or not x.is_repair()]


def test_each_difference_between_the_series_is_named():
    first, *later = SERIES
    for folder in later:
        for theirs, patch in zip(shared(first, folder), shared(folder, first), strict=True):
            assert theirs.path.name == patch.path.name
            if patch.listing_tests() or "-includes-" in patch.path.name:
                continue
            old, new = theirs.sections(), patch.sections()
            differing = {
                Path(name).name
                for name in {*old, *new}
                if changed_lines(old.get(name, b"")) != changed_lines(new.get(name, b""))
            }
            named = re.findall(r"\w+\.(?:cc?|h|yy)\b", patch.field(f"Differs-from-{first.name}"))
            assert differing == set(named), patch


@pytest.fixture(scope="module", params=SERIES, ids=lambda folder: folder.name)
def unpacked(request, tmp_path_factory):
    """A series, and a folder with the files that it patches and the SQL layer's others."""
    patches, root = read_series(request.param), tmp_path_factory.mktemp("pristine")
    wanted = {name for patch in patches for name in patch.files()}
    tarball = upstream.obtain(request.param, default_cache_dir() / "upstream")
    with tarfile.open(tarball, "r|*") as archive:
        for member in archive:
            name = member.name.partition("/")[2]
            if name in wanted or re.fullmatch(r"sql/\w+\.(cc|h)", name):
                (root / name).parent.mkdir(parents=True, exist_ok=True)
                (root / name).write_bytes(archive.extractfile(member).read())
    return patches, root


def test_the_series_applies(unpacked):
    patches, root = unpacked
    before, *_, after = replay(patches, root, [])
    assert all(after[name] != before[name] for name in after)
    assert set(after) == {name for patch in patches for name in patch.files()}


def test_a_repair_can_be_dropped_alone_or_says_why_not(unpacked, tmp_path):
    patches, root = unpacked
    for repair in filter(Patch.is_repair, patches):
        others = []
        for patch in patches:
            shared = [diff for name, diff in patch.sections().items() if name in repair.files()]
            if shared and patch != repair:
                others.append(Patch(tmp_path / patch.path.name))
                others[-1].path.write_bytes(b"".join(shared))
        needed_by = repair.field("Needed-by").partition(",")[0]
        with pytest.raises(Stop, match=needed_by) if needed_by else nullcontext():
            replay(others, root, [])


def test_the_binary_log_has_few_hooks():
    """Upstream changes log.cc often. A new feature should use the hooks that are there."""
    hunks = 0
    for patch in read_series(REPOSITORY / "patches" / "10.11"):
        changes = patch.path.read_bytes().partition(b"\n+++ b/sql/log.cc")[2]
        hunks += changes.partition(b"\n--- a/")[0].count(b"\n@@ ")
    assert 0 < hunks <= 30


def test_nobody_new_takes_the_binary_logs_mutex(unpacked):
    """In log.cc a writer waits for the leader by itself. Elsewhere it would have to be told."""
    _, root = unpacked
    takers = {
        path.name: count
        for path in root.glob("sql/*.*")
        if path.name != "log.cc"
        and (count := len(re.findall(TAKES_LOCK_LOG, path.read_text(errors="replace"))))
    }
    assert takers == OTHER_TAKERS_OF_LOCK_LOG
