"""An issue's reproducer as an archive: its files, what IREE said, a script that runs it again, and its test."""

import base64
import io
import tarfile
import textwrap

from bot.comment.script import Stage, installing, running
from bot.followups.findings import Findings
from bot.model.build import parse_release
from bot.model.files import safe_name
from bot.resources import TEMPLATES
from bot.service.dashboard.first_release import stored_synopsis
from bot.store.verdicts import Details

_VENV = '"${PYTHON:-python3}" -m venv venv\n. venv/bin/activate'
_NOT_ON_PIP = "echo 'pip does not have this build. Put its programs on PATH, and pass --installed.' >&2\nexit 2"


def has_bundle(details: Details) -> bool:
    return bool(details.compiler and details.input is not None)


def bundle(details: Details, folder: str) -> bytes:
    assert details.input is not None and details.input_name
    place = stored_synopsis(details).leading_run
    runs = [] if place is None else [(details.result["runs"][place], details.logs[place])]
    # The issue's own files have a folder to themselves, so that none can take the script's name.
    files = {f"input/{safe_name(name)}": base64.b64decode(content) for name, content in details.extras.items()}
    files[f"input/{safe_name(details.input_name)}"] = details.input
    files["expected.log"] = "".join(log for _, log in runs).encode()
    files["reproduce.sh"] = _script(details, hangs=any(run["outcome"] == "timeout" for run, _ in runs)).encode()
    if test := Findings.from_json(details.findings or "{}").regression_test:
        beside = {name: files[f"input/{name}"] for name in test.needs if f"input/{name}" in files}
        files |= {f"test/{safe_name(name)}": text for name, text in (beside | {test.name: test.text.encode()}).items()}
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz", compresslevel=1) as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(f"{folder}/{name}")
            member.size, member.mode = len(content), 0o755 if name == "reproduce.sh" else 0o644
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def _script(details: Details, hangs: bool) -> str:
    commands = tuple(filter(None, (details.command, details.run_command)))
    stage, release = Stage(details.compiler, commands, hangs=hangs), parse_release(details.compiler)
    tools = [argv[0] for argv in stage.commands]
    steps = [_VENV, *dict.fromkeys(installing(release, tool) for tool in tools)] if release else [_NOT_ON_PIP]
    template = (TEMPLATES / "dashboard/reproduce.sh.txt").read_text(encoding="utf-8")
    return template.format(install=textwrap.indent("\n".join(steps), "    "), command=running(stage))
