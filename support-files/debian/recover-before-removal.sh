# shellcheck shell=sh
# SPDX-License-Identifier: GPL-2.0-only
# Ends Debian's prerm, which has stopped the service. Outrider's programs are still there.

recover_all() {
  # The server would read root's own .my.cnf, which the service does not.
  HOME=/nonexistent /usr/share/outrider/recover || return
  # The further servers of mariadb@.service and mariadbd-multi.
  grep -RhosP '^\s*\[(mysqld|mariadbd?|server)\K(\.[^]]+|\d+)(?=\])' /etc/my.cnf /etc/mysql |
    sort -u | while read -r suffix; do
    HOME=/nonexistent /usr/share/outrider/recover --defaults-group-suffix="$suffix" || exit
  done
}

if [ "$1" = upgrade ]; then
  # An earlier Outrider may not know our formats. dpkg does not let us refuse here.
  # shellcheck disable=SC2016
  if dpkg --compare-versions "$2" lt "$(dpkg-query --show -f '${Version}' outrider-server)"; then
    invoke-rc.d mariadb stop || true
    recover_all || true
  fi
elif [ "$1" = remove ]; then
  if [ "${OUTRIDER_RECOVER:-}" != no ] && ! recover_all; then
    echo "outrider: the package stays. To give up that data instead, set OUTRIDER_RECOVER=no." >&2
    exit 1
  fi
  # shellcheck disable=SC2016
  plugins=$(dpkg-query --show --showformat='${db:Status-Status} ${Package}\n' \
    'mariadb-plugin-provider-*' 'mariadb-plugin-cracklib-*' 2>/dev/null |
    sed -n 's/^config-files//p' | tr -d '\n')
  if [ -n "$plugins" ]; then
    echo "outrider: stock needs these packages, whose option files are still here:$plugins" >&2
  fi
fi
