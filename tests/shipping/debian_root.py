# SPDX-License-Identifier: GPL-2.0-only
"""A Debian system in a folder, where packages can be installed."""

import fcntl
import os
import shutil
from pathlib import Path

from installed import succeed

APT = "apt-get --yes --quiet=2 -o Dpkg::Use-Pty=0"
# A namespace starts with copies of all mounts, which would keep other tests' disks mounted.
_ENTER = (
    'mount --bind "$0" "$0"; cd "$0"; mount -t proc proc proc; mkdir -p .old; pivot_root . .old;'
    ' hash -r; umount --lazy /.old; exec bash -c "$1"'
)
_UNIT = """[Unit]
After=multi-user.target
SuccessAction=poweroff
FailureAction=poweroff
[Service]
Environment=DEBIAN_FRONTEND=noninteractive LC_ALL=C HOME=/root
ExecStart=bash -e -o pipefail /script
StandardOutput=truncate:/script.log
"""


class Machine:
    """Each script runs in namespaces of its own, so no process or mount outlasts it."""

    def __init__(self, root):
        self.root = root

    def __call__(self, script):
        # InnoDB maps its redo log if that is on the same file system as /dev/shm.
        boot = "ip link set lo up; mount -t tmpfs shm /dev/shm"
        return self._enter(f"set -e -o pipefail; exec 2>&1; {boot}; {script}; true", "--net")

    def booted(self, script):
        """Boots systemd, which must be installed, runs the script, and powers off."""
        done = self.root / "script.done"
        done.unlink(missing_ok=True)
        (self.root / "script").write_text(f"{script}; touch /{done.name}")
        (self.root / "etc/systemd/system/script.service").write_text(_UNIT)
        succeed(
            *("systemd-nspawn", "--boot", "--directory", self.root, "--machine=outrider-test"),
            *("--private-network", "--register=no", "--keep-unit", "--link-journal=no"),
            *("--console=read-only", "systemd.wants=script.service"),
            timeout=900,
        )
        printed = (self.root / "script.log").read_text()
        assert done.exists(), printed
        return printed

    def online(self, script):
        """With this machine's network, so it must start no server."""
        return self._enter(script)

    def download(self, *packages):
        self.online(f"{APT} --download-only install {' '.join(packages)}")

    def copy(self, root):
        succeed("cp", "--archive", self.root.resolve(), root)
        return Machine(root)

    def _enter(self, script, *namespaces):
        environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive", "LC_ALL": "C"}
        environment |= {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "TMPDIR": "/tmp", "HOME": "/root"}
        return succeed(
            *("unshare", "--mount", "--pid", "--fork", "--kill-child", *namespaces),
            *("bash", "-ec", _ENTER, self.root, script),
            env=environment,
            timeout=900,
        )


def _bootstrap(root: Path):
    form = ["--format", "$(REPO_URI) $(RELEASE)", "Origin: Debian", "Identifier: Packages"]
    sources = sorted({*succeed("apt-get", "indextargets", *form).splitlines()})
    mirror, suite = min((line.split() for line in sources), key=lambda pair: len(pair[1]))
    tools = "--include=apt-utils,ca-certificates,iproute2"
    shutil.rmtree(root, ignore_errors=True)
    # Only the second stage mounts anything.
    succeed("debootstrap", "--foreign", "--variant=minbase", tools, suite, root, mirror)
    # Under Docker, the first stage leaves a link to the host's.
    if (root / "proc").is_symlink():
        (root / "proc").unlink()
        (root / "proc").mkdir()
    Machine(root)._enter("/debootstrap/debootstrap --second-stage")
    (root / "etc/apt/sources.list").write_text("".join(f"deb {line} main\n" for line in sources))
    shutil.copy("/etc/hosts", root / "etc")
    # With no init system, invoke-rc.d asks this whether to start a service.
    policy = root / "usr/sbin/policy-rc.d"
    policy.write_text("#!/bin/sh\nexit 104\n")
    policy.chmod(0o755)


def new_machine(kept: Path, root: Path):
    """This machine's release of Debian, from its own mirrors. It is made once, and kept."""
    with kept.with_suffix(".lock").open("w") as lock:
        # Another worker may be making it.
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not kept.exists():
            _bootstrap(kept.with_suffix(".new"))
            kept.with_suffix(".new").rename(kept)
    machine = Machine(kept).copy(root)
    machine._enter(f"echo force-unsafe-io >/etc/dpkg/dpkg.cfg.d/quick; {APT} update")
    return machine
