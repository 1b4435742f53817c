# SPDX-License-Identifier: GPL-2.0-only
"""The alert rules and the dashboard's queries, in Prometheus and with a live exporter."""

import json
import shutil
import subprocess

import pytest
from binlogs import CARRYING, run, start_with_rows, wait_for
from installed import free_port, succeed
from monitoring import RULES, alert_names, metric_names, panel_queries

PROGRAMS = "prometheus", "promtool", "prometheus-mysqld-exporter"
pytestmark = pytest.mark.skipif(
    not all(map(shutil.which, PROGRAMS)),
    reason="NOT TESTED: this needs Prometheus and the exporter, which scripts/test --full installs",
)

# In promtool's notation, for two hours at one sample a minute.
STILL, SLOW, FAST, FASTER = "0+0x120", "0+60x120", "0+6000x120", "0+9000x120"
HEALTHY = {
    **dict.fromkeys(metric_names(), STILL),
    "mysql_global_variables_innodb_prefetch_pages": "1024+0x120",
    "mysql_global_status_uptime": SLOW,
    "mysql_global_status_innodb_prefetch_pages_requested": FASTER,
    "mysql_global_status_innodb_prefetch_pages_evicted": SLOW,
    "mysql_global_status_innodb_prefetch_pages_unreached": SLOW,
    "mysql_global_status_binlog_in_redo_fallbacks_ddl": FAST,
    "mysql_global_status_innodb_checkpoint_max_age": "1000+0x120",
    "mysql_global_status_innodb_checkpoint_age": "500+0x120",
    "mysql_global_status_innodb_lsn_current": FAST,
}
# The alert, the minute at which to look, and what differs from a healthy server.
TROUBLES = [
    (None, 100, {}),
    (None, 100, {"innodb_checkpoint_age": "900+0x120", "innodb_lsn_current": STILL}),
    (None, 100, {"binlog_in_redo_bytes_restored": "700+0x120"}),
    ("OutriderCommitsNotCarried", 30, {"binlog_in_redo_fallbacks_settings": SLOW}),
    ("OutriderCommitsNotCarried", 30, {"binlog_in_redo_fallbacks_volume": SLOW}),
    ("OutriderBinlogSyncBehind", 30, {"binlog_in_redo_fallbacks_backlog": SLOW}),
    ("OutriderBinlogDiskFull", 3, {"binlog_in_redo_fallbacks_space": SLOW}),
    ("OutriderRedoLogNearlyFull", 30, {"innodb_checkpoint_age": "900+0x120"}),
    ("OutriderRecoveredFromCrash", 3, {"binlog_in_redo_bytes_restored": "700+0x120"}),
    ("OutriderPrefetchOff", 70, {"innodb_prefetch_pages": STILL}),
    ("OutriderPrefetchEvicted", 30, {"innodb_prefetch_pages_evicted": FAST}),
    ("OutriderPrefetchWasted", 40, {"innodb_prefetch_pages_unreached": FAST}),
    ("OutriderStaleRowCounts", 70, {"innodb_range_row_counts_corrected": SLOW}),
    ("OutriderReplacedByStock", 30, {"innodb_prefetch_pages_requested": "0+0x10 stale"}),
]


def test_every_alert_has_a_case():
    assert {alert for alert, _, _ in TROUBLES if alert} == set(alert_names())


@pytest.mark.parametrize(("alert", "minute", "changes"), TROUBLES)
def test_a_trouble_fires_its_alert_and_no_other(tmp_path, alert, minute, changes):
    series = [
        {"series": f'{name}{{instance="db"}}', "values": changes.get(name.split("_", 3)[3], values)}
        for name, values in HEALTHY.items()
    ]
    firing = {
        "expr": 'count by (alertname) (ALERTS{alertstate="firing", instance="db"})',
        "eval_time": f"{minute}m",
        "exp_samples": [{"labels": f'{{alertname="{alert}"}}', "value": 1}] if alert else [],
    }
    case = {"interval": "1m", "input_series": series, "promql_expr_test": [firing]}
    file = tmp_path / "case.json"
    file.write_text(json.dumps({"rule_files": [str(RULES)], "tests": [case]}))
    succeed("promtool", "test", "rules", file)


def test_the_rules_and_the_panels_work_on_a_live_server(new_server, tmp_path, cleanup):
    def launch(*command, **options):
        process = cleanup.enter_context(subprocess.Popen(command, **options))
        cleanup.callback(process.kill)

    def query(expression):
        result = run("promtool", "query", "instant", "-o", "json", f"http://{web}", expression)
        return json.loads(result.stdout) if result.returncode == 0 else []

    def raised():
        return {sample["metric"]["alertname"] for sample in query("ALERTS")}

    server = new_server()
    sql = start_with_rows(server, CARRYING)
    exporter, web = (f"127.0.0.1:{free_port()}" for _ in range(2))
    launch(
        *("prometheus-mysqld-exporter", f"--web.listen-address={exporter}"),
        env={"DATA_SOURCE_NAME": f"root@unix({server.socket})/"},
    )
    settings = {
        "global": {"scrape_interval": "1s", "evaluation_interval": "1s"},
        "rule_files": [str(RULES)],
        "scrape_configs": [{"job_name": "mysql", "static_configs": [{"targets": [exporter]}]}],
    }
    file = tmp_path / "prometheus.json"
    file.write_text(json.dumps(settings))
    succeed("promtool", "check", "config", "--lint-fatal", file)
    launch(
        *("prometheus", f"--config.file={file}", f"--web.listen-address={web}"),
        f"--storage.tsdb.path={tmp_path / 'samples'}",
    )

    wait_for(lambda: query("rate(mysql_global_status_uptime[5m])"))
    assert [name for name in metric_names() if not query(name)] == []
    for expression in panel_queries():
        filled = expression.replace("$instance", exporter).replace("$__rate_interval", "5m")
        assert len(query(filled)) == 1, expression
    assert raised() == set()

    sql("SET GLOBAL sync_binlog = 0, GLOBAL innodb_prefetch_pages = 0")
    sql("INSERT INTO t VALUES (-1, '')")
    wait_for(lambda: raised() == {"OutriderCommitsNotCarried", "OutriderPrefetchOff"})
