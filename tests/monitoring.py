# SPDX-License-Identifier: GPL-2.0-only
"""What the tests of the alert rules and the dashboard share."""

import json
import re

from lib.command import REPOSITORY

RULES = REPOSITORY / "support-files" / "outrider-alerts.yml"
DASHBOARD = REPOSITORY / "support-files" / "outrider-dashboard.json"


def alert_names():
    return re.findall(r"- alert: (\w+)", RULES.read_text())


def metric_names():
    return set(re.findall(r"\bmysql_\w+", RULES.read_text() + DASHBOARD.read_text()))


def panel_queries():
    panels = json.loads(DASHBOARD.read_text())["panels"]
    return [target["expr"] for panel in panels for target in panel["targets"]]
