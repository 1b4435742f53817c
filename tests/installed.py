"""A server from an installed folder, with our option file."""

import os
import socket

from binlogs import run

from rig.server import Server


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def succeed(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout[-4000:] + result.stderr[-4000:]
    return result.stdout


class InstalledServer(Server):
    def __init__(self, build_dir, prefix, datadir, settings=""):
        super().__init__(build_dir, "release", datadir)
        self.prefix = prefix
        self.file = datadir.with_suffix(".cnf")
        self.file.write_text(
            f"!include {prefix}/support-files/outrider.cnf\n"
            f"[mysqld]\ninnodb_log_file_size=16M\n{settings}"
        )

    def _install(self, options):
        succeed(
            *(self.prefix / "bin" / "mariadb-install-db", "--no-defaults", "--skip-name-resolve"),
            *(f"--datadir={self.datadir}", "--auth-root-authentication-method=normal", *options),
        )

    def program(self):
        path = f"PATH={self.prefix}/bin:{os.environ['PATH']}"
        return ["env", path, str(self.prefix / "bin" / "mysqld"), f"--defaults-file={self.file}"]
