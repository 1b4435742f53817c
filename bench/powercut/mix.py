# SPDX-License-Identifier: GPL-2.0-only
"""Which client does what."""

from collections.abc import Callable

from .clients import CLIENTS, Client
from .configuration import Plan
from .load import Load
from .machine import Machine
from .record import Record
from .schema import Schema


class Mix:
    def __init__(
        self, machine: Machine, record: Record, tables: str, ingredients: frozenset[str]
    ) -> None:
        # Older logs have been checked and replicated, so the clients may purge them.
        self.first_needed_log: str | None = None
        self._machine = machine
        self._record = record
        self._tables = tables
        self._ingredients = ingredients

    def start(self, load: Load, plan: Plan, seed: str) -> None:
        specialities = sorted(plan.specialities)
        # Two clients always make plain commits. The others share out the specialities.
        shares = [specialities[n :: CLIENTS - 2] for n in range(CLIENTS - 2)] + [[], []]
        # All are made before any runs, since they read the record.
        clients = []
        for number, share in enumerate(shares):
            # NEXTVAL is refused where it cannot be logged as a row.
            statements = "MIXED" if "sequences" in share else "STATEMENT"
            binlog_format = statements if plan.logs_statements else "ROW"
            clients.append(Client(number, seed, self._machine.primary, self._record, binlog_format))
        for client, share in zip(clients, shares, strict=True):
            load.start(client, self._work_of(client, share))

    def _work_of(self, client: Client, specialities: list[str]) -> Callable[[], None]:
        schema = Schema(client, self._tables, self._ingredients, self._machine.other_folder)
        actions = {
            "ddl": (schema.change_tables, 0.7),
            "xa": (client.commit_xa, 0.5),
            "large": (client.commit_large, 0.3),
            "rotation": (lambda: self._rotate_and_purge(client), 0.08),
            "partitions": (schema.change_partitions, 0.7),
            "triggers": (schema.change_triggers, 0.7),
            "views": (schema.change_views, 0.5),
            "sequences": (schema.change_sequences, 0.5),
            "resize": (client.resize_redo, 0.25),
        }
        work = [client.now_and_then(*actions[name]) for name in specialities] or [client.commit]
        return lambda: client.draw.choice(work)()

    def _rotate_and_purge(self, client: Client) -> None:
        client.rotate()
        first_needed, self.first_needed_log = self.first_needed_log, None
        if first_needed:
            client.purge(first_needed)
