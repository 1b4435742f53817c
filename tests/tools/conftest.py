# SPDX-License-Identifier: GPL-2.0-only
import getpass
import hashlib
import os
import shutil
import subprocess
import sys
import tarfile

import pytest

from lib.command import REPOSITORY

SOURCE = "".join(f"line {number}\n" for number in range(60))


def private_apt(folder):
    """Gives the APT_CONFIG of an apt with no sources, which knows nothing of this machine's."""
    for name in ("etc/sources.list.d", "etc/apt.conf.d", "etc/preferences.d", "lists/partial"):
        (folder / name).mkdir(parents=True)
    (folder / "status").touch()
    (folder / "apt.conf").write_text(
        f'Dir::Etc "{folder}/etc"; Dir::State "{folder}"; Dir::State::status "{folder}/status";\n'
        f'Dir::Cache "{folder}"; APT::Sandbox::User "{getpass.getuser()}";\n'
    )
    return folder / "apt.conf"


class Fork:
    """A tiny made-up upstream with a series and an overlay, for the build's scripts."""

    def __init__(self, root):
        self.root = root
        self.series, self.cache, self.ours = root / "10.11", root / "cache", root / "ours"
        self.tree = root / "build dir" / "outrider" / "src"
        self.apt = root / "apt"
        self.environment = {**os.environ, "APT_CONFIG": str(private_apt(self.apt))}
        for folder in (self.series, self.ours / "sql" / "feature", root / "build dir"):
            folder.mkdir(parents=True)
        (self.ours / "sql" / "feature" / "ours.cc").write_text("ours\n")
        (self.series / "series").write_text("")
        self.tarball = self.release("10.11.5")
        checksum = hashlib.sha256(self.tarball.read_bytes()).hexdigest()
        (self.series / "upstream.sha256").write_text(f"{checksum}  {self.tarball.name}\n")

    def release(self, version, source=SOURCE):
        top = self.root / f"mariadb-{version}"
        (top / "sql").mkdir(parents=True, exist_ok=True)
        parts = zip(("MAJOR", "MINOR", "PATCH"), version.split("."), strict=True)
        (top / "VERSION").write_text("".join(f"MYSQL_VERSION_{x}={y}\n" for x, y in parts))
        for name in ("a.cc", "b.cc", "yy_mariadb.hh"):
            (top / "sql" / name).write_text(source)
        tarball = self.root / f"mariadb_{version}.orig.tar.gz"
        with tarfile.open(tarball, "w:gz") as archive:
            archive.add(top, top.name)
        return tarball

    def _script(self, name, arguments, fails):
        command = [sys.executable, REPOSITORY / "scripts" / name, *arguments]
        command += ["--build-dir", self.root / "build dir"]
        result = subprocess.run(command, capture_output=True, text=True, env=self.environment)
        assert (result.returncode != 0) == fails, result.stderr
        assert "Traceback" not in result.stderr
        return result.stderr

    def assemble(self, tarball=None, fails=False):
        arguments = ["--cache-dir", self.cache, "--repository", self.ours, "--series", self.series]
        arguments.append(f"--tarball={self.tarball if tarball is None else tarball}")
        return self._script("assemble", arguments, fails)

    def save(self, *arguments, fails=False):
        return self._script("save-patch", [*arguments, "--series", self.series], fails)

    def rebase(self, *arguments, fails=False):
        places = ["--patches", self.root, "--cache-dir", self.cache]
        return self._script("rebase", [*arguments, *places], fails)

    def edit(self, name, old, new):
        path = self.tree / "sql" / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))


class Mirror:
    """The only source of the fork's apt."""

    def __init__(self, fork):
        self.fork, self.folder = fork, fork.root / "mirror"
        self.folder.mkdir()
        self.sources = fork.apt / "etc" / "sources.list"
        self.sources.write_text(f"deb [trusted=yes] copy:{self.folder} ./\n")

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
        return [path.name for path in (self.fork.cache / "upstream").glob("mariadb*")]


@pytest.fixture
def mirror(fork):
    return Mirror(fork)


@pytest.fixture
def fork(tmp_path):
    return Fork(tmp_path)
