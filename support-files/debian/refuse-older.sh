# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Begins Debian's config and preinst. An older release lacks the newer one's security fixes.

# The argument is the version of the Outrider that is installed, if one is.
release_in_use() {
  local datadir
  if [ -n "$1" ]; then
    echo "$1"
  else
    # apt removes stock before our preinst runs, but dpkg remembers its version.
    # shellcheck disable=SC2016
    dpkg-query --show --showformat='${Version}\n' mariadb-server 'mariadb-server-*' || true
    datadir=$(my_print_defaults --mysqld | sed -n 's/^--datadir=//p' | tail -n 1)
    grep -ah '' "${datadir:-/var/lib/mysql}"/{mysql,mariadb}_upgrade_info
  fi 2>/dev/null | grep -aoP '^(\d+:)?\K\d+\.\d+\.\d+' | sort --version-sort | tail -n 1
}

would_go_back() {
  local found
  found=$(release_in_use "$1")
  dpkg --compare-versions "$found" gt "${outrider_release:?}" || return 1
  if [ "${OUTRIDER_REPLACE:-}" = "$found" ]; then
    echo "outrider: replacing MariaDB $found with the older $outrider_release, as you asked" >&2
    return 1
  fi
  cat >&2 <<END
outrider: this package is built on MariaDB $outrider_release, and this machine has the newer $found.
It would undo that release's fixes, security fixes among them, so it is not installed.
Build Outrider on $found, or accept the loss by setting OUTRIDER_REPLACE=$found.
END
}

if [ "${DPKG_MAINTSCRIPT_NAME:-}" = preinst ]; then
  case $1 in
    install)
      if would_go_back ""; then
        echo "If apt has removed stock already, 'apt install mariadb-server' brings it back." >&2
        exit 1
      fi
      ;;
    upgrade) if would_go_back "$2"; then exit 1; fi ;;
  esac
elif grep -qs '^dpkg-preconfig' "/proc/$PPID/comm" && would_go_back "${2:-}"; then
  # Stock still runs now. apt's hook ignores our status, so end the hook, as Ctrl-C would.
  hook=$(sed -n 's/^PPid:\s*//p' "/proc/$PPID/status")
  if grep -qszE '^\S*dpkg-preconfigure --apt \|\| true$' "/proc/$hook/cmdline"; then
    kill "$hook"
  fi
  exit 1
fi
