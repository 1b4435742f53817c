# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Begins Debian's postrm, whose purge deletes /var/log/mysql and disables the service.
# The logs and the data may be another server's by now, or be meant for the next one.

if [ "$1" = purge ]; then
  # Our own copies of these are gone by now.
  if [ ! -e "${DPKG_ROOT:-}/lib/systemd/system/mariadb.service" ] &&
    [ ! -e "${DPKG_ROOT:-}/etc/init.d/mariadb" ]; then
    update-rc.d mariadb remove >/dev/null
    deb-systemd-helper purge mariadb.service >/dev/null || true
    echo "outrider: the databases and the logs are kept. Delete them if you need them no more." >&2
  fi
  db_purge
  exit 0
fi
