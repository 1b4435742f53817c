# SPDX-License-Identifier: GPL-2.0-only
"""The two servers, each of which can be put back to a fresh state."""

import os
import re
import shutil
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import pymysql
from pymysql.constants import FIELD_TYPE, FLAG

from lib.command import run
from rig.peers import MysqlServer
from rig.server import Server, Session

from .answer import Answer, Column, Result
from .text import ENCODING

_OPTIONS = [
    "--innodb-log-file-size=16M",
    "--innodb-flush-log-at-trx-commit=0",
    "--innodb-doublewrite=0",
    "--innodb-use-native-aio=0",
    "--sync-frm=0",
    "--default-time-zone=+03:00",
    # The defaults of Oracle's builds, which conda-forge's does not share.
    "--character-set-server=latin1",
    "--collation-server=latin1_swedish_ci",
    # A second guard, should a statement that names a file get past the exclusions.
    "--secure-file-priv=NULL",
    "--local-infile=0",
]
_SYSTEM_SCHEMAS = {"mysql", "sys", "information_schema", "performance_schema"}
# A stopped clock makes NOW() and the defaults of TIMESTAMP columns comparable.
_SESSION = "SET timestamp = 1500000000.123456, lock_wait_timeout = 1, innodb_lock_wait_timeout = 1"
_CLIENT_ERRORS = range(2000, 3000)
_BINARY = 63
_TYPE_NAMES = {
    number: name
    for name, number in vars(FIELD_TYPE).items()
    if name.isupper() and name not in ("CHAR", "INTERVAL")
}
_FAMILIES = {
    **dict.fromkeys(["TINY", "SHORT", "INT24", "LONG", "LONGLONG"], "integer"),
    **dict.fromkeys(["DECIMAL", "NEWDECIMAL"], "decimal"),
    **dict.fromkeys(["FLOAT", "DOUBLE"], "float"),
    **dict.fromkeys(["DATETIME", "TIMESTAMP"], "datetime"),
}


class Lost(Exception):
    """The server has crashed, or has not answered in time."""

    def __init__(self, side: "Side", *, hung: bool, evidence: str) -> None:
        super().__init__(evidence)
        self.side = side
        self.hung = hung


class InitializedServer(Server):
    """Ours, on a directory that is made in MySQL's way, and so in 5.7 mode."""

    def create(self, options: Sequence[str] = ()) -> None:
        user = ["--user=root"] if os.geteuid() == 0 else []
        places = f"--datadir={self.datadir}", f"--tmpdir={self.datadir.parent}"
        run(*self.program(), *user, *places, "--initialize-insecure", *options)

    def connect(self) -> Session:
        Session(self.socket)("CREATE DATABASE IF NOT EXISTS test")
        return super().connect()


def _column(field: Any) -> Column:
    name = _TYPE_NAMES.get(field.type_code, str(field.type_code))
    family = _FAMILIES.get(name, name.lower())
    if re.search("STRING|BLOB|VARCHAR", name):
        family = "binary" if field.charsetnr == _BINARY else "text"
    elif family == "integer" and field.flags & FLAG.UNSIGNED:
        name += " UNSIGNED"
    return Column(field.name, family, name)


class Side:
    def __init__(self, server: Server, options: Sequence[str], timeout: float) -> None:
        """Keeps a copy of the server's directory, to start from after a crash."""
        self.server = server
        self._options = options
        self._timeout = timeout
        self._connection: Any = None
        self._template = server.datadir.with_suffix(".template")
        shutil.copytree(server.datadir, self._template)

    def reset(self) -> None:
        """Gives a new session in an empty database `test`."""
        try:
            if self._connection and self._empty():
                return
        except (Lost, pymysql.MySQLError):
            pass
        self.server.kill()
        shutil.rmtree(self.server.datadir)
        shutil.copytree(self._template, self.server.datadir)
        self.server.start(self._options).connection.close()
        self._connect()

    def ask(self, statement: str) -> Answer:
        began = time.monotonic()
        try:
            return self._execute(statement)
        except pymysql.MySQLError as error:
            number, message = [*error.args, ""][:2]
            if isinstance(number, int) and number and number not in _CLIENT_ERRORS:
                return Answer(error=number, message=message.encode().decode(ENCODING))
            self._connection = None
            hung = time.monotonic() - began >= self._timeout
            raise Lost(self, hung=hung, evidence=self._last_words() or str(error)) from None
        except AssertionError:
            # This is how PyMySQL meets a row that is shorter than its description.
            self._connection = None
            raise Lost(self, hung=False, evidence="the answer breaks the protocol") from None

    def _execute(self, statement: str) -> Answer:
        cursor = self._connection.cursor()
        affected = cursor.execute(statement.encode(ENCODING))
        results = []
        while True:
            if cursor.description:
                # The public description has neither character sets nor flags.
                columns = tuple(map(_column, cursor._result.fields))
                rows = tuple(
                    tuple(None if value is None else value.decode(ENCODING) for value in row)
                    for row in cursor.fetchall()
                )
                results.append(Result(columns, rows))
            if not cursor.nextset():
                return Answer(tuple(results), affected)

    def _connect(self) -> None:
        connection: Any = pymysql.connect(
            unix_socket=str(self.server.socket),
            user="root",
            autocommit=True,
            use_unicode=False,
            conv={},
            read_timeout=self._timeout,
            init_command=_SESSION,
        )
        # For the names of columns, which need not be valid UTF-8.
        connection.encoding = ENCODING
        self._connection = connection
        self.ask("USE test")

    def _empty(self) -> bool:
        self._connection.close()
        self._connect()
        names = {str(name) for (name,) in self.ask("SHOW DATABASES").results[0].rows}
        drops = [f"DROP DATABASE {quoted(name)}" for name in names - _SYSTEM_SCHEMAS]
        steps = [*drops, "CREATE DATABASE test", "USE test"]
        return not any(self.ask(step).error for step in steps)

    def _last_words(self) -> str:
        log = self.server.log.read_text(ENCODING)
        return " ".join(re.findall(r".*(?:Assertion|got signal).*", log)[:2])


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


@contextmanager
def both_sides(
    build_dir: Path, variant: str, prefix: Path, folder: Path, extra: Sequence[str], timeout: float
) -> Iterator[tuple[Side, Side]]:
    mysql = MysqlServer(build_dir, prefix, folder / "mysql")
    ours = InitializedServer(build_dir, variant, folder / "ours")
    plugins = folder / "plugins"
    plugins.mkdir()
    for engine in "archive", "blackhole":
        library = f"ha_{engine}.so"
        os.symlink(ours.binaries / "storage" / engine / library, plugins / library)
    mysql_options = [*_OPTIONS, f"--lc-messages-dir={prefix / 'share' / 'mysql'}"]
    our_options = [*_OPTIONS, f"--plugin-dir={plugins}", "--debug-no-sync", *extra]
    with ExitStack() as stack:
        stack.callback(mysql.kill)
        stack.callback(ours.kill)
        mysql.create(mysql_options)
        ours.create(our_options)
        yield Side(mysql, mysql_options, timeout), Side(ours, our_options, timeout)
