# SPDX-License-Identifier: GPL-2.0-only
import random
import socket
from contextlib import contextmanager

import pymysql
import pytest

from lib.command import Stop
from rig import handlersocket
from rig.server import LOOPBACK, reserve_port

ROWS = 40_000
KEYS = random.Random(1).sample(range(1, ROWS + 500), 300)


@pytest.fixture
def server(new_server):
    server = new_server()
    with server.running() as sql:
        sql(
            "CREATE TABLE t (id INT PRIMARY KEY, a INT NOT NULL, pad CHAR(250), KEY a (a))"
            f" SELECT seq AS id, seq AS a, MD5(seq) AS pad FROM seq_1_to_{ROWS}"
        )
        sql("SET GLOBAL innodb_fast_shutdown = 0")
    return server


def test_it_is_installed_but_not_loaded(prefix, new_server):
    assert (prefix / "lib/mysql/plugin/handlersocket.so").exists()
    with new_server().running() as sql:
        assert "handlersocket" not in [row[0] for row in sql("SHOW PLUGINS")]


@pytest.mark.parametrize(("index", "window"), [("PRIMARY", 1024), ("a", 1024), ("PRIMARY", 0)])
def test_a_cold_list_of_keys_gives_the_rows_of_sql(server, index, window):
    with reserve_port() as holder:
        port = holder.getsockname()[1]
        options = handlersocket.options(server, LOOPBACK, port)
        with server.running([*options, f"--innodb-prefetch-pages={window}"]) as sql:
            with pytest.raises(Stop, match="unauth"):
                handlersocket.Client((LOOPBACK, port), secret="wrong")
            client = handlersocket.Client((LOOPBACK, port))
            client("P", 0, "test", "t", index, "pad")
            found = client.find_all(KEYS)
            prefetched = sql.status("Innodb_prefetch_pages_requested")
            assert prefetched > 100 if window else prefetched == 0

            pads = dict(sql("SELECT id, pad FROM t"))
            assert found == [pads[key] for key in KEYS if key in pads]
            assert client.find_all(KEYS, limit=3) == found[:3]
            assert client(0, "=", 1, 7) == [pads[7]]
            client.close()


WRITE_SECRET = handlersocket.SECRET[::-1]


@contextmanager
def listening(server, *options):
    """Gives a session, and the addresses for reads and for writes."""
    with reserve_port() as first, reserve_port() as second:
        reads, writes = first.getsockname(), second.getsockname()
        given = [
            *handlersocket.options(server, *reads),
            f"--handlersocket-port-wr={writes[1]}",
            f"--handlersocket-plain-secret-wr={WRITE_SECRET}",
            *options,
        ]
        with server.running(given) as sql:
            yield sql, reads, writes


def test_nothing_shows_a_secret(new_server):
    server = new_server()
    with listening(server, "--performance-schema") as (sql, _, writes):
        shown = repr(
            [
                sql("SHOW VARIABLES"),
                sql("SHOW GLOBAL VARIABLES"),
                sql("SELECT * FROM information_schema.SYSTEM_VARIABLES"),
            ]
        )
        assert "handlersocket_port" in shown
        for secret in handlersocket.SECRET, WRITE_SECRET:
            assert secret not in shown
            assert secret not in server.log.read_text()
        for name in "handlersocket_plain_secret", "handlersocket_plain_secret_wr":
            with pytest.raises(pymysql.OperationalError, match="Unknown system variable"):
                sql(f"SELECT @@{name}")

        with pytest.raises(Stop, match="unauth"):
            handlersocket.Client(writes)
        handlersocket.Client(writes, WRITE_SECRET).close()


def answer_to_open(address, secret, database, table):
    """Takes bytes, so that a name can be malformed."""
    with socket.create_connection(address, 60) as connection, connection.makefile("rb") as answers:
        connection.sendall(b"A\t1\t%s\nP\t0\t%s\t%s\t0\t\n" % (secret.encode(), database, table))
        assert answers.readline() == b"0\t1\n"
        return answers.readline().decode().split()[2:] or "opened"


@pytest.mark.parametrize(
    ("options", "opened"),
    [
        ([], ["test", "shop", "shop2"]),
        (["--handlersocket-databases=other, shop ,test"], ["test", "shop"]),
        (["--handlersocket-databases="], []),
    ],
    ids=["default", "listed", "empty"],
)
def test_a_secret_opens_only_the_databases_meant(new_server, options, opened):
    with listening(new_server(), *options) as (sql, reads, writes):
        tables = {"test": "t", "shop": "t", "shop2": "t"}
        for database in tables:
            sql(f"CREATE DATABASE IF NOT EXISTS {database}")
            sql(f"CREATE TABLE {database}.t (id INT PRIMARY KEY)")
        tables |= {"mysql": "global_priv", "MySQL": "global_priv", "sys": "sys_config"}

        for listener in (reads, handlersocket.SECRET), (writes, WRITE_SECRET):
            for database, table in tables.items():
                expected = "opened" if database in opened else ["not_in_handlersocket_databases"]
                assert answer_to_open(*listener, database.encode(), table.encode()) == expected
            for names in [
                (b"#mysql50#mysql", b"global_priv"),
                (b"mysql\xc3", b"global_priv"),
                (b"test", b"#mysql50#../mysql/global_priv"),
                (b"test", b"t" * 500),
            ]:
                assert answer_to_open(*listener, *names) == ["invalid_name"]
