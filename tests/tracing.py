# SPDX-License-Identifier: GPL-2.0-only
"""Watches, delays or fails a running server's system calls."""

import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from binlogs import wait_for


@contextmanager
def traced(server, *options, thread=None):
    """Gives the file that holds the trace once the block has ended."""
    output = server.log.with_suffix(".trace")
    target = ["-p", str(thread)] if thread else ["-f", "-p", str(server.pid)]
    command = [
        "strace",
        "--quiet=path-resolution",
        "--decode-fds=path",
        "-o",
        output,
        *options,
        *target,
    ]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as strace:
        try:
            first_line = strace.stderr.readline()
            if "not permitted" in first_line:
                pytest.skip(f"NOT TESTED: {first_line}")
            assert "attached" in first_line
            yield output
        finally:
            # Asked more politely, it would sit out its delays.
            strace.kill()
            strace.communicate()


@contextmanager
def held_at(server, call, path, occurrence=1):
    """Stops each thread that makes this call on this file (None: any), until the block ends."""
    hold = f"inject={call}:delay_enter=600s:when={occurrence}+"
    only = ["-P", path] if path else []
    with traced(server, *only, "-e", f"trace={call}", "-e", hold) as trace:
        yield lambda: wait_for(lambda: trace.read_text().count(f"{call}(") >= occurrence)


def thread_of(sql):
    return sql.value("SELECT TID FROM information_schema.PROCESSLIST WHERE ID = CONNECTION_ID()")


def thread_named(server, name):
    for task in Path(f"/proc/{server.pid}/task").iterdir():
        with suppress(OSError):
            if (task / "comm").read_text() == f"{name}\n":
                return task.name
    return None
