# SPDX-License-Identifier: GPL-2.0-only
"""Servers that replicate by MySQL's GTIDs, whichever of them is MySQL, and work for them."""

import itertools
import json
import random
import threading
import time
from collections.abc import Callable
from typing import Any

import pymysql
from pymysql.cursors import DictCursor

from lib.command import Stop

from .server import LOOPBACK, Rows, Server, Session

GTIDS = ("--gtid-mode=ON", "--enforce-gtid-consistency", "--log-bin=bin", "--log-slave-updates")
PRODUCTION_REPLICA = (
    "--master-info-repository=TABLE",
    "--relay-log-info-repository=TABLE",
    "--relay-log=relay",
    "--relay-log-recovery",
    "--slave-parallel-type=LOGICAL_CLOCK",
    "--slave-parallel-workers=4",
)
_LOST_CONNECTION = {1053, 1927, 2003, 2006, 2013}
# After so many the clients slow down, or a slow replica or tool would never catch up.
_UNWATCHED_COMMITS = 500


def _in_own_words(sql: Session, statement: str) -> str:
    """MySQL 8.4 has renamed every part of replication."""
    if sql.value("SELECT VERSION()").startswith(("5.", "1")):
        return statement
    statement = statement.replace("CHANGE MASTER", "CHANGE REPLICATION SOURCE")
    return statement.replace("MASTER_", "SOURCE_").replace("SLAVE", "REPLICA")


def admit_replicas(sql: Session) -> None:
    """Adds no GTID, so each server needs its own call."""
    sql("SET sql_log_bin = 0")
    sql("CREATE USER IF NOT EXISTS replica@%s IDENTIFIED BY 'pw'", LOOPBACK)
    sql("GRANT REPLICATION SLAVE, REPLICATION CLIENT, SELECT ON *.* TO replica@%s", LOOPBACK)
    sql("SET sql_log_bin = 1")


def follow(replica: Session, primary: Server, start: str = "START SLAVE") -> None:
    change = (
        "CHANGE MASTER TO MASTER_HOST = %s, MASTER_PORT = %s, MASTER_USER = 'replica',"
        " MASTER_PASSWORD = 'pw', MASTER_AUTO_POSITION = 1, MASTER_CONNECT_RETRY = 1"
    )
    replica(_in_own_words(replica, "STOP SLAVE"))
    replica(_in_own_words(replica, change), LOOPBACK, primary.port)
    replica(_in_own_words(replica, start))


def status(replica: Session) -> dict[str, Any]:
    with replica.connection.cursor(DictCursor) as cursor:
        cursor.execute(_in_own_words(replica, "SHOW SLAVE STATUS"))
        row = cursor.fetchall()[0]
    return {k.replace("Replica_", "Slave_").replace("Source_", "Master_"): row[k] for k in row}


def executed(sql: Session) -> str:
    return str(sql.value("SELECT @@GLOBAL.gtid_executed"))


def catch_up(replica: Session, primary: Session, seconds: float = 120) -> None:
    """Fails as soon as replication stops."""
    wanted, deadline = executed(primary), time.monotonic() + seconds
    while replica.value("SELECT WAIT_FOR_EXECUTED_GTID_SET(%s, 1)", wanted):
        state = status(replica)
        has_stopped = "No" in (state["Slave_IO_Running"], state["Slave_SQL_Running"])
        if has_stopped or time.monotonic() > deadline:
            raise Stop(
                f"the replica is stuck at {executed(replica)!r}, and the primary at {wanted!r}:"
                f" {state['Last_IO_Error']} {state['Last_SQL_Error']}"
            )


def contents(sql: Session) -> dict[str, Rows]:
    """The rows and the indexes of the database `test`, and the prepared transactions."""
    found: dict[str, Rows] = {"XA RECOVER": tuple(sorted(row[3:] for row in sql("XA RECOVER")))}
    for (table,) in sql("SHOW TABLES FROM test"):
        found[table] = tuple(sorted(sql(f"SELECT * FROM test.`{table}`"), key=repr))
        indexes = sql(f"SHOW INDEX FROM test.`{table}`")
        found[f"indexes of {table}"] = tuple(sorted((row[2], row[4]) for row in indexes))
    return found


def require_same(replica: Session, primary: Session) -> None:
    catch_up(replica, primary)
    if executed(replica) != executed(primary):
        raise Stop(f"the replica has {executed(replica)!r}, the primary {executed(primary)!r}")
    theirs, ours = contents(primary), contents(replica)
    if differing := [name for name in theirs | ours if theirs.get(name) != ours.get(name)]:
        name = differing[0]
        odd = set(theirs.get(name, ())) ^ set(ours.get(name, ()))
        raise Stop(f"the replica differs in {differing}, such as in {sorted(odd, key=repr)[:4]}")


