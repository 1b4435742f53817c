# SPDX-License-Identifier: GPL-2.0-only
"""Tells of a newer release from what this machine already knows, and never asks the network."""

import shlex
from contextlib import suppress
from pathlib import Path

from .command import Stop, run, say
from .upstream import Release, dotted, last_listed, release_of


def _in_apts_lists(cache: Path) -> list[Release]:
    """apt can take a second to answer, so it is asked only after an `apt update`."""
    setting = run("apt-config", "shell", "LISTS", "Dir::State::lists/d")
    lists = Path(shlex.split(setting)[0].removeprefix("LISTS="))
    stamp = str(lists.stat().st_mtime_ns)
    answer = cache / "listed-by-apt"
    kept = answer.read_text(errors="replace").split() if answer.exists() else []
    if kept[:1] != [stamp]:
        lines = run("apt-cache", "madison", "mariadb-server").splitlines()
        kept = [stamp, *(line.split("|")[1].strip() for line in lines if "|" in line)]
        cache.mkdir(parents=True, exist_ok=True)
        answer.write_text("\n".join(kept))
    # MariaDB's own repository has "maria" in its versions, and is ahead of Debian.
    return [release_of(version) for version in kept[1:] if "maria" not in version]


def mention(built: str, cache: Path) -> None:
    current = release_of(built)
    listed = [current]
    # A machine without apt, or with a read-only cache, still builds.
    with suppress(OSError):
        listed += last_listed(dotted(current[:2]), cache)
    with suppress(OSError, Stop):
        listed += _in_apts_lists(cache)
    newest = max(release for release in listed if release[:2] == current[:2])
    if newest > current:
        say(
            f"Debian lists MariaDB {dotted(newest)}, but this build is on {built}. "
            "It may hold security fixes; docs/rebasing.md says how to move to it."
        )
