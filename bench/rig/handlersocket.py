# SPDX-License-Identifier: GPL-2.0-only
"""Upstream's HandlerSocket plugin: a client, and its lookups against SQL's."""

import random
import secrets
import socket
import tempfile
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from lib.command import Stop

from . import family, sysbench, turns
from .context import Context
from .results import Result
from .server import Server

COLD_KEYS = 1000
# 11.8 lets nobody in without one.
SECRET = secrets.token_hex()


def options(server: Server, address: str, port: str | int | Path) -> list[str]:
    """Opens the read-only listener. With the address "/", the port is a unix socket."""
    return [
        f"--plugin-dir={server.binaries / 'plugin' / 'handler_socket'}",
        "--plugin-load-add=handlersocket",
        "--plugin-maturity=beta",
        f"--handlersocket-address={address}",
        f"--handlersocket-port={port}",
        f"--handlersocket-plain-secret={SECRET}",
        "--handlersocket-threads=2",
    ]


class Client:
    """For tokens with no control character, which the protocol would escape."""

    def __init__(self, address: Path | tuple[str, int], secret: str = SECRET) -> None:
        is_unix = isinstance(address, Path)
        with socket.socket(socket.AF_UNIX if is_unix else socket.AF_INET) as connection:
            connection.settimeout(60)
            connection.connect(str(address) if isinstance(address, Path) else address)
            self._stream = connection.makefile("rw")
        self("A", 1, secret)

    def __call__(self, *tokens: object) -> list[str]:
        print(*tokens, sep="\t", file=self._stream, flush=True)
        answer = self._stream.readline().removesuffix("\n").split("\t")
        if answer[0] != "0":
            raise Stop(f"HandlerSocket answered {answer}")
        return answer[2:]

    def find_all(self, keys: Sequence[object], limit: int | None = None) -> list[str]:
        """Searches the first column of open index 0."""
        return self(0, "=", 1, 0, limit or len(keys), 0, "@", 0, len(keys), *keys)

    def close(self) -> None:
        self._stream.close()


def _cached(context: Context, template: Server, folder: Path, sockets: Path) -> None:
    path = sockets / "cached"
    by_sql = family.MEMBERS[0]
    direct = family.Member(
        "", "handlersocket.lua", 0, (f"--handlersocket={path}", f"--secret={SECRET}")
    )
    server = context.server("release", folder / "cached")
    given = [family.POOLS["cached"], *options(server, "/", path), *context.options]
    with turns.frozen({"": server}, template, given):
        for clients in family.CLIENTS:
            context.progress("handlersocket", f"cached, {clients} clients")
            result = Result("handlersocket", {"Clients": str(clients)})
            players = {
                name: turns.Player(server, partial(member.turn, clients))
                for name, member in (("SELECT", by_sql), ("HandlerSocket", direct))
            }
            turns.compare(players, clients, context.repeats, result)
            context.record(result)


def _cold(context: Context, template: Server, sockets: Path) -> None:
    (disk,) = context.disks(["cloud"])
    context.progress("handlersocket", f"cold, {disk} disk")
    keys = random.Random(0).sample(range(1, family.ROWS), COLD_KEYS)
    result = Result("reads", {"Workload": "handlersocket", "Disk": disk})
    answers = set()
    with context.mounted(disk) as files:
        context.server("stock", files / "data").copy_from(template)
        for number in range(context.repeats):
            for name, variant in ("stock", "stock"), ("Outrider", "release"):
                server, path = context.server(variant, files / "data"), sockets / f"{name}{number}"
                with server.running([*options(server, "/", path), *context.options]) as sql:
                    client = Client(path)
                    client("P", 0, "test", "sbtest1", "PRIMARY", "c")
                    before, start = sql.status("Innodb_pages_read"), time.perf_counter()
                    answers.add(tuple(client.find_all(keys)))
                    seconds = time.perf_counter() - start
                    pages = sql.status("Innodb_pages_read") - before
                    result.add(name, seconds=seconds, pages=pages)
                    client.close()
    if len(answers) > 1:
        raise Stop("handlersocket: the answers of stock and Outrider differ")
    context.record(result)


def run(context: Context, _: list[str]) -> None:
    with context.folder() as folder, tempfile.TemporaryDirectory(prefix="outrider-") as sockets:
        template = context.server("stock", folder / "data")
        sysbench.create_table(template, family.ROWS)
        _cached(context, template, folder, Path(sockets))
        _cold(context, template, Path(sockets))
