# SPDX-License-Identifier: GPL-2.0-only
"""Replication from a 5.7 primary, by file and position."""

import time

from rig.replication import status

PRIMARY = ["--log-bin=bin", "--server-id=1"]


def start_primary(site, *options):
    site.mysql.listen_on_loopback()
    sql = site.start_mysql(*PRIMARY, *options)
    sql("GRANT REPLICATION SLAVE ON *.* TO replica@'127.0.0.1' IDENTIFIED BY 'pw'")
    return sql


def attach(replica, site, primary, server=None):
    replica(
        "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %s, MASTER_USER = 'replica',"
        " MASTER_PASSWORD = 'pw', MASTER_LOG_FILE = %s, MASTER_LOG_POS = %s",
        (server or site.mysql).port,
        *primary("SHOW MASTER STATUS")[0][:2],
    )
    replica("START SLAVE")


def catch_up(replica, primary):
    position = primary("SHOW MASTER STATUS")[0][:2]
    deadline = time.monotonic() + 600
    while (waited := replica.value("SELECT MASTER_POS_WAIT(%s, %s, 1)", *position)) == -1:
        state = status(replica)
        assert state["Slave_IO_Running"] != "No" and time.monotonic() < deadline, state
    assert waited is not None, status(replica)["Last_SQL_Error"]
