# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Begins Debian's postinst, which dpkg also runs after we have refused a removal.

# A server that could not be recovered does not start either. Without systemd, Debian's part
# would then fail, and leave the package half configured.
if [ "$1" = abort-remove ]; then
  # shellcheck disable=SC2317
  invoke-rc.d() { command invoke-rc.d "$@" || true; }
fi
