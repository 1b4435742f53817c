# SPDX-License-Identifier: GPL-2.0-only
"""scripts/update on a made-up upstream, with the real rebase, CMake, gpg and apt."""

import fcntl
import hashlib
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from signing import keyring

from lib.command import REPOSITORY

pytestmark = pytest.mark.skipif(
    platform.freedesktop_os_release().get("VERSION_CODENAME") != "bookworm",
    reason="NOT TESTED: this needs Debian 12, where 10.11 is the series that is packaged",
)

PATCH = (
    "Description: A hook\n--- a/sql/a.cc\n+++ b/sql/a.cc\n"
    "@@ -10,2 +10,3 @@\n line 9\n+hook\n line 10\n"
)
SHARED_STEPS = ["test 10.11.6", "test 11.8.2", "package 10.11.6"]
EVERY_STEP = ["record-listings 10.11.6", "record-listings 11.8.2", *SHARED_STEPS]


class Project:
    """A checkout that is on 10.11.5 and 11.8.1."""

    def __init__(self, fork, mirror, gpg_home):
        self.fork, self.mirror = fork, mirror
        self.checkout, self.repository = fork.root / "check out", fork.root / "published"
        for name in ("scripts", "cmake"):
            left_out = shutil.ignore_patterns("outrider", "__pycache__")
            shutil.copytree(REPOSITORY / name, self.checkout / name, ignore=left_out)
        shutil.copy(REPOSITORY / "CMakeLists.txt", self.checkout)
        for name in ("record-listings", "test", "package"):
            stand_in = Path(__file__).with_name("update_stand_in.py")
            shutil.copyfile(stand_in, self.checkout / "scripts" / name)
        for series, tarball in ("10.11", fork.tarball), ("11.8", fork.release("11.8.1")):
            folder = self.checkout / "patches" / series
            folder.mkdir(parents=True)
            (folder / "series").write_text("hook.patch\n")
            (folder / "hook.patch").write_text(PATCH)
            checksum = hashlib.sha256(tarball.read_bytes()).hexdigest()
            (folder / "upstream.sha256").write_text(f"{checksum}  {tarball.name}\n")
            mirror.offer(tarball)
        self.environment = fork.environment | {
            "GNUPGHOME": gpg_home,
            "OUTRIDER_BUILD_DIR": str(self.checkout / "build"),
            "OUTRIDER_CACHE_DIR": str(fork.cache),
        }

    def offer(self, *versions):
        for version in versions:
            self.mirror.offer(self.fork.release(version))

    def run(self, *arguments, status=0, failing=""):
        """Gives what it printed, and keeps the stand-ins' calls."""
        calls = self.fork.root / "calls"
        calls.write_text("")
        result = subprocess.run(
            [sys.executable, self.checkout / "scripts" / "update", *arguments],
            env=self.environment | {"FAILING": failing},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert result.returncode == status and "Traceback" not in result.stdout, result.stdout
        self.calls = calls.read_text().splitlines()
        return result.stdout

    def update(self, *arguments, **options):
        usual = ["--repository", self.repository, "--key", "first", "--revision", "7"]
        return self.run(*usual, *arguments, **options)

    def releases(self):
        files = sorted(self.checkout.glob("patches/*/upstream.sha256"))
        return [re.search(r"_([\d.]+)\.orig", file.read_text())[1] for file in files]

    def apt(self, *command):
        """As a server that trusts only the repository's key, and has not asked before."""
        folder = self.fork.root / "client"
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "lists" / "partial").mkdir(parents=True)
        (folder / "sources.list").write_text(
            f"deb [signed-by={self.repository}/outrider.asc] file:{self.repository} bookworm/\n"
        )
        settings = [f"-oDir::Etc::sourcelist={folder}/sources.list"]
        settings.append(f"-oDir::State::lists={folder}/lists")
        options = {"env": self.environment, "cwd": folder, "capture_output": True, "text": True}
        updated = subprocess.run(["apt-get", *settings, "update"], **options)
        if updated.returncode or updated.stderr:
            return updated.stderr
        return subprocess.run([*command, *settings], check=True, **options).stdout

    def offered(self):
        listing = self.apt("apt-cache", "madison", "outrider-server")
        return re.findall(r"\| 1:(\S+)", listing) or listing


@pytest.fixture(scope="module")
def gpg_home():
    with keyring("first key", "second key") as home:
        yield home


@pytest.fixture
def project(fork, mirror, gpg_home):
    return Project(fork, mirror, gpg_home)


