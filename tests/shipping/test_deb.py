# SPDX-License-Identifier: GPL-2.0-only
"""The .deb, installed and removed as a DBA would. tests/tools/test_deb_scripts.py needs no root."""

import os
import shutil
import sys
from unittest.mock import patch

import pytest
from binlogs import run
from debian_root import APT, new_machine
from installed import succeed
from signing import keyring

from lib.apt_repository import AptRepository
from lib.command import REPOSITORY
from lib.tree import Tree

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="NOT TESTED: this needs root")

# The commit that our package's first revision was made from.
FIRST_REVISION = "e6137a1"
QUERY = "mariadb --skip-column-names --execute"
SITE = "/etc/mysql/mariadb.conf.d/50-server.cnf"
DATA = (
    f"{QUERY} 'CHECKSUM TABLE shop.a, shop.b, shop.packed; SHOW GRANTS FOR app;"
    " SELECT @@datadir, @@socket, @@max_connections, @@character_set_server, @@sync_binlog'"
    "; mariadb-dump --compact shop a b | md5sum"
)
# What a purge must leave alone.
BELONGINGS = (
    f"md5sum {SITE} /etc/mysql/debian* /etc/logrotate.d/mariadb /var/log/mysql/*;"
    " ls /var/lib/mysql /etc/rc?.d/*mariadb /etc/systemd/system/*/mariadb.service;"
    " stat --format=%a /etc/init.d/mariadb; id mysql"
)
# Debian's release may be newer than ours.
ANY_RELEASE = "OUTRIDER_REPLACE=$(cat /stock-release)"
TAKE_OVER = f"{ANY_RELEASE} {APT} install --no-install-recommends /outrider.deb"
VERSION = f"{QUERY} 'SELECT @@version'"
START, STOP = "service mariadb start", "service mariadb stop"
# Without systemd, Debian restarts the server whenever a package changes a file in /etc/mysql.
FORBID_STARTS = "sed -i s/104/101/ /usr/sbin/policy-rc.d"
CRASH = "pkill -KILL -x mysqld_safe; pkill -KILL -x mariadbd; pidwait -x mariadbd || true"


def steps(machine, *scripts):
    """Runs them while one server lives, and gives what each printed."""
    return machine("; echo; echo ====; ".join(scripts)).split("\n====\n")


@pytest.fixture(scope="module")
def bare(build_dir, packages, tmp_path_factory):
    folder = tmp_path_factory.mktemp("bare")
    machine = new_machine(build_dir / "debian-root", folder / "root")
    (file,) = packages.glob("*.deb")
    shutil.copy(file, machine.root / "outrider.deb")
    machine.download("/outrider.deb")
    machine.download("mariadb-server", "mariadb-plugin-oqgraph", "systemd")
    yield machine
    shutil.rmtree(folder)


@pytest.fixture(scope="module")
def site(bare, tmp_path_factory):
    """Stock with data and binary logs, and what DATA prints there."""
    folder = tmp_path_factory.mktemp("site")
    machine = bare.copy(folder / "root")
    _, data, _ = steps(
        machine,
        f"{APT} install mariadb-server; install -d -o mysql /var/log/mysql;"
        " printf '[mysqld]\\nlog_bin=/var/log/mysql/log\\nsync_binlog=1\\nmax_connections=77\\n'"
        f" >>{SITE}; service mariadb restart; {VERSION} | cut -d- -f1 >/stock-release;"
        f' {QUERY} \'CREATE DATABASE shop; USE shop; CREATE USER app IDENTIFIED BY "pw";'
        " CREATE TABLE a (KEY (m), PRIMARY KEY (seq)) SELECT seq, MD5(seq) m FROM seq_1_to_2000;"
        " CREATE TABLE b ENGINE=Aria SELECT * FROM a;"
        " SET GLOBAL innodb_compression_algorithm = lz4;"
        " CREATE TABLE packed PAGE_COMPRESSED=1 SELECT * FROM a'",
        DATA,
        STOP,
    )
    yield machine, data
    shutil.rmtree(folder)


@pytest.fixture
def machine(site, tmp_path):
    return site[0].copy(tmp_path / "root")


@pytest.fixture
def data(site):
    return site[1]


