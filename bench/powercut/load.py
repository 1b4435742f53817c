# SPDX-License-Identifier: GPL-2.0-only
"""Runs the clients, each in a thread, until they are stopped or the power goes."""

import threading
from collections.abc import Callable
from contextlib import closing
from functools import partial

import pymysql
from pymysql.constants import CR

from .clients import Client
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

    def start(self, client: Client, action: Callable[[], None]) -> None:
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
