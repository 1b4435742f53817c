# SPDX-License-Identifier: GPL-2.0-only
"""A semi-synchronous primary does not depend on hearing from a replica that it has dropped."""

import struct
import time

import pymysql
from binlogs import DURABLE, wait_for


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
