# SPDX-License-Identifier: GPL-2.0-only
"""The charts of BUILD-PERF.md."""

from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from lib.command import REPOSITORY

from .figures import gain
from .publish import kept_results
from .results import Result, Results

FOLDER = REPOSITORY / "docs" / "charts"
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "outrider", "font.size": 9}
_LOWEST_ACCEPTED = 0.98


def _bars(axes: Axes, ratios: dict[str, float], title: str) -> None:
    axes.bar_label(axes.barh(list(ratios), list(ratios.values())), fmt=" %.1fx")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.margins(x=0.1)
    axes.set_title(title)


def _reads(axes: Axes, results: Results) -> None:
    cold = results.of("reads", Disk="cloud")
    ratios = {x.case["Workload"]: gain(x, "Outrider").value for x in cold}
    ratios = {name: ratio for name, ratio in ratios.items() if "limit" not in name}
    _bars(axes, ratios, "Cold reads against stock, simulated 1 ms volume")


def _commits(axes: Axes, results: Results) -> None:
    def label(result: Result, server: str) -> str:
        return f"{server}, {result.case['Clients']} at once"

    commits = results.of("commit", Disk="cloud")
    ratios = {label(x, y): gain(x, y).value for x in commits for y in list(x.servers)[1:]}
    _bars(axes, ratios, "Commits against stock, simulated 1 ms volume")


def _family(axes: Axes, results: Results) -> None:
    for data in "cached", "4x pool":
        cases = results.of("sysbench", Data=data)
        ratios = [gain(x, "Outrider").value for x in cases]
        axes.scatter(ratios, [x.case["Workload"] for x in cases], label=data, s=16)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.axvline(_LOWEST_ACCEPTED, color="grey", linewidth=0.8, linestyle=":")
    axes.invert_yaxis()
    axes.legend()
    axes.set_title("sysbench against stock, at 1, 2 and 8 clients")


def draw_all(folder: Path = FOLDER) -> None:
    results = kept_results("10.11")
    folder.mkdir(exist_ok=True)
    for name, draw in ("reads", _reads), ("commits", _commits), ("sysbench", _family):
        with matplotlib.rc_context(_STYLE):
            chart = Figure(figsize=(7.5, 4), layout="constrained")
            draw(chart.subplots(), results)
            chart.savefig(folder / f"{name}.svg", metadata={"Date": None, "Creator": None})
