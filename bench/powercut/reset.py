# SPDX-License-Identifier: GPL-2.0-only
"""A cut in RESET MASTER, or just after it.

Commits that run meanwhile only add receipts. The reset may delete the events of those that began
before it was acknowledged, and of no others. Their rows must still be in the table, and are copied
from there to the replay and the replica, as a DBA would rebuild a replica.
"""

import time
from collections.abc import Callable
from contextlib import closing
from functools import partial

from rig.server import Session

from .clients import CLIENTS, RECEIPTS, Client
from .contents import Contents, row_of
from .faults import Fault, Kind
from .load import Load
from .machine import Machine
from .record import Record


def _is_logged(key: int, decoded: str) -> bool:
    return f"@1={key}\n" in decoded


class Reset:
    def __init__(self, machine: Machine, record: Record, seed: str) -> None:
        self._machine = machine
        self._record = record
        self._seed = seed
        self._is_acknowledged = False
        # For each client, in the order of its commits.
        self._deletable: list[list[int]] = [[] for _ in range(CLIENTS)]
        # This receipt is in the logs until they are deleted.
        with closing(Client(0, f"{seed} witness", machine.primary, record)) as client:
            (self._witness,) = client.new_keys(1)
            client.commit_rows(RECEIPTS, [self._witness])

    def start_commits(self, load: Load) -> None:
        server = self._machine.primary
        clients = [Client(number, self._seed, server, self._record) for number in range(CLIENTS)]
        for client, deletable in zip(clients, self._deletable, strict=True):
            load.start(client, partial(self._commit, client, deletable))
        while not any(self._deletable):
            time.sleep(0.001)
        time.sleep(0.02)

    def _commit(self, client: Client, deletable: list[int]) -> None:
        keys = client.new_keys(1)
        if not self._is_acknowledged:
            deletable += keys
        client.commit_rows(RECEIPTS, keys)

    def begin(self, load: Load, sql: Session, afterwards: Callable[[], None]) -> None:
        """Returns when the server begins to delete its logs."""

        def reset() -> None:
            sql("RESET MASTER")
            self._is_acknowledged = True
            afterwards()

        newest_log = self._machine.log_folder / sql.value("SHOW MASTER STATUS")
        marker = newest_log.with_suffix(".resetting")
        resetting = load.once(reset)
        # It first waits up to a second for the engine, and no cut there is of interest.
        while resetting.is_alive() and newest_log.exists() and not marker.exists():
            time.sleep(0.001)

    def has_happened(self, decoded: str) -> bool:
        if not _is_logged(self._witness, decoded):
            return True
        if self._is_acknowledged:
            raise Fault(Kind.LOST, "the logs that RESET MASTER deleted are back")
        return False

    def restore_deleted(
        self, decoded: str, primary: Session, replayed: Contents, replica: Session
    ) -> None:
        deleted: list[int] = []
        for keys in self._deletable:
            # Once one of a client's commits is in the new log, all its later ones must be.
            logged = (n for n, key in enumerate(keys) if _is_logged(key, decoded))
            deleted += keys[: next(logged, len(keys))]
        rows = primary(f"SELECT * FROM {RECEIPTS} WHERE id IN %s", deleted) if deleted else ()
        for key, version, payload in rows:
            replayed.tables[RECEIPTS].rows[key] = row_of(version, payload)
            replica(f"INSERT INTO {RECEIPTS} VALUES (%s, %s, %s)", key, version, payload)
