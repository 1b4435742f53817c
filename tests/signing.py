# SPDX-License-Identifier: GPL-2.0-only
"""Throwaway gpg keys."""

import os
import subprocess
import tempfile
from contextlib import contextmanager


@contextmanager
def keyring(*names):
    """Gives a GNUPGHOME with a key for each name. Its path is short, to fit the agent's socket."""
    with tempfile.TemporaryDirectory(prefix="gpg") as home:
        options = {"env": {**os.environ, "GNUPGHOME": home}, "check": True, "capture_output": True}
        try:
            for name in names:
                make = ["--quick-generate-key", name, "ed25519", "sign", "never"]
                subprocess.run(["gpg", "--batch", "--passphrase=", *make], **options)
            yield home
        finally:
            subprocess.run(["gpgconf", "--kill", "gpg-agent"], **options)
