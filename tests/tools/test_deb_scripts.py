# SPDX-License-Identifier: GPL-2.0-only
"""Our parts of the .deb's scripts, on a made-up dpkg database. tests/shipping installs the .deb."""

import os
import shutil

import pytest
from binlogs import run, wait_for
from installed import InstalledServer, free_port

from lib import deb
from lib.command import Stop
from rig.server import reserve_port

RELEASE = "10.11.18"
# It stands for Debian's part of a script.
DEBIANS = f"#!/bin/bash\nset -e{deb.DEBCONF}echo Debian does $1\n"

needs_dpkg = pytest.mark.skipif(not shutil.which("dpkg"), reason="NOT TESTED: this needs dpkg")


class System:
    def __init__(self, root):
        self.root = root
        self.database = root / "dpkg"
        self.write("dpkg/status", "")
        self.write("bin/my_print_defaults", f"#!/bin/sh\necho --datadir={root}/data\n")
        for command in "update-rc.d", "deb-systemd-helper", "db_purge":
            self.write(f"bin/{command}", f'#!/bin/sh\necho {command} "$@" >&2\n')
        self.environment = {
            "PATH": f"{root}/bin:{os.environ['PATH']}",
            "DPKG_ROOT": str(root),
            "DPKG_ADMINDIR": str(self.database),
        }

    def write(self, name, text):
        file = self.root / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        file.chmod(0o755)
        return file

    def add(self, package, release, state="config-files"):
        """Gives the package's postrm."""
        with (self.database / "status").open("a") as status:
            status.write(f"Package: {package}\nStatus: install ok {state}\nArchitecture: all\n")
            status.write(f"Version: 1:{release}-0+deb12u1\nMaintainer: x\nDescription: x\n\n")
        return self.write(f"dpkg/info/{package}.postrm", "#!/bin/sh\necho Debian does $1\n")

    def script(self, name):
        return self.write(
            name, deb.extend_script(name, DEBIANS, RELEASE).replace(deb.DEBCONF, "\n")
        )

    def run(self, name, *arguments, **variables):
        environment = {**self.environment, "DPKG_MAINTSCRIPT_NAME": name, **variables}
        return run(self.script(name), *arguments, env=environment)


@pytest.fixture
def system(tmp_path):
    return System(tmp_path)


@needs_dpkg
@pytest.mark.parametrize("package", ["mariadb-server", "mariadb-server-10.5", "mysql-server-5.7"])
def test_the_purge_of_a_replaced_server_does_nothing(system, package):
    postrm, unrelated = system.add(package, "5.7.1"), system.add("mariadb-client", RELEASE)
    assert system.run("preinst", "install").returncode == 0
    once = postrm.read_text()
    assert system.run("preinst", "upgrade", f"1:{RELEASE}-0+outrider1").returncode == 0
    assert postrm.read_text() == once
    assert run(postrm, "purge").stdout == ""
    assert run(postrm, "remove").stdout == "Debian does remove\n"
    assert run(unrelated, "purge").stdout == "Debian does purge\n"


@pytest.mark.parametrize(
    "other", [None, "lib/systemd/system/mariadb.service", "etc/init.d/mariadb"]
)
def test_our_purge_deletes_no_log_and_disables_only_our_service(system, other):
    if other:
        system.write(other, "")
    result = system.run("postrm", "purge")
    assert result.returncode == 0 and "Debian does" not in result.stdout
    for command in "update-rc.d mariadb remove", "deb-systemd-helper purge":
        assert (command in result.stderr) == (not other)


@needs_dpkg
@pytest.mark.parametrize("witness", ["installed", "config-files", "data", "outrider"])
@pytest.mark.parametrize("found", ["10.11.9", RELEASE, "10.11.19", "11.4.2"])
def test_a_newer_release_is_replaced_only_on_request(system, witness, found):
    arguments = ["install"]
    if witness == "data":
        system.write("data/mysql_upgrade_info", f"{found}-MariaDB\0")
    elif witness == "outrider":
        arguments = ["upgrade", f"1:{found}-0+outrider1"]
    else:
        system.add("mariadb-server", found, witness)
    is_newer = found in ("10.11.19", "11.4.2")

    result = system.run("preinst", *arguments, OUTRIDER_REPLACE="10.11.17")
    assert (result.returncode, f"the newer {found}." in result.stderr) == (is_newer, is_newer)
    assert ("Debian does" in result.stdout) != is_newer
    assert system.run("preinst", *arguments, OUTRIDER_REPLACE=found).returncode == 0


@needs_dpkg
def test_an_installed_outrider_is_upgraded_whatever_it_once_replaced(system):
    system.add("mariadb-server", "10.11.19")
    assert system.run("preinst", "upgrade", f"1:{RELEASE}-0+outrider1").returncode == 0


@needs_dpkg
@pytest.mark.parametrize(("found", "goes_on"), [(RELEASE, True), ("10.11.19", False)])
def test_apt_is_stopped_before_it_removes_a_newer_release(system, found, goes_on):
    system.add("mariadb-server", found, "installed")
    (system.root / "data").mkdir()
    asker = system.write("dpkg-preconfigure", f"#!/bin/sh\n{system.script('config')} configure\n:")
    hook = run("sh", "-c", f"{asker} --apt || true", env=system.environment)
    assert (hook.returncode == 0) == goes_on


