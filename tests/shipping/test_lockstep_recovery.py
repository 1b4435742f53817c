# SPDX-License-Identifier: GPL-2.0-only
"""scripts/lockstep goes on after it has lost a server. A hang takes seconds to recognise."""

import os
import signal
from pathlib import Path

import pytest
from lockstep.comparison import Kind
from lockstep.reader import Statement
from lockstep.runner import run_file
from lockstep.sides import both_sides


@pytest.mark.parametrize(
    ("victim", "number", "verdict"),
    [
        (0, signal.SIGKILL, "5.7 crashes"),
        (0, signal.SIGSTOP, "5.7 hangs"),
        (1, signal.SIGKILL, Kind.CRASH),
        (1, signal.SIGSTOP, Kind.HANG),
    ],
)
def test_the_rest_of_the_file_is_compared(build_dir, mysql57, tmp_path, victim, number, verdict):
    texts = ["CREATE TABLE t (a INT)", "INSERT INTO t VALUES (1)", "SELECT a FROM t"]
    statements = [Statement(text, Path("a.sql"), 1) for text in texts]
    with both_sides(build_dir, "release", mysql57, tmp_path, [], timeout=5) as sides:
        side, ask = sides[victim], sides[victim].ask

        def fail_at_the_insert(text):
            if text == texts[1]:
                side.server.send_signal(number)
                # Until every thread has taken the signal, one of them may still answer.
                os.waitid(os.P_PID, side.server.pid, os.WSTOPPED | os.WEXITED | os.WNOWAIT)
            return ask(text)

        side.ask = fail_at_the_insert
        outcomes = run_file(statements, *sides)
    verdicts = [each.difference.kind if each.difference else each.left_out for each in outcomes]
    assert verdicts == [None, verdict, None]