def test_from_stock_to_outrider_and_back_after_a_crash(machine, data):
    machine(
        f"{APT} install mariadb-plugin-oqgraph; {START}; {QUERY} 'CREATE DATABASE g;"
        " CREATE TABLE g.edges (a INT UNSIGNED NOT NULL, b INT UNSIGNED NOT NULL);"
        f" CREATE TABLE g.paths ENGINE=OQGRAPH data_table=edges origid=a destid=b'; {STOP}"
    )
    inserts = "; ".join(f"INSERT INTO g.edges VALUES ({key}, 0)" for key in range(20))
    installing, ours, found, crashed = steps(
        machine, f"{START}; {TAKE_OVER}", VERSION, DATA, f"{QUERY} '{inserts}'; {CRASH}"
    )
    assert "outrider" in ours and found == data
    warning = installing.index("these engines: OQGRAPH\n")
    assert warning < installing.index("Removing mariadb-plugin-oqgraph")
    assert "carrying 1" in (machine.root / "var/log/mysql/log.carried").read_text()

    refused, going_back, stock, found, rows, logged, before, after = steps(
        machine,
        f"echo innodb_page_size=4k >>{SITE}; {APT} install mariadb-server || echo REFUSED;"
        f" sed -i '$d' {SITE}; dpkg-query --show -f '${{db:Status-Status}}' outrider-server",
        f"{APT} install mariadb-server",
        VERSION,
        DATA,
        f"{QUERY} 'SELECT COUNT(*) FROM g.edges'",
        "mariadb-binlog /var/log/mysql/log.0* | grep -c '^INSERT INTO g.edges'",
        f"{STOP} >/log; {FORBID_STARTS}; {BELONGINGS}",
        f"{APT} purge outrider-server >/log 2>&1; {BELONGINGS}",
    )
    assert "could not be recovered" in refused and refused.endswith("REFUSED\ninstalled")
    assert "was shut down cleanly" in going_back and "outrider" not in stock
    assert (found, rows, logged) == (data, "20\n", "20\n")
    assert after == before and "log.000001" in before


@pytest.mark.parametrize(
    "swap",
    [
        TAKE_OVER,
        f"{TAKE_OVER} --purge",
        f"{APT} remove 'mariadb-plugin-*';"
        f" {APT} install --no-install-recommends libcrack2 libjemalloc2;"
        " dpkg --remove mariadb-server mariadb-server-core;"
        f" {ANY_RELEASE} dpkg --install /outrider.deb",
    ],
    ids=["apt", "apt-purging", "dpkg"],
)
def test_purging_stock_and_then_outrider_loses_nothing(machine, data, swap):
    answer = "mariadb-server mariadb-server/postrm_remove_databases boolean true"
    machine(f"echo {answer} | debconf-set-selections; {swap}; {STOP}")
    before, after, _, found, _, logs = steps(
        machine,
        BELONGINGS,
        f"{FORBID_STARTS}; {APT} purge '?config-files' >/log 2>&1; {BELONGINGS}",
        START,
        DATA,
        f"{STOP}; {APT} purge outrider-server",
        "ls /var/log/mysql/log.000001 /var/lib/mysql/shop/a.ibd; find /etc -name mariadb.service",
    )
    assert after == before and "log.000001" in before and found == data
    assert logs.split() == ["/var/lib/mysql/shop/a.ibd", "/var/log/mysql/log.000001"]


def test_systemd_runs_it_restarts_it_after_a_crash_and_hands_it_back(machine, data):
    if not shutil.which("systemd-nspawn"):
        pytest.skip("NOT TESTED: this needs systemd-container, which scripts/test --full installs")
    machine(f"{APT} install --no-install-recommends systemd")
    page = (REPOSITORY / "docs" / "monitoring.md").read_text()
    (read_journal,) = (line for line in page.splitlines() if line.startswith("journalctl "))
    inserts = "; ".join(f"INSERT INTO shop.late VALUES ({key})" for key in range(20))
    rows = f"{QUERY} 'SELECT COUNT(*) FROM shop.late'"
    logged = "mariadb-binlog /var/log/mysql/log.0* | grep -c '^INSERT INTO shop.late'"
    state = "systemctl is-active mariadb; systemctl is-enabled mariadb"
    is_restarted = "systemctl show mariadb | grep -x NRestarts=1 && systemctl is-active mariadb"

    first, _, ours, running, found, journal, _, *after_crash = steps(
        machine.booted,
        VERSION,
        TAKE_OVER,
        VERSION,
        state,
        DATA,
        f"journalctl --sync; {read_journal}",
        f"{QUERY} 'CREATE TABLE shop.late (a INT); {inserts}';"
        " systemctl kill --signal=KILL mariadb;"
        f" timeout 120 sh -c 'until {is_restarted}; do sleep 1; done'",
        rows,
        logged,
    )
    assert "outrider" not in first and "outrider" in ours and found == data
    assert running == "active\nenabled\n" and after_crash == ["20\n", "20\n"]
    assert "Outrider: one sync a commit is active" in journal

    rebooted, _, stock, *kept = steps(
        machine.booted,
        VERSION,
        f"{APT} install mariadb-server; {APT} purge outrider-server",
        VERSION,
        state,
        DATA,
        rows,
    )
    assert rebooted == ours and stock == first and kept == [running, data, "20\n"]


