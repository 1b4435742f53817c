# SPDX-License-Identifier: GPL-2.0-only
"""The benchmark's arithmetic and files. Nothing here is timed."""

import re
from xml.etree import ElementTree

import pytest

from lib.command import Stop
from rig import charts, headline, publish, tables
from rig.context import Context
from rig.figures import gain
from rig.results import Result, Results

NEWER = b'{"version": 3, "machine": {}, "results": []}'


def result(table, figure, stock, ours, **case):
    return Result(table, case, {"stock": {figure: stock}, "Outrider": {figure: ours}})


def with_fewer_samples(results, wanted):
    return [
        (x.table, x.case)
        for x in results
        if any(len(next(iter(figures.values()))) < wanted for figures in x.servers.values())
    ]


@pytest.mark.parametrize("path", publish.PAGES, ids=lambda path: path.name)
def test_the_page_shows_the_kept_results(path):
    page = path.read_text()
    least = {"BUILD-PERF.md": 11, "README.md": 1}[path.name]
    assert page.count("<!-- end -->") >= least and "Not measured" not in page
    assert publish.regenerated(page) == page, "run bench/run --publish; do not edit its tables"


def labels_and_points(chart):
    drawing = ElementTree.parse(chart)
    labels = [text.text for text in drawing.iterfind(".//{*}text")]
    return labels, [float(point.get("x")) for point in drawing.iterfind(".//{*}use")]


def test_the_charts_show_the_kept_results(tmp_path):
    charts.draw_all(tmp_path)
    kept = sorted(charts.FOLDER.iterdir())
    assert kept and [x.name for x in kept] == sorted(x.name for x in tmp_path.iterdir())
    for chart in kept:
        labels, points = labels_and_points(tmp_path / chart.name)
        expected = labels, pytest.approx(points, abs=0.1)
        assert labels_and_points(chart) == expected, f"run bench/run --publish for {chart.name}"


@pytest.mark.parametrize("series", ["10.11", "11.8"])
def test_a_kept_result_has_three_samples(series):
    kept = publish.kept_results(series).results
    assert kept and not with_fewer_samples(kept, 3)


@pytest.mark.parametrize("series", ["10.11", "11.8"])
def test_a_kept_result_names_the_commit_that_it_measured(series):
    commits = {x.commit for x in publish.kept_results(series).results}
    assert commits and all(re.fullmatch("[0-9a-f]{7,}", x) for x in commits), commits


@pytest.mark.parametrize("disk", headline.DISKS)
def test_a_figure_in_the_readme_has_five_samples(disk):
    kept = publish.kept_results("10.11")
    for line in headline.LINES:
        shown = line.results(kept, disk)
        assert shown and not with_fewer_samples(shown, 5), "measure it with --repeats 5"


def test_the_readme_compares_the_disks_on_the_same_work():
    gains = {"cloud": {"scan": 30, "join": 8, "dump": 4, "extra": 99}}
    gains["native"] = {"scan": 3, "join": 2, "dump": 0.8}
    results = [
        result("reads", "seconds", [ratio], [1], Workload=name, Disk=disk)
        for disk, ratios in gains.items()
        for name, ratio in ratios.items()
    ]
    assert [list(row.values())[1:] for row in headline.rows(Results({}, results))] == [
        ["8.0x (4.0x to 30x)", "2.0x (0.8x to 3.0x)"],
        ["30x", "3.0x"],
    ]


def test_a_gain_is_above_one_and_drift_cancels():
    assert gain(result("", "rate", [10, 20], [20, 40]), "Outrider").as_ratio() == "2.00x ±0%"
    assert gain(result("", "seconds", [9, 11], [1, 1]), "Outrider").as_ratio() == "10.0x ±10%"
    assert gain(result("", "instructions", [98], [100]), "Outrider").as_ratio() == "0.98x"


