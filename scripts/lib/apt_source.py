# SPDX-License-Identifier: GPL-2.0-only
"""Debian's source package of MariaDB, through a private copy of apt's sources."""

import platform
import re
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

from .command import Stop

PACKAGE = "mariadb"


@dataclass(frozen=True)
class Offer:
    """An upstream tarball that an authenticated index lists."""

    package_version: str
    file_name: str
    sha256: str


def as_source_entries(text: str, deb822: bool) -> str:
    """Turns the binary entries of an apt sources file into source entries."""
    if deb822:
        return re.sub(r"(?im)^Types:.*$", "Types: deb-src", text)
    entries = re.findall(r"(?m)^[ \t]*deb(?:-src)?[ \t]+(.*\S)", text)
    return "".join(f"deb-src {entry}\n" for entry in dict.fromkeys(entries))


def for_suite(entries: str, own_suite: str, suite: str) -> str:
    """The same mirrors, for another release of Debian."""
    return re.sub(rf"(?<=[ \t]){re.escape(own_suite)}(?=[\s-])", suite, entries)


def parse_offers(showsrc: str) -> list[Offer]:
    offers = []
    for stanza in showsrc.split("\n\n"):
        version = re.search(r"(?m)^Version: (\S+)", stanza)
        tarball = re.search(r"(?m)^ ([0-9a-f]{64}) \d+ ([^\s/]+\.orig\.tar\.\w+)$", stanza)
        if version and tarball:
            offers.append(Offer(version[1], tarball[2], tarball[1]))
    return offers


def _system_sources() -> list[Path]:
    settings = subprocess.run(
        ["apt-config", "shell", "L", "Dir::Etc::sourcelist/f", "P", "Dir::Etc::sourceparts/d"],
        check=True,
        capture_output=True,
        text=True,
    ).stdout
    paths = dict(re.findall(r"(?m)^(\w)='(.*)'$", settings))
    parts = Path(paths["P"])
    files = [Path(paths["L"]), *sorted(parts.glob("*.list")), *sorted(parts.glob("*.sources"))]
    return [file for file in files if file.is_file()]


class AptSource:
    """Keeps all of apt's state in `folder`, so it needs no root and changes nothing."""

    def __init__(self, folder: Path, suite: str | None) -> None:
        if not shutil.which("apt-get"):
            raise Stop(
                "apt-get is not on PATH, so Debian's source package is out of reach. Download "
                "a MariaDB source tarball and configure with -DOUTRIDER_UPSTREAM_TARBALL=FILE."
            )
        self._folder = folder
        self.log = ""
        for name in ("sources", "lists/partial", "cache/archives/partial"):
            (folder / name).mkdir(parents=True)
        own_suite = platform.freedesktop_os_release().get("VERSION_CODENAME")
        for number, file in enumerate(_system_sources()):
            deb822 = file.suffix == ".sources"
            copy = folder / "sources" / f"{number}.{'sources' if deb822 else 'list'}"
            entries = as_source_entries(file.read_text(errors="replace"), deb822)
            copy.write_text(
                for_suite(entries, own_suite, suite) if own_suite and suite else entries
            )

    def _apt(self, tool: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        settings = {
            "Dir::Etc::sourcelist": "/dev/null",
            "Dir::Etc::sourceparts": self._folder / "sources",
            "Dir::State::lists": self._folder / "lists",
            "Dir::Cache": self._folder / "cache",
            "Acquire::AllowInsecureRepositories": "false",
            "APT::Get::AllowUnauthenticated": "false",
            # Otherwise a mirror that is out of reach gives only a warning, which is not logged.
            "APT::Update::Error-Mode": "any",
        }
        options = [f"-o{name}={value}" for name, value in settings.items()]
        result = subprocess.run(
            [tool, *options, *arguments],
            cwd=self._folder,
            check=False,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        self.log += "".join(re.findall(r"(?m)^E: .*\n", result.stderr))
        return result

    def offers(self) -> list[Offer]:
        # May fail in part: third-party repositories often have no source index.
        self._apt("apt-get", "update")
        return parse_offers(self._apt("apt-cache", "showsrc", "--only-source", PACKAGE).stdout)

    def download(self, offer: Offer) -> Path | None:
        """Returns None if the mirror lists the file but does not deliver it."""
        wanted = f"{PACKAGE}={offer.package_version}"
        result = self._apt(
            "apt-get", "source", "--download-only", "--tar-only", "--only-source", wanted
        )
        tarball = self._folder / offer.file_name
        return tarball if result.returncode == 0 and tarball.exists() else None
