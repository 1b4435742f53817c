# SPDX-License-Identifier: GPL-2.0-only
"""Chooses the upstream tarball and checks it."""

import hashlib
import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .apt_source import AptSource, Offer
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


def dotted(release: Release) -> str:
    return ".".join(map(str, release))


def recorded_checksums(series: Path) -> dict[str, str]:
    """Maps tarball names to their SHA-256, newest release first."""
    listing = series / "upstream.sha256"
    lines = listing.read_text().splitlines() if series.exists() else []
    pairs = [line.split() for line in lines if line.strip()]
    pairs.sort(key=lambda pair: release_of(pair[1]), reverse=True)
    return {name: checksum for checksum, name in pairs}


def recorded_release(series: Path) -> Release:
    return max(map(release_of, recorded_checksums(series)), default=())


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


@contextmanager
def _mirror(series: Path, cache: Path) -> Iterator[tuple[AptSource, list[Offer]]]:
    """Gives the series' offers, newest first, and keeps their names for `last_listed`."""
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        apt = AptSource(Path(scratch), SUITES.get(series.name))
        offers = [o for o in apt.offers() if dotted(release_of(o.file_name)[:2]) == series.name]
        offers.sort(key=lambda o: release_of(o.file_name), reverse=True)
        if offers:
            (cache / f"listed-{series.name}").write_text("\n".join(o.file_name for o in offers))
        yield apt, offers


def last_listed(series_name: str, cache: Path) -> list[Release]:
    """What the mirror listed when it was last asked."""
    file = cache / f"listed-{series_name}"
    return list(map(release_of, file.read_text(errors="replace").split())) if file.exists() else []


def _first_delivered(apt: AptSource, offers: list[Offer], series: Path, cache: Path) -> Path | None:
    recorded = recorded_checksums(series)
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
    return None


def _require_answer(apt: AptSource, offers: list[Offer], series: Path) -> None:
    """A mirror that is out of reach must not pass for one that has nothing new."""
    if not offers:
        raise Stop(
            f"this machine's apt sources list no MariaDB {series.name} source package.\n{apt.log}"
            "Check the network and that Debian is among the sources."
        )
    if unread := [line for line in apt.log.splitlines() if "-security" in line]:
        raise Stop(
            "\n".join(["the list of security updates cannot be read:", *unread, "Try again later."])
        )


def newest_listed(series: Path, cache: Path) -> Release:
    with _mirror(series, cache) as (apt, offers):
        _require_answer(apt, offers, series)
        return release_of(offers[0].file_name)


def obtain_newer(series: Path, cache: Path) -> Path | None:
    """The newest release that the mirror delivers, if it is newer than the recorded one."""
    with _mirror(series, cache) as (apt, offers):
        _require_answer(apt, offers, series)
        newer = [o for o in offers if release_of(o.file_name) > recorded_release(series)]
        return _first_delivered(apt, newer, series, cache)


def _download(series: Path, cache: Path, wanted: Release) -> Path:
    """Of the releases whose number starts with `wanted`: a recorded one, else the newest."""
    recorded = recorded_checksums(series)
    say("downloading Debian's source package of MariaDB")
    with _mirror(series, cache) as (apt, offers):
        offers = [o for o in offers if release_of(o.file_name)[: len(wanted)] == wanted]
        offers.sort(key=lambda o: o.file_name not in recorded)
        if tarball := _first_delivered(apt, offers, series, cache):
            return tarball
    raise Stop(
        f"this machine's apt sources deliver no MariaDB {dotted(wanted)} source "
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
