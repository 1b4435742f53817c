# SPDX-License-Identifier: GPL-2.0-only
"""Cuts in a row on one member of a topology, whose other member is the real MySQL 5.7.

Nothing in the load can be applied twice or left out unseen. So if both end with the same rows
and the same gtid_executed, that set named exactly the rows that survived each cut.
"""

import random
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import pymysql

from lib.command import Stop
from rig import disks, topology
from rig.peers import MysqlServer, installed_mysql
from rig.server import Server, Session
from rig.topology import GTIDS, PRODUCTION_REPLICA, WriteLoad

from .chain import Outcome
from .configuration import Configuration
from .faults import Fault, Kind
from .machine import DISK_MIB, Setup, cut_power

ROLES = "primary", "replica"
_BOTH = (*GTIDS, *PRODUCTION_REPLICA, "--innodb-log-file-size=4M", "--max-binlog-size=256K")
_STEADY_MYSQL = "--server-id=1", "--sync-binlog=0", "--innodb-flush-log-at-trx-commit=0"


def _mysql(setup: Setup, datadir: Path) -> Server:
    return MysqlServer(setup.build_dir, installed_mysql("5.7.20"), datadir)


@dataclass(frozen=True)
class Templates:
    mysql: Server
    ours: Server

    @staticmethod
    def create(setup: Setup) -> "Templates":
        mysql, ours = _mysql(setup, setup.scratch / "mysql"), setup.server(setup.scratch / "ours")
        mysql.create(["--innodb-log-file-size=4M"])
        with mysql.running(["--innodb-log-file-size=4M"]) as sql:
            topology.admit_replicas(sql)
        (mysql.datadir / "auto.cnf").unlink()
        ours.copy_from(mysql)
        with ours.running(["--innodb-log-file-size=4M"]):
            pass
        return Templates(mysql, ours)


class _Pair:
    def __init__(
        self, cleanup: ExitStack, setup: Setup, templates: Templates, configuration: Configuration
    ) -> None:
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=setup.scratch)))
        kind = configuration.profile, configuration.file_system
        self.disk = cleanup.enter_context(
            disks.simulated(setup.simdisk, self.folder, *kind, DISK_MIB)
        )
        self.mysql = _mysql(setup, self.folder / "mysql")
        self.ours = setup.server(self.disk.files / "data")
        for server, template in (self.mysql, templates.mysql), (self.ours, templates.ours):
            cleanup.callback(server.kill)
            server.copy_from(template)
            server.listen_on_loopback()
        subprocess.run(["sync", "--file-system", self.disk.files], check=True)
        self._options = [
            *setup.recommended_options(
                binlog_in_redo=configuration.binlog_in_redo,
                binlog_preallocate=configuration.binlog_preallocate,
            ),
            *_BOTH,
            "--server-id=2",
            "--innodb-buffer-pool-size=8M",
            *setup.primary_options,
        ]
        self._starts = 0

    def launch_ours(self, *options: str) -> None:
        self._starts += 1
        self.ours.log = self.folder / f"ours-{self._starts:02}.log"
        self.ours.launch([*self._options, *options])

    def cut(self, draw: random.Random, outcome: Outcome, load: WriteLoad, *options: str) -> Session:
        """Returns when our server runs again."""
        for _ in range(2 if draw.random() < 0.3 else 1):
            if draw.random() < 0.15:
                outcome.notes.append("kill")
                self.ours.send_signal(signal.SIGKILL)
                self.ours.wait_for_exit()
            else:
                seed = draw.getrandbits(32)
                outcome.blocks_reverted += cut_power(self.ours, [self.disk], seed)
            load.stop()
            self.launch_ours(*options)
            time.sleep(draw.uniform(0, 0.6))
        sql = self.ours.wait_until_ready()
        if "will be fetched again" in self.ours.log.read_text(errors="replace"):
            outcome.notes.append("lost XA PREPARE")
        return sql


def _cuts(pair: _Pair, role: str, outcomes: Sequence[Outcome]) -> Iterator[None]:
    theirs = pair.mysql.start([*_BOTH, *_STEADY_MYSQL, "--slave-parallel-workers=0"])
    pair.launch_ours()
    ours = pair.ours.wait_until_ready()
    is_primary = role == "primary"
    topology.follow(*((theirs, pair.ours) if is_primary else (ours, pair.mysql)))
    load = WriteLoad(ours if is_primary else theirs, outcomes[0].seed)
    for outcome in outcomes:
        draw, before = random.Random(outcome.seed), len(load.acknowledged)
        # A replica that keeps up is idle most of the time.
        falls_behind = not is_primary and draw.random() < 0.7
        if falls_behind:
            ours("STOP SLAVE SQL_THREAD")
        load.start(pair.ours if is_primary else pair.mysql)
        load.wait_for_commits(draw.randrange(10, 150))
        if falls_behind:
            ours("START SLAVE SQL_THREAD")
            time.sleep(draw.uniform(0, 0.15))
        workers = f"--slave-parallel-workers={draw.choice([0, 4, 4])}"
        ours = pair.cut(draw, outcome, load, workers)
        outcome.statements["orders"] = len(load.acknowledged) - before
        if is_primary:
            load.settle(ours)
            topology.reconnect(theirs)
        topology.require_same(*((theirs, ours) if is_primary else (ours, theirs)))
        yield


def run(
    setup: Setup,
    templates: Templates,
    configuration: Configuration,
    role: str,
    seeds: Sequence[int],
    failures_folder: Path,
) -> Generator[Outcome, None, None]:
    """Makes one cut for each seed. After a failure it goes on with a new pair."""
    remaining = list(seeds)
    while remaining:
        outcomes = [Outcome(seed, configuration, remaining[0]) for seed in remaining]
        with ExitStack() as cleanup:
            pair = _Pair(cleanup, setup, templates, configuration)
            cuts = _cuts(pair, role, outcomes)
            for outcome in outcomes:
                began = time.monotonic()
                try:
                    next(cuts)
                except (Stop, pymysql.Error) as error:
                    outcome.faults.append(Fault(Kind.REPLICA, str(error)))
                    outcome.logs = failures_folder / f"{role}-{outcome.seed}"
                    outcome.logs.mkdir(parents=True, exist_ok=True)
                    for path in [*pair.folder.glob("*.log"), *pair.ours.datadir.glob("bin.*")]:
                        shutil.copy(path, outcome.logs)
                    if "did not start" in str(error):
                        kept = outcome.logs / "data"
                        shutil.copytree(pair.ours.datadir, kept, dirs_exist_ok=True)
                outcome.seconds = time.monotonic() - began
                remaining.pop(0)
                yield outcome
                if outcome.faults:
                    break
