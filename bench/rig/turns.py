# SPDX-License-Identifier: GPL-2.0-only
"""Compares servers in many short turns, so that the machine's drift hits all alike.

A server is frozen outside its turn. Its purge and flushing then cost its own time.
"""

import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from .results import Result
from .server import Server
from .sysbench import Work

TURN_SECONDS = 0.25
TURNS_A_REPEAT = 5


@dataclass(frozen=True)
class Player:
    server: Server
    # Given the number of events and a seed, does them.
    turn: Callable[[Server, int, int], Work]


@contextmanager
def awake(server: Server) -> Iterator[None]:
    server.send_signal(signal.SIGCONT)
    try:
        yield
    finally:
        server.send_signal(signal.SIGSTOP)


@contextmanager
def frozen(servers: dict[str, Server], template: Server, options: Sequence[str]) -> Iterator[None]:
    """Starts each on a copy of the template, with as much of the table cached as fits."""
    try:
        for server in servers.values():
            server.copy_from(template)
            sql = server.start(options)
            for index in "k_1", "PRIMARY":
                sql(f"SELECT COUNT(*) FROM sbtest1 FORCE INDEX (`{index}`)")
            server.send_signal(signal.SIGSTOP)
        yield
    finally:
        for server in servers.values():
            server.kill()


def compare(players: dict[str, Player], clients: int, repeats: int, into: Result) -> None:
    """In each round, every player does the same number of events from the same seed."""
    order = list(players.items())
    into.servers = {name: {} for name in players}

    def play_round(events: int, seed: int) -> dict[str, Work]:
        order.reverse()
        done = {}
        for name, player in order:
            with awake(player.server):
                done[name] = player.turn(player.server, events, seed)
        return done

    # Seeds differ between cases too, or a delete would find its rows gone.
    seed = 1000 * clients
    events = clients
    while (seconds := max(x.seconds for x in play_round(events, seed).values())) < TURN_SECONDS / 5:
        events, seed = events * 5, seed + 1
    events = max(2 * clients, int(events * TURN_SECONDS / seconds))
    for number in range(1, TURNS_A_REPEAT * repeats + 1):
        for name, work in play_round(events, seed + number).items():
            into.add(name, rate=work.rate)
