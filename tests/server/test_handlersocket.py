# SPDX-License-Identifier: GPL-2.0-only
import random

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
