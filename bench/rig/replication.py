# SPDX-License-Identifier: GPL-2.0-only
"""A replica that follows a primary over loopback, by GTID."""

import secrets
import time
from typing import Any

from pymysql.cursors import DictCursor

from lib.command import Stop

from .server import LOOPBACK, Server, Session


def attach(replica: Session, primary: Server, threads: str = "") -> None:
    """Follows from the replica's gtid_slave_pos. The two need different server ids."""
    password = secrets.token_hex(16)
    sql = primary.connect()
    sql("SET sql_log_bin = 0")
    sql("GRANT REPLICATION SLAVE ON *.* TO replica@%s IDENTIFIED BY %s", LOOPBACK, password)
    # The account must survive a crash.
    sql("FLUSH TABLES mysql.global_priv")
    sql.connection.close()
    replica(
        "CHANGE MASTER TO MASTER_HOST = %s, MASTER_PORT = %s, MASTER_USER = 'replica',"
        " MASTER_PASSWORD = %s, MASTER_USE_GTID = slave_pos, MASTER_CONNECT_RETRY = 1",
        LOOPBACK,
        primary.port,
        password,
    )
    replica(f"START SLAVE {threads}")


def status(replica: Session) -> dict[str, Any]:
    with replica.connection.cursor(DictCursor) as cursor:
        cursor.execute("SHOW SLAVE STATUS")
        return cursor.fetchall()[0]


def reconnect(replica: Session) -> None:
    """Spares the wait for the next retry. A replica that an error stopped stays stopped."""
    if status(replica)["Slave_IO_Running"] != "No":
        # The applier runs on, or what was received but not applied would be thrown away.
        replica("STOP SLAVE IO_THREAD")
        replica("START SLAVE IO_THREAD")


def catch_up(replica: Session, primary: Session, seconds: float = 60) -> None:
    """Waits for all that the primary has logged. Fails as soon as replication stops."""
    position = primary.value("SELECT @@gtid_binlog_pos")
    deadline = time.monotonic() + seconds
    while True:
        arrived = replica.value("SELECT MASTER_GTID_WAIT(%s, 0.1)", position) == 0
        state = status(replica)
        stopped = "No" in (state["Slave_IO_Running"], state["Slave_SQL_Running"])
        if arrived and not stopped:
            return
        if stopped or time.monotonic() > deadline:
            errors = "".join(
                f"\n{thread} error {state[f'Last_{thread}_Errno']}: {state[f'Last_{thread}_Error']}"
                for thread in ("IO", "SQL")
                if state[f"Last_{thread}_Errno"]
            )
            reached = replica.value("SELECT @@gtid_slave_pos")
            raise Stop(f"the replica is stuck at {reached!r}; the primary is at {position}{errors}")
