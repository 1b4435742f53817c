# SPDX-License-Identifier: GPL-2.0-only
"""Turns results into Markdown tables."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import geometric_mean

from . import headline
from .figures import Figure, figure, gain
from .loads import IN_REDO, LOADS, PREALLOCATE
from .results import Result, Results

# Cells by their heading. A table has every heading that any of its rows has.
Row = dict[str, str]
Rows = Iterator[Row]
_TEXT_COLUMNS = {
    *("Workload", "Disk", "Table", "Server", "Gain", "Options", "Neighbour"),
    *("Commit", "Results", "Work"),
}


def _markdown(rows: list[Row]) -> str:
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    cells = [headings, *([row.get(heading, "") for heading in headings] for row in rows)]
    lines = [f"| {' | '.join(line)} |" for line in cells]
    rule = "".join("---|" if heading in _TEXT_COLUMNS else "--:|" for heading in headings)
    return "\n".join([lines[0], f"|{rule}", *lines[1:]])


def _each(table: str, cells: Callable[[Result], Row], results: Results) -> Rows:
    return ({**result.case, **cells(result)} for result in results.of(table))


def _whole(result: Result, server: str, name: str) -> str:
    return f"{figure(result, server, name).value:,.0f}"


def _gains(result: Result) -> Row:
    return {server: gain(result, server).as_ratio() for server in list(result.servers)[1:]}


def _bound(*results: Result) -> str:
    """A run of stock's that was stopped would have taken longer."""
    return "over " if any("stopped" in x.servers["stock"] for x in results) else ""


def _speed_up(result: Result) -> Row:
    return {
        "Stock": _bound(result) + figure(result, "stock", "seconds").as_time(),
        "Outrider": figure(result, "Outrider", "seconds").as_time(),
        "Speed-up": _bound(result) + gain(result, "Outrider").as_ratio(),
    }


def _read(result: Result) -> Row:
    pages = " / ".join(_whole(result, server, "pages") for server in ("stock", "Outrider"))
    return {**_speed_up(result), "Pages read, stock / ours": pages}


def _mean_gain(results: list[Result]) -> str:
    mean = geometric_mean(gain(x, "Outrider").value for x in results)
    return f"{_bound(*results)}{mean:.2f}x"


def _tpch(table: str, results: Results) -> Rows:
    """One row for each query, with the figures of all disks."""
    rows: dict[str, Row] = {}
    by_disk: dict[str, list[Result]] = {}
    for result in results.of(table):
        name, disk = result.case["Workload"], result.case["Disk"]
        cells = {f"{heading}, {disk}": cell for heading, cell in _speed_up(result).items()}
        rows.setdefault(name, {"Workload": name}).update(cells)
        by_disk.setdefault(disk, []).append(result)
    yield from rows.values()
    if by_disk:
        means = {f"Speed-up, {disk}": _mean_gain(queries) for disk, queries in by_disk.items()}
        yield {"Workload": "Geometric mean", **means}


def _tpcc(result: Result) -> Row:
    def both(name: str, digits: int) -> str:
        return " / ".join(
            f"{figure(result, x, name).value:,.{digits}f}" for x in ("stock", "Outrider")
        )

    row = {
        "stock, new orders a minute": figure(result, "stock", "rate").as_count(),
        **_gains(result),
    }
    if "lag" in result.servers["stock"]:
        return {**row, "Replica's lag in seconds, stock / ours": both("lag", 1)}
    return {**row, "History length, stock / ours": both("history", 0)}


def _times(result: Result) -> Row:
    return {"Stock": figure(result, "stock", "seconds").as_time(), **_gains(result)}


def _time_against_mysql(result: Result) -> Row:
    times = {server: figure(result, server, "seconds") for server in result.servers}
    mysql, ours = times.values()
    cells = {server: time.as_time() for server, time in times.items()}
    return {**cells, "Our time against MySQL's": f"{ours.value / mysql.value:.2f}x"}


def _reads_beside_mysql(results: Results) -> Rows:
    return ({**x.case, **_times(x)} for x in results.of("reads") if len(x.servers) > 2)


def _instructions(result: Result) -> Row:
    counts = {x: figure(result, x, "instructions").value for x in result.servers}
    cells = {server.capitalize(): f"{count / 1e6:.1f} M" for server, count in counts.items()}
    return {**cells, "Ratio": f"{gain(result, 'Outrider').value:.3f}"}


def _accuracy(result: Result) -> Row:
    def shown(*names: str) -> str:
        return " / ".join(f"{figure(result, 'Outrider', name).value:,.2f}" for name in names)

    return {
        "Mean error, stock / ours": shown("mean_stock", "mean_ours"),
        "Worst error": shown("worst_stock", "worst_ours"),
        "Worst against stock": shown("worst_ratio"),
        "Leaves an estimate": shown("leaves_stock", "leaves_ours"),
    }


def _scale(result: Result) -> Row:
    def growth(name: str, show: Callable[[Figure], str]) -> str:
        small, large = (figure(result, scale, name) for scale in result.servers)
        return f"{show(small)} → {show(large)} ({large.value / small.value:.1f}x)"

    return {
        "Pages read": growth("pages", lambda x: f"{x.value:,.0f}"),
        "Time": growth("seconds", Figure.as_time),
        "Peak memory, MiB": growth("peak_mib", lambda x: f"{x.value:,.0f}"),
    }


def _rates(result: Result) -> Row:
    baseline = next(iter(result.servers))
    return {f"{baseline}, a second": figure(result, baseline, "rate").as_count(), **_gains(result)}


