# SPDX-License-Identifier: GPL-2.0-only
"""The last step of an online schema change, statement by statement as gh-ost does it."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack

import pymysql
import pytest
from binlogs import wait_for

SWAP = "RENAME TABLE orders TO _orders_del, _orders_gho TO orders"


class CutOver:
    """A writer waits for the locked table, and something holds the copy as purge does."""

    def __init__(self, server, threads):
        self.server, self.threads = server, threads
        self.sql = server.start(["--mysql-compat=5.7"])
        self.locker, self.holder = server.connect(), server.connect()
        for table in ("orders", "_orders_gho", "_orders_del"):
            self.sql(f"CREATE TABLE {table} (id INT KEY) COMMENT '{table}'")
        self.holder("BEGIN")
        self.holder("SELECT * FROM _orders_gho")

    def lock(self):
        self.locker("LOCK TABLES orders WRITE, _orders_del WRITE")
        self.insert = self.queue("INSERT INTO orders VALUES (1)")

    def queue(self, statement):
        """Returns once it waits for a lock."""
        waiting = "SELECT 1 FROM information_schema.processlist WHERE info = %s AND state LIKE %s"
        session = self.server.connect()
        session("SET lock_wait_timeout = 60")
        future = self.threads.submit(session, statement)
        wait_for(lambda: self.sql(waiting, statement, "Waiting for % lock"))
        return future

    def unlock(self):
        self.locker("DROP TABLE _orders_del")
        self.locker("UNLOCK TABLES")

    def require_row_in(self, original_name):
        self.insert.result()
        assert f"'{original_name}'" in self.sql("SHOW CREATE TABLE orders")[0][1]
        assert self.sql("SELECT id FROM orders") == ((1,),)


@pytest.fixture
def cut_over(new_server):
    server = new_server()
    # Stopping the server ends the statements that still wait after a failure.
    with ThreadPoolExecutor(3) as threads, ExitStack() as cleanup:
        cleanup.callback(server.stop)
        yield CutOver(server, threads)


def test_a_waiting_write_goes_to_the_new_table(cut_over):
    cut_over.lock()
    swap = cut_over.queue(SWAP)
    cut_over.unlock()
    # Time for the writer to slip through, if it can.
    wait([cut_over.insert], timeout=0.5)
    cut_over.holder("COMMIT")
    swap.result()
    cut_over.require_row_in("_orders_gho")


def test_a_backup_that_blocks_ddl_meanwhile_lets_no_write_pass(cut_over):
    backup = cut_over.server.connect()
    backup("BACKUP STAGE START")
    cut_over.lock()
    swap = cut_over.queue(SWAP)
    blocked = cut_over.threads.submit(backup, "BACKUP STAGE BLOCK_DDL")
    wait_for(lambda: "Waiting for backup lock" in str(cut_over.sql("SHOW PROCESSLIST")))
    cut_over.unlock()
    cut_over.holder("COMMIT")
    blocked.result()
    cut_over.insert.result()
    backup("BACKUP STAGE END")
    swap.result()
    cut_over.require_row_in("_orders_gho")


def test_a_waiting_alter_database_lets_no_write_pass(cut_over):
    cut_over.lock()
    alter = cut_over.queue("ALTER DATABASE test CHARSET utf8mb4")
    swap = cut_over.queue(SWAP)
    cut_over.unlock()
    wait([cut_over.insert], timeout=0.5)
    cut_over.holder("COMMIT")
    alter.result()
    swap.result()
    cut_over.require_row_in("_orders_gho")


def test_nothing_is_swapped_if_the_tool_dies(cut_over):
    cut_over.lock()
    swap = cut_over.queue(SWAP)
    cut_over.locker.connection.close()
    cut_over.holder("COMMIT")
    with pytest.raises(pymysql.MySQLError, match="'_orders_del' already exists"):
        swap.result()
    cut_over.require_row_in("orders")


def test_writers_go_on_after_the_swap_gives_up(cut_over):
    cut_over.lock()
    swap = cut_over.queue(f"SET STATEMENT lock_wait_timeout = 3 FOR {SWAP}")
    cut_over.unlock()
    with pytest.raises(pymysql.MySQLError, match="Lock wait timeout"):
        swap.result()
    cut_over.require_row_in("orders")
