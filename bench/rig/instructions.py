# SPDX-License-Identifier: GPL-2.0-only
"""Counts the server's instructions, for differences that the clock's noise would hide."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from lib.command import run

from .server import Server, Session

# Given a function and its arguments, gives what the server executed during the call.
Count = Callable[..., int]


@contextmanager
def counted(server: Server, options: Sequence[str]) -> Iterator[tuple[Session, Count]]:
    """Runs the server under Valgrind. All its threads count, and the kernel does not."""
    output = server.datadir.with_name("callgrind.out")
    valgrind = ["valgrind", "--tool=callgrind", "--instr-atstart=no", "--fair-sched=yes"]
    valgrind.append(f"--callgrind-out-file={output}")

    def command(*words: str) -> None:
        run("vgdb", f"--pid={server.pid}", *words)

    def count(work: Callable[..., object], *arguments: object) -> int:
        command("instrumentation", "on")
        work(*arguments)
        command("dump")
        command("instrumentation", "off")
        (dump,) = output.parent.glob(f"{output.name}.*")
        total = int(re.findall(r"(?m)^totals: (\d+)", dump.read_text())[-1])
        dump.unlink()
        return total

    # Valgrind supports neither io_uring nor the terabytes reserved for growing the pool.
    fitting = ["--innodb-use-native-aio=0", "--innodb-buffer-pool-size-max=512M"]
    with server.running([*options, *fitting], under=valgrind) as sql:
        yield sql, count
