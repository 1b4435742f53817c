# SPDX-License-Identifier: GPL-2.0-only
"""Runs the clients, each in a thread, until they are stopped or the power goes."""

import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial

import pymysql
from pymysql.constants import CR

from .clients import CLIENTS, Client
from .faults import Fault, Kind


def _connection_lost(error: Exception) -> bool:
    codes = CR.CR_CONN_HOST_ERROR, CR.CR_SERVER_GONE_ERROR, CR.CR_SERVER_LOST
    return isinstance(error, pymysql.OperationalError) and error.args[0] in codes


class Load:
    """Every error is a fault, but for a connection that the cut ended."""

    def __init__(self) -> None:
        self.cut_is_coming = False
        self._stopping = False
        self._threads: list[threading.Thread] = []
        self._errors: list[Exception] = []

    def once(self, action: Callable[[], None]) -> threading.Thread:
        def guarded() -> None:
            try:
                action()
            except Exception as error:
                if not (self.cut_is_coming and _connection_lost(error)):
                    self._errors.append(error)

        thread = threading.Thread(target=guarded, daemon=True)
        thread.start()
        self._threads.append(thread)
        return thread

    def start_clients(
        self,
        new_client: Callable[[int], Client],
        ingredients: frozenset[str],
        first_needed_log: str | None,
    ) -> None:
        # All are made before any runs, since they read the record.
        clients = [new_client(number) for number in range(CLIENTS)]
        purges = [first_needed_log] if first_needed_log else []

        def rotate_or_purge() -> None:
            clients[3].rotate()
            if purges:
                clients[3].purge(purges.pop())

        specialities = [
            ("ddl", clients[0].change_schema, 0.5),
            ("xa", clients[1].commit_xa, 0.5),
            ("large", clients[2].commit_large, 0.3),
            ("rotation", rotate_or_purge, 0.08),
        ]
        actions: list[Callable[[], None]] = [client.commit for client in clients]
        for number, (ingredient, action, share) in enumerate(specialities):
            if ingredient in ingredients:
                actions[number] = clients[number].now_and_then(action, share)
        for client, action in zip(clients, actions, strict=True):
            self.once(partial(self._repeat, client, action))

    def _repeat(self, client: Client, action: Callable[[], None]) -> None:
        with closing(client):
            while not self._stopping:
                action()

    def finish(self) -> None:
        self._stopping = True
        # A thread may start others before it ends.
        while self._threads:
            self._threads.pop(0).join()
        if self._errors:
            raise Fault(Kind.ERROR, f"a client got {self._errors[0]!r}")
