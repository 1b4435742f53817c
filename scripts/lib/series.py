# SPDX-License-Identifier: GPL-2.0-only
"""The patch series: reading it, replaying it, and writing a patch."""

import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from .command import Stop

# The contents of the upstream files that matter, by path in the tree.
Snapshot = dict[str, bytes]

MAX_ADDED_LINES = 150


@dataclass(frozen=True)
class Patch:
    path: Path

    def _text(self) -> str:
        return self.path.read_text(errors="surrogateescape")

    def header(self) -> str:
        return re.split(r"(?m)^--- a/", self._text(), maxsplit=1)[0]

    def files(self) -> list[str]:
        return re.findall(r"(?m)^--- a/(\S+)", self._text())

    def sections(self) -> dict[str, bytes]:
        """Each file's own diff."""
        diffs = re.split(rb"(?m)^(?=--- a/)", self.path.read_bytes())[1:]
        return dict(zip(self.files(), diffs, strict=True))

    def field(self, name: str) -> str:
        """Of the header, with its continuation lines. Empty if there is none."""
        found = re.search(rf"(?m)^{re.escape(name)}:(.*(?:\n .*)*)", self.header())
        return " ".join(found[1].split()) if found else ""

    def is_repair(self) -> bool:
        """Of a fault of upstream's, so that upstream could use it."""
        return self.field("Forwarded") != "not-needed"

    def listing_tests(self) -> dict[str, str]:
        """If this patch only records listings: their tests, and the build that each needs."""
        fields = re.findall(r"(?m)^Listings-(release|debug): (.*)$", self.header())
        return {test: variant for variant, tests in fields for test in tests.split()}

    def added_code_lines(self) -> int:
        sections = re.split(r"(?m)^--- a/", self._text())[1:]
        code = [section for section in sections if not section.startswith("mysql-test/")]
        return sum(len(re.findall(r"(?m)^\+(?!\+\+ b/)", section)) for section in code)

    def write(self, header: str, before: Snapshot, after: Snapshot) -> None:
        """Sorted and without times, so the same change always gives the same bytes."""
        diffs = [_diff(name, before[name], after[name]) for name in sorted(after)]
        self.path.write_bytes(header.encode(errors="surrogateescape") + b"".join(diffs))


def _diff(name: str, old: bytes, new: bytes) -> bytes:
    if old == new:
        return b""
    with tempfile.NamedTemporaryFile() as old_file:
        old_file.write(old)
        old_file.flush()
        labels = ["--label", f"a/{name}", "--label", f"b/{name}"]
        result = subprocess.run(
            ["diff", "-aup", *labels, old_file.name, "-"],
            input=new,
            check=False,
            stdout=subprocess.PIPE,
            env={**os.environ, "LC_ALL": "C"},
        )
    if result.returncode != 1:
        raise Stop(f"diff failed on {name}, for the reason above.")
    return result.stdout


def read_series(folder: Path) -> list[Patch]:
    lines = [line.strip() for line in (folder / "series").read_text().splitlines()]
    names = [line for line in lines if line and not line.startswith("#")]
    for name in names:
        if not (folder / name).is_file():
            raise Stop(f"{folder}/series lists {name}, which does not exist. Add or unlist it.")
        if names.count(name) > 1:
            raise Stop(f"{folder}/series lists {name} twice. Remove one of the lines.")
    return [Patch(folder / name) for name in names]


def replay(patches: list[Patch], pristine: Path, also: list[str]) -> list[Snapshot]:
    """Returns the patched files, and those in `also`, before and after each patch."""
    names = {name for patch in patches for name in patch.files()}.union(also)
    present = [name for name in sorted(names) if (pristine / name).is_file()]
    snapshots = [{name: (pristine / name).read_bytes() for name in present}]
    with tempfile.TemporaryDirectory() as scratch:
        for name, content in snapshots[0].items():
            Path(scratch, name).parent.mkdir(parents=True, exist_ok=True)
            Path(scratch, name).write_bytes(content)
        for patch in patches:
            if not patch.files():
                snapshots.append(dict(snapshots[-1]))
                continue
            result = subprocess.run(
                ["patch", "-p1", "--fuzz=0", "--force", "--input", patch.path.resolve()],
                cwd=scratch,
                check=False,
                capture_output=True,
                text=True,
                errors="replace",
            )
            if result.returncode != 0:
                raise Stop(
                    f"{patch.path.name} does not apply:\n{result.stdout}{result.stderr}"
                    "Build from a release in upstream.sha256 (-DOUTRIDER_UPSTREAM_TARBALL=FILE), "
                    f"or adapt the failed hunk to the file in {pristine}."
                )
            snapshots.append({name: Path(scratch, name).read_bytes() for name in present})
    return snapshots
