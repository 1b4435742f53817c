# SPDX-License-Identifier: GPL-2.0-only
"""A write load that remembers what the server acknowledged, and outlives its restarts."""

import itertools
import threading
from contextlib import contextmanager, suppress

import pymysql
from binlogs import wait_for

from rig.server import Session

WRITERS = 3
SCHEMA = [
    "CREATE DATABASE books",
    "CREATE TABLE books.entries (id INT PRIMARY KEY, text TEXT)",
    "CREATE TABLE books.totals (writer INT PRIMARY KEY, total BIGINT)",
    f"INSERT INTO books.totals SELECT seq, 0 FROM books.seq_1_to_{WRITERS}",
]


def text_of(key):
    """Some rows are too wide to be carried, so both kinds of commit take turns."""
    return f"{key:08}" * (5 if key % 25 else 4000)


def sequence_number(gtid):
    return int(gtid.rpartition("-")[2])


class Ledger:
    def __init__(self):
        self._keys = itertools.count(1)
        self._acknowledged = set()
        self._numbers = {}
        self._attempted = set()

    def _commit(self, sql, writer):
        key = next(self._keys)
        sql("BEGIN")
        sql("INSERT INTO books.entries VALUES (%s, %s)", key, text_of(key))
        sql("UPDATE books.totals SET total = total + %s WHERE writer = %s", key, writer)
        self._attempted.add(key)
        sql("COMMIT")
        self._acknowledged.add(key)
        self._numbers[key] = sequence_number(sql.value("SELECT @@last_gtid"))

    def _write(self, find_socket, writer, done):
        while not done.wait(0.02):
            with suppress(pymysql.OperationalError, pymysql.InternalError):
                sql = Session(find_socket())
                with sql.connection:
                    while not done.wait(0.005):
                        self._commit(sql, writer)

    @contextmanager
    def writing(self, find_socket):
        done = threading.Event()
        threads = [
            threading.Thread(target=self._write, args=(find_socket, writer + 1, done), daemon=True)
            for writer in range(WRITERS)
        ]
        for thread in threads:
            thread.start()
        try:
            yield
        finally:
            done.set()
            for thread in threads:
                thread.join(60)

    def await_commits(self, count=60):
        goal = len(self._acknowledged) + count
        wait_for(lambda: len(self._acknowledged) >= goal)

    def check(self, sql, up_to=None):
        """The tables hold every acknowledged commit, or exactly those up to a GTID."""
        rows = dict(sql("SELECT id, text FROM books.entries"))
        if up_to:
            last = sequence_number(up_to)
            required = {key for key, number in self._numbers.items() if number <= last}
            allowed = required | (self._attempted - self._numbers.keys())
        else:
            required, allowed = self._acknowledged, self._attempted
        assert required, "the load wrote nothing"
        assert required - rows.keys() == set(), "commits are lost"
        assert rows.keys() - allowed == set(), "there are rows that should not be there"
        assert [key for key, text in rows.items() if text != text_of(key)] == []
        assert sql("SELECT SUM(total) FROM books.totals")[0][0] == sum(rows)
