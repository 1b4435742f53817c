# SPDX-License-Identifier: GPL-2.0-only
"""Runs the write loads, each time on a fresh copy of the data."""

import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from . import clients, disks, report
from .loads import STOCK, Contender, Load
from .mysql import MysqlServer
from .server import Server, Session

HEADER = (
    "| Load | Disk | Clients | Server | Writes a second | Against stock | Syncs a write"
    " | 99th percentile |\n|---|---|--:|---|--:|--:|--:|--:|"
)


@dataclass(frozen=True)
class Sample:
    rate: float
    syncs_a_write: float | None
    slow_ms: float | None


def _syncs(sql: Session) -> int:
    """InnoDB's, and those of the binary log among the server's own."""
    return sql.status("Innodb_data_fsyncs") + sql.status("Syncs")


def _cell(values: list[float | None], layout: str) -> str:
    known = [value for value in values if value is not None]
    return layout.format(median(known)) if known else ""


@dataclass(frozen=True)
class Runner:
    build_dir: Path
    scratch: Path
    repeats: int
    options: list[str]
    # Join the load named "commit".
    rivals: list[Contender]

    def _server(self, contender: Contender, datadir: Path, log: Path) -> Server:
        if contender.mysql:
            return MysqlServer(self.build_dir, contender.mysql, datadir, log)
        return Server(self.build_dir, contender.variant, datadir, log)

    def _template(self, load: Load, contender: Contender, folder: Path) -> Server:
        home = Path(tempfile.mkdtemp(dir=folder))
        template = self._server(contender, home / "data", home / "server.log")
        template.create()
        with template.running() as sql:
            clients.prepare(template, load)
            sql("SET GLOBAL innodb_fast_shutdown = 0")
        return template

    def _measure(
        self, load: Load, contender: Contender, count: int, template: Server, files: Path
    ) -> Sample:
        server = self._server(contender, files / "data", template.log)
        server.copy_from(template)
        if contender.grown_mib:
            with (server.datadir / "test" / "sbtest1.ibd").open("ab") as table:
                table.writelines(bytes(1 << 20) for _ in range(contender.grown_mib))
        os.sync()
        try:
            sql = server.start([*load.options, *contender.options, *self.options])
            before = 0 if contender.mysql else _syncs(sql)
            result = clients.run(server, load, count)
            syncs = None if contender.mysql else (_syncs(sql) - before) / result.writes
        finally:
            server.kill()
            shutil.rmtree(server.datadir)
        return Sample(result.writes / result.seconds, syncs, result.slow_ms)

    def _compare(
        self, load: Load, disk: str, count: int, templates: dict[Contender, Server], files: Path
    ) -> None:
        samples: dict[Contender, list[Sample]] = {contender: [] for contender in templates}
        for _ in range(self.repeats):
            for contender, taken in samples.items():
                taken.append(self._measure(load, contender, count, templates[contender], files))
        baseline = median(sample.rate for sample in samples[STOCK])
        for contender, taken in samples.items():
            rates = [sample.rate for sample in taken]
            cells = [
                *(load.name, disk, str(count), contender.name),
                f"{median(rates):,.0f} ±{report.spread(rates):.0%}",
                f"{median(rates) / baseline:.2f}x",
                _cell([sample.syncs_a_write for sample in taken], "{:.2f}"),
                _cell([sample.slow_ms for sample in taken], "{:.1f} ms"),
            ]
            print(f"| {' | '.join(cells)} |", flush=True)

    def run(self, load: Load, only_disk: str | None) -> None:
        with tempfile.TemporaryDirectory(dir=self.scratch) as folder:
            ours = self._template(load, STOCK, Path(folder))
            templates = dict.fromkeys((STOCK, *load.contenders), ours)
            for rival in self.rivals if load.name == "commit" else []:
                templates[rival] = self._template(load, rival, Path(folder))
            for disk in [only_disk] if only_disk else load.disks:
                simdisk = self.build_dir / "disk" / "simdisk"
                with disks.mounted(disk, simdisk, self.scratch) as files:
                    for count in load.clients:
                        self._compare(load, disk, count, templates, files)
