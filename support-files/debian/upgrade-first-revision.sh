# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Begins Debian's postinst.

if [ "$1" = configure ]; then
  # Only revision 1 diverted files, and only its option file set sync_binlog.
  diverted=$(LC_ALL=C dpkg-divert --list outrider-server | cut -d ' ' -f 3)
  for library in $diverted; do
    dpkg-divert --quiet --package outrider-server --no-rename --remove "$library"
  done
  options=$(my_print_defaults --mysqld) || true
  if [ -n "$diverted" ] && grep -qE '^--log[-_]bin(=|$)' <<<"$options" &&
    ! grep -qE '^--sync[-_]binlog=' <<<"$options"; then
    cat >&2 <<END
WARNING: Outrider no longer sets sync_binlog=1, and none of your option files sets it.
A power cut can now take acknowledged commits from the binary log. To prevent that, add
sync_binlog=1 to /etc/mysql/mariadb.conf.d/50-server.cnf, and run SET GLOBAL sync_binlog=1.
END
  fi
fi
