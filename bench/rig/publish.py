# SPDX-License-Identifier: GPL-2.0-only
"""Keeps results in bench/results, and generates the pages' tables from there."""

import re

from lib.command import REPOSITORY, Stop, say

from . import tables
from .results import Results

PAGES = [REPOSITORY / "BUILD-PERF.md", REPOSITORY / "README.md"]
KEPT = REPOSITORY / "bench" / "results"
_BLOCK = re.compile(r"(?ms)^(<!-- ([\d.]+) ([\w-]+) -->\n).*?^(<!-- end -->)")


def kept_results(series: str) -> Results:
    return Results.load(KEPT / f"{series}.json")


def regenerated(page: str) -> str:
    """Fills each block between <!-- SERIES TABLE --> and <!-- end -->."""

    def fill(block: re.Match[str]) -> str:
        opening, series, name, closing = block.groups()
        results = kept_results(series)
        machine = "MariaDB {upstream}; {processor}, {memory}; {system}; {compiler}."
        blocks = tables.render_all(results)
        if results.machine:
            blocks["machine"] = machine.format_map(results.machine)
        return f"{opening}\n{blocks.get(name, 'Not measured.')}\n\n{closing}"

    return _BLOCK.sub(fill, page)


def publish(new: Results) -> None:
    if not new.results:
        raise Stop("there are no results to publish; run the benchmark first")
    series = ".".join(new.machine["upstream"].split(".")[:2])
    kept = kept_results(series)
    if {**kept.machine, "upstream": new.machine["upstream"]} != new.machine:
        say(f"the page names one machine, so {series} now has only these results")
        kept = Results(new.machine)
    elif kept.machine != new.machine:
        kept.move_to(new.machine["upstream"])
    for result in new.results:
        # Runs with --mysqld are experiments.
        if "Options" not in result.case:
            kept.put(result)
    KEPT.mkdir(exist_ok=True)
    kept.save(KEPT / f"{series}.json")
    for page in PAGES:
        page.write_text(regenerated(page.read_text()))
