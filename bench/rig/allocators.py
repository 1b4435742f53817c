# SPDX-License-Identifier: GPL-2.0-only
"""Memory and throughput with each allocator, under many connections."""

import shutil

from . import family, sysbench
from .context import Context
from .results import Result

CONNECTIONS = 200
SECONDS = 5
# Libraries that are loaded first win malloc and operator new.
_GLIBC_FIRST = ("env", "LD_PRELOAD=libc.so.6:libstdc++.so.6")
_ENTRANTS = {
    "stock, glibc": ("stock", ()),
    "Outrider, glibc": ("release", _GLIBC_FIRST),
    "Outrider, jemalloc": ("release", ()),
}


def run(context: Context, names: list[str]) -> None:
    result = Result("allocators", {"Connections": str(CONNECTIONS)})
    options = [family.POOLS["cached"], f"--max-connections={2 * CONNECTIONS}", *context.options]
    load = [f"--threads={CONNECTIONS}", f"--time={SECONDS}", f"--table-size={family.ROWS}"]
    with context.folder() as folder:
        template = context.server("stock", folder / "template")
        sysbench.create_table(template, family.ROWS)
        for name, (variant, under) in [*_ENTRANTS.items()] * context.repeats:
            context.progress(names[0], name)
            server = context.server(variant, folder / "data")
            server.copy_from(template)
            try:
                server.start(options, under)("CHECK TABLE sbtest1")
                before = server.memory_mib("VmRSS")
                work = sysbench.measure(server, "oltp_read_write", *load, "--rand-type=uniform")
                peak, after = server.memory_mib("VmHWM"), server.memory_mib("VmRSS")
                result.add(name, rate=work.rate, before_mib=before, peak_mib=peak, after_mib=after)
            finally:
                server.kill()
                shutil.rmtree(server.datadir)
    context.record(result)
