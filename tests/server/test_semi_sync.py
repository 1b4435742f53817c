# SPDX-License-Identifier: GPL-2.0-only
"""A semi-synchronous primary waits for no replica that it has dropped, or that it keeps out."""

import struct
import time

import pymysql
from binlogs import DURABLE, in_background, wait_for


def test_a_dump_thread_ends_while_its_replica_is_silent(new_server):
    server = new_server()
    sql = server.start([*DURABLE, "--rpl-semi-sync-master-enabled"])
    silent = server.connect()
    silent("SET @rpl_semi_sync_slave = 1, @mariadb_slave_capability = 4")
    silent("SET @master_binlog_checksum = @@global.binlog_checksum")
    position, flags, server_id = 4, 0, 2
    request = struct.pack("<IHI", position, flags, server_id) + b"log.000001"
    silent.connection._execute_command(pymysql.constants.COMMAND.COM_BINLOG_DUMP, request)
    wait_for(lambda: sql.status("Rpl_semi_sync_master_clients") == 1)
    # The thread that receives acknowledgements now goes to sleep on that socket.
    time.sleep(0.5)

    sql("KILL QUERY %s", silent.connection.thread_id())
    dumps = "SELECT COUNT(*) FROM information_schema.processlist WHERE id = %s"
    wait_for(lambda: sql.value(dumps, silent.connection.thread_id()) == 0)
    assert sql.status("Rpl_semi_sync_master_clients") == 0


def test_a_replica_connects_while_commits_wait_for_it(new_server):
    primary = new_server(name="primary")
    primary.listen_on_loopback()
    # On 11.8, the replica's position is then found in the log's index of GTIDs.
    sql = primary.start([*DURABLE, "--binlog-in-redo", "--loose-binlog-gtid-index-span-min=1"])
    sql("GRANT REPLICATION SLAVE ON *.* TO replica@'127.0.0.1' IDENTIFIED BY 'pw'")
    sql("CREATE TABLE t (id INT PRIMARY KEY)")
    for row in range(10, 20):
        sql("INSERT INTO t VALUES (%s)", row)
    replica = new_server(name="replica").start(["--server-id=2", "--rpl-semi-sync-slave-enabled"])
    replica("CREATE TABLE t (id INT PRIMARY KEY)")
    replica("SET GLOBAL gtid_slave_pos = %s", sql.value("SELECT @@gtid_binlog_pos"))
    replica(
        "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %s, MASTER_USER = 'replica',"
        " MASTER_PASSWORD = 'pw', MASTER_SSL = 0, MASTER_USE_GTID = slave_pos",
        primary.port,
    )
    sql("SET GLOBAL rpl_semi_sync_master_wait_point = AFTER_SYNC")
    sql("SET GLOBAL rpl_semi_sync_master_timeout = 20000, GLOBAL rpl_semi_sync_master_enabled = 1")

    # The first waits for the replica, and the second waits for the first with the log's lock.
    commits = []
    for row in range(2):
        commits.append(in_background(primary, f"INSERT INTO t VALUES ({row})"))
        wait_for(lambda: sql.status("Rpl_semi_sync_master_wait_sessions") == 1)
    time.sleep(0.5)
    replica("START SLAVE")
    for commit in commits:
        commit.join()
    assert sql.status("Rpl_semi_sync_master_no_tx") == 0
    assert sql.status("Rpl_semi_sync_master_yes_tx") == 2