class WriteLoad:
    """Nothing that it does can be applied twice, or left out, without showing in the tables."""

    def __init__(self, sql: Session, seed: int, has_only_rows: bool = False) -> None:
        self.acknowledged: set[int] = set()
        self.password = "first"
        self._seed = seed
        self._hurry_until = 0
        self._has_only_rows = has_only_rows
        self._numbers = itertools.count(1)
        self._stop = threading.Event()
        self._threads: list[threading.Thread] = []
        self._failures: list[Exception] = []
        sql("CREATE TABLE orders (id INT PRIMARY KEY, doc JSON, at DATETIME(6)) CHARSET utf8mb4")
        sql("CREATE TABLE totals (id INT PRIMARY KEY, n INT)")
        sql("INSERT INTO totals VALUES (0, 0), (1, 0), (2, 0), (3, 0), (4, 0), (5, 0)")
        sql("CREATE USER clerk@%s IDENTIFIED BY %s", LOOPBACK, self.password)

    def start(self, server: Server) -> None:
        self._stop.clear()
        self._hurry_until = len(self.acknowledged) + _UNWATCHED_COMMITS
        steps = [self._transaction] * 3 + ([] if self._has_only_rows else [self._xa, self._define])
        self._threads = [
            threading.Thread(target=self._work, args=(server.connect(), step), daemon=True)
            for step in steps
        ]
        for thread in self._threads:
            thread.start()

    def stop(self) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()
        if self._failures:
            raise Stop(f"a client failed: {self._failures[0]!r}")

    def wait_for_commits(self, count: int) -> None:
        goal, deadline = len(self.acknowledged) + count, time.monotonic() + 60
        self._hurry_until = goal + _UNWATCHED_COMMITS
        while len(self.acknowledged) < goal:
            if self._failures or time.monotonic() > deadline:
                raise Stop(f"the clients make no progress: {self._failures}")
            time.sleep(0.005)

    def settle(self, sql: Session) -> None:
        """After a crash of the server that it ran on."""
        for row in sql("XA RECOVER"):
            sql("XA COMMIT %s", row[3] if isinstance(row[3], str) else row[3].decode())
        if lost := self.acknowledged - {row[0] for row in sql("SELECT id FROM orders")}:
            raise Stop(f"acknowledged orders are lost: {sorted(lost)[:9]}")

    def _work(self, sql: Session, step: Callable[[Session, int, random.Random], None]) -> None:
        try:
            while not self._stop.wait(0.002 if len(self.acknowledged) < self._hurry_until else 0.1):
                number = next(self._numbers)
                step(sql, number, random.Random(f"{self._seed} {number}"))
            sql.connection.close()
        except pymysql.MySQLError as error:
            if error.args[0] not in _LOST_CONNECTION:
                self._failures.append(error)

    @staticmethod
    def _order(sql: Session, number: int, dice: random.Random) -> None:
        document = {"z": number, "price": dice.random(), "tags": ["é", None, dice.getrandbits(40)]}
        sql("INSERT INTO orders VALUES (%s, %s, NOW(6))", number, json.dumps(document))

    def _transaction(self, sql: Session, number: int, dice: random.Random) -> None:
        sql("BEGIN")
        self._order(sql, number, dice)
        sql("UPDATE orders SET doc = JSON_SET(doc, '$.paid', TRUE) WHERE id = %s", number)
        sql("UPDATE totals SET n = n + 1 WHERE id = %s", dice.randrange(6))
        sql("COMMIT")
        self.acknowledged.add(number)

    def _xa(self, sql: Session, number: int, dice: random.Random) -> None:
        # Applications use a name again, and recovery must not be misled by that.
        name = dice.choice(["'again'", f"'x{number}'"])
        ending = dice.choice(["COMMIT", "COMMIT", "ROLLBACK", "ONE PHASE"])
        sql(f"XA START {name}")
        self._order(sql, number, dice)
        sql(f"XA END {name}")
        if ending == "ONE PHASE":
            sql(f"XA COMMIT {name} ONE PHASE")
        else:
            sql(f"XA PREPARE {name}")
            sql(f"XA {ending} {name}")
        if ending != "ROLLBACK":
            self.acknowledged.add(number)

    def _define(self, sql: Session, number: int, dice: random.Random) -> None:
        self._stop.wait(0.03)
        if dice.random() < 0.2:
            sql("SET PASSWORD FOR clerk@%s = PASSWORD(%s)", LOOPBACK, f"pw{number}")
            self.password = f"pw{number}"
            sql(f"CREATE USER guest{number}@localhost")
            sql(f"DROP USER guest{number}@localhost")
            return
        table, other = dice.sample(["a", "b", "c"], 2)
        sql(f"CREATE TABLE IF NOT EXISTS {table} (n INT)")
        sql(f"INSERT INTO {table} VALUES ({number})")
        change = dice.choice(
            [
                f"ALTER TABLE {table} ADD INDEX (n)",
                f"TRUNCATE TABLE {table}",
                f"DROP TABLE IF EXISTS {table}, {other}",
                f"RENAME TABLE {table} TO spare, {other} TO {table}, spare TO {other}",
            ]
        )
        if "RENAME" in change:
            sql(f"CREATE TABLE IF NOT EXISTS {other} (n INT)")
        sql(change)


def reconnect(replica: Session) -> None:
    """Spares the wait for the next retry. A replica that an error stopped stays stopped."""
    if status(replica)["Slave_IO_Running"] != "No":
        for verb in "STOP", "START":
            replica(_in_own_words(replica, f"{verb} SLAVE IO_THREAD"))
