# SPDX-License-Identifier: GPL-2.0-only
"""The assembled tree: pristine upstream, links to our files, and the patches.

A file is written only when its content must change, because a touched header
costs minutes. An edit that is in no patch is never overwritten.
"""

import hashlib
import json
import os
import re
import shutil
import subprocess
from pathlib import Path

from .command import REPOSITORY, Stop, say
from .series import Snapshot

# Folders of the repository that are laid over upstream's.
OVERLAYS = ("cmake/outrider", "extra", "mysql-test", "plugin", "sql", "storage")
# A tarball has these ready-made, and they would hide those that bison makes from our grammar.
GENERATED_PARSERS = "*/sql/yy_*"


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Tree:
    def __init__(self, build_dir: Path) -> None:
        self.pristine = build_dir / "stock" / "src"
        self.source = build_dir / "outrider" / "src"
        self._state_file = build_dir / "tree.json"
        state = json.loads(self._state_file.read_text()) if self._state_file.exists() else {}
        # What the tree was unpacked from; empty if there is no tree.
        self.origin: str = state.get("origin", "") if self.source.is_dir() else ""
        self.tarball = Path(state.get("tarball", ""))
        self._written: dict[str, str] = state.get("written", {})
        self._links: list[str] = state.get("links", [])

    def _save_state(self) -> None:
        state = {
            "origin": self.origin,
            "tarball": str(self.tarball),
            "written": self._written,
            "links": self._links,
        }
        scratch = self._state_file.with_suffix(".new")
        scratch.write_text(json.dumps(state, indent=1))
        scratch.replace(self._state_file)

    def release(self) -> str:
        version_file = self.pristine / "VERSION"
        version = version_file.read_text() if version_file.is_file() else ""
        return ".".join(re.findall(r"MYSQL_VERSION_(?:MAJOR|MINOR|PATCH)=(\d+)", version))

    def _series_name(self) -> str:
        return ".".join(self.release().split(".")[:2])

    def series_folder(self) -> Path:
        if not self.origin:
            raise Stop(f"{self._state_file.parent} has no assembled tree. Build first.")
        return REPOSITORY / "patches" / self._series_name()

    def _assembled_digest(self, name: str) -> str:
        return self._written.get(name) or _digest((self.pristine / name).read_bytes())

    def _is_edited(self, name: str) -> bool:
        return _digest((self.source / name).read_bytes()) != self._assembled_digest(name)

    def edited_files(self) -> list[str]:
        """The upstream files that differ from what was last assembled."""
        edited = []
        for folder, _, files in os.walk(self.pristine):
            for file in files:
                original = Path(folder, file)
                name = str(original.relative_to(self.pristine))
                copy = self.source / name
                if original.is_symlink() or not copy.is_file():
                    continue
                touched = copy.stat().st_mtime_ns != original.stat().st_mtime_ns
                if touched and self._is_edited(name):
                    edited.append(name)
        return sorted(edited)

    def _refuse_to_lose(self, edited: list[str]) -> None:
        if edited:
            raise Stop(
                f"these files in {self.source} have edits that are in no patch: "
                f"{', '.join(edited)}. Run scripts/save-patch, or scripts/save-patch --discard."
            )

    def unpack(self, tarball: Path, series_name: str, origin: str) -> None:
        """Starts afresh, builds included: a tarball's old file times would fool them."""
        if self.origin:
            self._refuse_to_lose(self.edited_files())
        say(f"unpacking {tarball.name}")
        self.origin, self._written, self._links = "", {}, []
        self._save_state()
        for folder in (self.pristine, self.source):
            if folder.parent.exists():
                shutil.rmtree(folder.parent)
            folder.mkdir(parents=True)
            command = ["tar", "-x", "--no-same-owner", "--strip-components=1", "-C", str(folder)]
            command.append(f"--exclude={GENERATED_PARSERS}")
            if subprocess.run([*command, "-f", tarball.resolve()], check=False).returncode:
                raise Stop(f"cannot unpack {tarball}. Check the file and the free disk space.")
        if self._series_name() != series_name:
            raise Stop(f"{tarball} is not a source tarball of MariaDB {series_name}. Give one.")
        self.origin, self.tarball = origin, tarball.resolve()
        self._save_state()

    def _wanted_links(self, repository: Path, name: str) -> list[str]:
        """Links whole folders where it can, so a new file of ours is there at once."""
        if not os.path.lexists(self.pristine / name):
            return [name]
        if not ((repository / name).is_dir() and (self.pristine / name).is_dir()):
            raise Stop(f"{name} would replace upstream's file. Rename it, or use a patch.")
        children = [f"{name}/{child.name}" for child in sorted((repository / name).iterdir())]
        return [link for child in children for link in self._wanted_links(repository, child)]

    def link_our_files(self, repository: Path) -> None:
        present = [name for name in OVERLAYS if (repository / name).exists()]
        wanted = [link for name in present for link in self._wanted_links(repository, name)]
        for name in set(self._links).difference(wanted):
            (self.source / name).unlink(missing_ok=True)
        for name in wanted:
            link = self.source / name
            if link.is_symlink() and link.readlink() != repository / name:
                link.unlink()
            if not link.is_symlink():
                link.symlink_to(repository / name)
        self._links = wanted
        self._save_state()

    def formerly_patched(self) -> list[str]:
        return list(self._written)

    def write(self, patched: Snapshot, discard_edits: bool = False) -> None:
        changed = {
            name: content
            for name, content in patched.items()
            if discard_edits or self._assembled_digest(name) != _digest(content)
        }
        stale = [name for name in changed if (self.source / name).read_bytes() != changed[name]]
        if not discard_edits:
            self._refuse_to_lose([name for name in stale if self._is_edited(name)])
        for name in stale:
            (self.source / name).write_bytes(changed[name])
        self._written.update({name: _digest(content) for name, content in changed.items()})
        self._save_state()
