"""Runs each distinct compile once in a session, since hundreds of tests compile the same few inputs.

The sharing is below the bot's own result cache, at the start of the process. So each test still has a result cache of
its own, and the bot still reads the compiler's real output and files. Only a release's iree-compile and iree-opt are
shared: modules, scripts, artifacts, folders and the copies that tests damage are always run.
"""

import hashlib
import os
import pickle
import re
import sysconfig
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pytest

from bot.disk import write_atomically
from bot.sandbox.sandbox import Exit, Sandbox
from bot.settings import MB, Settings

MAX_SHARED_BYTES = 4 * MB
LIMITS = {"triage_compile_seconds", "triage_memory_mb", "triage_disk_mb", "triage_output_mb", "triage_processes"}


@dataclass(frozen=True)
class Recording:
    """How a compile ended, what it printed, and the files in its working folder afterwards."""

    exit: Exit
    output: bytes
    files: dict[str, bytes]
    folder: Path

    def replay(self, scratch):
        scratch.output.write_bytes(self.output.replace(bytes(self.folder), bytes(scratch.work)))
        for name, content in self.files.items():
            (scratch.work / name).parent.mkdir(parents=True, exist_ok=True)
            (scratch.work / name).write_bytes(content)
        return self.exit


@pytest.fixture(scope="session")
def session_folder(tmp_path_factory):
    """A temporary folder that all of xdist's workers share."""
    folder = tmp_path_factory.getbasetemp()
    return folder.parent if "PYTEST_XDIST_WORKER" in os.environ else folder


@pytest.fixture(scope="session")
def release_compiler():
    """Matches the path of a release's compiler, in the shared cache or in this environment."""
    cached = re.escape(str(Settings().triage_cache_dir / "compilers"))
    installed = re.escape(str(Path(sysconfig.get_path("platlib")).resolve()))
    return re.compile(rf"(?:{cached}/\d+\.[^/]+|{installed})/iree/.*/iree-(?:compile|opt)")


@pytest.fixture(autouse=True)
def shared_compiles(monkeypatch, session_folder, release_compiler):
    really_run, times_asked = Sandbox.run, Counter()

    def run(sandbox, argv, scratch, *options, **named_options):
        if not release_compiler.fullmatch(argv[0]) or scratch.used_bytes() > MAX_SHARED_BYTES:
            return really_run(sandbox, argv, scratch, *options, **named_options)
        limits = sandbox.settings.model_dump(include=LIMITS)
        facts = sandbox.kind, limits, argv, _files_in(scratch.work), options, named_options
        key = hashlib.sha256(repr(facts).encode()).hexdigest()
        # The bot repeats a compile to see whether its result is steady, so each repeat is a run of its own.
        times_asked[key] += 1
        path = session_folder / f"compile-{key}-{times_asked[key]}"
        if path.exists():
            return pickle.loads(path.read_bytes()).replay(scratch)
        ended = really_run(sandbox, argv, scratch, *options, **named_options)
        if not ended.limit and scratch.used_bytes() + scratch.output.stat().st_size <= MAX_SHARED_BYTES:
            recording = Recording(ended, scratch.output.read_bytes(), _files_in(scratch.work), scratch.work)
            write_atomically(path, pickle.dumps(recording))
        return ended

    monkeypatch.setattr(Sandbox, "run", run)


def _files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}
