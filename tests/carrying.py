# SPDX-License-Identifier: GPL-2.0-only
"""What the tests of binlog_in_redo's recovery share."""

import os
import re
import signal
import zlib

from binlogs import CARRYING, active_log, start_with_rows, wait_for
from tracing import thread_named, traced


def crash_with_a_lost_tail(server, options=CARRYING, sizes=(300,) * 20):
    """Returns the log, and its bytes up to the last acknowledged commit."""
    sql = start_with_rows(server, options, rows=1)
    wait_for(lambda: sql.status("Binlog_in_redo_background_syncs"))
    syncer = thread_named(server, "binlog_syncer")
    with traced(server, "-e", "inject=fsync:delay_enter=600s", thread=syncer):
        sql("CREATE TABLE synced (n INT)")
        log, synced_end = active_log(server, sql)
        for row, size in enumerate(sizes):
            sql("INSERT INTO t VALUES (%s, REPEAT('y', %s))", row + 1, size)
        assert sql.status("Binlog_in_redo_groups_carried") == 1 + len(sizes)
        whole = log.read_bytes()[: active_log(server, sql)[1]]
        server.send_signal(signal.SIGKILL)
    server.wait_for_exit()
    os.truncate(log, synced_end)
    return log, whole


def crc32c(data):
    crc = 0xFFFFFFFF
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = crc >> 1 ^ (0x82F63B78 if crc & 1 else 0)
    return crc ^ 0xFFFFFFFF


def rewrite_as_version_1(log, whole):
    """Stores the records and the marker as the first releases did. Returns how many records."""
    marker = log.with_suffix(".carried")
    lineage, sequence = marker.read_text().splitlines()[1:3]
    marker.write_text(f"version 1\n{lineage}\n{sequence}\ncarrying 1\n")
    checksum = zlib.crc32(log.name.encode() + whole[:21]).to_bytes(4, "little")

    path = log.with_name("ib_logfile0")
    redo = bytearray(path.read_bytes())
    count = 0
    for name in re.finditer(rb"\./RECOVER_WITH_OUTRIDER/", bytes(redo)):
        start = end = name.start() - 8
        while redo[end] > 1:
            record, length, length_bytes = end, redo[end] & 15, 0
            if not length:
                length_bytes = 1 if redo[end + 1] < 0x80 else 2
                number = int.from_bytes(redo[end + 1 : end + 1 + length_bytes], "big")
                length = 15 + (number if length_bytes == 1 else number - 0x8000 + 0x80)
            end += 1 + length
            body = record + 1 + length_bytes + 6
            if redo[body : body + 2] == b"\x4f\x02" and end > body + 38:
                offset = int.from_bytes(redo[body + 30 : body + 38], "little")
                redo[body + 1] = 1
                redo[body + 18 : body + 22] = checksum
                redo[body + 38 : end] = whole[offset : offset + end - body - 38]
                count += 1
        redo[end + 1 : end + 5] = crc32c(redo[start:end]).to_bytes(4, "big")
    path.write_bytes(redo)
    return count