@needs_dpkg
@pytest.mark.parametrize("is_mysqls", [True, False])
def test_mysqls_options_are_kept_and_no_takeover_begins(system, is_mysqls):
    settings = system.root / "etc/mysql"
    system.write("etc/mysql/mysql.cnf", "!includedir /etc/mysql/mysql.conf.d/\n")
    system.write("etc/mysql/mariadb.cnf", "")
    system.write("data/auto.cnf", "")
    system.write("data/mysql/user.MYD" if is_mysqls else "data/mysql/global_priv.frm", "")
    system.write("bin/invoke-rc.d", "#!/bin/sh\necho started\n")
    for folder in "etc/alternatives", "var/log":
        (system.root / folder).mkdir(parents=True)
    debians = ["--install", "/etc/mysql/my.cnf", "my.cnf", "/etc/mysql/mariadb.cnf", "500"]
    assert run("update-alternatives", *debians, env=system.environment).returncode == 0

    script = system.script("postinst")
    script.write_text(script.read_text() + "invoke-rc.d mariadb start\n")
    result = run(script, "configure", env=system.environment)
    assert result.returncode == 0, result.stderr
    chosen = system.root / os.readlink(system.root / "etc/alternatives/my.cnf").lstrip("/")
    assert ("mysql.conf.d" in chosen.read_text()) == is_mysqls
    assert ("started" in result.stdout) != is_mysqls
    assert (settings / "conf.d" / "outrider-hold.cnf").exists() == is_mysqls
    # This site's file does not read conf.d.
    assert ("outrider-hold.cnf" in chosen.read_text()) == is_mysqls


def test_a_script_of_debians_that_has_changed_is_noticed():
    with pytest.raises(Stop, match="postrm has changed"):
        deb.extend_script("postrm", "#!/bin/sh\n", RELEASE)


@pytest.fixture
def logging_server(build_dir, prefix, template_server, tmp_path, cleanup):
    """Has 20 commits, and in its option file all that a recovery must not start."""

    nobody = cleanup.enter_context(reserve_port())

    def start(settings):
        (tmp_path / "logs").mkdir()
        (tmp_path / "init.sql").write_text("INSERT INTO test.t VALUES (-1);\n")
        settings += f"\nsync_binlog=1\ndatadir={tmp_path}/data\nsocket={tmp_path}/socket\n"
        settings += f"tmpdir={tmp_path}/logs\nbind_address=127.0.0.1\nport={free_port()}\n"
        server = InstalledServer(build_dir, prefix, tmp_path / "data", settings)
        cleanup.callback(server.kill)
        server.copy_from(template_server)
        sql = server.start()
        sql("CREATE TABLE t (id INT)")
        sql("CREATE EVENT e ON SCHEDULE EVERY 1 SECOND DO INSERT INTO t VALUES (-2)")
        sql(f"CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = {nobody.getsockname()[1]}")
        for key in range(20):
            sql("INSERT INTO t VALUES (%s)", key)
        return server, sql

    return start


def recover(server, settings=""):
    file = server.file.with_name("recovery.cnf")
    eager = f"event_scheduler=ON\ninit_file={file.parent}/init.sql\ninnodb_fast_shutdown=2\n"
    file.write_text(f"{server.file.read_text()}{eager}{settings}\n")
    environment = {"PATH": f"{server.prefix}/bin:{os.environ['PATH']}"}
    return run(deb.PACKAGING / "recover", f"--defaults-file={file}", env=environment)


def assert_stock_could_take_over(server):
    logs = sorted(server.datadir.parent.glob("*/*.00000?"))
    decoded = run(server.prefix / "bin" / "mariadb-binlog", "--no-defaults", *logs)
    assert decoded.stdout.count("\nINSERT INTO t") == 20
    assert all(any(log.read_bytes()[-4:]) for log in logs)
    # Outrider refuses this while the redo log holds anything for the binary log.
    with server.running(["--skip-log-bin", "--skip-slave-start"]) as sql:
        assert "crash recovery" not in server.log_tail()
        assert sql("SELECT COUNT(*), MIN(id) FROM t") == ((20, 0),)


@pytest.mark.parametrize("name", ["log_bin\npid_file=my.pid", "log-bin=../logs/my.log"])
def test_carried_commits_are_recovered_or_the_package_stays(logging_server, name):
    server, sql = logging_server(name)
    assert sql.status("Binlog_in_redo_groups_carried") > 0
    running = recover(server)
    assert running.returncode == 1 and "still runs" in running.stderr
    server.kill()

    failed = recover(server, "innodb_page_size=4k")
    assert failed.returncode == 1 and "could not be recovered" in failed.stderr
    recovered = recover(server)
    assert recovered.returncode == 0 and "shut down cleanly" in recovered.stderr
    assert "Server socket created" not in recovered.stderr and "Slave I/O" not in recovered.stderr
    assert recover(server).stderr == ""
    assert_stock_could_take_over(server)


def test_a_padded_log_is_trimmed(logging_server):
    server, sql = logging_server("log_bin=../logs/log\nbinlog_in_redo=OFF\nbinlog_preallocate=ON")
    name, position, *_ = sql("SHOW MASTER STATUS")[0]
    wait_for(lambda: (server.datadir / "../logs" / name).stat().st_size > position)
    server.kill()
    recovered = recover(server)
    assert recovered.returncode == 0 and "ends in zeros" in recovered.stderr
    assert_stock_could_take_over(server)


def test_a_crash_that_stock_can_recover_is_left_to_it(logging_server):
    server, _ = logging_server("log_bin\nbinlog_in_redo=OFF")
    server.kill()
    result = recover(server, "no_such_option")
    assert (result.returncode, result.stderr) == (0, "")
