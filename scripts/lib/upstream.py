# SPDX-License-Identifier: GPL-2.0-only
"""Chooses the upstream tarball and checks it."""

import hashlib
import re
import tempfile
from pathlib import Path

from .apt_source import AptSource
from .command import Stop, say

Release = tuple[int, ...]

# The Debian release that carries each series.
SUITES = {"10.11": "bookworm", "11.8": "trixie"}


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
    listing = series / "upstream.sha256"
    lines = listing.read_text().splitlines() if series.exists() else []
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


def _cached(series: Path, cache: Path, wanted: Release) -> Path | None:
    for name, checksum in recorded_checksums(series).items():
        if release_of(name)[: len(wanted)] == wanted and (cache / name).exists():
            _verify(cache / name, checksum, "Delete the file, and it is downloaded again.")
            return cache / name
    return None


def _download(series: Path, cache: Path, wanted: Release) -> Path:
    """Of the releases whose number starts with `wanted`: a recorded one, else the newest."""
    recorded = recorded_checksums(series)
    say("downloading Debian's source package of MariaDB")
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        apt = AptSource(Path(scratch), SUITES.get(series.name))
        offers = [o for o in apt.offers() if release_of(o.file_name)[: len(wanted)] == wanted]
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
            return tarball.replace(cached)
    raise Stop(
        f"this machine's apt sources deliver no MariaDB {'.'.join(map(str, wanted))} source "
        f"package.\n{apt.log}Check the network and that Debian is among the sources, or download "
        "a tarball: the build takes it as -DOUTRIDER_UPSTREAM_TARBALL=FILE, and scripts/rebase "
        "in place of the version."
    )


def obtain_release(wanted: Release, series: Path, cache: Path) -> Path:
    return _cached(series, cache, wanted) or _download(series, cache, wanted)


def obtain(series: Path, cache: Path) -> Path:
    """Returns a recorded release if one can be had, else the newest of the series."""
    tarball = obtain_release(release_of(f"{series.name}.0")[:2], series, cache)
    if tarball.name not in recorded_checksums(series):
        say(
            f"no recorded release is served any more; using {tarball.name}, "
            f"which apt authenticated (SHA-256 {sha256_of(tarball)})"
        )
    return tarball
