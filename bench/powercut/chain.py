# SPDX-License-Identifier: GPL-2.0-only
"""Cuts in a row on one machine: load, cut, recover, check."""

import random
import signal
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pymysql

from lib.command import Stop
from rig import replication
from rig.server import Server

from . import binlog, contents
from .changes import Advance
from .clients import create_shared_tables
from .configuration import Configuration, Plan
from .contents import Contents
from .faults import Fault, Kind
from .load import Load
from .machine import Machine, Setup
from .mix import Mix
from .record import Record, Step
from .reset import Reset

MOST_SECONDS_A_CUT = 180
MOST_DIFFERENCES_SHOWN = 5
LEAST_COMMITS_A_SECOND = 200
MOST_LOAD_STRETCH = 4


@dataclass
class Outcome:
    seed: int
    configuration: Configuration
    chain_began_at: int
    # Those that were acknowledged, by ingredient.
    statements: Counter[str] = field(default_factory=Counter)
    blocks_reverted: int = 0
    seconds: float = 0
    notes: list[str] = field(default_factory=list)
    in_flight: list[Step] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    logs: Path | None = None

    @property
    def acknowledged(self) -> int:
        return self.statements.total()

    def __str__(self) -> str:
        notes = ", ".join([*self.configuration.unusual_settings(), *self.notes])
        verdict = "FAILED" if self.faults else "ok"
        line = (
            f"seed {self.seed:<5} {verdict:6} {self.configuration} {self.acknowledged:4} commits"
            f" {self.blocks_reverted:4} blocks lost {self.seconds:4.1f} s  {notes}"
        ).rstrip()
        if not self.faults:
            return line
        in_flight = "; ".join(str(step) for step in self.in_flight)
        details = [
            *map(str, self.faults),
            f"in flight: {in_flight or 'nothing'}",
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
    def __init__(
        self, machine: Machine, configuration: Configuration, ingredients: frozenset[str]
    ) -> None:
        self._machine = machine
        self._is_semi_sync = configuration.semi_sync != "off"
        self._ingredients = ingredients
        self._record = Record()
        self._mix = Mix(machine, self._record, configuration.tables, ingredients)
        self._replay = binlog.Replay()
        # One that the replay and the replica have not yet followed.
        self._reset: Reset | None = None

        self._sql = machine.start_primary()
        self._replica = machine.replica.wait_until_ready()
        replication.attach(self._replica, machine.primary)
        create_shared_tables(self._sql, self._record, configuration.tables)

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
                self._check_while_down(outcome)
            if not outcome.faults:
                with _noting(outcome, Kind.DAMAGED):
                    self._recover(plan, outcome)
                    self._check(outcome)
        finally:
            watchdog.cancel()

    def _load_and_cut(self, plan: Plan, outcome: Outcome) -> None:
        self._record.acknowledged = outcome.statements
        self._record.redo_bytes = set()
        draw = random.Random(f"resolve {outcome.seed}")
        for xid in sorted(self._record.contents.prepared):
            self._record.resolve(self._sql, xid, commit=draw.random() < 0.5)

        load = Load()
        self._mix.start(load, plan, str(outcome.seed))
        self._let_clients_work(plan.load_seconds)
        if plan.reset_seconds is not None:
            load.finish()
            load = self._begin_reset(plan, outcome)
            time.sleep(plan.reset_seconds)

        load.cut_is_coming = True
        outcome.blocks_reverted = self._machine.cut_power(2 * outcome.seed)
        load.finish()
        outcome.in_flight = list(self._record.in_flight.values())
        if plan.logs_statements:
            outcome.notes.append("statement format")

    def _let_clients_work(self, seconds: float) -> None:
        """Takes longer on a busy machine, where a cut would otherwise test less."""
        deadline = time.monotonic() + MOST_LOAD_STRETCH * seconds
        time.sleep(seconds)
        enough = LEAST_COMMITS_A_SECOND * seconds
        while self._record.count() < enough and time.monotonic() < deadline:
            time.sleep(0.02)

    def _begin_reset(self, plan: Plan, outcome: Outcome) -> Load:
        """Returns when the server begins to delete its logs."""
        seed = f"{outcome.seed} reset"
        reset = self._reset = Reset(self._machine, self._record, seed)
        # What RESET MASTER deletes must have been replicated and replayed.
        self._replay.advance(self._machine.decode_logs(self._sql))
        replication.catch_up(self._replica, self._sql)
        self._replica("STOP SLAVE")
        load = Load()
        # With semi-sync no commit could end, now that the replica is stopped.
        is_busy = plan.commits_during_reset and not self._is_semi_sync
        outcome.notes.append("RESET MASTER under commits" if is_busy else "RESET MASTER")
        if is_busy:
            reset.start_commits(load)

        def resume() -> None:
            if not is_busy:
                self._follow_reset(happened=True)
                self._mix.start(load, plan, seed)

        reset.begin(load, self._sql, resume)
        return load

    def _follow_reset(self, happened: bool) -> None:
        self._reset = None
        if happened:
            self._replay.sequence = 0
            self._mix.first_needed_log = None
            self._replica("SET GLOBAL gtid_slave_pos = ''")
        self._replica("START SLAVE")

    def _check_while_down(self, outcome: Outcome) -> None:
        with _noting(outcome, Kind.LOST):
            # The start would resize it again.
            size = (self._machine.log_folder / "ib_logfile0").stat().st_size
            if (expected := self._record.redo_bytes) and size not in expected:
                raise Fault(Kind.LOST, f"the redo log has {size} bytes, not {sorted(expected)}")
        if self._is_semi_sync and not self._reset:
            with _noting(outcome, Kind.REPLICA):
                self._check_received()

    def _check_received(self) -> None:
        """The replica could take over now, with all that was acknowledged."""
        received = replication.status(self._replica)["Gtid_IO_Pos"]
        while self._replica.value("SELECT MASTER_GTID_WAIT(%s, 0.1)", received):
            if error := replication.status(self._replica)["Last_SQL_Error"]:
                raise Fault(Kind.REPLICA, error)
        found = contents.read(self._replica)
        sides = "acknowledged against the semi-sync replica"
        _require_same(Kind.REPLICA, sides, self._record.expected(found), found)

    def _recover(self, plan: Plan, outcome: Outcome) -> None:
        if plan.second_cut_share is not None:
            outcome.notes.append("second cut")
            self._machine.launch_primary()
            time.sleep(plan.second_cut_share * self._machine.start_seconds)
            outcome.blocks_reverted += self._machine.cut_power(2 * outcome.seed + 1)
        self._sql = self._machine.start_primary()

    def _check(self, outcome: Outcome) -> None:
        if not self._reset:
            with _noting(outcome, Kind.REPLICA):
                replication.reconnect(self._replica)

        tables = contents.read(self._sql)
        for name in tables.tables:
            verdict = [row[3] for row in self._sql(f"CHECK TABLE `{name}`")]
            if verdict != ["OK"]:
                outcome.faults.append(Fault(Kind.DAMAGED, f"CHECK TABLE {name}: {verdict}"))
        if old_copies := self._machine.old_copies():
            outcome.faults.append(Fault(Kind.DAMAGED, f"files left: {', '.join(old_copies)}"))
        with _noting(outcome, Kind.LOST):
            self._record.settle(tables)
            _require_same(Kind.LOST, "acknowledged against tables", self._record.contents, tables)
        if not outcome.faults:
            self._log_skipped_values(outcome.in_flight, tables)
        position = self._sql.value("SELECT @@gtid_binlog_pos")
        with _noting(outcome, Kind.BINLOG):
            self._check_binlog(position, tables)
        if not self._reset:
            with _noting(outcome, Kind.REPLICA):
                self._check_replica(position, tables)
        self._mix.first_needed_log = self._sql.value("SHOW MASTER STATUS")

    def _log_skipped_values(self, in_flight: Sequence[Step], tables: Contents) -> None:
        """The sequence or the log may skip a value that nobody got. The next one realigns them."""
        for change in (change for step in in_flight for change in step.changes):
            if isinstance(change, Advance):
                self._record.take_next_value(self._sql, change.sequence)
                tables.sequences = dict(self._record.contents.sequences)

    def _check_binlog(self, position: str, tables: Contents) -> None:
        decoded = self._machine.decode_logs(self._sql)
        if reset := self._reset:
            if happened := reset.has_happened(decoded):
                reset.restore_deleted(decoded, self._sql, self._replay.contents, self._replica)
            self._follow_reset(happened)
        self._replay.advance(decoded)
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
            chain = Chain(machine, configuration, ingredients)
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
