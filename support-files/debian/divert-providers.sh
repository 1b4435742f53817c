# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Appended to Debian's preinst and postrm. Debian's compression plugins do not load into an
# older server. Their packages stay, since stock needs them for the option files that they leave.

case $DPKG_MAINTSCRIPT_NAME:$1 in
  preinst:install | preinst:upgrade) action=--add ;;
  postrm:remove | postrm:abort-install | postrm:disappear) action=--remove ;;
  *) exit 0 ;;
esac
for provider in bzip2 lz4 lzma lzo snappy; do
  library=/usr/lib/mysql/plugin/provider_$provider.so
  dpkg-divert --quiet --package outrider-server --rename --divert "$library.stock" \
    "$action" "$library"
done
