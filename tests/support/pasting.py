"""Pastes a script into a real shell, in an empty folder."""

import os
import pty
import re
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt

from bot.model.build import Release


def block_in(comment):
    """What GitHub's button for copying gives."""
    fold = comment[comment.index("<details><summary>Run it yourself") :]
    return next(token.content for token in MarkdownIt().parse(fold) if token.info == "sh")


def path_to(bench, version, with_runtime=False):
    compiler = bench.compilers.get(Release(version))
    runtime = [bench.compilers.runtimes.of(compiler).program.parent] if with_runtime else []
    return ":".join(map(str, (compiler.programs, *runtime)))


@dataclass
class Shell:
    folder: Path
    bench: object

    def paste(self, script, **environment):
        self.folder.mkdir(exist_ok=True)
        where = {"cwd": self.folder, "env": self._environment() | environment}
        done = subprocess.run(
            ["bash"], input=script.encode(), stdout=subprocess.PIPE, stderr=subprocess.STDOUT, **where
        )
        return done.returncode, done.stdout.decode(errors="replace")

    def paste_without_installing(self, script, **environment):
        """An install takes many seconds, so here activating a venv stands for putting a cached build on PATH."""

        def activating(found):
            programs = path_to(self.bench, found[1], "iree-run-module" in script)
            return f"PATH={programs}:$PATH; pip() {{ :; }}"

        script = re.sub(r"(?m)^python3 -m venv venv-\S+\n", "", script)
        return self.paste(re.sub(r"(?m)^\. venv-(\S+)/bin/activate$", activating, script), **environment)

    def type(self, script):
        """Key by key into an interactive bash, which completes at a tab and expands a `!`."""
        self.folder.mkdir(exist_ok=True)
        keyboard, terminal = pty.openpty()
        where = {"cwd": self.folder, "env": self._environment() | {"HISTFILE": "", "TERM": "dumb"}}
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        keys, shown = f"{script}\necho still $((6*7)); exit\n".encode(), b""
        with subprocess.Popen(["bash", "--norc", "-i"], start_new_session=True, **where, **streams):
            os.close(terminal)
            (typing := threading.Thread(target=os.write, args=(keyboard, keys))).start()
            try:
                while chunk := os.read(keyboard, 65536):
                    shown += chunk
            except OSError:  # how Linux says that the shell has gone
                typing.join()
        os.close(keyboard)
        return shown.decode(errors="replace")

    def read(self, name):
        return (self.folder / name).read_bytes()

    def _environment(self):
        return os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}", "PYTHONPATH": ""}
