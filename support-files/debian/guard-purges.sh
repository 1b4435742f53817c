# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Ends Debian's preinst. The purge of a server that we replace would disable the service
# and delete /var/log/mysql, which are ours by then. So its script gets a line that skips the purge.
# Installing that server again brings a fresh script.

# shellcheck disable=SC2016
guard='[ "$1" != purge ] || exit 0 # outrider-server took over the logs, the data and the service.'

# shellcheck disable=SC2016
dpkg-query --show --showformat='${Package}\n' mariadb-server 'mariadb-server-*' \
  mysql-server 'mysql-server-*' mysql-community-server 2>/dev/null | while read -r package; do
  script=$(dpkg-query --control-path "$package" postrm 2>/dev/null) || continue
  if [ -n "$script" ] && ! grep -qxF -- "$guard" "$script"; then
    sed -i "1a $guard" "$script"
  fi
done
