# SPDX-License-Identifier: GPL-2.0-only
"""Runs stock and Outrider in turn on the same data, and prints medians, spread and ratios."""

import argparse
import signal
import sys
from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path

from lib.command import Stop, build, run_main, say

from . import (
    accuracy,
    allocators,
    beside,
    changes,
    charts,
    disks,
    family,
    handlersocket,
    json_documents,
    mysql_replica,
    predictions,
    random_inserts,
    reads,
    tables,
    tpcc,
    tpch,
    tpch_data,
    wide_rows,
    writes,
)
from .context import Context, describe_machine
from .publish import publish
from .results import Results
from .workloads import CACHED


@dataclass(frozen=True)
class Part:
    names: list[str]
    run: Callable[[Context, list[str]], None]
    counts_instructions: bool = False


PARTS = [
    Part(reads.NAMES, reads.run),
    Part(tpch.NAMES, tpch.run),
    Part(changes.NAMES, changes.run),
    Part([mysql_replica.NAME], mysql_replica.run),
    Part([random_inserts.NAME], random_inserts.run),
    Part(tpcc.NAMES, tpcc.run),
    Part([json_documents.NAME], json_documents.run),
    Part(beside.NAMES, beside.run),
    Part(writes.NAMES, writes.run),
    Part([wide_rows.NAME], wide_rows.run),
    Part(family.NAMES, family.run),
    Part(list(CACHED), reads.count_instructions, counts_instructions=True),
    Part(family.NAMES, family.count_instructions, counts_instructions=True),
    Part(["ten-times"], reads.run_at_scales),
    Part(["accuracy"], accuracy.run),
    Part(["allocators"], allocators.run),
    Part(["handlersocket"], handlersocket.run),
    Part(["storage-check"], predictions.run),
    Part(["optimised"], family.run_optimised),
]
NAMES = list(dict.fromkeys(name for part in PARTS for name in part.names))
GROUPS = {"sysbench": family.NAMES, "point-reads-beside-scan": [beside.TABLE]}
# Beside release and stock.
EXTRA_BUILDS = {"group-commit": "serialised", "optimised": "optimised"}


def matching(pattern: str) -> list[str]:
    return GROUPS.get(pattern) or [name for name in NAMES if fnmatchcase(name, pattern)]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=__doc__)
    add = parser.add_argument
    add("workloads", nargs="*", help="names, patterns or 'sysbench'; by default all there is")
    add("--list", action="store_true", help="list the workloads")
    add("--accuracy", action="store_true", help="compare the range estimators' errors instead")
    add("--instructions", action="store_true", help="count them instead of timing, where possible")
    add("--repeats", type=int, default=3)
    add("--disk", choices=[*disks.PROFILES, disks.NATIVE], help="instead of each workload's own")
    add(
        "--queries",
        nargs="+",
        type=int,
        choices=range(1, tpch_data.QUERIES + 1),
        metavar="NUMBER",
        help="only these of TPC-H's",
    )
    add("--mysqld", action="append", default=[], metavar="OPTION", help="for both servers")
    add(
        "--mysql",
        action="append",
        default=[],
        type=Path,
        metavar="PREFIX",
        help="an installed MySQL to join the headline work, under its folder's name",
    )
    add("--with-mysql", action="store_true", help="install 5.7, 8.4 and 9.6 for that")
    add("--scratch", type=Path, help="a folder on the disk that counts as native")
    add("--output", type=Path, help="JSON to add the samples to; default: in the build folder")
    add("--publish", action="store_true", help="only put that file's figures into the pages")
    add("--build-dir", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.repeats < 1:
        parser.error("--repeats must be at least 1")
    for pattern in arguments.workloads:
        if not matching(pattern):
            parser.error(f"no workload matches {pattern!r}; see --list")
    return arguments


def plan(arguments: argparse.Namespace) -> list[tuple[Part, list[str]]]:
    patterns = ["accuracy"] if arguments.accuracy else arguments.workloads
    wanted = {name for pattern in patterns or ["*"] for name in matching(pattern)}
    does_everything = not patterns and not arguments.instructions
    parts = [x for x in PARTS if does_everything or x.counts_instructions == arguments.instructions]
    steps = [(part, [name for name in part.names if name in wanted]) for part in parts]
    return [(part, names) for part, names in steps if names]


def build_all(build_dir: Path, workloads: list[str]) -> None:
    """All of it before anything is measured."""
    extra = [variant for name, variant in EXTRA_BUILDS.items() if name in workloads]
    for variant in "release", "stock", *extra:
        build(build_dir, variant)


def main() -> None:
    arguments = parse_arguments()
    build_dir = arguments.build_dir.resolve()
    output = arguments.output or build_dir / "results.json"
    steps = plan(arguments)
    workloads = list(dict.fromkeys(name for _, names in steps for name in names))
    if arguments.list:
        print("\n".join(workloads))
        return
    if arguments.publish:
        publish(Results.load(output))
        charts.draw_all()
        return
    if not steps:
        raise Stop("none of those can be counted; see --instructions --list")
    # Refuses a file that is not ours before any time is spent.
    Results.load(output)
    build_all(build_dir, workloads)

    # Unwinds, so that mounts and loop devices are removed.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))
    context = Context(
        build_dir,
        (arguments.scratch or build_dir).resolve(),
        output,
        arguments.repeats,
        arguments.mysqld,
        arguments.disk,
        {f"MySQL {x.name.removeprefix('mysql-')}": x for x in arguments.mysql},
        workloads,
        Results(describe_machine(build_dir)),
        only_queries=arguments.queries,
    )
    try:
        for part, names in steps:
            part.run(context, names)
    finally:
        for name, table in tables.render_all(context.measured).items():
            print(f"\n{name}\n\n{table}")
    say(f"the samples are in {output}")


if __name__ == "__main__":
    run_main(main)
