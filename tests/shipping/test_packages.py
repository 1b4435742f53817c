"""What scripts/package makes, installed as a DBA would."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from installed import InstalledServer, succeed

from lib.command import REPOSITORY, default_cache_dir
from lib.tree import Tree
from rig import dataset

QUERY = "mariadb --skip-column-names --execute"
STATE = (
    f"{QUERY} 'CHECKSUM TABLE shop.a, shop.b; SHOW GRANTS FOR app;"
    " SELECT @@datadir, @@socket, @@max_connections, @@character_set_server'"
    "; mariadb-dump --compact shop | md5sum; md5sum /etc/mysql/mariadb.conf.d/*"
)
APT = "apt-get --yes --quiet=2 -o Dpkg::Use-Pty=0"

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="NOT TESTED: this needs root")


@pytest.fixture(scope="module")
def packages(request, build_dir, tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    script = REPOSITORY / "scripts" / "package"
    options = [] if request.config.getoption("variant") == "optimised" else ["--no-optimise"]
    succeed(sys.executable, script, "--build-dir", build_dir, "--output", folder, *options)
    return folder


class Machine:
    """Each script runs in namespaces of its own, so no process or mount outlasts it."""

    def __init__(self, root):
        self.root = root

    def __call__(self, script):
        # InnoDB maps its redo log if that is on the same file system as /dev/shm.
        boot = "ip link set lo up; mount -t tmpfs shm /dev/shm"
        return self._enter(f"set -e -o pipefail; exec 2>&1; {boot}; {script}; true", "--net")

    def download(self, *packages):
        self._enter(f"{APT} --download-only install {' '.join(packages)}")

    def _enter(self, script, *namespaces):
        environment = {**os.environ, "DEBIAN_FRONTEND": "noninteractive", "LC_ALL": "C"}
        environment |= {"PATH": "/usr/sbin:/usr/bin:/sbin:/bin", "TMPDIR": "/tmp", "HOME": "/root"}
        return succeed(
            *("unshare", "--pid", "--fork", "--kill-child", *namespaces, "--mount-proc"),
            *(f"--root={self.root}", "bash", "-c", script),
            env=environment,
            timeout=900,
        )


@pytest.fixture(scope="module")
def debian(packages, tmp_path_factory):
    """This machine's release of Debian, from its own mirrors."""
    root = tmp_path_factory.mktemp("debian")
    root.chmod(0o755)
    form = ["--format", "$(REPO_URI) $(RELEASE)", "Origin: Debian", "Identifier: Packages"]
    sources = sorted({*succeed("apt-get", "indextargets", *form).splitlines()})
    mirror, suite = min((line.split() for line in sources), key=lambda pair: len(pair[1]))
    tools = "--include=apt-utils,ca-certificates,iproute2"
    succeed("debootstrap", "--variant=minbase", tools, suite, root, mirror)
    (root / "etc/apt/sources.list").write_text("".join(f"deb {line} main\n" for line in sources))
    shutil.copy("/etc/hosts", root / "etc")
    # With no init system, invoke-rc.d asks this whether to start a service.
    policy = root / "usr/sbin/policy-rc.d"
    policy.write_text("#!/bin/sh\nexit 104\n")
    policy.chmod(0o755)
    (file,) = packages.glob("*.deb")
    shutil.copy(file, root / "outrider.deb")
    machine = Machine(root)
    machine._enter(f"{APT} update")
    machine.download("/outrider.deb")
    machine.download("mariadb-server", "mariadb-plugin-oqgraph")
    yield root
    shutil.rmtree(root)


@pytest.fixture
def machine(debian, tmp_path):
    succeed("cp", "--archive", debian, tmp_path / "root")
    return Machine(tmp_path / "root")


