# SPDX-License-Identifier: GPL-2.0-only
"""Cuts in a row on one machine: load, cut, recover, check."""

import random
import signal
import tempfile
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pymysql

from lib.command import Stop
from rig import replication
from rig.server import Server

from . import binlog, contents
from .clients import Client, Record, create_shared_tables
from .configuration import Configuration, Plan
from .contents import Contents
from .faults import Fault, Kind
from .load import Load
from .machine import Machine, Setup

MOST_SECONDS_A_CUT = 180
MOST_DIFFERENCES_SHOWN = 5


@dataclass
class Outcome:
    seed: int
    configuration: Configuration
    chain_began_at: int
    acknowledged: int = 0
    blocks_reverted: int = 0
    seconds: float = 0
    notes: list[str] = field(default_factory=list)
    in_flight: list[str] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    logs: Path | None = None

    def __str__(self) -> str:
        verdict = "FAILED" if self.faults else "ok"
        line = (
            f"seed {self.seed:<5} {verdict:6} {self.configuration} {self.acknowledged:4} commits"
            f" {self.blocks_reverted:4} blocks lost {self.seconds:4.1f} s  {', '.join(self.notes)}"
        ).rstrip()
        if not self.faults:
            return line
        details = [
            *map(str, self.faults),
            f"in flight: {'; '.join(self.in_flight) or 'nothing'}",
            f"the chain began at seed {self.chain_began_at}; the logs are in {self.logs}",
        ]
        return "\n    ".join([line, *"\n".join(details).splitlines()])


@contextmanager
def _noting(outcome: Outcome, kind: Kind) -> Iterator[None]:
    """Notes a fault and goes on. An error of a server or a tool counts as `kind`."""
    try:
        yield
    except Fault as fault:
        outcome.faults.append(fault)
    except (Stop, pymysql.Error) as error:
        outcome.faults.append(Fault(kind, str(error)))


def _require_same(kind: Kind, sides: str, first: Contents, second: Contents) -> None:
    if found := first.differences(second):
        shown = "".join(f"\n  {line}" for line in found[:MOST_DIFFERENCES_SHOWN])
        raise Fault(kind, f"{len(found)} differences, {sides}:{shown}")


