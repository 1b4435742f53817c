# SPDX-License-Identifier: GPL-2.0-only
"""Keeps results in bench/results, and generates BUILD-PERF.md's tables from there."""

import re
from pathlib import Path

from lib.command import REPOSITORY, Stop, say

from . import tables
from .results import Results

PAGE = REPOSITORY / "BUILD-PERF.md"
KEPT = REPOSITORY / "bench" / "results"
_BLOCK = re.compile(r"(?ms)^(<!-- ([\d.]+) ([\w-]+) -->\n).*?^(<!-- end -->)")
_MACHINE = "MariaDB {upstream}; {processor}, {memory}; {system}; {compiler}."


def _files(series: str) -> tuple[Path, Path]:
    """Of the machine that published last, and what is left of the one before it."""
    return KEPT / f"{series}.json", KEPT / f"{series}-second-machine.json"


def kept_results(series: str) -> Results:
    first, merged = map(Results.load, _files(series))
    merged.machine = first.machine
    for result in first.results:
        merged.put(result)
    return merged


def _marked(table: str, of_first_machine: str) -> str:
    if not of_first_machine:
        return f"{table}\n\nThis table is of the second machine."
    lines = table.splitlines()
    own = {*lines[:2], *of_first_machine.splitlines()}
    return "\n".join(x if x in own else x.replace(" |", " † |", 1) for x in lines)


def _blocks(series: str) -> dict[str, str]:
    first, second = map(Results.load, _files(series))
    own = tables.render_all(first)
    rendered = tables.render_all(kept_results(series))
    blocks = {name: _marked(table, own.get(name, "")) for name, table in rendered.items()}
    if first.machine:
        blocks["machine"] = _MACHINE.format_map(first.machine)
    if second.results:
        blocks["machine"] += "\n\nRows with † have figures of a second machine: "
        blocks["machine"] += _MACHINE.format_map(second.machine)
    return blocks


def regenerated(page: str) -> str:
    """Fills each block between <!-- SERIES TABLE --> and <!-- end -->."""
    blocks = {series: _blocks(series) for series in {x[1] for x in _BLOCK.findall(page)}}

    def fill(block: re.Match[str]) -> str:
        opening, series, name, closing = block.groups()
        return f"{opening}\n{blocks[series].get(name, 'Not measured.')}\n\n{closing}"

    return _BLOCK.sub(fill, page)


def publish(new: Results) -> None:
    if not new.results:
        raise Stop("there are no results to publish; run the benchmark first")
    series = ".".join(new.machine["upstream"].split(".")[:2])
    first_file, second_file = _files(series)
    first, second = Results.load(first_file), Results.load(second_file)
    if first.machine.get("upstream") != new.machine["upstream"]:
        say(f"the page names one release, so {series} now has only these results")
        first, second = Results(new.machine), Results()
    elif second.machine == new.machine:
        first, second = second, first
    elif first.machine != new.machine:
        if second.results:
            say("the page names two machines, so the results of the oldest are dropped")
        first, second = Results(new.machine), first
    for result in new.results:
        # Runs with --mysqld are experiments.
        if "Options" not in result.case:
            first.put(result)
    cases = [(x.table, x.case) for x in first.results]
    second.results = [x for x in second.results if (x.table, x.case) not in cases]
    KEPT.mkdir(exist_ok=True)
    first.save(first_file)
    if second.results:
        second.save(second_file)
    else:
        second_file.unlink(missing_ok=True)
    PAGE.write_text(regenerated(PAGE.read_text()))
