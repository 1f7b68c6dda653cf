"""An issue's reproducer as an archive: its files, what IREE said, a script that runs it again, and its test."""

import base64
import io
import tarfile
import textwrap

from bot.comment.script import Stage, installing, running
from bot.followups.findings import Findings
from bot.model.build import parse_release
from bot.model.files import safe_name
from bot.model.record import Bundle, Writeup
from bot.resources import TEMPLATES

_VENV = '"${PYTHON:-python3}" -m venv venv\n. venv/bin/activate'
_NOT_ON_PIP = "echo 'pip does not have this build. Put its programs on PATH, and pass --installed.' >&2\nexit 2"


def bundle_archive(writeup: Writeup, folder: str) -> bytes:
    """The .tar.gz of a writeup that has a bundle, and was loaded with its input."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        for name, content in _files(writeup).items():
            member = tarfile.TarInfo(f"{folder}/{name}")
            member.size = len(content)
            member.mode = 0o755 if name == "reproduce.sh" else 0o644
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def _files(writeup: Writeup) -> dict[str, bytes]:
    bundle = writeup.bundle
    assert bundle
    run = None if bundle.run_index is None else writeup.runs[bundle.run_index]
    # The issue's own files have a folder to themselves, so that none can take the script's name.
    files = {f"input/{safe_name(name)}": base64.b64decode(content) for name, content in bundle.extras.items()}
    files[f"input/{safe_name(bundle.input_name)}"] = bundle.input
    files["expected.log"] = run.log.encode() if run else b""
    files["reproduce.sh"] = _script(bundle, hangs=run is not None and run.outcome == "timeout").encode()
    if test := Findings.from_json(writeup.findings).regression_test:
        for name in test.needs:
            if f"input/{name}" in files:
                files[f"test/{safe_name(name)}"] = files[f"input/{name}"]
        files[f"test/{safe_name(test.name)}"] = test.text.encode()
    return files


def _script(bundle: Bundle, hangs: bool) -> str:
    commands = tuple(filter(None, (bundle.command, bundle.run_command)))
    steps = [_NOT_ON_PIP]
    if release := parse_release(bundle.compiler):
        steps = [_VENV, *dict.fromkeys(installing(release, argv[0]) for argv in commands)]
    template = (TEMPLATES / "dashboard/reproduce.sh.txt").read_text(encoding="utf-8")
    command = running(Stage(bundle.compiler, commands, hangs=hangs))
    return template.format(install=textwrap.indent("\n".join(steps), "    "), command=command)
