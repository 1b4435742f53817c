# SPDX-License-Identifier: GPL-2.0-only
"""The commands of docs/runbook.md, and a server from an installed folder to run them on."""

import re
import shlex
import shutil
import socket
import subprocess
import tempfile

from installed import InstalledServer

from lib.command import REPOSITORY

PREAMBLE = "Before you begin"


def blocks(name="runbook.md"):
    """The page's scripts, by heading."""
    page = (REPOSITORY / "docs" / name).read_text()
    sections = re.split(r"(?m)^##+ (.*)\n", page)[1:]
    found = {}
    for heading, text in zip(sections[::2], sections[1::2], strict=True):
        if scripts := re.findall(r"(?ms)^```\w*\n(.*?)^```", text):
            (found[heading],) = scripts
    return found


def script(heading, **variables):
    """The block as it is written, after the page's first lines and the reader's own values."""
    values = "".join(f"{name}={shlex.quote(str(value))}\n" for name, value in variables.items())
    return blocks()[PREAMBLE] + values + blocks()[heading]


class Host:
    """Stands in for what the .deb provides: the service, and programs that find the server."""

    def __init__(self, build_dir, prefix, template, folder, datadir=None):
        self.conf, self.archive = folder / "conf", folder / "archive"
        self.conf.mkdir(parents=True)
        settings = f"innodb_log_file_size=48M\n!includedir {self.conf}\n"
        self.server = InstalledServer(build_dir, prefix, datadir or folder / "data", settings)
        # Not copy_from: its options would go on the command line, and override the page's.
        shutil.copytree(template.datadir, self.server.datadir, dirs_exist_ok=True)
        self.server.listen_on_loopback()
        self._client_file = folder / "client.cnf"

    def sql(self, statement):
        session = self.server.connect()
        with session.connection:
            return session(statement)

    def value(self, statement):
        return self.sql(statement)[0][0]

    def status(self, name):
        return self.sql(f"SHOW GLOBAL STATUS LIKE '{name}'")[0][1]

    def service(self, action):
        if action in ("stop", "restart"):
            self.server.stop()
        if action in ("start", "restart"):
            self.server.start().connection.close()
            self._client_file.write_text(
                f"!include {self.server.file}\n[client]\nuser=root\nsocket={self.server.socket}\n"
            )

    def attempt(self, heading, **variables):
        """Returns the exit status, the output and the errors."""
        ours, theirs = socket.socketpair()
        line = theirs.fileno()
        stand_ins = f'service() {{ echo "$2" >&{line}; read -r -u {line}; }}\n'
        for name in "mariadb", "mariadb-backup", "mariadb-binlog":
            program = [
                str(self.server.prefix / "bin" / name),
                f"--defaults-file={self._client_file}",
            ]
            stand_ins += f'{name}() {{ {shlex.join(program)} "$@"; }}\n'
        stand_ins += 'outrider-backup() { mariadb-backup "$@"; }\n'
        paths = {"DATA": self.server.datadir, "CONF": self.conf, "ARCHIVE": self.archive}
        command = ["bash", "-c", stand_ins + script(heading, **paths | variables)]
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": errors}
            with subprocess.Popen(command, pass_fds=[line], **streams) as shell, ours:
                theirs.close()
                while action := ours.recv(64):
                    self.service(action.decode().strip())
                    ours.send(b"\n")
            output.seek(0)
            errors.seek(0)
            return shell.returncode, output.read(), errors.read()

    def run(self, heading, **variables):
        status, output, errors = self.attempt(heading, **variables)
        assert status == 0, f"{heading}:\n{errors[-4000:]}"
        return output

    def refusal(self, heading, **variables):
        status, _, errors = self.attempt(heading, **variables)
        assert status != 0, f"{heading} succeeded"
        return errors
