# SPDX-License-Identifier: GPL-2.0-only
"""The cold changes. Each starts a server of its own, and gives the seconds that it took."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pymysql.converters import escape_string

from lib.command import Stop

from . import change_data as data
from . import replication
from .dataset import evict
from .server import Server, Session


@dataclass(frozen=True)
class Trial:
    """A fresh copy of the data, and the options that all of its starts are given."""

    server: Server
    options: Sequence[str]
    # It has logged the workload's `on_primary`.
    primary: Server | None = None
    has_dirty_pool: bool = False

    def start(self, *options: str) -> Session:
        sql = self.server.start([*self.options, *options])
        sql("SELECT 1 FROM w LIMIT 0")
        self.cool(sql, is_cold=True)
        return sql

    def cool(self, sql: Session, is_cold: bool = False) -> None:
        if not is_cold:
            evict(sql)
        if self.has_dirty_pool:
            sql("DROP TABLE IF EXISTS filler")
            data.fill_pool_with_dirty_pages(sql)


@dataclass(frozen=True)
class Change:
    name: str
    work: Callable[[Trial], float]
    on_primary: tuple[str, ...] = ()


def _timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def _wait_until(is_done: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 300
    while not is_done():
        if time.monotonic() > deadline:
            raise Stop("the server did not finish its work in five minutes")
        time.sleep(0.005)


def statements(texts: list[str], rows: int) -> Callable[[Trial], float]:
    def work(trial: Trial) -> float:
        sql = trial.start()
        changed: list[int] = []
        seconds = _timed(lambda: changed.extend(sql.change(text) for text in texts))
        if sum(changed) != rows:
            raise Stop(f"{sum(changed)} rows were changed, and not {rows}")
        return seconds

    return work


def load_data(trial: Trial) -> float:
    file = trial.server.log.with_name("rows.tsv")
    file.write_text("".join("\t".join(data.row(key)) + "\n" for key in data.absent(2000)))
    return statements([f"LOAD DATA INFILE '{escape_string(str(file))}' INTO TABLE w"], 2000)(trial)


def _begin_large_change(trial: Trial, statement: str) -> Session:
    """Leaves the transaction open."""
    sql = trial.server.start(trial.options)
    sql("BEGIN")
    sql(statement)
    return sql


_LARGE_UPDATE = data.scramble("a", "b") + data.among(data.existing(2000))


def rollback(trial: Trial) -> float:
    """A prepared transaction outlasts the restart that empties the pool."""
    with trial.server.running(trial.options) as sql:
        for statement in "XA START 'x'", _LARGE_UPDATE, "XA END 'x'", "XA PREPARE 'x'":
            sql(statement)
    sql = trial.start()
    return _timed(lambda: sql("XA ROLLBACK 'x'"))


def rollback_after_crash(trial: Trial) -> float:
    sql = _begin_large_change(trial, _LARGE_UPDATE)
    # With all pages written, recovery reads none of them for the rollback.
    other = trial.server.connect()
    other("SET GLOBAL innodb_max_dirty_pages_pct = 0, innodb_io_capacity = 20000")
    _wait_until(lambda: other.status("Innodb_checkpoint_age") < 1000)
    trial.server.kill()
    sql.connection.close()
    trial.server.start(trial.options)
    return _timed(lambda: _wait_until(lambda: "Rolled back recovered" in trial.server.log_tail()))


def purge(trial: Trial) -> float:
    sql = _begin_large_change(trial, "DELETE FROM w" + data.among(data.existing(2000)))
    reader = trial.server.connect()
    reader("START TRANSACTION WITH CONSISTENT SNAPSHOT")
    sql("COMMIT")
    trial.cool(sql)

    def let_go() -> None:
        reader("COMMIT")
        sql("SET GLOBAL innodb_max_purge_lag_wait = 0")

    return _timed(let_go)


def replica(*options: str) -> Callable[[Trial], float]:
    """The relay log is complete before the applier starts."""

    def work(trial: Trial) -> float:
        assert trial.primary
        sql, primary = trial.start("--server-id=2", *options), trial.primary.connect()
        replication.attach(sql, trial.primary, threads="IO_THREAD")
        position = primary.value("SELECT @@gtid_binlog_pos")
        _wait_until(lambda: replication.status(sql)["Gtid_IO_Pos"] == position)

        def apply() -> None:
            sql("START SLAVE SQL_THREAD")
            if sql.value("SELECT MASTER_GTID_WAIT(%s, 300)", position) != 0:
                raise Stop(f"the replica did not catch up: {replication.status(sql)}")

        return _timed(apply)

    return work


_UNSYNCED = "--innodb-flush-log-at-trx-commit=0"
_PARALLEL = "--slave-parallel-threads=8"
_ONE_ROW_UPDATES = tuple(data.scramble("a") + data.among([key]) for key in data.existing(1500))
_UPSERT = data.insert(data.existing(1000)) + " ON DUPLICATE KEY UPDATE n = n + VALUES(n)"
_THREE_COLUMNS = [data.scramble("a", "b", "c") + data.among([key]) for key in data.existing(300)]

CHANGES = [
    Change("insert", statements([data.insert(data.absent(2000))], 2000)),
    Change("load-data", load_data),
    Change("upsert", statements([_UPSERT], 2000)),
    Change("replace", statements([data.insert(data.existing(1000), "REPLACE", "new")], 2000)),
    Change("delete", statements(["DELETE FROM w" + data.neighbours(2000)], 2000)),
    Change("update", statements([data.scramble("a", "b") + data.neighbours(2000)], 2000)),
    Change("one-row-updates", statements(_THREE_COLUMNS, 300)),
    Change("rollback", rollback),
    Change("rollback-after-crash", rollback_after_crash),
    Change("purge", purge),
    Change("replica-unsynced", replica(_UNSYNCED), _ONE_ROW_UPDATES),
    Change("replica-durable", replica(), _ONE_ROW_UPDATES),
    Change("replica-parallel", replica(_PARALLEL), _ONE_ROW_UPDATES),
    Change("replica-large", replica(), (data.scramble("a") + data.among(data.existing(2000)),)),
]
