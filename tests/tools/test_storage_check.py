# SPDX-License-Identifier: GPL-2.0-only
"""The installed storage check. bench/run storage-check judges its predictions, which are timed."""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from binlogs import run

from storage_check import report
from storage_check.facts import Facts, parse_mount
from storage_check.findings import Findings, Place
from storage_check.probes import DEPTHS, CannotTell, Prober, Syncs


@pytest.fixture
def check(prefix):
    return prefix / "bin" / "outrider-storage-check"


def findings(facts=None, reads=None, syncs=None):
    place = Place("/data", facts or Facts(), reads, syncs)
    return Findings(place, place, place)


def advice(found):
    return [x for x in report.option_file(found).splitlines() if x[0] not in "#["]


def fake_fio(folder, script):
    (folder / "fio").write_text(f"#!/bin/sh\n{script}\n")
    (folder / "fio").chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


def test_two_disks_are_told_apart_and_the_server_takes_the_advice(check, new_disk, new_server):
    data, logs = new_disk("cloud").files, new_disk("volatile").files
    result = run(check, "--json", data, "--binlog-dir", logs)
    assert result.returncode == 0, result.stdout + result.stderr
    found = json.loads(result.stdout)

    assert found["redo"] == found["data"]
    assert found["data"]["facts"]["write_cache"] == "write through"
    assert found["binlog"]["facts"]["write_cache"] == "write back"
    assert None not in found["data"]["facts"].values()
    assert list(found["data"]["reads_by_depth"]) == [str(depth) for depth in DEPTHS]
    assert found["binlog"]["syncs"] and not found["binlog"]["reads_by_depth"]
    assert found["no_fsync_skips_syncs"] is True
    assert os.listdir(data) == os.listdir(logs) == ["lost+found"]

    settings = [x for x in found["option_file"].splitlines() if x[0] not in "#["]
    server = new_server()
    with server.running([f"--{x.replace(' ', '')}" for x in settings]) as sql:
        assert sql("SELECT @@binlog_in_redo, @@innodb_prefetch_pages") == ((0, 1024),)
    assert not any(f"unknown {x}" in server.log_tail() for x in ("variable", "option"))


def test_a_killed_check_leaves_no_file(check, tmp_path):
    data = tmp_path / "data"
    data.mkdir()
    started = tmp_path / "started"
    path = fake_fio(tmp_path, f"touch {started}; sleep 2")
    with subprocess.Popen([check, data], env={**os.environ, "PATH": path}) as process:
        while not started.exists() and process.poll() is None:
            time.sleep(0.01)
        process.kill()
    assert started.exists() and os.listdir(data) == []


@pytest.mark.skipif(os.geteuid() != 0, reason="NOT TESTED: changing the user needs root")
def test_an_ordinary_user_needs_only_to_write_there(check):
    with tempfile.TemporaryDirectory(dir="/var/tmp") as name:
        home = Path(name)
        home.chmod(0o755)
        nobody = ["setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", "env", "-i"]
        command = [*nobody, "PATH=/usr/bin:/bin", shutil.copy(check, home)]
        refused = run(*command, home)
        assert refused.returncode == 1 and "cannot tell: you may not write there" in refused.stdout

        data = home / "a:b\n[mysqld]"
        data.mkdir()
        shutil.chown(data, "nobody")
        result = run(*command, data)
        assert result.returncode == 0, result.stdout + result.stderr
        assert "syncs a second" in result.stdout and os.listdir(data) == []
        assert result.stdout.splitlines().count("[mysqld]") == 1


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        (None, "fio is not installed"),
        ("echo 'no direct I/O' >&2; exit 1", "fio failed: no direct I/O"),
        ("echo '{}'", "not the JSON expected"),
    ],
)
def test_it_says_when_fio_gives_no_figure(check, tmp_path, script, reason):
    path = fake_fio(tmp_path, script) if script else str(tmp_path)
    result = run(sys.executable, check, tmp_path, env={"PATH": path})
    assert result.returncode == 1 and reason in result.stdout
    assert "times as fast" not in result.stdout and "binlog_in_redo =" not in result.stdout


def test_it_gives_up_on_a_disk_that_hangs(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", fake_fio(tmp_path, "exec sleep 600"))
    with pytest.raises(CannotTell, match="too slow"):
        Prober(seconds=0.1).syncs(tmp_path)


def test_it_leaves_a_nearly_full_disk_alone(check, new_disk):
    result = run(check, new_disk(size_mib=64).files)
    assert result.returncode == 1 and "under 64 MiB are free" in result.stdout


def test_what_is_no_folder_is_refused(check, tmp_path):
    for path, reason in (tmp_path / "missing", "No such file"), (check, "Not a directory"):
        result = run(check, path)
        assert result.returncode == 2 and reason in result.stderr


def test_the_advice_follows_the_figures():
    slow = findings(reads={1: 1000, 64: 4000}, syncs=Syncs(appending=250, overwriting=1000))
    expected = {"cold_scan": 4.28, "binlog_preallocate": 2.395, "binlog_in_redo": 4.478}
    assert slow.gains() == pytest.approx(expected, abs=0.001)
    assert advice(slow) == ["loose_innodb_prefetch_pages = 1024", "loose_binlog_in_redo = ON"]

    instant = findings(syncs=Syncs(appending=100_000, overwriting=100_000))
    assert advice(instant)[1:] == ["loose_binlog_in_redo = OFF"]
    assert "preallocate" not in report.option_file(instant)
    assert "the same commits: no real gain" in report.as_text(instant)


def test_logs_on_two_file_systems_are_promised_no_carried_commits():
    redo, binlog = (Place(path, Facts(), syncs=Syncs(250, 1000)) for path in ("/data", "/logs"))
    apart = Findings(redo, redo, binlog)
    assert apart.gains()["binlog_in_redo"] == 1
    assert advice(apart)[1:] == ["loose_binlog_in_redo = OFF"]
    assert "\n# loose_binlog_preallocate = ON\n" in report.option_file(apart)
    assert "on one file system" in report.as_text(apart)
    assert json.loads(report.as_json(apart))["version"] == 1


@pytest.mark.parametrize(
    ("facts", "words"),
    [
        (Facts(), "Cannot tell whether O_DIRECT_NO_FSYNC"),
        (Facts("ext4"), "skip no sync: the kernel does not say"),
        (Facts("xfs", write_cache="write through"), "skip no sync: only on ext4"),
        (Facts("ext4", "rw,data=journal", write_cache="write through"), "skip no sync: with data"),
        (Facts("ext4", "rw,nobarrier", write_cache="write back"), "can lose commits"),
        (Facts("ext4", queue_size="4"), "queues only 4"),
        (Facts("ext4", scheduler="bfq"), "hold reads back"),
    ],
)
def test_the_kernels_facts_are_explained(facts, words):
    assert words in report.as_text(findings(facts))


def test_a_mount_is_found_by_its_number():
    mountinfo = (
        "2 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
        "21 2 0:9 / /a\\040-\\040b rw,noatime shared:1 master:2 - xfs  rw,attr2\n"
        "22 2"
    )
    assert parse_mount(mountinfo, "21") == ("xfs", "rw,noatime,attr2")
    assert parse_mount(mountinfo, "22") == (None, None)
