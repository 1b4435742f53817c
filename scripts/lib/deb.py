"""The .deb: Debian's own server packages, with our programs in place of theirs.

That keeps the service, the configuration files and the split from the client packages exactly
as the distribution has them, so dpkg asks nothing in either direction.
"""

import shutil
from email.parser import HeaderParser
from pathlib import Path

from . import debian_packages
from .command import REPOSITORY, Stop, run

NAME = "outrider-server"
EPOCH = "1:"
# The last one's maintainer scripts are kept.
STOCK = ("mariadb-server-core", "mariadb-server")
PROVIDERS = ("bzip2", "lz4", "lzma", "lzo", "snappy")
# These demand a version of stock, and their option files would outlast their libraries.
ABSORBED = {
    "mariadb-plugin-cracklib-password-check": "cracklib_password_check.so",
    **{f"mariadb-plugin-provider-{name}": f"provider_{name}.so" for name in PROVIDERS},
}
SHARED = ("alerts.yml", "dashboard.json", "sys.sql", "two-devices.cnf")
ADDED = {
    "bin/mariadb-backup": "usr/bin/outrider-backup",
    "bin/mariadb-binlog": "usr/bin/outrider-binlog",
    "bin/mariadb-dump": "usr/bin/outrider-dump",
    "bin/outrider-binlog-trim": "usr/bin/outrider-binlog-trim",
    "bin/outrider-storage-check": "usr/bin/outrider-storage-check",
    "support-files/outrider.cnf": "etc/mysql/outrider.cnf",
    **{f"support-files/outrider-{name}": f"usr/share/outrider/outrider-{name}" for name in SHARED},
}
BESIDE_MANUAL = (
    *("BUILD-PERF.md", "CHANGELOG.md"),
    *("support-files/outrider.cnf", "support-files/outrider-two-devices.cnf"),
)
PLUGINS = "lib/mysql/plugin"
PACKAGING = REPOSITORY / "support-files" / "debian"
# What runs before and after Debian's part of each maintainer script.
FIRST = {
    "config": ["refuse-older.sh"],
    "preinst": ["refuse-older.sh"],
    "postinst": ["hold-takeover.sh", "stay-installed.sh", "upgrade-first-revision.sh"],
    "postrm": ["leave-data-alone.sh"],
}
LAST = {
    "config": "warn-of-engines.sh",
    "preinst": "guard-purges.sh",
    "prerm": "recover-before-removal.sh",
}
# This line runs its script again from the top, so our part follows it.
DEBCONF = "\n. /usr/share/debconf/confmodule\n"


def version(release: str, revision: int) -> str:
    return f"{release}-0+outrider{revision}"


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())


def _is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def _append(path: Path, text: str) -> None:
    with path.open("a") as file:
        file.write(text)


def extend_script(name: str, debians: str, release: str) -> str:
    """Gives one of Debian's maintainer scripts with our parts in it."""
    text = debians
    if name in FIRST:
        if DEBCONF not in text:
            raise Stop(f"Debian's {name} has changed. Adapt {__file__} to it.")
        first = "\n".join((PACKAGING / part).read_text() for part in FIRST[name])
        text = text.replace(DEBCONF, f"{DEBCONF}\noutrider_release={release}\n{first}", 1)
    if name in LAST:
        text += "\n" + (PACKAGING / LAST[name]).read_text()
    return text


def _add_manual(folder: Path) -> None:
    """With the files that its pages link to, laid out as in the repository."""
    shutil.copytree(REPOSITORY / "docs", folder / "manual")
    (folder / "docs").symlink_to("manual")
    (folder / "support-files").mkdir()
    for name in BESIDE_MANUAL:
        shutil.copy(REPOSITORY / name, folder / name)


