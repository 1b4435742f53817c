# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Sourced by our shell scripts.

repository=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build_dir=${OUTRIDER_BUILD_DIR:-$repository/build}
cache_dir=${OUTRIDER_CACHE_DIR:-${XDG_CACHE_HOME:-$HOME/.cache}/outrider}

say() { printf 'outrider: %s\n' "$*" >&2; }

stop() {
  say "$@"
  exit 1
}

configure() {
  [[ -f $build_dir/release-options.cmake ]] || cmake -S "$repository" -B "$build_dir"
}

# Builds the given variants: release, debug or stock.
build() {
  configure
  local variant
  for variant; do
    cmake --build "$build_dir" --target "$variant"
  done
}

# Puts the pinned Python tools first on PATH, installing them once.
use_python_tools() {
  local requirements=$repository/requirements-dev.txt venv
  venv=$cache_dir/venv-$(sha256sum <"$requirements" | cut -c1-12)
  if [[ ! -f $venv/complete ]]; then
    say "installing the Python tools into $venv"
    python3 -m venv --clear "$venv"
    "$venv/bin/pip" install --quiet --disable-pip-version-check -r "$requirements"
    touch "$venv/complete"
  fi
  PATH=$venv/bin:$PATH
}

# Installs conda-forge's NAME=VERSION into the cache, as mysql-VERSION.
install_mysql() {
  local prefix=$cache_dir/mysql-${1#*=}
  [[ ! -x $prefix/bin/mysqld ]] || return 0
  command -v micromamba >/dev/null ||
    stop "MySQL ${1#*=} is needed: install micromamba, which fetches it, or put it into $prefix"
  say "installing MySQL into $prefix"
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$1" ||
    stop "micromamba could not install $1"
}

# The real MySQL 5.7 that tests/mysql5 compares with.
install_mysql57() {
  install_mysql mysql=5.7.20
}

# Builds the unit tests and the simulated disk, which need nothing of upstream.
build_tools() {
  [[ -f $build_dir/tools/build.ninja ]] ||
    cmake -G Ninja -S "$repository/tests/unit" -B "$build_dir/tools" >/dev/null
  cmake --build "$build_dir/tools"
}
