# SPDX-License-Identifier: GPL-2.0-only
"""The views, the alert rules and the dashboard. tests/shipping has Prometheus itself."""

import re

import pymysql
import pytest
from binlogs import CARRYING, start_with_rows
from installed import succeed
from monitoring import alert_names, metric_names, panel_queries

from lib.command import REPOSITORY
from lib.listings import documented_names
from rig import dataset

PAGE = REPOSITORY / "docs" / "monitoring.md"
VIEWS = REPOSITORY / "support-files" / "outrider-sys.sql"


def load_views(server):
    succeed(*server.client("mariadb"), input=VIEWS.read_text())


def view_names():
    return re.findall(r"(?m)^VIEW (\S+)", VIEWS.read_text())


def test_every_metric_is_a_counter_or_variable_of_the_server(new_server):
    sql = new_server().start()
    exported = {
        f"mysql_global_{kind}_{name.lower()}"
        for kind in ("status", "variables")
        for name, _ in sql(f"SHOW GLOBAL {kind}")
    }
    assert metric_names() and metric_names() - exported == set()


def test_the_dashboard_has_every_kind_of_wait_and_fallback():
    wanted = [x for x in documented_names()["Counters"] if re.search("_usec|_fallbacks_", x)]
    drawn = "".join(panel_queries())
    assert wanted and [name for name in wanted if f"{name.lower()}{{" not in drawn] == []


def test_the_page_explains_every_view_and_alert():
    explained = re.findall(r"(?m)^\| `(sys\.\w+|Outrider\w+)`", PAGE.read_text())
    assert sorted(explained) == sorted(view_names() + alert_names())


def test_the_views_count_commits_and_lock_waits(new_server):
    server = new_server()
    sql = start_with_rows(server, CARRYING, rows=30)
    logged = sql("SHOW MASTER STATUS")
    for _ in range(2):
        load_views(server)
    assert sql("SHOW MASTER STATUS") == logged

    for key in -1, -2:
        sql("INSERT INTO t VALUES (%s, REPEAT('x', 20000))", key)
    ((carried, others, percent, background, saved),) = sql(
        "SELECT * FROM sys.outrider_commit_savings"
    )
    assert (carried, others, float(percent), saved) == (30, 3, 90.9, max(30 - background, 0))
    fallbacks = sql("SELECT * FROM sys.outrider_commit_fallbacks")
    assert [row[:2] for row in fallbacks] == [("size", 2), ("ddl", 1)]
    for counter in documented_names()["Counters"]:
        if reason := counter.partition("_fallbacks_")[2]:
            assert f"WHEN '{reason}' THEN" in VIEWS.read_text()

    holder = server.connect()
    holder("BEGIN")
    holder("DELETE FROM t WHERE id = 1")
    with pytest.raises(pymysql.OperationalError, match="Lock wait timeout"):
        sql("SELECT * FROM t WHERE id = 1 FOR UPDATE WAIT 1")
    locks = "SELECT waits, seconds * 1000 FROM sys.outrider_waits WHERE waits_for = 'row lock'"
    assert sql(locks) == ((1, sql.status("Innodb_row_lock_time")),)


def test_the_views_count_pages(new_server):
    server = new_server()
    with server.running() as sql:
        dataset.load(sql, rows=20_000)
        load_views(server)

    def scan(*options):
        with server.running(options) as sql:
            sql("SELECT COUNT(pad) FROM t WHERE pad <> 'x'")
            waits = "SELECT waits_for, waits FROM sys.outrider_waits WHERE work = 'query'"
            alone = dict(sql(waits))["unforeseen page"]
            assert alone == sql.status("Innodb_page_waits_query_unforeseen")
            before = sql.status("Innodb_prefetch_pages_requested")
            (savings,) = sql("SELECT * FROM sys.outrider_prefetch_savings")
            assert sql("SHOW WARNINGS") == ()
            assert before <= savings[0] <= sql.status("Innodb_prefetch_pages_requested")
            return alone, savings

    alone_before, (requested, used, avoided, _, seconds) = scan("--innodb-prefetch-pages=0")
    assert (requested, used, avoided, seconds) == (0, 0, 0, 0)
    alone, (requested, used, avoided, _, seconds) = scan()
    assert 0 <= avoided <= used <= requested and used > 0 and seconds >= 0
    assert alone < alone_before


def test_the_savings_are_those_of_the_pages_example(new_server):
    server = new_server()
    sql = server.start()
    load_views(server)
    counters = {
        "prefetch_pages_requested": 10_700,
        "prefetch_pages_unreached": 400,
        "prefetch_pages_evicted": 200,
        "prefetch_pages_ahead": 100,
        "prefetch_pages_cached": 9,
        "page_waits_query_unforeseen": 30,
        "page_waits_query_unforeseen_usec": 20_000,
        "page_waits_purge_unforeseen": 10,
        "page_waits_purge_unforeseen_usec": 20_000,
        "page_waits_query_foreseen": 500,
        "page_waits_query_foreseen_usec": 2_000_000,
    }
    assert {f"Innodb_{name}" for name in counters} <= set(documented_names()["Counters"])
    rows = " UNION ".join(f"SELECT 'innodb_{x}', {y}" for x, y in counters.items())
    sql(f"CREATE OR REPLACE VIEW sys.outrider_counters (name, value) AS {rows}")
    assert sql("SELECT * FROM sys.outrider_prefetch_savings") == ((10_700, 10_000, 9500, 1, 8),)
    assert sql("SELECT waits_for, work, waits, ms_per_wait FROM sys.outrider_waits LIMIT 1") == (
        ("foreseen page", "query", 500, 4),
    )


def test_stock_takes_a_directory_that_has_the_views(new_server, new_stock):
    server = new_server()
    with server.running():
        load_views(server)
    with new_stock(server.datadir).running() as sql:
        checked = sql(f"CHECK TABLE {', '.join(view_names())} FOR UPGRADE")
        assert [row[3] for row in checked] == ["OK"] * len(view_names())
        assert sql("SELECT * FROM sys.outrider_commit_savings") == ((None,) * 5,)