class Package:
    def __init__(self, scratch: Path, release: str, revision: int) -> None:
        self._scratch = scratch
        self._root = scratch / "root"
        self._control = self._root / "DEBIAN"
        self._release = release
        self._version = version(release, revision)
        self._relations: dict[str, list[str]] = {}
        self._root.mkdir(parents=True)
        try:
            files = debian_packages.download(STOCK, release, scratch)
        except Stop as error:
            raise Stop(f"{error} To do without the .deb, add --no-deb.") from None
        for file in files:
            run("dpkg-deb", "--extract", file, self._root)
            run("dpkg-deb", "--control", file, self._control)
            for field, value in HeaderParser().parsestr(run("dpkg-deb", "--field", file)).items():
                self._relations.setdefault(field, []).extend(value.split(", "))

    def copy_debians_scripts(self, folder: Path) -> None:
        """The part of the package that is Debian's. It is its own source."""
        shutil.copytree(self._root, folder, symlinks=True)
        for path in _files(folder):
            if _is_binary(path) or path.name == "errmsg.sys":
                path.unlink()

    def _swap_files(self, installed: Path) -> None:
        binaries = {path.name: path for path in _files(installed) if _is_binary(path)}
        for path in _files(self._root):
            name = path.relative_to(self._root).as_posix()
            twin = installed / name.removeprefix("usr/")
            if _is_binary(path) and path.name in binaries:
                shutil.copyfile(binaries[path.name], path)
            elif _is_binary(path):
                path.unlink()
            elif name.startswith("usr/share/") and path.suffix in (".sql", ".sys", ".xml"):
                shutil.copyfile(twin, path)
        for source, target in ADDED.items():
            (self._root / target).parent.mkdir(exist_ok=True)
            shutil.copy(installed / source, self._root / target)
        for plugin in ABSORBED.values():
            shutil.copy(installed / PLUGINS / plugin, self._root / "usr" / PLUGINS)
        shared = self._root / "usr/share/outrider"
        shutil.copy(PACKAGING / "recover", shared)
        # Compressed tables must still open once the packages that we absorb are purged.
        loads = "".join(f"plugin_load_add = provider_{name}\n" for name in PROVIDERS)
        (shared / "providers.cnf").write_text(f"[server]\n{loads}")

        # A link is no conffile, so it leaves with the package, and stock meets none of our
        # options. These are read early, so that the site's own settings win.
        links = self._root / "etc/mysql/conf.d"
        links.mkdir(exist_ok=True)
        (links / "00-outrider.cnf").symlink_to("../outrider.cnf")
        (links / "00-outrider-providers.cnf").symlink_to("/usr/share/outrider/providers.cnf")
        shutil.rmtree(self._root / "usr/share/lintian", ignore_errors=True)
        documents = self._root / "usr/share/doc"
        (documents / STOCK[-1]).rename(documents / NAME)
        shutil.rmtree(documents / STOCK[0])
        _add_manual(documents / NAME)

    def _libraries(self) -> list[str]:
        (self._scratch / "debian").mkdir()
        (self._scratch / "debian" / "control").touch()
        binaries = [path for path in _files(self._root) if _is_binary(path)]
        found = run("dpkg-shlibdeps", "-O", *binaries, cwd=self._scratch)
        return found.strip().removeprefix("shlibs:Depends=").split(", ")

    def _write_control(self) -> None:
        replaced = (*STOCK, *ABSORBED)

        def inherited(field: str, *more: str) -> str:
            items = [x for x in self._relations.get(field, []) if x.split()[0] not in replaced]
            return ", ".join(dict.fromkeys([*items, *more]))

        fields = {
            "Package": NAME,
            "Version": f"{EPOCH}{self._version}",
            "Architecture": inherited("Architecture"),
            "Installed-Size": sum(path.stat().st_size for path in _files(self._root)) // 1024,
            "Pre-Depends": inherited("Pre-Depends"),
            "Depends": inherited("Depends", *self._libraries()),
            "Recommends": inherited("Recommends", "fio", "python3"),
            # With no version: each release of Debian's clients breaks every older server, and
            # apt would then hold their security updates back, or remove us.
            "Provides": inherited("Provides", *STOCK),
            "Breaks": inherited("Breaks"),
            "Conflicts": inherited("Conflicts", *replaced),
            "Replaces": inherited("Replaces", *replaced),
        }
        text = "".join(f"{field}: {value}\n" for field, value in fields.items() if value)
        (self._control / "control").write_text(text + (PACKAGING / "control").read_text())

        _append(self._control / "conffiles", "/etc/mysql/outrider.cnf\n")
        _append(self._control / "templates", "\n" + (PACKAGING / "templates").read_text())
        for script in (self._control / name for name in {*FIRST, *LAST}):
            script.write_text(extend_script(script.name, script.read_text(), self._release))
        shipped = [x.relative_to(self._root) for x in _files(self._root)]
        summed = [name for name in shipped if name.parts[0] not in ("DEBIAN", "etc")]
        (self._control / "md5sums").write_text(run("md5sum", *summed, cwd=self._root))

    def build(self, installed: Path, output: Path) -> Path:
        self._swap_files(installed)
        self._write_control()
        file = output / f"{NAME}_{self._version}_{self._relations['Architecture'][0]}.deb"
        run("dpkg-deb", "--root-owner-group", "-Zzstd", "--build", self._root, file)
        return file
