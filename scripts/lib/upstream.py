# SPDX-License-Identifier: GPL-2.0-only
"""Chooses the upstream tarball and checks it."""

import hashlib
import re
import tempfile
from pathlib import Path

from .apt_source import AptSource
from .command import Stop, say

Release = tuple[int, ...]


def sha256_of(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def release_of(file_name: str) -> Release:
    match = re.search(r"(\d+)\.(\d+)\.(\d+)", file_name)
    return tuple(map(int, match.groups())) if match else ()


def recorded_checksums(series: Path) -> dict[str, str]:
    """Maps tarball names to their SHA-256, newest release first."""
    lines = (series / "upstream.sha256").read_text().splitlines()
    pairs = [line.split() for line in lines if line.strip()]
    pairs.sort(key=lambda pair: release_of(pair[1]), reverse=True)
    return {name: checksum for checksum, name in pairs}


def _verify(tarball: Path, expected: str, advice: str) -> None:
    actual = sha256_of(tarball)
    if actual != expected:
        raise Stop(f"{tarball} has SHA-256 {actual}, but {expected} is expected. {advice}")


def check_local(tarball: Path, series: Path) -> None:
    if not tarball.is_file():
        raise Stop(f"{tarball} is not a file. Correct OUTRIDER_UPSTREAM_TARBALL, or empty it.")
    recorded = recorded_checksums(series)
    for name, checksum in recorded.items():
        if release_of(name) == release_of(tarball.name):
            _verify(tarball, checksum, "Download it again.")
            return
    if sha256_of(tarball) not in recorded.values():
        say(f"{tarball.name} has no recorded checksum; using it as given.")


def obtain(series: Path, cache: Path) -> Path:
    """Returns a recorded release if one can be had, else the newest of the series."""
    recorded = recorded_checksums(series)
    for name, checksum in recorded.items():
        if (cache / name).exists():
            _verify(cache / name, checksum, "Delete the file, and it is downloaded again.")
            return cache / name

    say("downloading Debian's source package of MariaDB")
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        apt = AptSource(Path(scratch))
        wanted = release_of(f"{series.name}.0")[:2]
        offers = [offer for offer in apt.offers() if release_of(offer.file_name)[:2] == wanted]
        offers.sort(key=lambda o: (o.file_name in recorded, release_of(o.file_name)), reverse=True)
        for offer in offers:
            name = offer.file_name
            cached = cache / name
            reusable = cached.exists() and sha256_of(cached) == offer.sha256
            tarball = cached if reusable else apt.download(offer)
            if tarball is None:
                say(f"the mirror lists {name} but does not deliver it")
                continue
            _verify(tarball, recorded.get(name, offer.sha256), "Check this machine's apt mirror.")
            if name not in recorded:
                say(
                    f"no recorded release is served any more; using {name}, "
                    f"which apt authenticated (SHA-256 {offer.sha256})"
                )
            return tarball.replace(cached)
    raise Stop(
        f"this machine's apt sources deliver no MariaDB {series.name} source package.\n{apt.log}"
        "Check the network and that Debian 12 is among the sources, or download a tarball "
        "and configure with -DOUTRIDER_UPSTREAM_TARBALL=FILE."
    )
