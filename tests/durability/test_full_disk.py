# SPDX-License-Identifier: GPL-2.0-only
"""A full disk is not a failed write: commits wait, and the log stays whole."""

import shutil
import signal

import pytest
from binlogs import (
    CARRYING,
    DURABLE,
    NO_SPILL,
    decode,
    fill_up,
    in_background,
    replicate,
    start_with_rows,
    wait_for,
)

UPDATE = "UPDATE t SET text = REPEAT(UUID(), 80)"


def start_on(disk, server, options):
    """Only the logs are on the disk. The redo log never grows."""
    shutil.move(server.datadir / "ib_logfile0", disk.files)
    options = [
        *options,
        NO_SPILL,
        f"--log-bin={disk.files / 'log'}",
        f"--innodb-log-group-home-dir={disk.files}",
        "--innodb-log-file-size=48M",
    ]
    server.listen_on_loopback()
    return start_with_rows(server, options, rows=1), options


def check_agreement(new_server, server, sql, disk):
    assert "ERROR" not in decode(server, *sorted(disk.files.glob("log.0?????"))).stderr
    assert replicate(new_server, server, sql)("CHECKSUM TABLE t") == sql("CHECKSUM TABLE t")


@pytest.mark.parametrize(
    "options, file_system", [(DURABLE, "ext4"), (CARRYING, "ext4"), (CARRYING, "ext3")]
)
@pytest.mark.parametrize("interruption", ["kill", "shutdown"])
def test_the_wait_outlasts_kill_and_shutdown(
    new_disk, new_server, options, file_system, interruption
):
    disk = new_disk("volatile", file_system, size_mib=80)
    server = new_server()
    sql, options = start_on(disk, server, options)
    ballast = fill_up(disk.files)
    writer = in_background(server, *[UPDATE] * 400)
    wait_for(lambda: "Disk is full" in server.log_tail())
    waiting = "SELECT ID FROM information_schema.PROCESSLIST WHERE INFO LIKE 'UPDATE%'"
    if interruption == "kill":
        sql(f"KILL {sql.value(waiting)}")
    else:
        server.send_signal(signal.SIGTERM)
    writer.join(1)
    ballast.unlink()
    writer.join()
    if interruption == "shutdown":
        assert server.wait_for_exit() == 0
        sql = server.start(options)
    sql(UPDATE)
    check_agreement(new_server, server, sql, disk)


def test_a_rotation_waits_where_no_file_can_be_created(new_disk, new_server):
    disk = new_disk("volatile", "xfs", size_mib=320)
    server = new_server()
    sql, _ = start_on(disk, server, DURABLE)
    ballast = fill_up(disk.files)
    with pytest.raises(OSError, match="No space"):
        for number in range(10_000):
            (disk.files / f"small-{number}").write_text("x")
    rotation = in_background(server, "FLUSH BINARY LOGS")
    wait_for(lambda: "Disk is full" in server.log_tail() or not rotation.is_alive())
    ballast.unlink()
    rotation.join()
    assert sql("SHOW MASTER STATUS")[0][0] == "log.000002"
    check_agreement(new_server, server, sql, disk)