@needs_root
def test_from_stock_to_outrider_and_back(machine):
    def replace_running_server(package):
        printed = machine(
            f"service mariadb start; {APT} install {package}; echo; echo ====; {STATE};"
            f" echo ====; {QUERY} 'SELECT @@version';"
            f" {QUERY} 'DELETE FROM shop.a WHERE seq = 1; INSERT INTO shop.a VALUES (1, MD5(1))';"
            f" {QUERY} \"SHOW STATUS LIKE 'Binlog_in_redo_groups_carried'\"; service mariadb stop"
        )
        return printed.split("====\n")

    expected = machine(
        f"{APT} install mariadb-server mariadb-plugin-oqgraph >/log;"
        " printf '[mysqld]\\nlog_bin\\nmax_connections=77\\n'"
        " >>/etc/mysql/mariadb.conf.d/50-server.cnf; service mariadb restart >/log;"
        f' {QUERY} \'CREATE DATABASE shop; USE shop; CREATE USER app IDENTIFIED BY "pw";'
        " CREATE TABLE a (KEY (m), PRIMARY KEY (seq)) SELECT seq, MD5(seq) m FROM seq_1_to_20000;"
        " CREATE TABLE b ENGINE=Aria SELECT * FROM a;"
        " CREATE DATABASE g;"
        " CREATE TABLE g.edges (a INT UNSIGNED NOT NULL, b INT UNSIGNED NOT NULL);"
        " CREATE TABLE g.paths ENGINE=OQGRAPH data_table=edges origid=a destid=b';"
        f" echo ====; {STATE}; service mariadb stop >/log"
    ).split("====\n")[1]

    installing, state, rest = replace_running_server("/outrider.deb")
    assert state == expected and "outrider" in rest
    assert int(rest.split("groups_carried")[1].split()[0]) > 0
    warning = installing.index("these engines: OQGRAPH\n")
    assert warning < installing.index("Removing mariadb-plugin-oqgraph")

    _, state, rest = replace_running_server("mariadb-server")
    assert state == expected and "outrider" not in rest


@needs_root
def test_a_new_machine_gets_no_open_account(machine):
    logins = "; ".join(
        f"if setpriv --reuid=nobody mariadb {how} --execute 'DO 1'; then echo OPEN; fi"
        for how in ("", "--user=root", "--user=mysql", "--user=root --host=127.0.0.1")
    )
    printed = machine(
        f"{APT} install /outrider.deb; dpkg --verify outrider-server; {logins};"
        f" {QUERY} 'SELECT @@bind_address, @@version, COUNT(*) FROM mysql.user WHERE user = \"\"';"
        " service mariadb stop"
    )
    assert printed.count("Access denied") == 4 and "OPEN" not in printed
    assert "WARNING: Outrider" not in printed
    (answer,) = (line.split("\t") for line in printed.splitlines() if line.startswith("127.0.0.1"))
    assert "outrider" in answer[1] and answer[2] == "0"


def scan_cold(build_dir, prefix, datadir):
    server = InstalledServer(build_dir, prefix, datadir)
    server.create()
    with server.running() as sql:
        dataset.load(sql)
    with server.running() as sql:
        assert Path(sql.value("SELECT @@plugin_dir")).is_relative_to(prefix)
        assert sql.value("SELECT COUNT(pad) FROM t WHERE pad <> 'x'") == dataset.ROWS
        assert sql.status("Innodb_prefetch_pages_requested") > 5000


def test_the_tarball_runs_anywhere(build_dir, packages, tmp_path):
    (tarball,) = packages.glob("*-linux-*.tar.gz")
    succeed("tar", "-xf", tarball, cwd=tmp_path)
    (prefix,) = tmp_path.iterdir()
    scan_cold(build_dir, prefix, tmp_path / "data")


def test_the_source_archive_gives_the_tree_that_was_built(build_dir, packages, tmp_path):
    (archive,) = packages.glob("*-source.tar.gz")
    succeed("tar", "--strip-components=1", "-xf", archive, cwd=tmp_path)
    (upstream,) = (tmp_path / "upstream").iterdir()
    succeed("cmake", "-B", "build", f"-DOUTRIDER_UPSTREAM_TARBALL={upstream}", cwd=tmp_path)
    succeed("cmake", "--build", "build", "--target", "assemble", cwd=tmp_path)
    trees = (Tree(folder).source for folder in (build_dir, tmp_path / "build"))
    succeed("diff", "--recursive", "--brief", "--exclude=*~", "--exclude=*.reject", *trees)
    assert (tmp_path / "COPYING").is_file()
    assert (tmp_path / "debian-packaging" / "DEBIAN" / "postinst").is_file()


@needs_root
def test_a_clone_is_built_by_another_user(build_dir):
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        succeed("git", "clone", "--bare", "--no-local", REPOSITORY, home / "origin.git")
        shutil.copytree(default_cache_dir() / "upstream", home / ".cache/outrider/upstream")
        compiled = succeed("ccache", "--get-config", "cache_dir").strip()
        shutil.copytree(compiled, home / ".cache/ccache")
        succeed("chown", "-R", "nobody", home)
        # ccache's keys include it.
        locale = [f"{x}={y}" for x, y in os.environ.items() if x.startswith(("LANG", "LC_"))]
        succeed(
            *("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups", "env", "-i"),
            *locale,
            *(f"HOME={home}", "PATH=/usr/bin:/bin", "sh", "-ec"),
            'git clone "file://$HOME/origin.git" clone; cd clone; cmake -B build;'
            ' cmake --build build; cmake --install build --prefix "$HOME/installed"',
            cwd=home,
        )
        scan_cold(build_dir, home / "installed", home / "data")
