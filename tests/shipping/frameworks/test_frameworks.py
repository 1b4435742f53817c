# SPDX-License-Identifier: GPL-2.0-only
"""Real frameworks notice no difference from MySQL 5.7. See docs/internals/comparing.md."""

import re
import shutil
from functools import partial

import pytest
import toolchains
from binlogs import run
from installed import succeed
from switching import Site, contents

PROGRAMS = {
    "django": partial(toolchains.python, "with_django.py"),
    "sqlalchemy": partial(toolchains.python, "with_sqlalchemy.py"),
    "sequelize": partial(toolchains.node, "with_sequelize.js"),
    "gorm": toolchains.go,
    **{
        f"{name.lower()}-{connector[:3]}": partial(toolchains.java, f"With{name}", connector)
        for name in ("Hibernate", "Flyway", "Liquibase")
        for connector in ("5.1.49", "8.0.30")
    },
    "laravel": partial(toolchains.php, "with_laravel.php"),
    "doctrine": partial(toolchains.php, "with_doctrine.php"),
    "rails": partial(toolchains.ruby, "with_rails.rb"),
}
# They hold the time at which a migration ran.
HISTORIES = {"django_migrations", "flyway_schema_history", "DATABASECHANGELOG"}
OPTIONS = ["--default-time-zone=+00:00", "--innodb-flush-log-at-trx-commit=0"]


@pytest.fixture
def new_site(request, build_dir, mysql57, tmp_path, cleanup):
    def copy_of(datadir, name):
        shutil.copytree(datadir, tmp_path / name)
        variant = request.config.getoption("variant")
        site = Site(build_dir, variant, mysql57, tmp_path / name, tmp_path)
        for server in site.mysql, site.ours:
            server.listen_on_loopback()
            cleanup.callback(server.kill)
        return site

    return copy_of


@pytest.fixture
def original(new_site, mysql_template):
    site = new_site(mysql_template, "original")
    site.prepare(
        "CREATE DATABASE app CHARSET utf8mb4",
        "CREATE USER app@'127.0.0.1' IDENTIFIED BY 'app'",
        "GRANT ALL ON `app%`.* TO app@'127.0.0.1'",
    )
    return site


def observe(command, server, sql):
    """What each step of the program gave, and what the tables then hold."""
    output = succeed(*command, "use", str(server.port))
    steps = dict(re.findall(r"^([a-zA-Z][\w' ]*): (.*)$", output, re.MULTILINE))
    tables = contents(sql, "app")
    return steps | {f"table {name}": tables[name] for name in tables.keys() - HISTORIES}


@pytest.mark.parametrize("made_on", ["mysql", "outrider"])
@pytest.mark.parametrize("framework", PROGRAMS)
def test_a_framework(framework, made_on, original, new_site, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    command = PROGRAMS[framework]()
    if made_on == "outrider":
        copy = new_site(original.datadir, "copy")
    with original.on_mysql(*OPTIONS):
        succeed(*command, "create", str(original.mysql.port))
    if made_on == "mysql":
        copy = new_site(original.datadir, "copy")

    with original.on_mysql(*OPTIONS) as sql:
        expected = observe(command, original.mysql, sql)
    assert expected["migrations"] == "[]"
    assert not {name: value for name, value in expected.items() if "FAILED" in value}

    sql = copy.take_over(*OPTIONS)
    if made_on == "outrider":
        succeed(*command, "create", str(copy.ours.port))
    actual = observe(command, copy.ours, sql)
    differences = {
        name: f"{name}\n  5.7:  {expected.get(name)}\n  ours: {actual.get(name)}"
        for name in expected | actual
        if expected.get(name) != actual.get(name)
    }
    assert not differences, "\n".join(differences.values())


def outcomes_of_djangos_tests(labels, server):
    command = ["env", f"DATABASE_PORT={server.port}", *toolchains.djangos_tests()]
    options = ["--settings=django_settings", "--noinput", "--parallel=1", "--verbosity=2"]
    output = run(*command, *options, *labels.split()).stderr
    assert re.search(r"^Ran \d+ tests", output, re.MULTILINE), output[-4000:]
    # A test's description, if it has one, is on a line of its own.
    passed = re.findall(r"^test\w* \((\S+)\)(?:\n.*)? \.\.\. ok$", output, re.MULTILINE)
    return set(passed), output


@pytest.mark.parametrize(
    "labels",
    [
        "model_fields.test_jsonfield",
        "schema",
        "introspection inspectdb",
        "datetimes db_functions.datetime",
    ],
)
def test_djangos_own_tests(labels, original, new_site):
    copy = new_site(original.datadir, "copy")
    with original.on_mysql(*OPTIONS):
        on_mysql, _ = outcomes_of_djangos_tests(labels, original.mysql)
    assert len(on_mysql) > 20
    copy.take_over(*OPTIONS)
    on_ours, output = outcomes_of_djangos_tests(labels, copy.ours)
    print(output.partition("\n======")[2])
    assert not sorted(on_mysql - on_ours)
