"""The files that scripts/package makes."""

import os
import re
import shutil
import tempfile
from pathlib import Path

import pytest
from installed import InstalledServer, succeed

from lib.command import REPOSITORY, default_cache_dir
from lib.tree import Tree
from rig import dataset

needs_root = pytest.mark.skipif(os.geteuid() != 0, reason="NOT TESTED: this needs root")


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


def test_the_deb_has_the_programs_and_pages_that_the_manual_names(packages, tmp_path):
    (deb,) = packages.glob("*.deb")
    succeed("dpkg-deb", "--extract", deb, tmp_path)
    for name in "outrider-backup", "outrider-binlog":
        assert (tmp_path / "usr/bin" / name).is_file()
    assert "set-gtid-purged" in succeed(tmp_path / "usr/bin/outrider-dump", "--help")
    documents = tmp_path / "usr/share/doc/outrider-server"
    links = [
        page.parent / target
        for page in (*documents.glob("*.md"), *documents.glob("manual/**/*.md"))
        for target in re.findall(r"\]\(([^):#]+\.(?:md|cnf|svg))", page.read_text())
    ]
    assert len(links) > 100 and [x for x in links if not x.is_file()] == []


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
