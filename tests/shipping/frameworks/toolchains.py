# SPDX-License-Identifier: GPL-2.0-only
"""Installs each language's pinned libraries into the cache, and gives a program's command."""

import hashlib
import shutil
import sys
import tarfile
from pathlib import Path

import pytest
from installed import succeed

from lib.command import default_cache_dir

HERE = Path(__file__).parent


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"NOT TESTED: this needs {program}, which scripts/test --full installs")


def cached(pins, install, variant=""):
    """A folder that `install` fills, once for each content of the file with the versions."""
    digest = hashlib.sha256(pins.read_bytes() + variant.encode()).hexdigest()[:12]
    folder = default_cache_dir() / "frameworks" / f"{pins.parent.name}-{digest}"
    if not (folder / "complete").exists():
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        shutil.copy(pins, folder)
        install(folder)
        (folder / "complete").touch()
    return folder


def python_environment():
    def install(folder):
        succeed(sys.executable, "-m", "venv", folder)
        succeed(folder / "bin" / "pip", "install", "-r", folder / "requirements.txt")

    return cached(HERE / "python" / "requirements.txt", install) / "bin"


def python(script):
    return [python_environment() / "python", "-B", HERE / "python" / script]


def djangos_tests():
    """The command that runs them. They are only in its source archive."""
    pins = HERE / "python" / "requirements.txt"
    (django,) = (line for line in pins.read_text().split() if line.startswith("Django=="))

    def install(folder):
        source_only = ["--no-deps", "--no-binary=Django", django]
        succeed(python_environment() / "pip", "download", *source_only, cwd=folder)
        with tarfile.open(*folder.glob("*.tar.gz")) as archive:
            archive.extractall(folder)

    (runner,) = cached(pins, install, "source").glob("*/tests/runtests.py")
    return ["env", f"PYTHONPATH={HERE / 'python'}", python_environment() / "python", "-B", runner]


def node(script):
    require("node", "npm")
    folder = cached(
        HERE / "node" / "package.json",
        lambda folder: succeed("npm", "install", "--ignore-scripts", cwd=folder),
    )
    return ["env", f"NODE_PATH={folder / 'node_modules'}", "node", HERE / "node" / script]


def go():
    require("go")
    succeed("go", "build", "-buildvcs=false", "-o", Path.cwd() / "program", cwd=HERE / "go")
    return [Path.cwd() / "program"]


def java(program, connector):
    require("mvn", "javac")
    copy = ["dependency:copy-dependencies", f"-Dconnector={connector}", "-DoutputDirectory=jars"]
    folder = cached(
        HERE / "java" / "pom.xml",
        lambda folder: succeed("mvn", "--quiet", "--batch-mode", *copy, cwd=folder),
        connector,
    )
    path = ["-cp", f"{Path.cwd() / 'classes'}:{HERE / 'java'}:{folder / 'jars'}/*"]
    succeed(
        "javac", "-encoding", "UTF-8", "-d", "classes", *path, HERE / "java" / f"{program}.java"
    )
    settings = ["-XX:TieredStopAtLevel=1", "-Duser.timezone=UTC", "-Dfile.encoding=UTF-8"]
    return ["java", *settings, *path, "Program", program]


def php(script):
    """The libraries are Debian's, so its release pins them."""
    require("php")
    return ["php", "-d", "display_errors=stderr", HERE / "php" / script]


def ruby(script):
    """The libraries are Debian's, so its release pins them."""
    require("ruby")
    return ["ruby", "-Eutf-8", HERE / "ruby" / script]
