# SPDX-License-Identifier: GPL-2.0-only
"""What every part of the benchmark is given: the user's choices, and where results go."""

import os
import platform
import re
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from lib.command import REPOSITORY, run, say
from lib.tree import Tree

from .disks import SIZE_MIB, mounted
from .results import Result, Results
from .server import Server


def describe_machine(build_dir: Path) -> dict[str, str]:
    models = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    cache = (build_dir / "outrider" / "release" / "CMakeCache.txt").read_text()
    compiler = re.findall(r"(?m)^CMAKE_CXX_COMPILER:\w+=(.*)", cache)[0]
    return {
        "upstream": Tree(build_dir).release(),
        "processor": f"{len(os.sched_getaffinity(0))} cores of {(models or ['unknown'])[0]}",
        "memory": f"{memory / 2**30:.0f} GiB",
        "system": platform.freedesktop_os_release()["PRETTY_NAME"],
        "compiler": run(compiler, "--version").splitlines()[0],
    }


def describe_commit() -> str:
    """A source archive has none."""
    if not (REPOSITORY / ".git").exists():
        return ""
    return run("git", "-C", REPOSITORY, "describe", "--always", "--dirty", "--exclude=*").strip()


@dataclass
class Context:
    build_dir: Path
    scratch: Path
    output: Path
    repeats: int
    # For every server of MariaDB's.
    options: list[str]
    only_disk: str | None
    # Where each MySQL release is installed, by its name in the tables.
    mysql: dict[str, Path]
    workloads: list[str]
    measured: Results = field(default_factory=Results)
    commit: str = field(default_factory=describe_commit)
    # Of TPC-H's. None stands for all.
    only_queries: list[int] | None = None
    _begun: set[str] = field(default_factory=set)
    _start: float = field(default_factory=time.monotonic)

    def progress(self, workload: str, detail: str) -> None:
        self._begun.add(workload)
        minutes, seconds = divmod(int(time.monotonic() - self._start), 60)
        place = f"{len(self._begun)}/{len(self.workloads)}"
        say(f"[{minutes}:{seconds:02} {place}] {workload}: {detail}")

    def record(self, result: Result) -> None:
        """Saves at once, so that an interrupted run keeps what it has.

        Results of another machine or release give way.
        """
        if self.options:
            result.case["Options"] = " ".join(self.options)
        result.commit = self.commit
        self.measured.put(result)
        kept = Results.load(self.output)
        if kept.machine != self.measured.machine:
            kept = Results(self.measured.machine)
        kept.put(result)
        kept.save(self.output)

    def disks(self, usual: Sequence[str]) -> Sequence[str]:
        return [self.only_disk] if self.only_disk else usual

    def mounted(self, disk: str, size_mib: int = SIZE_MIB) -> AbstractContextManager[Path]:
        return mounted(disk, self.build_dir / "disk" / "simdisk", self.scratch, size_mib)

    @contextmanager
    def folder(self) -> Iterator[Path]:
        with tempfile.TemporaryDirectory(dir=self.scratch) as name:
            yield Path(name)

    def server(self, variant: str, datadir: Path) -> Server:
        return Server(self.build_dir, variant, datadir)
