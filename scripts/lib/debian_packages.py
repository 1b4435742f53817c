# SPDX-License-Identifier: GPL-2.0-only
"""Fetches the distribution's binary packages of MariaDB."""

import re
from collections.abc import Sequence
from pathlib import Path

from .command import Stop, run
from .upstream import release_of


def download(names: Sequence[str], release: str, folder: Path) -> list[Path]:
    """Prefers that release, else another of its series. A mirror may not deliver all it lists."""
    listed = re.findall(r"\| (\S+) \|.* Packages", run("apt-cache", "madison", names[-1]))
    wanted = release_of(release)
    fitting = [version for version in listed if release_of(version)[:2] == wanted[:2]]
    failure = Stop(
        f"this machine's {names[-1]} is {listed[0]}, which does not fit {release}. "
        "Use the Debian release that has this series."
        if listed
        else f"apt knows no {names[-1]}. Run apt-get update."
    )
    for version in sorted(fitting, key=lambda x: release_of(x) != wanted):
        try:
            run("apt-get", "download", *(f"{name}={version}" for name in names), cwd=folder)
            return [next(folder.glob(f"{name}_*.deb")) for name in names]
        except Stop as error:
            failure = error
            for file in folder.glob("*.deb"):
                file.unlink()
    raise failure