def test_a_newer_release_keeps_running(machine, build_dir):
    newer = (machine.root / "stock-release").read_text().strip()
    if newer == Tree(build_dir).release():
        newer = f"{newer}0"
        (machine.root / "var/lib/mysql/mysql_upgrade_info").write_text(f"{newer}-MariaDB")
    state = "cat /run/mysqld/mysqld.pid; dpkg --list; md5sum /var/lib/dpkg/info/mariadb-server.*"
    refuse = f"{APT} install /outrider.deb || echo REFUSED"
    _, before, refused, after, _, refused_later, _, stock = steps(
        machine,
        START,
        state,
        refuse,
        state,
        # apt then asks no package before it begins.
        f"{APT} remove apt-utils",
        refuse,
        f"{APT} install mariadb-server",
        VERSION,
    )
    for printed in refused, refused_later:
        assert f"has the newer {newer}" in printed and "REFUSED" in printed
    assert after == before and "outrider" not in stock
    provides = succeed("dpkg-deb", "--field", machine.root / "outrider.deb", "Provides")
    assert "mariadb-server" in provides.strip().split(", ") and "(" not in provides


def unpack_first_revision(folder, *parts):
    archive = ["git", "archive", "--output", folder / "first.tar", FIRST_REVISION, *parts]
    if run(*archive, cwd=REPOSITORY).returncode:
        pytest.skip("NOT TESTED: this needs the repository's history")
    succeed("tar", "-xf", "first.tar", cwd=folder)


@pytest.fixture
def first_revision(build_dir, packages, tmp_path):
    """That revision's packaging and option file, around today's programs."""
    unpack_first_revision(tmp_path, "scripts/lib", "support-files", "docs")
    succeed("tar", "-xf", *packages.glob("*-linux-*.tar.gz"), cwd=tmp_path)
    (installed,) = tmp_path.glob("*-linux-*")
    shutil.copy(tmp_path / "support-files" / "outrider.cnf", installed / "support-files")
    program = (
        "import sys; from pathlib import Path; from lib.deb import Package; top = Path.cwd();"
        " print(Package(top / 'deb', sys.argv[1], 1).build(Path(sys.argv[2]), top))"
    )
    release = Tree(build_dir).release()
    return succeed(sys.executable, "-c", program, release, installed, cwd=tmp_path / "scripts")


def test_the_first_revision_is_upgraded(machine, data, first_revision):
    shutil.copy(first_revision.strip(), machine.root / "first.deb")
    _, upgrading, _, found, _, logs, _, stock, found_by_stock = steps(
        machine,
        f"sed -i /^sync_binlog/d {SITE}; {APT} install --no-install-recommends /first.deb",
        f"{APT} install --no-install-recommends /outrider.deb",
        f"echo sync_binlog=1 >>{SITE}; service mariadb restart",
        DATA,
        f"{APT} purge '?config-files'",
        "ls /var/log/mysql; dpkg-divert --list outrider-server",
        f"{APT} install mariadb-server",
        VERSION,
        DATA,
    )
    assert "no longer sets sync_binlog=1" in upgrading
    assert "log.000001" in logs and "diversion" not in logs
    assert found == found_by_stock == data and "outrider" not in stock


@pytest.fixture(scope="module")
def first_package(build_dir, tmp_path_factory):
    """That revision's own package, programs and all. It takes a whole build, so it is kept."""
    kept = build_dir / f"outrider-{FIRST_REVISION}.deb"
    if not kept.exists():
        folder = tmp_path_factory.mktemp("first")
        unpack_first_revision(folder)
        options = ["--no-optimise", "--build-dir", folder / "build"]
        succeed(sys.executable, folder / "scripts" / "package", *options)
        (file,) = folder.glob("build/packages/*.deb")
        shutil.copy(file, kept.with_suffix(".new")).rename(kept)
        shutil.rmtree(folder)
    return kept


def subscribe(machine, packages):
    """Publishes the packages as scripts/update does, and follows docs/installing.md."""
    with keyring("test") as home, patch.dict(os.environ, GNUPGHOME=home):
        AptRepository(machine.root / "srv/outrider", "bookworm", "test").add([*packages.iterdir()])
    page = (REPOSITORY / "docs" / "installing.md").read_text()
    (commands,) = (x for x in page.split("```") if "sources.list.d/outrider" in x)
    printed = machine.online(f"exec 2>&1; {commands.removeprefix('sh')}")
    assert "outrider bookworm/ InRelease" in printed and "W: " not in printed


