# SPDX-License-Identifier: GPL-2.0-only
"""The rolling swap, under a write load."""

import random

import pytest
from binlogs import wait_for
from switching import login

from rig import topology
from rig.topology import WriteLoad

SEMI_SYNC = [
    "--plugin-load-add=semisync_master.so;semisync_slave.so",
    "--rpl-semi-sync-master-timeout=999999999",
]


def require_password(load, *members):
    for member in members:
        assert login(member.server, "clerk", load.password)


def test_a_replica_is_swapped_killed_promoted_and_demoted(new_member):
    dice = random.Random(1)
    first, second = new_member().on_mysql(), new_member().on_mysql()
    second.follow(first)
    load = WriteLoad(first.sql, 1)
    load.start(first.server)
    load.wait_for_commits(100)
    # A takeover refuses a prepared transaction, so MySQL stops between two of them.
    load.stop()
    topology.catch_up(second.sql, first.sql)
    second.sql("STOP SLAVE SQL_THREAD")
    load.start(first.server)
    uuid = second.uuid()

    second.on_outrider()
    assert second.uuid() == uuid
    for _ in range(4):
        load.wait_for_commits(dice.randrange(20, 200))
        second.server.kill()
        second.on_outrider()
    load.stop()
    second.require_same_as(first)
    state = second.status()
    assert (state["Master_UUID"], state["Auto_Position"]) == (first.uuid(), 1)
    assert state["Executed_Gtid_Set"] == first.executed()
    position = first.sql("SHOW MASTER STATUS")[0][1]
    wait_for(lambda: second.status()["Exec_Master_Log_Pos"] == position)
    assert second.status()["Read_Master_Log_Pos"] == position

    for primary, replica in (second, first), (first, second):
        primary.sql("STOP SLAVE")
        primary.sql("RESET SLAVE ALL")
        replica.follow(primary)
        load.start(primary.server)
        load.wait_for_commits(300)
        load.stop()
        replica.require_same_as(primary)
        require_password(load, first, second)
    assert second.uuid() in first.executed()
    assert second.sql.status("Binlog_in_redo_groups_carried") > 0


def test_a_primary_is_swapped_and_its_replicas_come_back(new_member):
    primary = new_member().on_mysql()
    current, behind = (new_member().on_mysql().follow(primary) for _ in range(2))
    behind.sql("STOP SLAVE")
    load = WriteLoad(primary.sql, 1)
    for server in "MySQL", "Outrider":
        if server == "Outrider":
            primary.on_outrider()
        load.start(primary.server)
        load.wait_for_commits(150)
        primary.sql("FLUSH BINARY LOGS")
        load.wait_for_commits(50)
        load.stop()
    current.require_same_as(primary)
    # This one needs MySQL's old logs too.
    behind.sql("START SLAVE")
    behind.require_same_as(primary)
    assert primary.executed().count(":") == 1


@pytest.mark.parametrize("sides", ["ours first", "MySQL first", "both ours"])
def test_semi_sync(new_member, new_ours, sides):
    primary = new_member().on_mysql(*SEMI_SYNC) if sides == "MySQL first" else new_ours(*SEMI_SYNC)
    replica = new_member().on_mysql(*SEMI_SYNC) if sides == "ours first" else new_ours(*SEMI_SYNC)
    replica.sql("SET GLOBAL rpl_semi_sync_slave_enabled = 1")
    primary.sql("SET GLOBAL rpl_semi_sync_master_enabled = 1")
    replica.follow(primary)
    load = WriteLoad(primary.sql, 1)
    load.start(primary.server)
    for _ in range(3):
        load.wait_for_commits(60)
        primary.sql("FLUSH BINARY LOGS")
        topology.reconnect(replica.sql)
    load.stop()
    replica.require_same_as(primary)
    assert primary.sql.status("Rpl_semi_sync_master_yes_tx") > 180
    assert primary.sql.status("Rpl_semi_sync_master_no_tx") == 0


@pytest.mark.parametrize("is_semi_sync", [False, True])
def test_mysql_84_follows(ours, mysql84, is_semi_sync):
    sql = mysql84.start(
        [
            *("--gtid-mode=ON", "--enforce-gtid-consistency", "--server-id=84"),
            *("--mysql-native-password=ON", "--character-set-server=latin1"),
            "--plugin-load-add=semisync_replica.so",
            f"--rpl-semi-sync-replica-enabled={is_semi_sync:d}",
        ]
    )
    sql("RESET BINARY LOGS AND GTIDS")
    ours.sql("SET GLOBAL rpl_semi_sync_master_timeout = 999999999")
    ours.sql(f"SET GLOBAL rpl_semi_sync_master_enabled = {is_semi_sync:d}")
    topology.follow(sql, ours.server)
    load = WriteLoad(ours.sql, 1)
    load.start(ours.server)
    load.wait_for_commits(150)
    ours.sql("FLUSH BINARY LOGS")
    load.wait_for_commits(150)
    load.stop()
    topology.require_same(sql, ours.sql)
    assert login(mysql84, "clerk", load.password)
    assert (ours.sql.status("Rpl_semi_sync_master_yes_tx") > 300) == is_semi_sync


def test_channels_are_taken_over(new_member):
    primaries = {"": new_member().on_mysql(), "Shop": new_member().on_mysql()}
    replica = new_member().on_mysql()
    for channel, primary in primaries.items():
        replica.sql(
            "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %s, MASTER_USER = 'replica',"
            " MASTER_PASSWORD = 'pw', MASTER_AUTO_POSITION = 1 FOR CHANNEL %s",
            primary.server.port,
            channel,
        )
    replica.sql("START SLAVE")
    replica.on_outrider()
    for channel, primary in primaries.items():
        primary.sql(f"CREATE TABLE t{channel} (a INT)")
        topology.catch_up(replica.sql, primary.sql)
    assert len(replica.sql("SHOW TABLES")) == 2
