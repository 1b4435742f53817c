# SPDX-License-Identifier: GPL-2.0-only
"""Each kind of statement that changes a file, followed at once by a power cut."""

import shutil
import signal
import subprocess
from contextlib import ExitStack
from dataclasses import dataclass

import pytest
from binlogs import CARRYING, in_background
from powercut.machine import SMALL_SERVER
from tracing import held_at

from rig import disks
from rig.server import Server

OPTIONS = [
    "--innodb-flush-method=O_DIRECT",
    # Neither a timer nor a repair may make up for a missing sync.
    "--innodb-flush-log-at-timeout=2700",
    "--innodb-stats-persistent=OFF",
    "--myisam-recover-options=OFF",
    "--aria-recover-options=OFF",
    "--plugin-load-add=ha_archive",
    "--skip-slave-start",
    "--relay-log=relay",
]


class Machine:
    def __init__(self, disk, outside, server, options):
        self.disk, self.outside, self.server, self.options = disk, outside, server, options
        self.sql = server.start(options)

    def run(self, script):
        """Returns what the last statement answered."""
        for statement in script.format(outside=self.outside.files).split(";"):
            rows = self.sql(statement)
        return rows

    def prepare(self, script):
        """In an empty database. The cut is to test only what follows."""
        self.run("DROP DATABASE test; CREATE DATABASE test; USE test")
        if script:
            self.run(script)
        self.sync()

    def sync(self):
        subprocess.run(["sync", "--file-system", self.disk.files, self.outside.files], check=True)

    def cut_power(self):
        for disk in self.disk, self.outside:
            disk.hold()
        self.server.send_signal(signal.SIGKILL)
        for disk in self.disk, self.outside:
            disk.cut_power(1)

    def restart(self):
        self.server.wait_for_exit()
        for disk in self.disk, self.outside:
            disk.restore_power()
        self.sql = self.server.start(self.options)

    def cut_and_restart(self):
        logged = self.sql("SELECT @@gtid_binlog_pos")
        self.cut_power()
        self.restart()
        assert self.sql("SELECT @@gtid_binlog_pos") == logged


@pytest.fixture(scope="module")
def template(request, build_dir, tmp_path_factory):
    datadir = tmp_path_factory.mktemp("durable-files") / "template"
    server = Server(build_dir, request.config.getoption("variant"), datadir)
    server.create(SMALL_SERVER)
    return server


@pytest.fixture(scope="module", params=[[], CARRYING], ids=["unlogged", "logged"])
def machine(request, build_dir, simdisk, template, tmp_path_factory):
    """The second disk is for DATA DIRECTORY, where no other sync commits the journal."""
    if reason := disks.missing_prerequisite():
        pytest.skip(f"NO POWER WAS CUT: {reason}")
    scratch = tmp_path_factory.mktemp("durable-files")
    with ExitStack() as cleanup:
        disk, outside = (
            cleanup.enter_context(disks.simulated(simdisk, scratch, "volatile", "ext4", size))
            for size in (256, 64)
        )
        variant = request.config.getoption("variant")
        server = Server(build_dir, variant, disk.files / "data", scratch / "server.log")
        cleanup.callback(server.kill)
        server.copy_from(template)
        plugins = f"--plugin-dir={server.binaries / 'storage' / 'archive'}"
        yield Machine(disk, outside, server, [*OPTIONS, plugins, *request.param])


@dataclass(frozen=True)
class Case:
    before: str
    statement: str
    question: str
    answer: object


def rows_in(engine, options=""):
    return (
        f"CREATE TABLE t (id INT NOT NULL PRIMARY KEY) ENGINE={engine} {options};"
        "INSERT INTO t SELECT seq FROM seq_1_to_100"
    )


def trigger(name, value):
    return f"TRIGGER {name} BEFORE INSERT ON t FOR EACH ROW SET @fired = CONCAT(@fired, {value})"


