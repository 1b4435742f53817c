# SPDX-License-Identifier: GPL-2.0-only
import sys

PHASE, PORT = sys.argv[1], int(sys.argv[2])


def step(name, action):
    try:
        print(f"{name}: {action()!r}")
    except Exception as error:
        print(f"{name}: FAILED {error!r}")
