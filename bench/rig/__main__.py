# SPDX-License-Identifier: GPL-2.0-only
"""Runs stock and Outrider in turn on the same data, and prints medians, spread and ratios."""

import argparse
import shutil
import signal
import sys
import tempfile
from dataclasses import astuple
from fnmatch import fnmatchcase
from pathlib import Path

from lib.command import Stop, run_main, say

from . import accuracy, dataset, disks, instructions, report, writes
from .loads import LOADS, Contender
from .server import Server
from .workloads import CACHED, LARGE_POOL, WORKLOADS, Workload

NAMES = [workload.name for workload in WORKLOADS] + [load.name for load in LOADS]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    parser.add_argument("workloads", nargs="*", default=["*"], help="names or patterns")
    parser.add_argument("--list", action="store_true", help="list the workloads")
    parser.add_argument(
        "--accuracy", action="store_true", help="compare the range estimators' errors instead"
    )
    parser.add_argument(
        "--instructions", action="store_true", help="count the cached workloads' instead of timing"
    )
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument(
        "--disk", choices=[*disks.PROFILES, disks.NATIVE], help="instead of each workload's own"
    )
    parser.add_argument(
        "--mysqld", action="append", default=[], metavar="OPTION", help="for both servers"
    )
    parser.add_argument(
        "--mysql",
        action="append",
        default=[],
        type=Path,
        metavar="PREFIX",
        help="an installed MySQL to join the load 'commit', under its folder's name",
    )
    parser.add_argument("--scratch", type=Path, help="a folder on the disk that counts as native")
    parser.add_argument("--build-dir", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    for pattern in arguments.workloads:
        if not any(fnmatchcase(name, pattern) for name in NAMES):
            parser.error(f"no workload matches {pattern!r}; see --list")
    return arguments


def measure(server: Server, workload: Workload, options: list[str], into: report.Samples) -> str:
    with server.running([*workload.options, *options]) as sql:
        # Opening the table is not what is measured.
        sql("SELECT 1 FROM t LIMIT 0")
        pages_before = sql.status("Innodb_pages_read")
        outcome = workload.work(server, sql)
        into.seconds.append(outcome.seconds)
        into.pages_read.append(sql.status("Innodb_pages_read") - pages_before)
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    return outcome.answer


def compare(workload: Workload, disk: str, datadir: Path, arguments: argparse.Namespace) -> None:
    stock = Server(arguments.build_dir, "stock", datadir)
    outrider = Server(arguments.build_dir, "release", datadir)
    baseline = report.Samples()
    ours = {option: report.Samples() for option in workload.outrider_options}
    for _ in range(arguments.repeats):
        expected = measure(stock, workload, arguments.mysqld, baseline)
        for option, samples in ours.items():
            options = [*arguments.mysqld, *option.split()]
            if measure(outrider, workload, options, samples) != expected:
                raise Stop(f"{workload.name}: Outrider's answer differs from stock's")
    for option, samples in ours.items():
        name = f"{workload.name} {option.partition('=')[2]}".strip()
        print(report.row(name, disk, baseline, samples), flush=True)


def compare_estimators(build_dir: Path) -> None:
    with tempfile.TemporaryDirectory(dir=build_dir) as folder:
        server = Server(build_dir, "release", Path(folder, "data").resolve())
        server.create()
        print(accuracy.HEADER)
        for table in accuracy.CORPUS:
            figures = [f"{figure:,.2f}" for figure in astuple(accuracy.measure(server, table))]
            print(f"| {table.name} | {' | '.join(figures)} |", flush=True)


def compare_instructions(chosen: list[Workload], stock: Server, build_dir: Path) -> None:
    print(instructions.HEADER)
    servers = stock, Server(build_dir, "release", stock.datadir)
    for name in [workload.name for workload in chosen if workload.name in CACHED]:
        counts = [instructions.count(server, CACHED[name]) for server in servers]
        print(instructions.row(name, *counts), flush=True)


def compare_reads(chosen: list[Workload], arguments: argparse.Namespace, scratch: Path) -> None:
    by_disk: dict[str, list[Workload]] = {}
    for workload in chosen:
        for disk in [arguments.disk] if arguments.disk else workload.disks:
            by_disk.setdefault(disk, []).append(workload)

    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        say("loading the table with stock")
        template = Server(arguments.build_dir, "stock", Path(folder, "data"))
        template.create()
        with template.running(LARGE_POOL) as sql:
            dataset.load(sql)

        if arguments.instructions:
            compare_instructions(chosen, template, arguments.build_dir)
            return
        print(report.HEADER, flush=True)
        for disk, workloads in by_disk.items():
            with disks.mounted(disk, arguments.build_dir / "disk" / "simdisk", scratch) as files:
                datadir = shutil.copytree(template.datadir, files / "data")
                for workload in workloads:
                    compare(workload, disk, datadir, arguments)


def main() -> None:
    arguments = parse_arguments()
    names = [name for name in NAMES if any(fnmatchcase(name, p) for p in arguments.workloads)]
    if arguments.list:
        print("\n".join(names))
        return
    # Unwinds, so that mounts and loop devices are removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    if arguments.accuracy:
        compare_estimators(arguments.build_dir)
        return

    scratch = (arguments.scratch or arguments.build_dir).resolve()
    if reads := [workload for workload in WORKLOADS if workload.name in names]:
        compare_reads(reads, arguments, scratch)
    loads = [load for load in LOADS if load.name in names]
    if loads and not arguments.instructions:
        rivals = [Contender(f"MySQL {prefix.name}", mysql=prefix) for prefix in arguments.mysql]
        runner = writes.Runner(
            arguments.build_dir, scratch, arguments.repeats, arguments.mysqld, rivals
        )
        print(f"\n{writes.HEADER}", flush=True)
        for load in loads:
            runner.run(load, arguments.disk)


run_main(main)
