# SPDX-License-Identifier: GPL-2.0-only
"""What was found about the three folders, and what follows from it."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

from .facts import Facts, read_facts
from .probes import CannotTell, Prober, Syncs

# The processor's share, which no disk takes away: of scanning one page, and of one small commit.
_PAGE_SECONDS = 70e-6
_COMMIT_SECONDS = 150e-6
_IN_MEMORY = ("tmpfs", "ramfs")


@dataclass
class Place:
    path: str
    facts: Facts
    reads_by_depth: dict[int, float] | None = None
    syncs: Syncs | None = None
    # The reasons, by "reads" or "syncs".
    cannot_tell: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Findings:
    """Folders on one file system share one Place."""

    data: Place
    redo: Place
    binlog: Place

    def logs_share_a_file_system(self) -> bool:
        """Otherwise the server carries no commit."""
        return self.redo is self.binlog

    def gains(self) -> dict[str, float | None]:
        """Of each feature alone, against stock, for one client."""
        gains: dict[str, float | None] = dict.fromkeys(
            ("cold_scan", "binlog_preallocate", "binlog_in_redo")
        )
        if reads := self.data.reads_by_depth:
            overlapped = max(1 / max(reads.values()), _PAGE_SECONDS)
            gains["cold_scan"] = (1 / reads[1] + _PAGE_SECONDS) / overlapped
        if self.redo.syncs and self.binlog.syncs:
            one_sync = _COMMIT_SECONDS + 1 / self.redo.syncs.overwriting
            stock = one_sync + 1 / self.binlog.syncs.appending
            gains["binlog_preallocate"] = stock / (one_sync + 1 / self.binlog.syncs.overwriting)
            gains["binlog_in_redo"] = stock / one_sync if self.logs_share_a_file_system() else 1.0
        return gains

    def no_fsync_skips(self) -> tuple[bool | None, str]:
        """The server's own conditions, from storage/innobase/durability/file_facts.cc."""
        facts = self.data.facts
        if facts.file_system is None:
            return None, "the file system is unknown"
        if facts.write_cache != "write through":
            return False, "the kernel does not say that the device writes through"
        if facts.file_system not in ("ext2", "ext3", "ext4"):
            return False, "only on ext4 is an overwrite known to need no allocation"
        if facts.is_mounted_with("data=journal"):
            return False, "with data=journal no write is direct"
        return True, "the device writes through, and the file system is ext4"


def _measure(place: Place, what: str, prober: Prober) -> None:
    try:
        if place.facts.file_system in _IN_MEMORY:
            raise CannotTell("the folder is in memory")
        if what == "reads" and place.facts.file_system == "zfs":
            raise CannotTell("ZFS may serve direct reads from its cache")
        if what == "reads":
            place.reads_by_depth = prober.reads(Path(place.path))
        elif not place.syncs:
            place.syncs = prober.syncs(Path(place.path))
    except CannotTell as reason:
        place.cannot_tell[what] = str(reason)


def examine(data: Path, redo: Path, binlog: Path, prober: Prober) -> Findings:
    places: dict[int, Place] = {}
    findings = Findings(
        *(
            places.setdefault(folder.stat().st_dev, Place(str(folder), read_facts(folder)))
            for folder in (data, redo, binlog)
        )
    )
    _measure(findings.redo, "syncs", prober)
    _measure(findings.binlog, "syncs", prober)
    _measure(findings.data, "reads", prober)
    return findings
