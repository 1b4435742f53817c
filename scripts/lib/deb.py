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
# The last one's maintainer scripts are kept.
STOCK = ("mariadb-server-core", "mariadb-server")
# It demands stock's exact version, and its option file would outlast its library.
CRACKLIB = "mariadb-plugin-cracklib-password-check"
ADDED = {
    "bin/mariadb-binlog": "usr/bin/outrider-binlog",
    "bin/outrider-binlog-trim": "usr/bin/outrider-binlog-trim",
    "bin/outrider-storage-check": "usr/bin/outrider-storage-check",
    "support-files/outrider-two-devices.cnf": "usr/share/outrider/outrider-two-devices.cnf",
    "support-files/outrider.cnf": "etc/mysql/outrider.cnf",
}
PLUGINS = "lib/mysql/plugin"
ADDED_PLUGINS = ("cracklib_password_check.so", "provider_*.so")
PACKAGING = REPOSITORY / "support-files" / "debian"


def _files(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and not path.is_symlink())


def _is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def _append(path: Path, text: str) -> None:
    with path.open("a") as file:
        file.write(text)


class Package:
    def __init__(self, scratch: Path, release: str, revision: int) -> None:
        self._scratch = scratch
        self._root = scratch / "root"
        self._control = self._root / "DEBIAN"
        self._version = f"{release}-0+outrider{revision}"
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
        for pattern in ADDED_PLUGINS:
            for plugin in (installed / PLUGINS).glob(pattern):
                shutil.copy(plugin, self._root / "usr" / PLUGINS)

        # A link is no conffile, so it leaves with the package, and stock meets none of our
        # options. It is read first, so that the site's own settings win.
        link = self._root / "etc/mysql/conf.d/00-outrider.cnf"
        link.parent.mkdir(exist_ok=True)
        link.symlink_to("../outrider.cnf")
        shutil.rmtree(self._root / "usr/share/lintian", ignore_errors=True)
        documents = self._root / "usr/share/doc"
        (documents / STOCK[-1]).rename(documents / NAME)
        shutil.rmtree(documents / STOCK[0])
        shutil.copytree(REPOSITORY / "docs", documents / NAME / "manual")

    def _libraries(self) -> list[str]:
        (self._scratch / "debian").mkdir()
        (self._scratch / "debian" / "control").touch()
        binaries = [path for path in _files(self._root) if _is_binary(path)]
        found = run("dpkg-shlibdeps", "-O", *binaries, cwd=self._scratch)
        return found.strip().removeprefix("shlibs:Depends=").split(", ")

    def _write_control(self) -> None:
        def inherited(field: str, *more: str) -> str:
            items = [x for x in self._relations.get(field, []) if x.split()[0] not in STOCK]
            return ", ".join(dict.fromkeys([*items, *more]))

        # Each release of Debian's clients breaks every older server.
        last_of_series = ".".join(self._version.split(".")[:2]) + ".999"
        fields = {
            "Package": NAME,
            "Version": f"1:{self._version}",
            "Architecture": inherited("Architecture"),
            "Installed-Size": sum(path.stat().st_size for path in _files(self._root)) // 1024,
            "Pre-Depends": inherited("Pre-Depends"),
            "Depends": inherited("Depends", *self._libraries()),
            "Recommends": inherited("Recommends", "fio", "python3"),
            "Provides": inherited("Provides", *(f"{x} (= 1:{last_of_series})" for x in STOCK)),
            "Breaks": inherited("Breaks"),
            "Conflicts": inherited("Conflicts", *STOCK, CRACKLIB),
            "Replaces": inherited("Replaces", *STOCK, CRACKLIB),
        }
        text = "".join(f"{field}: {value}\n" for field, value in fields.items() if value)
        (self._control / "control").write_text(text + (PACKAGING / "control").read_text())

        _append(self._control / "conffiles", "/etc/mysql/outrider.cnf\n")
        _append(self._control / "templates", "\n" + (PACKAGING / "templates").read_text())
        _append(self._control / "config", (PACKAGING / "warn-of-engines.sh").read_text())
        for script in ("preinst", "postrm"):
            _append(self._control / script, (PACKAGING / "divert-providers.sh").read_text())
        shipped = [x.relative_to(self._root) for x in _files(self._root)]
        summed = [name for name in shipped if name.parts[0] not in ("DEBIAN", "etc")]
        (self._control / "md5sums").write_text(run("md5sum", *summed, cwd=self._root))

    def build(self, installed: Path, output: Path) -> Path:
        self._swap_files(installed)
        self._write_control()
        file = output / f"{NAME}_{self._version}_{self._relations['Architecture'][0]}.deb"
        run("dpkg-deb", "--root-owner-group", "-Zzstd", "--build", self._root, file)
        return file
