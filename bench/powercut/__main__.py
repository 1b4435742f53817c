# SPDX-License-Identifier: GPL-2.0-only
"""Cuts the power under a loaded server, and checks what it recovers. See docs/power-cuts.md."""

import argparse
import multiprocessing
import signal
import sys
import tempfile
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path

from lib.command import Stop, run_main
from rig import disks
from rig.server import VARIANTS, Server

from . import chain, topology
from .configuration import (
    CHOICES,
    INGREDIENTS,
    SETTINGS,
    Configuration,
    chains,
    ingredients_without,
)
from .machine import Setup


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="scripts/power-cuts", description=__doc__)
    parser.add_argument("--cuts", type=int, default=20, help="default: 20")
    parser.add_argument("--seed", type=int, default=0, help="of the first cut; default: 0")
    parser.add_argument("--jobs", type=int, default=1, help="machines at once; default: 1")
    parser.add_argument("--variant", choices=VARIANTS, default="release")
    parser.add_argument(
        "--mysqld", action="append", default=[], metavar="OPTION", help="for the primary"
    )
    parser.add_argument(
        "--gtids", choices=topology.ROLES, help="cut that member of a topology with MySQL 5.7"
    )
    for name, choices in [*CHOICES.items(), *SETTINGS.items()]:
        parser.add_argument(
            f"--{name.replace('_', '-')}", choices=list(choices), help="default: by seed"
        )
    parser.add_argument(
        "--without", action="append", default=[], choices=INGREDIENTS, help="may be repeated"
    )
    parser.add_argument(
        "--keep", type=Path, metavar="FOLDER", help="for failures' logs; default: build/power-cuts"
    )
    parser.add_argument("--build-dir", type=Path, required=True, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.cuts < 1 or arguments.jobs < 1:
        parser.error("--cuts and --jobs must be at least 1")
    if not 0 <= arguments.seed < 2**60:
        parser.error("--seed must be between 0 and 2^60")
    return arguments


def configuration_of(seeds: list[int], arguments: argparse.Namespace) -> Configuration:
    pinned = {name: value for name in [*CHOICES, *SETTINGS] if (value := getattr(arguments, name))}
    if arguments.gtids:
        pinned |= {"tables": "dynamic", "layout": "together"}
        pinned |= {"encryption": "off", "semi_sync": "off"}
    return Configuration.of(seeds[0], pinned)


def run_chain(
    setup: Setup,
    template: Server | topology.Templates,
    arguments: argparse.Namespace,
    seeds: list[int],
) -> list[chain.Outcome]:
    outcomes = []
    ingredients = ingredients_without(arguments.without)
    keep = arguments.keep or setup.build_dir / "power-cuts"
    configuration = configuration_of(seeds, arguments)
    if isinstance(template, Server):
        cuts = chain.run(setup, template, configuration, ingredients, seeds, keep)
    else:
        cuts = topology.run(setup, template, configuration, arguments.gtids, seeds, keep)
    with closing(cuts):
        for outcome in cuts:
            print(f"{outcome}\n", end="", flush=True)
            outcomes.append(outcome)
    return outcomes


def unwind_on_termination() -> None:
    def unwind(number: int, _: object) -> None:
        # A second signal must not interrupt the unmounting.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        # Not SIG_IGN, which the programs that are still to start would inherit.
        signal.signal(signal.SIGTERM, lambda *_: None)
        sys.exit(128 + number)

    signal.signal(signal.SIGINT, unwind)
    signal.signal(signal.SIGTERM, unwind)


def prepare_worker() -> None:
    unwind_on_termination()
    # Ctrl-C reaches a worker as the pool's SIGTERM.
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def print_coverage(outcomes: list[chain.Outcome]) -> None:
    done = sum((outcome.statements for outcome in outcomes), Counter[str]())
    cut = Counter(step.ingredient for outcome in outcomes for step in outcome.in_flight)
    for name in sorted(done | cut):
        print(f"{name:16} {done[name]:7} acknowledged {cut[name]:5} in flight at a cut")
    notes = Counter(n for o in outcomes for n in [*o.configuration.unusual_settings(), *o.notes])
    for note, count in sorted(notes.items()):
        print(f"{count:5} cuts with {note}")


def main() -> None:
    arguments = parse_arguments()
    unwind_on_termination()
    work = chains(arguments.seed, arguments.cuts)
    for file_system in {configuration_of(seeds, arguments).file_system for seeds in work}:
        if reason := disks.missing_prerequisite(file_system):
            raise Stop(reason)

    build_dir = arguments.build_dir.resolve()
    simdisk = build_dir / "tools" / "disk" / "simdisk"
    with tempfile.TemporaryDirectory(prefix="power-cuts-") as scratch:
        setup = Setup(build_dir, arguments.variant, simdisk, Path(scratch), arguments.mysqld)
        template = topology.Templates.create(setup) if arguments.gtids else setup.create_template()
        job = partial(run_chain, setup, template, arguments)
        with multiprocessing.Pool(arguments.jobs, prepare_worker) as pool:
            outcomes = [outcome for some in pool.imap_unordered(job, work) for outcome in some]

    print_coverage(outcomes)
    failed = sorted(outcome.seed for outcome in outcomes if outcome.faults)
    commits = sum(outcome.acknowledged for outcome in outcomes)
    print(f"{len(outcomes)} cuts, {len(failed)} failed, {commits} acknowledged commits", flush=True)
    if failed:
        kinds = Counter(kind for o in outcomes for kind in {fault.kind for fault in o.faults})
        counts = ", ".join(f"{kind} {count}" for kind, count in kinds.most_common())
        raise Stop(f"FAILED ({counts}): seeds {' '.join(map(str, failed))}")


run_main(main)
