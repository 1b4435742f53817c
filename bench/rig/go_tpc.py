# SPDX-License-Identifier: GPL-2.0-only
"""PingCAP's go-tpc, taken through Go's module proxy when it is first needed."""

import json
import shutil
from pathlib import Path

from lib.command import Stop, default_cache_dir, run

MODULE, VERSION = "github.com/pingcap/go-tpc", "v1.0.7"


def _go(*arguments: str, **environment: Path) -> str:
    if not shutil.which("go"):
        raise Stop("the TPC benchmarks need Go; run scripts/install-packages bench")
    return run("env", *(f"{name}={value}" for name, value in environment.items()), "go", *arguments)


def source() -> Path:
    return Path(json.loads(_go("mod", "download", "-json", f"{MODULE}@{VERSION}"))["Dir"])


def program() -> Path:
    folder = default_cache_dir() / f"go-tpc-{VERSION}"
    if not (folder / "go-tpc").exists():
        _go("install", f"{MODULE}/cmd/go-tpc@{VERSION}", GOBIN=folder)
    return folder / "go-tpc"
