# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Begins Debian's postinst. Its mariadb-common has pointed my.cnf away from MySQL's option files,
# and the rest of the script would start the server, and with it a takeover that cannot be undone.

# The arguments say which option file to read.
serves_mysqls_directory() {
  local datadir
  datadir=$(my_print_defaults "$@" --mysqld | sed -n 's/^--datadir=//p' | tail -n 1) || true
  datadir=${datadir:-${DPKG_ROOT:-}/var/lib/mysql}
  [ -f "$datadir/auto.cnf" ] && [ -f "$datadir/mysql/user.MYD" ] &&
    [ ! -e "$datadir/mysql/global_priv.frm" ] && [ ! -e "$datadir/outrider_mysql5" ]
}

if [ "$1" = configure ]; then
  settings=${DPKG_ROOT:-}/etc/mysql
  if [ -f "$settings/mysql.cnf" ] && serves_mysqls_directory --defaults-file="$settings/mysql.cnf"; then
    # A copy, since the removal of MySQL's package withdraws its own file from my.cnf.
    [ -e "$settings/from-mysql.cnf" ] || cp -- "$settings/mysql.cnf" "$settings/from-mysql.cnf"
    update-alternatives --install /etc/mysql/my.cnf my.cnf /etc/mysql/from-mysql.cnf 600
  fi
  if serves_mysqls_directory; then
    mkdir -p "$settings/conf.d"
    cat >"$settings/conf.d/outrider-hold.cnf" <<END
# While this file is here, a start of the server only checks MySQL's data directory.
[mariadbd]
loose_mysql_compat_check
END
    # A site's own my.cnf need not read that folder. A missing include is passed over.
    if ! my_print_defaults --mysqld | grep -q mysql_compat_check; then
      read_first=$settings/my.cnf
      [ ! -L "$read_first" ] || read_first=$settings/from-mysql.cnf
      printf '\n!include %s\n' "$settings/conf.d/outrider-hold.cnf" >>"$read_first"
    fi
    cat >&2 <<END
outrider: the data directory is MySQL's, and a takeover cannot be undone, so no server is started.
  Check it:      mariadbd --mysql-compat-check
  Then copy it, and take it over:
                 rm /etc/mysql/conf.d/outrider-hold.cnf && service mariadb start
END
    # Debian's part of this script calls these.
    # shellcheck disable=SC2317
    {
      invoke-rc.d() { :; }
      deb-systemd-invoke() { :; }
      mariadbd() { cat >/dev/null; }
    }
  fi
fi
