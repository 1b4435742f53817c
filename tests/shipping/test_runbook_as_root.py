# SPDX-License-Identifier: GPL-2.0-only
"""The parts of docs/runbook.md that need root: snapshots, and Debian's packages and service."""

import os
import re
import shlex
import shutil

import pytest
from debian_root import APT, new_machine
from installed import succeed
from ledger import SCHEMA, Ledger
from runbook import Host, script
from test_deb import CRASH, QUERY

from lib.command import REPOSITORY
from rig import disks

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="NOT TESTED: this needs root")

# The load runs outside the machine, which can only watch the rows grow.
AWAIT_COMMITS = (
    f"rows() {{ {QUERY} 'SELECT COUNT(*) FROM books.entries'; }}; goal=$(($(rows) + 60));"
    " while (($(rows) < goal)); do sleep 0.1; done"
)


@pytest.fixture
def btrfs(tmp_path, cleanup):
    if reason := disks.missing_prerequisite():
        pytest.skip(f"NOT TESTED: {reason}")
    if not shutil.which("mkfs.btrfs"):
        pytest.skip("NOT TESTED: this needs btrfs-progs, which scripts/test --full installs")
    image, folder = tmp_path / "image", tmp_path / "btrfs"
    folder.mkdir()
    succeed("truncate", "--size=2G", image)
    succeed("mkfs.btrfs", "--quiet", image)
    succeed("mount", "-o", "loop", image, folder)
    cleanup.callback(succeed, "umount", folder)
    return folder


def test_a_snapshot_is_restored_and_rolled_forward(
    build_dir, prefix, template_server, btrfs, tmp_path, cleanup
):
    succeed("btrfs", "subvolume", "create", btrfs / "data")
    host = Host(build_dir, prefix, template_server, tmp_path / "host", btrfs / "data")
    cleanup.callback(host.server.kill)
    host.run("Set up the server", SERVER_ID=1)
    for statement in SCHEMA:
        host.sql(statement)

    ledger, blocked, unblocked = Ledger(), btrfs / "it's blocked", btrfs / "unblocked"
    with ledger.writing(lambda: host.server.socket):
        ledger.await_commits()
        host.refusal("Take a snapshot", SNAPSHOT=tmp_path / "on another file system")
        host.run("Take a snapshot", SNAPSHOT=blocked)
        ledger.await_commits()
        succeed("btrfs", "subvolume", "snapshot", "-r", host.server.datadir, unblocked)
        ledger.await_commits()
    assert int(host.status("Binlog_in_redo_groups_carried")) > 0
    end = host.value("SELECT @@gtid_binlog_pos")
    host.run("Archive the binary logs")

    for snapshot in blocked, unblocked:
        host.run("Restore a snapshot", SNAPSHOT=snapshot)
        reached = host.value("SELECT @@gtid_binlog_pos")
        assert reached != end
        ledger.check(host.sql, up_to=reached)
        host.run("Replay the archive", LAST_GOOD=end)
        ledger.check(host.sql)


def step(heading, **variables):
    return f"bash -c {shlex.quote(script(heading, **variables))}"


def repack_as_later(deb, folder, target):
    succeed("dpkg-deb", "--raw-extract", deb, folder)
    control = folder / "DEBIAN" / "control"
    control.write_text(re.sub(r"(?m)^Version: .*", r"\g<0>.1", control.read_text()))
    succeed("dpkg-deb", "-Znone", "--build", folder, target)


@pytest.fixture
def machine(build_dir, packages, tmp_path_factory):
    """Debian with our package. Its path is short, because the load needs the socket in it."""
    folder = tmp_path_factory.mktemp("m")
    machine = new_machine(build_dir / "debian-root", folder / "root")
    (deb,) = packages.glob("*.deb")
    shutil.copy(deb, machine.root / "earlier.deb")
    repack_as_later(deb, folder / "unpacked", machine.root / "later.deb")
    machine.download("/earlier.deb")
    machine.download("mariadb-server")
    machine(f"{APT} install /earlier.deb; service mariadb stop")
    yield machine
    shutil.rmtree(folder)


def test_a_debian_server_is_restored_upgraded_and_handed_back(machine):
    def run(*steps):
        """One start of the machine. Gives what the last step printed."""
        machine("; ".join([*steps[:-1], f"{{ {steps[-1]}; }} >/printed"]))
        return (machine.root / "printed").read_text()

    def sql(statement):
        rows = run(start, f"{QUERY} {shlex.quote(statement)}; {stop}").splitlines()
        return [[int(key), *rest] for key, *rest in map(str.split, rows)]

    start, stop = "service mariadb start", "service mariadb stop >/dev/null"
    package = "dpkg-query --show --showformat='${Version}' outrider-server"
    ledger = Ledger()

    def writing():
        return ledger.writing(lambda: machine.root / "run/mysqld/mysqld.sock")

    page = (REPOSITORY / "docs" / "monitoring.md").read_text()
    (load_views,) = re.findall(r"(?m)^mariadb <.*", page)
    compressed = [
        "SET GLOBAL innodb_compression_algorithm = lz4",
        "ALTER TABLE books.entries PAGE_COMPRESSED = 1, FORCE",
    ]
    schema = f"{QUERY} {shlex.quote('; '.join(SCHEMA + compressed))}"
    run(step("Set up the server", SERVER_ID=1), schema, load_views, stop)
    with writing():
        run(start, AWAIT_COMMITS, step("Take a backup", BACKUP="/srv/monday"), AWAIT_COMMITS, CRASH)
    found = run(
        *(start, step("Archive the binary logs"), stop),
        step("Find the last good transaction", MISTAKE="DROP TABLE"),
    )
    run(
        step("Restore a backup", BACKUP="/srv/monday"),
        step("Replay the archive", LAST_GOOD=found.split()[0]),
        step("Resize the redo log", REDO_MIB=32),
        stop,
    )
    ledger.check(sql)

    with writing():
        upgrade = step("Upgrade", PACKAGE="/later.deb")
        later = run(start, AWAIT_COMMITS, upgrade, AWAIT_COMMITS, stop, package)
        downgrade = step("Go back to an earlier Outrider", PACKAGE="/earlier.deb")
        earlier = run(start, AWAIT_COMMITS, downgrade, AWAIT_COMMITS, stop, package)
        carried = f"{QUERY} 'SELECT groups_with_one_sync FROM sys.outrider_commit_savings'"
        assert int(run(start, AWAIT_COMMITS, f"{carried}; {CRASH}").split()[0]) > 0
        version = f"{QUERY} 'SELECT @@version, @@innodb_log_file_size'; {stop}"
        stock = run(step("Go back to stock"), AWAIT_COMMITS, version)
    assert later == f"{earlier}.1"
    assert "outrider" not in stock and stock.split()[1] == str(32 << 20)
    ledger.check(sql)
