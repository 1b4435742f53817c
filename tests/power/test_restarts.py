# SPDX-License-Identifier: GPL-2.0-only
"""The rig's control of a server's life and of a replica."""

import pymysql
import pytest
from powercut.machine import SMALL_SERVER

from lib.command import Stop
from rig import replication
from rig.server import LOOPBACK


@pytest.fixture
def pair(new_server):
    primary = new_server(*SMALL_SERVER, "--log-bin=binlog", "--server-id=1")
    primary.listen_on_loopback()
    sql = primary.start()
    replica = new_server(*SMALL_SERVER, "--server-id=2", name="replica").start()
    replication.attach(replica, primary)
    sql("CREATE TABLE t (id INT PRIMARY KEY)")
    return primary, sql, replica


def test_a_replica_follows_across_a_kill_and_an_exit(pair):
    primary, sql, replica = pair
    sql("INSERT INTO t VALUES (1)")
    primary.kill()
    sql = primary.start()
    sql("INSERT INTO t VALUES (2)")
    sql("SHUTDOWN")
    assert primary.wait_for_exit() == 0
    sql = primary.start()
    replication.reconnect(replica)
    replication.catch_up(replica, sql)
    assert replica("SELECT id FROM t") == ((1,), (2,))

    with pytest.raises(pymysql.OperationalError, match="Access denied"):
        pymysql.connect(host=LOOPBACK, port=primary.port, user="root")


def test_a_stopped_replica_is_reported(pair):
    _, sql, replica = pair
    replication.catch_up(replica, sql)
    replica("INSERT INTO t VALUES (1)")
    sql("INSERT INTO t VALUES (1)")
    with pytest.raises(Stop, match="SQL error 1062"):
        replication.catch_up(replica, sql)
