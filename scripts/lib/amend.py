# SPDX-License-Identifier: GPL-2.0-only
"""Moves an edit of the fully patched file back into one patch of the series."""

import subprocess
import tempfile
from pathlib import Path

from .command import Stop
from .series import Patch, Snapshot


def _carry(edit_from: bytes, edit_to: bytes, onto: bytes) -> bytes | None:
    """Makes the same edit in another version of the file; None if they conflict."""
    if onto == edit_from:
        return edit_to
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, name) for name in ("onto", "from", "to")]
        for path, content in zip(paths, (onto, edit_from, edit_to), strict=True):
            path.write_bytes(content)
        result = subprocess.run(["diff3", "-amE", *paths], check=False, capture_output=True)
    return result.stdout if result.returncode == 0 else None


def owner(name: str, edited: bytes, patches: list[Patch], snapshots: list[Snapshot]) -> int:
    """The last patch whose lines the edit touches, else the only patch of that file."""
    candidates = [index for index, patch in enumerate(patches) if name in patch.files()]
    for index in reversed(candidates):
        if _carry(snapshots[-1][name], edited, snapshots[index][name]) is None:
            return index
    if len(candidates) != 1:
        raise Stop(f"cannot tell which patch the edit of {name} belongs to. Name the patch.")
    return candidates[0]


def amend(name: str, edited: bytes, index: int, snapshots: list[Snapshot]) -> None:
    """Puts the edit into every snapshot that follows patch number `index`."""
    unedited = snapshots[-1][name]
    for snapshot in snapshots[index + 1 :]:
        carried = _carry(unedited, edited, snapshot[name])
        if carried is None:
            raise Stop(f"the edit of {name} touches lines of a later patch. Name that patch.")
        snapshot[name] = carried