ROWS = rows_in("InnoDB")
RANGES = (
    "PARTITION BY RANGE (id)"
    " (PARTITION a VALUES LESS THAN (51), PARTITION b VALUES LESS THAN (101))"
)
OUTSIDE = "DATA DIRECTORY='{outside}'"
COUNT = "SELECT COUNT(id + 0) FROM t"
FILL = "INSERT INTO t VALUES (1); " + COUNT
FIRE = "SET @fired = ''; INSERT INTO t VALUES (0); SELECT @fired"
TABLES = "SELECT GROUP_CONCAT(table_name) FROM information_schema.tables WHERE table_schema='test'"
COLLATION = (
    "SELECT MAX(default_collation_name) FROM information_schema.schemata WHERE schema_name='d'"
)
SEQUENCE = "CREATE SEQUENCE s START 5 NOCACHE"
NEXT = "SELECT NEXTVAL(s)"
CASES = {
    "create-table": Case("", "CREATE TABLE t (id INT)", FILL, 1),
    "rename-table": Case(ROWS, "RENAME TABLE t TO u", "SELECT COUNT(*) FROM u", 100),
    "alter-table": Case(ROWS, "ALTER TABLE t ADD n INT DEFAULT 2", "SELECT SUM(n) FROM t", 200),
    "truncate": Case(ROWS, "TRUNCATE t", COUNT, 0),
    "drop-table": Case(ROWS, "DROP TABLE t", "CREATE TABLE t (id INT);" + COUNT, 0),
    "create-partitions": Case("", f"CREATE TABLE t (id INT) {RANGES}", FILL, 1),
    "add-partition": Case(
        rows_in("InnoDB", RANGES),
        "ALTER TABLE t ADD PARTITION (PARTITION c VALUES LESS THAN (200))",
        "INSERT INTO t VALUES (150);" + COUNT,
        101,
    ),
    "reorganize-myisam": Case(
        rows_in("MyISAM", RANGES),
        "ALTER TABLE t REORGANIZE PARTITION a, b INTO (PARTITION c VALUES LESS THAN (200))",
        "SELECT COUNT(id + 0) FROM t PARTITION (c)",
        100,
    ),
    "replace-trigger": Case(
        f"{ROWS}; CREATE {trigger('a', 1)}", f"CREATE OR REPLACE {trigger('a', 2)}", FIRE, "2"
    ),
    "drop-trigger": Case(f"{ROWS}; CREATE {trigger('a', 1)}", "DROP TRIGGER a", FIRE, ""),
    "replace-view": Case(
        "CREATE VIEW v AS SELECT 1", "CREATE OR REPLACE VIEW v AS SELECT 2", "SELECT * FROM v", 2
    ),
    "drop-view": Case("CREATE VIEW v AS SELECT 1", "DROP VIEW v", TABLES, None),
    "create-sequence": Case("", SEQUENCE, NEXT, 5),
    "alter-sequence": Case(SEQUENCE, "ALTER SEQUENCE s RESTART 70", NEXT, 70),
    "next-value": Case(SEQUENCE, NEXT, NEXT, 6),
    "next-value-in-transaction": Case(SEQUENCE, f"BEGIN; {NEXT}; COMMIT", NEXT, 6),
    "create-database": Case(
        "DROP DATABASE IF EXISTS d", "CREATE DATABASE d COLLATE ascii_bin", COLLATION, "ascii_bin"
    ),
    "alter-database": Case(
        "CREATE OR REPLACE DATABASE d", "ALTER DATABASE d COLLATE koi8r_bin", COLLATION, "koi8r_bin"
    ),
    "drop-database": Case("CREATE OR REPLACE DATABASE d", "DROP DATABASE d", COLLATION, None),
    "create-user": Case(
        "", "CREATE USER u@localhost", "SELECT COUNT(*) FROM mysql.user WHERE user='u'", 1
    ),
    "create-myisam": Case(
        "", f"CREATE TABLE t ENGINE=MyISAM {OUTSIDE} SELECT seq id FROM seq_1_to_100", COUNT, 100
    ),
    "truncate-myisam": Case(rows_in("MyISAM"), "TRUNCATE t", FILL, 1),
    "optimize-myisam": Case(
        rows_in("MyISAM") + "; DELETE FROM t WHERE id <= 60; FLUSH TABLES",
        "OPTIMIZE TABLE t",
        "SELECT SUM(id) + MAX(data_free) FROM t IGNORE INDEX (PRIMARY), information_schema.tables"
        " WHERE table_schema='test'",
        sum(range(61, 101)),
    ),
    **{
        f"copy-to-{name}": Case(ROWS, f"ALTER TABLE t DROP PRIMARY KEY, ENGINE={kind}", COUNT, 100)
        for name, kind in [
            ("myisam", "MyISAM"),
            ("aria", "Aria TRANSACTIONAL=0"),
            ("csv", "CSV"),
            ("archive", "ARCHIVE"),
        ]
    },
    "resize-redo": Case(
        ROWS,
        "SET GLOBAL innodb_log_file_size=5242880; INSERT INTO t VALUES (0)",
        COUNT,
        101,
    ),
    "first-data-directory": Case("", rows_in("InnoDB", OUTSIDE.replace("}", "}/new")), COUNT, 100),
    "drop-data-directory": Case(
        rows_in("InnoDB", OUTSIDE), "DROP TABLE t", f"{rows_in('InnoDB', OUTSIDE)}; {COUNT}", 100
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_an_acknowledged_statement_is_there(machine, name):
    case = CASES[name]
    machine.prepare(case.before)
    machine.run(case.statement)
    machine.cut_and_restart()
    assert machine.run(case.question) == ((case.answer,),)


def test_a_replica_keeps_its_settings(machine):
    def primaries():
        return [(row[0], row[4]) for row in machine.sql("SHOW ALL SLAVES STATUS")]

    # No connection is made, since the replica is never started.
    machine.prepare("CHANGE MASTER 'old' TO MASTER_HOST='127.0.0.1', MASTER_USER='a'")
    machine.run("CHANGE MASTER 'new' TO MASTER_HOST='127.0.0.1', MASTER_USER='b'")
    machine.cut_and_restart()
    assert primaries() == [("new", "b"), ("old", "a")]
    machine.run("RESET SLAVE 'old' ALL; CHANGE MASTER 'new' TO MASTER_USER='c'")
    machine.cut_and_restart()
    assert primaries() == [("new", "c")]


def test_an_imported_table_is_there(machine):
    folder, aside = machine.outside.files / "test", machine.outside.files / "aside"
    machine.prepare(rows_in("InnoDB", OUTSIDE) + "; FLUSH TABLES t FOR EXPORT")
    shutil.copytree(folder, aside, dirs_exist_ok=True)
    machine.run("UNLOCK TABLES; ALTER TABLE t DISCARD TABLESPACE")
    (machine.server.datadir / "test" / "t.isl").write_text(str(folder / "t.ibd"))
    machine.sync()
    for name in "t.ibd", "t.cfg":
        (aside / name).rename(folder / name)
    machine.run("ALTER TABLE t IMPORT TABLESPACE")
    machine.cut_and_restart()
    assert machine.run(COUNT) == ((100,),)


INTERRUPTED = {
    "./test/t.TRG~": Case(
        f"{ROWS}; CREATE {trigger('a', 1)}", f"CREATE {trigger('b', 2)}", FIRE, "1"
    ),
    "./test/v.frm~": Case(
        "CREATE VIEW v AS SELECT 1", "CREATE OR REPLACE VIEW v AS SELECT 2", "SELECT * FROM v", 1
    ),
}


@pytest.mark.parametrize("draft", INTERRUPTED)
def test_an_interrupted_statement_leaves_the_old_definition(machine, draft):
    case = INTERRUPTED[draft]
    machine.prepare(case.before)
    with held_at(machine.server, "rename", draft) as wait_until_held:
        session = in_background(machine.server, case.statement)
        wait_until_held()
        machine.cut_power()
    session.join()
    machine.restart()
    assert machine.run(case.question) == ((case.answer,),)
