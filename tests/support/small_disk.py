"""A real file system of a few MB, which a test can fill."""

import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest


class SmallDisk:
    """It is mounted in a namespace of its own, so only processes that start with `entering` find it at `path`."""

    def __init__(self, path, holder):
        self.path, self.from_outside = path, Path(f"/proc/{holder}/root{path}")
        self.entering = [
            "nsenter",
            f"--target={holder}",
            "--user",
            "--mount",
            "--preserve-credentials",
            f"--wd={Path.cwd()}",
        ]
        self.python = [*self.entering, sys.executable]

    def fill(self, leaving):
        self.empty()
        (self.from_outside / "filling").write_bytes(bytes(shutil.disk_usage(self.from_outside).free - leaving))

    def empty(self):
        (self.from_outside / "filling").unlink(missing_ok=True)


@contextmanager
def small_disk(path, megabytes=48):
    path.mkdir()
    script = f'mount -t tmpfs -o size={megabytes}m tmpfs "$0" && echo mounted && read -r _'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        if not holder.stdout.readline():
            pytest.skip("needs user namespaces, to mount a small disk")
        yield SmallDisk(path, holder.pid)