class Chain:
    def __init__(self, machine: Machine, tables: str, ingredients: frozenset[str]) -> None:
        self._machine = machine
        self._tables = tables
        self._ingredients = ingredients
        self._record = Record()
        self._replay = binlog.Replay()
        self._reset_in_flight = False
        # Older logs have been checked and replicated, so the clients may purge them.
        self._first_needed_log: str | None = None

        self._sql = machine.start_primary()
        self._replica = machine.replica.wait_until_ready()
        replication.attach(self._replica, machine.primary)
        create_shared_tables(self._sql, self._record, tables)

    def cut(self, outcome: Outcome) -> None:
        """After a fault the chain cannot go on."""

        def end_hang() -> None:
            outcome.faults.append(Fault(Kind.ERROR, f"no end after {MOST_SECONDS_A_CUT} s"))
            for server in self._machine.primary, self._machine.replica:
                server.send_signal(signal.SIGKILL)

        watchdog = threading.Timer(MOST_SECONDS_A_CUT, end_hang)
        watchdog.start()
        try:
            plan = Plan.of(outcome.seed, self._ingredients)
            with _noting(outcome, Kind.ERROR):
                self._load_and_cut(plan, outcome)
            if not outcome.faults:
                with _noting(outcome, Kind.DAMAGED):
                    self._recover(plan, outcome)
                    self._check(outcome)
        finally:
            watchdog.cancel()

    def _start_clients(self, load: Load, seed: str) -> None:
        load.start_clients(
            lambda number: Client(number, seed, self._machine.primary, self._record, self._tables),
            self._ingredients,
            self._first_needed_log,
        )

    def _load_and_cut(self, plan: Plan, outcome: Outcome) -> None:
        self._record.acknowledged = 0
        draw = random.Random(f"resolve {outcome.seed}")
        for xid in sorted(self._record.contents.prepared):
            self._record.resolve(self._sql, xid, commit=draw.random() < 0.5)

        load = Load()
        self._start_clients(load, str(outcome.seed))
        time.sleep(plan.load_seconds)
        if plan.reset_seconds is not None:
            # What RESET MASTER deletes must have been replicated and replayed.
            load.finish()
            self._replay.advance(self._decode_logs())
            replication.catch_up(self._replica, self._sql)
            self._replica("STOP SLAVE")
            self._reset_in_flight = True
            newest_log = self._machine.log_folder / self._sql.value("SHOW MASTER STATUS")
            load = Load()
            resetting = load.once(lambda: self._reset_and_resume(load, outcome.seed))
            # It first waits up to a second for the engine, and no cut there is of interest.
            while resetting.is_alive() and newest_log.exists():
                time.sleep(0.0005)
            time.sleep(plan.reset_seconds)

        load.cut_is_coming = True
        outcome.blocks_reverted = self._machine.cut_power(2 * outcome.seed)
        load.finish()
        outcome.acknowledged = self._record.acknowledged
        outcome.in_flight = [step.statement[:70] for step in self._record.in_flight.values()]
        if plan.reset_seconds is not None:
            outcome.notes.append(f"{'during' if self._reset_in_flight else 'after'} RESET MASTER")

    def _reset_and_resume(self, load: Load, seed: int) -> None:
        self._sql("RESET MASTER")
        self._follow_reset(happened=True)
        self._start_clients(load, f"{seed} after reset")

    def _follow_reset(self, happened: bool) -> None:
        self._reset_in_flight = False
        if happened:
            self._replay.sequence = 0
            self._first_needed_log = None
            self._replica("SET GLOBAL gtid_slave_pos = ''")
        self._replica("START SLAVE")

    def _recover(self, plan: Plan, outcome: Outcome) -> None:
        if plan.second_cut_share is not None:
            outcome.notes.append("second cut")
            self._machine.launch_primary()
            time.sleep(plan.second_cut_share * self._machine.start_seconds)
            outcome.blocks_reverted += self._machine.cut_power(2 * outcome.seed + 1)
        self._sql = self._machine.start_primary()

    def _decode_logs(self) -> str:
        files = [self._machine.log_folder / row[0] for row in self._sql("SHOW BINARY LOGS")]
        return binlog.decode(self._machine.primary.binaries / "client" / "mariadb-binlog", files)

    def _check(self, outcome: Outcome) -> None:
        position = self._sql.value("SELECT @@gtid_binlog_pos")
        with _noting(outcome, Kind.REPLICA):
            if self._reset_in_flight:
                self._follow_reset(happened=not position)
            else:
                replication.reconnect(self._replica)

        tables = contents.read(self._sql)
        for name in tables.tables:
            verdict = [row[3] for row in self._sql(f"CHECK TABLE `{name}`")]
            if verdict != ["OK"]:
                outcome.faults.append(Fault(Kind.DAMAGED, f"CHECK TABLE {name}: {verdict}"))
        with _noting(outcome, Kind.LOST):
            self._record.settle(tables)
            _require_same(Kind.LOST, "acknowledged against tables", self._record.contents, tables)
        with _noting(outcome, Kind.BINLOG):
            self._check_binlog(position, tables)
        with _noting(outcome, Kind.REPLICA):
            self._check_replica(position, tables)
        self._first_needed_log = self._sql.value("SHOW MASTER STATUS")

    def _check_binlog(self, position: str, tables: Contents) -> None:
        self._replay.advance(self._decode_logs())
        _require_same(Kind.DIVERGED, "binary log against tables", self._replay.contents, tables)
        if int(position.rpartition("-")[2] or 0) != self._replay.sequence:
            message = f"the server is at {position!r}, and its log at {self._replay.sequence}"
            raise Fault(Kind.GTID, message)

    def _check_replica(self, position: str, tables: Contents) -> None:
        replication.catch_up(self._replica, self._sql)
        if (reached := self._replica.value("SELECT @@gtid_slave_pos")) != position:
            raise Fault(Kind.REPLICA, f"it is at {reached!r}, ahead of the primary's {position!r}")
        _require_same(Kind.REPLICA, "replica against primary", contents.read(self._replica), tables)


def run(
    setup: Setup,
    template: Server,
    configuration: Configuration,
    ingredients: frozenset[str],
    seeds: Sequence[int],
    failures_folder: Path,
) -> Generator[Outcome, None, None]:
    """Makes one cut for each seed. After a failure it goes on with a new machine."""
    remaining = list(seeds)
    while remaining:
        with ExitStack() as cleanup:
            folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=setup.scratch)))
            machine = Machine(cleanup, setup, template, configuration, folder)
            chain = Chain(machine, configuration.tables, ingredients)
            first_seed = remaining[0]
            while remaining:
                outcome = Outcome(remaining.pop(0), configuration, first_seed)
                began = time.monotonic()
                chain.cut(outcome)
                outcome.seconds = time.monotonic() - began
                if outcome.faults:
                    failures_folder.mkdir(parents=True, exist_ok=True)
                    prefix = f"seed-{outcome.seed}-"
                    outcome.logs = Path(tempfile.mkdtemp(prefix=prefix, dir=failures_folder))
                    machine.keep_logs(outcome.logs)
                    (outcome.logs / "outcome.txt").write_text(f"{outcome}\n")
                yield outcome
                if outcome.faults:
                    break
