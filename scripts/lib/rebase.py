# SPDX-License-Identifier: GPL-2.0-only
"""A rebase in progress: a tree of the new release, and the patches refreshed so far.

The repository's series changes only when the last patch is done.
"""

import json
import os
import re
import shutil
import subprocess
from dataclasses import asdict, dataclass
from pathlib import Path

from .command import Stop, say
from .series import Patch, Snapshot, read_series, replay
from .tree import Tree
from .upstream import sha256_of


@dataclass
class Progress:
    origin: str
    destination: str
    checksum_line: str
    fuzz: int
    done: list[str]
    pending: list[str]
    # Whether the first pending patch is applied as far as it could be.
    is_stopped: bool = False


class Rebase:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._state_file = folder / "progress.json"
        self._refreshed = folder / "patches"
        if not self._state_file.exists():
            raise Stop("no rebase is in progress. Give a version or a tarball.")
        self._progress = Progress(**json.loads(self._state_file.read_text()))
        self._tree = Tree(folder)

    @classmethod
    def begin(
        cls, folder: Path, origin: Path, destination: Path, tarball: Path, fuzz: int
    ) -> "Rebase":
        names = [patch.path.name for patch in read_series(origin)]
        checksum_line = f"{sha256_of(tarball)}  {tarball.name}\n"
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "patches").mkdir(parents=True)
        Tree(folder).unpack(tarball, destination.name, checksum_line)
        progress = Progress(str(origin), str(destination), checksum_line, fuzz, [], names)
        (folder / "progress.json").write_text(json.dumps(asdict(progress)))
        return cls(folder)

    @staticmethod
    def is_in_progress(folder: Path) -> bool:
        return (folder / "progress.json").exists()

    @property
    def series_name(self) -> str:
        return Path(self._progress.destination).name

    def abort(self) -> None:
        shutil.rmtree(self._folder)

    def _save(self) -> None:
        scratch = self._state_file.with_suffix(".new")
        scratch.write_text(json.dumps(asdict(self._progress)))
        scratch.replace(self._state_file)

    @property
    def _current(self) -> Patch:
        return Patch(Path(self._progress.origin, self._progress.pending[0]))

    def _rejects(self) -> list[Path]:
        paths = [self._tree.source / f"{name}.rej" for name in self._current.files()]
        return [path for path in paths if path.exists()]

    def _apply(self) -> list[str]:
        """Returns a line for each hunk that does not apply."""
        failures = []
        for name, section in self._current.sections().items():
            path = self._tree.source / name
            if not path.is_file():
                path.parent.mkdir(parents=True, exist_ok=True)
                Path(f"{path}.rej").write_bytes(section)
                failures.append(f"{name}: upstream has no such file any more")
                continue
            options = ["-p1", "--force", "--no-backup-if-mismatch", f"--fuzz={self._progress.fuzz}"]
            result = subprocess.run(
                ["patch", *options],
                cwd=self._tree.source,
                input=section,
                check=False,
                capture_output=True,
                env={**os.environ, "LC_ALL": "C"},
            )
            output = result.stdout.decode(errors="replace")
            headings = re.findall(r"(?m)^@@ .*", section.decode(errors="replace"))
            failed = re.findall(r"Hunk #(\d+) FAILED", output)
            if result.returncode and not failed:
                raise Stop(f"patch failed on {name}: {result.stderr.decode(errors='replace')}")
            failures += [f"{name}, hunk {n}: {headings[int(n) - 1]}" for n in failed]
            for number, line in re.findall(r"Hunk #(\d+) succeeded at (\d+) with fuzz", output):
                say(f"{self._current.path.name}: check hunk {number}, now at {name}:{line}")
        return failures

    def _clear_rejects(self) -> None:
        for reject in self._rejects():
            reject.unlink()

    def _before_current(self, also: list[str]) -> Snapshot:
        earlier = [Patch(self._refreshed / name) for name in self._progress.done]
        return replay(earlier, self._tree.pristine, also)[-1]

    def _advance(self, edited: list[str], keeps_edits: bool = True) -> None:
        """Turns the tree's edits into the current patch, or undoes them."""
        current, progress, tree = self._current, self._progress, self._tree
        self._clear_rejects()
        before = self._before_current(edited)
        after = dict(before)
        if keeps_edits:
            after.update({name: (tree.source / name).read_bytes() for name in before})
        if after != before or current.listing_tests():
            Patch(self._refreshed / current.path.name).write(current.header(), before, after)
            progress.done.append(current.path.name)
        else:
            say(f"dropped {current.path.name}")
        tree.write(after, discard_edits=True)
        progress.pending.pop(0)
        progress.is_stopped = False
        self._save()

    def skip(self) -> None:
        if self._progress.is_stopped:
            self._advance(self._tree.edited_files(), keeps_edits=False)

    def run(self) -> Path:
        """Goes on until a conflict or the end. Returns the folder of the finished series."""
        progress = self._progress
        if progress.is_stopped:
            if rejects := self._rejects():
                raise Stop(f"make the change in {rejects[0]} by hand, and then delete that file.")
            self._advance(self._tree.edited_files())
        elif progress.pending:
            # A run that was interrupted may have applied a part of this patch.
            self._clear_rejects()
            self._tree.write(self._before_current(self._current.files()), discard_edits=True)
        while progress.pending:
            failures = self._apply()
            # Listings are regenerated afterwards.
            if failures and not self._current.listing_tests():
                progress.is_stopped = True
                self._save()
                raise Stop(
                    "\n  ".join([f"{self._current.path.name} does not apply:", *failures])
                    + f"\nEach failed hunk is in a .rej file in {self._tree.source}. Make the "
                    "changes there, delete those files, and run scripts/rebase --continue. "
                    "If upstream no longer needs the patch, run scripts/rebase --skip."
                )
            self._advance(self._current.files())
        return self._finish()

    def _finish(self) -> Path:
        origin, destination = Path(self._progress.origin), Path(self._progress.destination)
        done = self._progress.done
        dropped = {patch.path.name for patch in read_series(origin)}.difference(done)
        lines = (origin / "series").read_text().splitlines(keepends=True)
        destination.mkdir(exist_ok=True)
        for name in done:
            shutil.copyfile(self._refreshed / name, destination / name)
        (destination / "series").write_text("".join(x for x in lines if x.strip() not in dropped))
        for name in dropped:
            (destination / name).unlink(missing_ok=True)
        (destination / "upstream.sha256").write_text(self._progress.checksum_line)
        shutil.rmtree(self._folder)
        return destination