def test_a_row_of_the_family_gathers_its_cases():
    case = {"Workload": "insert", "Data": "cached"}
    results = [result("sysbench", "rate", [100], [x], **case, Clients=str(x)) for x in (1, 200)]
    results.append(result("sysbench-instructions", "instructions", [99], [100], **case))
    table = tables.render_all(Results({}, results))["sysbench-cached"]
    assert table.splitlines()[2:] == ["| insert | 100 | 0.01x | 2.00x | 0.990 |"]


def test_beside_a_scan_both_rates_are_shown():
    both = Result("beside-scan", {"Disk": "array", "Neighbour": "commits"})
    both.add("stock", rate=500, scan_rate=1000)
    both.add("Outrider", rate=490, scan_rate=2500)
    table = tables.render_all(Results({}, [both]))["beside-scan"]
    assert table.endswith("| array | commits | 500 / 490 | 0.98x | 1,000 / 2,500 | 2.50x |")


def test_measuring_again_replaces_only_that_case(tmp_path):
    kept = Results({"upstream": "10.11.1"})
    for disk, rate in ("cloud", 1), ("array", 2), ("cloud", 3):
        kept.put(result("commit", "rate", [1], [rate], Disk=disk))
    kept.save(tmp_path / "results.json")
    loaded = Results.load(tmp_path / "results.json")
    assert [gain(x, "Outrider").value for x in loaded.results] == [3, 2]


def test_a_result_is_kept_with_the_commit_that_it_measured(tmp_path):
    output = tmp_path / "results.json"
    context = Context(tmp_path, tmp_path, output, 1, [], None, {}, [], commit="abc1234")
    context.record(result("commit", "rate", [1], [2], Disk="cloud"))
    assert tables.render_all(Results.load(output))["commits"].endswith("| abc1234 |  | `commit` |")


def test_a_new_release_keeps_the_figures_of_this_machine_only(tmp_path, monkeypatch):
    monkeypatch.setattr(publish, "KEPT", tmp_path)
    path = tmp_path / "page.md"
    monkeypatch.setattr(publish, "PAGES", [path])
    path.write_text("<!-- 10.11 commits -->\n<!-- end -->")

    def page_after(table, **machine):
        described = {"processor": "2 cores", "memory": "", "system": "", "compiler": "", **machine}
        publish.publish(Results(described, [result(table, "rate", [1], [2])]))
        return path.read_text()

    page_after("commit", upstream="10.11.1")
    page = page_after("first-lap", upstream="10.11.2")
    assert "| 10.11.1 | `commit` |" in page and "| 10.11.2 | `first-lap` |" in page
    assert "`commit`" not in page_after("first-lap", upstream="10.11.2", processor="4 cores")


def test_a_query_that_stock_did_not_finish_gives_a_lower_bound():
    stopped = result("tpch", "seconds", [120], [30], Workload="Q15", Disk="cloud")
    stopped.add("stock", stopped=1)
    finished = result("tpch", "seconds", [9], [1], Workload="Q16", Disk="cloud")
    assert tables.render_all(Results({}, [stopped, finished]))["tpch"].splitlines()[2:] == [
        "| Q15 | over 120.00 s | 30.00 s | over 4.00x |",
        "| Q16 | 9.00 s | 1.00 s | 9.0x |",
        "| Geometric mean |  |  | over 6.00x |",
    ]


def test_results_of_version_1_are_read(tmp_path):
    (tmp_path / "results.json").write_bytes(
        b'{"version": 1, "machine": {"upstream": "10.11.1"}, "results": [{"table": "commit",'
        b' "case": {"Disk": "cloud"}, "servers": {"stock": {"rate": [2.0, 3.0]}}}]}'
    )
    assert Results.load(tmp_path / "results.json") == Results(
        {"upstream": "10.11.1"}, [Result("commit", {"Disk": "cloud"}, {"stock": {"rate": [2, 3]}})]
    )


@pytest.mark.parametrize("content", [b"", b"\xff", b"[]", NEWER, b'{"version": 1}'])
def test_a_foreign_file_is_refused(tmp_path, content):
    (tmp_path / "results.json").write_bytes(content)
    with pytest.raises(Stop, match="results.json"):
        Results.load(tmp_path / "results.json")
