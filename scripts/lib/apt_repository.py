# SPDX-License-Identifier: GPL-2.0-only
"""A signed apt repository in a folder, with a flat subfolder for each release of Debian."""

import re
import shutil
import tempfile
from pathlib import Path

from . import deb
from .command import Stop, run
from .upstream import sha256_of

TOOLS = {"apt-ftparchive": "apt-utils", "gpg": "gnupg"}


def _fingerprints(*gpg_arguments: str | Path) -> list[str]:
    """Of the primary keys that gpg lists."""
    listing = run("gpg", "--with-colons", *gpg_arguments)
    return re.findall(r"(?m)^(?:pub|sec):.*\nfpr:+(\w+):", listing)


def _secret_key(name: str) -> str:
    try:
        found = _fingerprints("--list-secret-keys", "--", name)
    except Stop:
        found = []
    if len(found) != 1:
        raise Stop(
            f"gpg has {len(found)} secret keys that match {name!r}. Give a fingerprint from "
            "'gpg --list-secret-keys', or make a key as docs/rebasing.md shows."
        )
    return found[0]


class AptRepository:
    def __init__(self, root: Path, suite: str, key: str) -> None:
        for tool, package in TOOLS.items():
            if not shutil.which(tool):
                raise Stop(f"{tool} is not on PATH. Install Debian's package {package}.")
        self.folder = root / suite
        self._root = root
        self._suite = suite
        self._public_key = root / "outrider.asc"
        self._key = _secret_key(key)

    def _scratch(self) -> tempfile.TemporaryDirectory[str]:
        """On the repository's file system, so that a file arrives whole by a rename."""
        self.folder.mkdir(parents=True, exist_ok=True)
        return tempfile.TemporaryDirectory(dir=self._root, prefix=".incoming-")

    def _sign(self, file: Path, signed: Path) -> None:
        run("gpg", "--local-user", self._key, "--output", signed, "--clearsign", file)

    def check(self) -> None:
        """Finds out now what would otherwise fail after hours of building."""
        if self._public_key.exists():
            known = _fingerprints("--show-keys", self._public_key)
            if self._key not in known:
                raise Stop(
                    f"{self._root} is signed with the key {' '.join(known)}, and its servers "
                    f"would refuse another. Give that key, or delete {self._public_key} and "
                    "install the new one on each server."
                )
        with self._scratch() as scratch:
            Path(scratch, "trial").write_text("trial\n")
            self._sign(Path(scratch, "trial"), Path(scratch, "signed"))

    def has(self, version: str) -> bool:
        """Whether apt is offered that version, under a signature that covers it."""
        index, signed = self.folder / "Packages", self.folder / "InRelease"
        return (
            index.exists()
            and signed.exists()
            and sha256_of(index) in signed.read_text()
            and f"Version: {deb.EPOCH}{version}" in index.read_text().splitlines()
        )

    def _write_index(self, scratch: Path) -> None:
        index = scratch / "index"
        index.mkdir()
        packages = run("apt-ftparchive", "packages", self._suite, cwd=self._root)
        (index / "Packages").write_text(packages)
        fields = {"Origin": "Outrider", "Label": "Outrider", "Codename": self._suite}
        options = [f"-oAPT::FTPArchive::Release::{name}={value}" for name, value in fields.items()]
        (scratch / "Release").write_text(run("apt-ftparchive", *options, "release", index))
        self._sign(scratch / "Release", index / "InRelease")
        (scratch / "key").write_text(run("gpg", "--armor", "--export", self._key))
        (scratch / "key").replace(self._public_key)
        for name in ("Packages", "InRelease"):
            (index / name).replace(self.folder / name)

    def add(self, files: list[Path]) -> None:
        """Older packages stay. apt sees no change until the new index is signed."""
        with self._scratch() as scratch:
            for file in files:
                shutil.copyfile(file, Path(scratch, file.name))
            for file in files:
                Path(scratch, file.name).replace(self.folder / file.name)
            self._write_index(Path(scratch))

    def sign_again(self) -> None:
        """If the key is new, or has a new date of expiry."""
        exported = run("gpg", "--armor", "--export", self._key)
        if not self._public_key.exists() or self._public_key.read_text() != exported:
            self.add([])