def _rates_and_syncs(result: Result) -> Row:
    return {
        server: f"{_whole(result, server, 'rate')} / {figure(result, server, 'syncs').value:.2f}"
        for server in result.servers
    }


def _syncs_and_ratio(result: Result) -> Row:
    return {**_rates_and_syncs(result), "Ratio": gain(result, list(result.servers)[1]).as_ratio()}


def _gain_over_mysql(result: Result) -> Row:
    cells = {server: figure(result, server, "seconds").as_time() for server in result.servers}
    return {**cells, "Speed-up": gain(result, "Outrider").as_ratio()}


def _rates_and_redo(result: Result) -> Row:
    redo = " / ".join(_whole(result, server, "redo_bytes") for server in result.servers)
    return {**_rates(result), "Bytes of redo a commit, stock / ours": redo}


def _beside_scan(result: Result) -> Row:
    def both(rate: str) -> str:
        return " / ".join(_whole(result, server, rate) for server in result.servers)

    return {
        "A second, stock / ours": both("rate"),
        "Ratio": gain(result, "Outrider").as_ratio(),
        "Rows scanned a second": both("scan_rate"),
        "Scan's speed-up": gain(result, "Outrider", "scan_rate").as_ratio(),
    }


def _slow_commits(result: Result) -> Row:
    return {x: f"{figure(result, x, 'slow_ms').value:.1f} ms" for x in result.servers}


def _family(data: str, results: Results) -> Rows:
    rows: dict[tuple[str, ...], Row] = {}
    for result in results.of("sysbench", Data=data):
        case = {x: y for x, y in result.case.items() if x not in ("Data", "Clients")}
        row, clients = rows.setdefault(tuple(case.values()), case), result.case["Clients"]
        if clients == "1":
            row["Stock, a second"] = _whole(result, "stock", "rate")
        row[f"{clients} client{'' if clients == '1' else 's'}"] = _gains(result)["Outrider"]
    for result in results.of("sysbench-instructions", Data=data):
        case = {x: y for x, y in result.case.items() if x != "Data"}
        timed = [row for row in rows.values() if case.items() <= row.items()]
        for row in timed or [rows.setdefault(tuple(case.values()), case)]:
            row["Instructions"] = _instructions(result)["Ratio"]
    return iter(rows.values())


def _allocators(results: Results) -> Rows:
    for result in results.of("allocators"):
        for server in result.servers:
            yield {
                "Server": server,
                **result.case,
                "Transactions a second": figure(result, server, "rate").as_count(),
                "Resident before, MiB": _whole(result, server, "before_mib"),
                "Peak": _whole(result, server, "peak_mib"),
                "After": _whole(result, server, "after_mib"),
            }


def _predictions(results: Results) -> Rows:
    for result in results.of("storage-check"):
        disk = result.case["Disk"]
        scans = results.of("reads", Workload="scan", Disk=disk)
        commits = results.of("commit", Clients="1", Disk=disk)
        measured = {
            "cold_scan": [gain(x, "Outrider") for x in scans],
            "binlog_preallocate": [gain(x, PREALLOCATE.name) for x in commits],
            "binlog_in_redo": [gain(x, IN_REDO.name) for x in commits if IN_REDO.name in x.servers],
        }
        row = dict(result.case)
        for name in result.servers["predicted"]:
            gains = [figure(result, "predicted", name), *measured[name][:1]]
            row[f"`{name}`"] = " / ".join(f"{x.value:.1f}x" for x in gains)
        yield row


def _commits(results: Results) -> Rows:
    tables: dict[tuple[str, str], dict[str, None]] = {}
    for result in results.results:
        release = result.upstream or results.machine.get("upstream", "")
        tables.setdefault((result.commit, release), {})[f"`{result.table}`"] = None
    for (commit, release), names in tables.items():
        yield {"Commit": commit or "Not recorded", "MariaDB": release, "Results": ", ".join(names)}


_CELLS: dict[str, Callable[[Result], Row]] = {
    "reads": _read,
    "changes": _speed_up,
    "random-inserts": _rates,
    "json": _time_against_mysql,
    "tpcc": _tpcc,
    "tpcc-replica": _tpcc,
    "window": _times,
    "beside-scan": _beside_scan,
    "scale": _scale,
    "instructions": _instructions,
    "accuracy": _accuracy,
    **{load.name: _rates for load in LOADS},
    "group-commit": _rates_and_syncs,
    "commit-gtids": _syncs_and_ratio,
    "replica-of-mysql": _gain_over_mysql,
    "commit-rotating": _slow_commits,
    "commit-wide": _rates_and_redo,
    "handlersocket": _rates,
    "optimised": _rates,
}
_TABLES: dict[str, Callable[[Results], Rows]] = {
    **{table: partial(_each, table, cells) for table, cells in _CELLS.items()},
    "tpch": partial(_tpch, "tpch"),
    "tpch-small-pool": partial(_tpch, "tpch-small-pool"),
    "reads-beside-mysql": _reads_beside_mysql,
    "sysbench-cached": partial(_family, "cached"),
    "sysbench-4x-pool": partial(_family, "4x pool"),
    "allocators": _allocators,
    "storage-check": _predictions,
    "commits": _commits,
    "headline": headline.rows,
}


def render_all(results: Results) -> dict[str, str]:
    """Leaves out the tables that have no row."""
    tables = {name: list(rows(results)) for name, rows in _TABLES.items()}
    return {name: _markdown(rows) for name, rows in tables.items() if rows}