def test_new_releases_reach_apt(project):
    project.update()
    assert project.calls == ["test 10.11.5", "package 10.11.5"]
    assert "already has 10.11.5-0+outrider7" in project.update() and project.calls == []

    project.offer("10.11.6", "11.8.2")
    assert "patches/ is now on 10.11.6 and 11.8.2" in project.update()
    assert project.calls == EVERY_STEP and project.releases() == ["10.11.6", "11.8.2"]
    project.update("--revision=10", "--full", "--no-optimise")
    assert project.calls == ["test 10.11.6 --full", "package 10.11.6 --no-optimise"]
    assert project.offered() == [
        "10.11.6-0+outrider10",
        "10.11.6-0+outrider7",
        "10.11.5-0+outrider7",
    ]

    project.apt("apt-get", "download", "outrider-server")
    (fetched,) = (project.fork.root / "client").glob("*.deb")
    folder = project.repository / "bookworm"
    assert fetched.read_bytes() == (folder / "10.11.6-10.deb").read_bytes()
    assert (folder / "outrider-10.11.6-10-source.tar.gz").exists()
    signed = folder / "InRelease"
    signed.write_text(signed.read_text().replace("Label: Outrider", "Label: Other"))
    assert "signatures were invalid" in project.offered()


def test_it_stops_at_each_failure_and_goes_on_from_there(project):
    project.offer("10.11.6", "11.8.2")
    for position, step in enumerate(EVERY_STEP):
        assert "run the same scripts/update command again" in project.update(status=1, failing=step)
        assert project.calls == EVERY_STEP[max(position - 1, 0) : position + 1]
        assert list(project.repository.rglob("*.deb")) == []

    obstacle = project.repository / "bookworm" / "InRelease"
    obstacle.mkdir()
    assert "nothing is published" in project.update(status=1)
    obstacle.rmdir()
    project.update()
    assert project.calls == [] and project.offered() == ["10.11.6-0+outrider7"]


def test_an_edit_is_tested_before_it_is_published(project):
    project.offer("10.11.6", "11.8.2")
    project.update(status=1, failing="package 10.11.6")
    (project.checkout / "mended.cc").write_text("mended\n")
    project.update()
    assert project.calls == SHARED_STEPS


def test_a_conflict_waits_for_its_fix_and_need_not_hold_up_the_other_series(project):
    project.offer("10.11.6")
    project.mirror.offer(project.fork.release("11.8.2", "first\nline nine\nline 10\n"))
    assert "hook.patch does not apply" in project.update(status=1)
    assert "a.cc.rej" in project.update(status=1) and project.calls == []
    project.update("--series=10.11")
    assert project.offered() == ["10.11.6-0+outrider7"]
    assert project.releases() == ["10.11.6", "11.8.1"]

    file = project.checkout / "build/rebase/outrider/src/sql/a.cc"
    file.write_text("first\nline nine\nhook\nline 10\n")
    file.with_suffix(".cc.rej").unlink()
    project.update()
    assert project.calls == ["record-listings 11.8.2", "test 11.8.2"]
    assert " line nine\n+hook\n" in (project.checkout / "patches/11.8/hook.patch").read_text()


def test_a_release_that_is_only_listed_is_named(project):
    project.offer("10.11.6")
    project.mirror.offer(project.fork.release("10.11.10"), delivered=False)
    assert "STILL BEHIND: the mirror did not deliver 10.11.10" in project.update()
    assert project.offered() == ["10.11.6-0+outrider7"]


def test_a_build_of_another_tarball_is_not_published(project):
    pinned = f"-DOUTRIDER_UPSTREAM_TARBALL={project.fork.tarball}"
    subprocess.run(["cmake", "-B", "build", pinned], cwd=project.checkout, check=True)
    project.offer("10.11.6")
    assert "builds 10.11.5 and not 10.11.6" in project.update(status=1) and project.calls == []


def test_the_check_tells_behind_from_current_and_from_unknown(project):
    assert "10.11: Debian lists nothing newer than 10.11.5" in project.run("--check")
    project.offer("11.8.10")
    assert "11.8: Debian lists 11.8.10, and we build 11.8.1" in project.run("--check", status=3)
    assert project.releases() == ["10.11.5", "11.8.1"]
    with project.mirror.sources.open("a") as sources:
        sources.write(f"deb copy:{project.fork.root}/missing bookworm-security main\n")
    assert "security updates cannot be read" in project.run("--check", status=1)
    shutil.rmtree(project.mirror.folder)
    assert "list no MariaDB 10.11 source" in project.run("--check", status=1)


def test_mistakes_are_refused_before_any_work(project):
    project.offer("10.11.6")
    assert "0 secret keys that match 'nobody'" in project.update("--key=nobody", status=1)
    assert "2 secret keys" in project.update("--key=key", status=1)
    inside = project.checkout / "apt"
    assert "inside the checkout" in project.update("--repository", inside, status=1)
    assert "Not a directory" in project.update("--repository", project.fork.tarball, status=1)
    with (project.checkout / "build/update/lock").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert "another scripts/update is running" in project.update(status=1)
    assert project.releases() == ["10.11.5", "11.8.1"]


def test_the_key_changes_only_on_purpose(project):
    project.update()
    assert "would refuse another" in project.update("--key=second", status=1)
    public_key = project.repository / "outrider.asc"
    first = public_key.read_text()
    public_key.unlink()
    project.update("--key=second")
    assert project.calls == [] and project.offered() == ["10.11.5-0+outrider7"]
    public_key.write_text(first)
    assert "NO_PUBKEY" in project.offered()
