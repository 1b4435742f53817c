# SPDX-License-Identifier: GPL-2.0-only
"""What the tests of the binary log share."""

import os
import subprocess
import threading
import time
from contextlib import suppress

import pymysql

from rig import replication

DURABLE = ["--log-bin=log", "--server-id=1", "--sync-binlog=1", "--binlog-format=ROW"]
PREALLOCATING = [*DURABLE, "--binlog-preallocate"]
CARRYING = [*DURABLE, "--binlog-in-redo"]
KEY = "5f" * 16 + "a0" * 16

# Later series spill a large transaction beside the log, and refuse it if that disk is full.
NO_SPILL = "--binlog-cache-size=16M"


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


def active_log(server, sql):
    """The file, and where its events end."""
    name, position, *_ = sql("SHOW MASTER STATUS")[0]
    return server.datadir / name, position


def wait_for_zeros(server, sql):
    log, end = active_log(server, sql)
    wait_for(lambda: log.stat().st_size > end + 100_000)
    return log, end


def start_with_rows(server, options, rows=50):
    sql = server.start(options)
    sql("CREATE TABLE t (id INT PRIMARY KEY, text MEDIUMTEXT)")
    for row in range(rows):
        sql("INSERT INTO t VALUES (%s, REPEAT('x', 300))", row)
    return sql


def replicate(new_server, primary, sql, *options):
    """A new replica that has caught up."""
    follower = new_server(name="replica").start(["--server-id=2", *options])
    replication.attach(follower, primary)
    replication.catch_up(follower, sql)
    return follower


def in_background(server, *statements):
    """Runs them on a new connection, which may be lost."""

    def work():
        with suppress(pymysql.OperationalError):
            for statement in statements:
                sql(statement)
            sql.connection.close()

    sql = server.connect()
    thread = threading.Thread(target=work)
    thread.start()
    return thread


def encryption(server, folder, algorithm="aes_cbc"):
    keys = folder / "keys"
    keys.write_text(f"1;{KEY}\n")
    return [
        f"--plugin-dir={server.binaries / 'plugin' / 'file_key_management'}",
        "--plugin-load-add=file_key_management",
        f"--file-key-management-filename={keys}",
        f"--file-key-management-encryption-algorithm={algorithm}",
        "--encrypt-binlog",
    ]


def run(*command, **options):
    return subprocess.run(
        command, capture_output=True, text=True, errors="replace", check=False, **options
    )


def decode(server, *arguments, **options):
    program = server.binaries / "client" / "mariadb-binlog"
    return run(program, "--no-defaults", "--verify-binlog-checksum", *arguments, **options)


def trim_tool(server, *arguments):
    return run(server.binaries / "extra" / "binlog_trim" / "outrider-binlog-trim", *arguments)


def fill_up(folder):
    """Returns a file that takes all the free space."""
    ballast = folder / "ballast"
    with ballast.open("wb") as file:
        for step in 1 << 20, 4096:
            with suppress(OSError):
                while True:
                    os.posix_fallocate(file.fileno(), file.seek(0, os.SEEK_END), step)
    return ballast


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)
