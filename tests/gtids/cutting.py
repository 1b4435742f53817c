# SPDX-License-Identifier: GPL-2.0-only
"""A link between a replica and its primary that keeps breaking."""

import socket
import threading
from contextlib import suppress

from rig.server import LOOPBACK

DUMP_COMMANDS = 18, 30


class CuttingLink:
    """Its first connection passes one event, and each later one a further event."""

    def __init__(self, primary):
        self.cuts = 0
        self._primary = primary
        self._listener = socket.create_server((LOOPBACK, 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def _accept(self):
        with suppress(OSError):
            while True:
                replica, _ = self._listener.accept()
                primary = socket.create_connection((LOOPBACK, self._primary.port))
                is_dumping = threading.Event()
                for target in self._ask, self._answer:
                    arguments = replica, primary, is_dumping
                    threading.Thread(target=target, args=arguments, daemon=True).start()

    @staticmethod
    def _packets(source):
        with suppress(OSError), source.makefile("rb") as stream:
            while header := stream.read(4):
                yield header + stream.read(int.from_bytes(header[:3], "little"))

    def _ask(self, replica, primary, is_dumping):
        for packet in self._packets(replica):
            if packet[3] == 0 and packet[4] in DUMP_COMMANDS:
                is_dumping.set()
            with suppress(OSError):
                primary.sendall(packet)

    def _answer(self, replica, primary, is_dumping):
        events = 0
        with replica, primary, suppress(OSError):
            for packet in self._packets(primary):
                replica.sendall(packet)
                events += is_dumping.is_set()
                if events > self.cuts:
                    self.cuts += 1
                    break
            replica.shutdown(socket.SHUT_RDWR)
