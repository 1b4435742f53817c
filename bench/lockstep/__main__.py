# SPDX-License-Identifier: GPL-2.0-only
"""Runs the same statements on MySQL 5.7 and in 5.7 mode, and ranks the differences."""

import argparse
import os
import signal
import sys
import tempfile
import time
from fnmatch import fnmatchcase
from pathlib import Path

from lib.command import Stop, default_cache_dir, run_main, say
from rig.server import VARIANTS

from .comparison import Kind
from .reader import Reader
from .report import Report
from .runner import run_file
from .sides import both_sides

# MySQL keeps its main suite in t.
SUITES = {"json": ["suite/json/t"], "gcol": ["suite/gcol/t"], "main": ["main", "t"]}
MEMORY = "/dev/shm"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/lockstep", description=__doc__)
    add = parser.add_argument
    add(
        "tests",
        nargs="*",
        metavar="TEST",
        help="a suite (main, json, gcol), a name or pattern such as func_json or 'main.type_*', "
        "or a file of SQL; default: the three suites",
    )
    add("--test-root", type=Path, metavar="FOLDER", help="a mysql-test other than upstream's")
    add("--details", type=Path, metavar="FILE", help="write every difference there")
    add("--causes", type=int, default=15, help="shown of each kind; default: 15")
    add("--examples", type=int, default=2, help="shown of each cause; default: 2")
    add("--at-least", type=float, default=0, metavar="PERCENT", help="fail if fewer agree")
    add("--minutes", type=float, help="begin no more files after this time")
    add("--timeout", type=float, default=10, metavar="SECONDS", help="a hang; default: 10")
    add("--variant", choices=VARIANTS, default="release")
    add("--mysqld", action="append", default=[], metavar="OPTION", help="for our server")
    add("--build-dir", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.timeout <= 0:
        parser.error("--timeout must be more than 0")
    return arguments


def files_for(wanted: list[str], test_root: Path) -> list[Path]:
    tests = [
        (suite, file)
        for suite, folders in SUITES.items()
        for folder in folders
        for file in sorted((test_root / folder).glob("*.test"))
    ]
    files = []
    for each in wanted:
        pattern = f"{each}.*" if each in SUITES else each if "." in each else f"*.{each}"
        found = [file for suite, file in tests if fnmatchcase(f"{suite}.{file.stem}", pattern)]
        if not found and not Path(each).is_file():
            raise Stop(f"{each} is no file, and matches no test in {test_root}")
        files += found or [Path(each)]
    return list(dict.fromkeys(files))


def run(files: list[Path], test_root: Path, arguments: argparse.Namespace) -> Report:
    report = Report()
    prefix = default_cache_dir() / "mysql-5.7.20"
    parent = MEMORY if os.access(MEMORY, os.W_OK) else None
    with (
        tempfile.TemporaryDirectory(prefix="lockstep-", dir=parent) as folder,
        both_sides(
            arguments.build_dir,
            arguments.variant,
            prefix,
            Path(folder),
            arguments.mysqld,
            arguments.timeout,
        ) as sides,
    ):
        first = time.monotonic()
        for done, file in enumerate(files):
            began = time.monotonic()
            if arguments.minutes and began - first > 60 * arguments.minutes:
                print(f"The time was up after {done} of {len(files)} files.")
                break
            outcomes = run_file(list(Reader(test_root).statements(file)), *sides)
            report.add(outcomes)
            alone = Report()
            alone.add(outcomes)
            share = f"{alone.agreement():.1f}% of {alone.compared}"
            say(f"{file.stem}: {share} agree, {time.monotonic() - began:.1f} s")
    return report


def main() -> None:
    arguments = parse_arguments()
    # So that the servers are ended.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    test_root = arguments.test_root or arguments.build_dir / "outrider" / "src" / "mysql-test"
    files = files_for(arguments.tests or list(SUITES), test_root)
    if arguments.details:
        # A wrong path should not cost a whole run.
        arguments.details.touch()
    report = run(files, test_root, arguments)
    print(*report.summary(), *report.ranking(arguments.causes, arguments.examples, 200), sep="\n")
    if arguments.details:
        lines = [*report.summary(), *report.ranking(None, None, 4000), ""]
        arguments.details.write_text("\n".join(lines))
    if not report.compared:
        raise Stop("no statement could be compared")
    if report.kinds[Kind.CRASH]:
        raise Stop("our server crashed")
    if report.agreement() < arguments.at_least:
        raise Stop(f"{report.agreement():.2f}% agree, and {arguments.at_least}% must")


run_main(main)
