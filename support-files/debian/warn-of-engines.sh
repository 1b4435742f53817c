# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-only
# Ends Debian's config script, which apt runs before it removes anything.

datadir=$(my_print_defaults --mysqld 2>/dev/null | sed -n 's/^--datadir=//p' | tail -n 1)
engines=
for engine in CONNECT Columnstore Mroonga OQGRAPH ROCKSDB S3 SPHINX SPIDER; do
  # A .frm file has its engine's name after the length of that name.
  pattern=$(printf '\\x%02x\\x00?%s' "${#engine}" "$engine")
  if LC_ALL=C grep -RqsaP --include='*.frm' -e "$pattern" -- "${datadir:-/var/lib/mysql}/"; then
    engines="$engines $engine"
  fi
done
if [ -n "$engines" ]; then
  echo "WARNING: Outrider cannot open the tables that use these engines:$engines" >&2
  db_subst outrider-server/missing-engines engines "$engines"
  db_input critical outrider-server/missing-engines || true
  db_go || true
fi
