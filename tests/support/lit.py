"""Runs a test as IREE does: under the real lit, with a FileCheck and one build's programs on the PATH."""

import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

SCRIPTS = Path(sys.executable).parent
CONFIG = """import lit.formats
config.name = "IREE"
config.suffixes = [".mlir"]
config.test_format = lit.formats.ShTest(execute_external=True, force_execute_external=True)
"""


@dataclass(frozen=True)
class LitRun:
    passed: bool
    output: str  # of the RUN line


def run_lit(text, compiler, beside=(), filecheck=None):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "FileCheck").symlink_to(filecheck or SCRIPTS / "filecheck")
        (folder / "lit.cfg.py").write_text(CONFIG)
        (folder / "test.mlir").write_text(text)
        for file in beside:
            (folder / file.name).write_bytes(file.content)
        command = [SCRIPTS / "lit", "-v", "-j1", "--path", compiler.programs, "--path", folder, folder / "test.mlir"]
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=600, check=False)
    assert done.stdout.count("PASS: IREE") + done.stdout.count("FAIL: IREE") == 1, done.stdout + done.stderr
    return LitRun(done.returncode == 0, done.stdout)