@pytest.mark.parametrize("has_providers", [False, True], ids=["upgrade", "full-upgrade"])
def test_apt_moves_a_running_server_to_the_new_package(
    machine, data, first_package, packages, has_providers
):
    shutil.copy(first_package, machine.root / "first.deb")
    own = "/etc/mysql/mariadb.conf.d/90-own.cnf"
    machine(f"{APT} install --no-install-recommends /first.deb; {STOP}")
    if not has_providers:
        machine(f"{APT} remove 'mariadb-plugin-provider-*'; {STOP}")
    subscribe(machine, packages)
    machine.online(f"{APT} --download-only full-upgrade")

    apt = "apt --yes -o Dpkg::Use-Pty=0"
    files = f"md5sum {SITE} {own} /etc/mysql/debian.cnf"
    running = "md5sum </proc/$(cat /run/mysqld/mysqld.pid)/exe"
    _, before, old, upgrading, after, new, shipped, found, late, version, _ = steps(
        machine,
        f"printf '[mysqld]\\nwait_timeout=321\\n' >{own}; {START};"
        f" {QUERY} 'CREATE TABLE shop.late SELECT * FROM shop.a'",
        files,
        running,
        f"{apt} upgrade" + (f"; {apt} full-upgrade" if has_providers else ""),
        files,
        running,
        "dpkg-deb --fsys-tarfile /outrider.deb | tar -xO ./usr/sbin/mariadbd | md5sum",
        DATA,
        f"{QUERY} 'SELECT COUNT(*), @@global.wait_timeout FROM shop.late'",
        "dpkg-query --show -f '${Version} ${db:Status-Status}' outrider-server",
        STOP,
    )
    # Revision 1 let those packages stay, and a plain upgrade never removes one.
    assert ("kept back:\n  outrider-server" in upgrading) == has_providers
    offered = succeed("dpkg-deb", "--field", machine.root / "outrider.deb", "Version")
    assert version == f"{offered.strip()} installed" and old != new == shipped
    assert (after, found, late) == (before, data, "2000\t321\n")


def test_mysqls_directory_is_held_until_the_dba_lets_go(bare, mysql_template, tmp_path):
    machine = bare.copy(tmp_path / "root")
    shutil.copytree(mysql_template, machine.root / "srv/db")
    settings = machine.root / "etc/mysql"
    (settings / "mysql.conf.d").mkdir(parents=True)
    (settings / "mysql.cnf").write_text(
        "!includedir /etc/mysql/conf.d/\n!includedir /etc/mysql/mysql.conf.d/\n"
    )
    (settings / "mysql.conf.d/mysqld.cnf").write_text(
        "[mysqld]\nuser=mysql\ndatadir=/srv/db\nsocket=/run/mysqld/mysqld.sock\n"
        "pid-file=/run/mysqld/mysqld.pid\nlog_bin=shop\nserver_id=7\nread_only\n"
        "bind-address=127.0.0.1\n"
    )
    files = "find /srv/db -type f | sort | xargs md5sum"
    _, before, installing, after, _, after_start, _, found, _ = steps(
        machine,
        "useradd --system mysql; chown -R mysql: /srv/db",
        files,
        f"{APT} install /outrider.deb",
        files,
        "mariadbd",
        files,
        f"rm /etc/mysql/conf.d/outrider-hold.cnf; {START}",
        f"{QUERY} 'SELECT @@datadir, @@log_bin_basename, @@read_only, @@mysql_compat'",
        STOP,
    )
    assert "no server is started" in installing and before == after == after_start
    assert found.split() == ["/srv/db/", "/srv/db/shop", "1", "5.7"]


def test_a_new_machine_gets_no_open_account(bare, tmp_path):
    logins = "; ".join(
        f"if setpriv --reuid=nobody mariadb {how} --execute 'DO 1'; then echo OPEN; fi"
        for how in ("", "--user=root", "--user=mysql", "--user=root --host=127.0.0.1")
    )
    printed = bare.copy(tmp_path / "root")(
        f"{APT} install /outrider.deb; dpkg --verify outrider-server; {logins};"
        f" {QUERY} 'SELECT @@bind_address, @@version, COUNT(*), @@sync_binlog"
        f' FROM mysql.user WHERE user = ""\'; {STOP}'
    )
    assert printed.count("Access denied") == 4 and "OPEN" not in printed
    assert "WARNING: Outrider" not in printed
    (answer,) = (line.split("\t") for line in printed.splitlines() if line.startswith("127.0.0.1"))
    assert "outrider" in answer[1] and answer[2:] == ["0", "0"]
