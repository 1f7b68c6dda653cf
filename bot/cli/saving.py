"""Writes a reduced input or a test to disk, with every file that its command needs."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import count
from pathlib import Path

from bot.followups.findings import Reduction, RegressionTest
from bot.model.files import File
from bot.model.triage import Triage


def save_reduction(reduction: Reduction, triage: Triage, output: Path) -> Reduction:
    """Write the files, and return the reduction with its command pointing at them."""
    output.write_text(reduction.text, encoding="utf-8")
    tool, _, *flags = reduction.argv
    paths = _save_beside(output, reduction.needs, triage)
    for name, path in paths.items():
        flags = [_with_path(flag, name, path) for flag in flags]
    return replace(reduction, argv=(tool, str(output), *flags), needs=tuple(map(str, paths.values())))


def save_test(test: RegressionTest, triage: Triage, output: Path) -> RegressionTest:
    """Write the files, and return the test as it was written."""
    text, paths = test.text, _save_beside(output, test.needs, triage)
    for name, path in paths.items():
        text = text.replace(f"%S/{name}", f"%S/{path.name}")
    output.write_text(text, encoding="utf-8")
    return replace(test, text=text, needs=tuple(path.name for path in paths.values()))


def _save_beside(output: Path, names: Iterable[str], triage: Triage) -> dict[str, Path]:
    """Write these files of the issue into the output's folder, and return the path of each."""
    assert triage.case
    files = {file.safe_name: file for file in triage.case.reproducer.extras}
    paths = {}
    for name in names:
        paths[name] = _free_path(output, files[name])
        if not paths[name].exists():
            paths[name].write_bytes(files[name].content)
    return paths


def _free_path(output: Path, file: File) -> Path:
    """A path beside the output that is unused or already holds this file. The issue chose the name, so none is lost."""
    path = output.with_name(file.safe_name)
    for number in count(2):
        is_unused = not path.exists() and not path.is_symlink()
        if path != output and (is_unused or (path.is_file() and path.read_bytes() == file.content)):
            break
        path = output.with_name(f"{number}_{file.safe_name}")
    return path


def _with_path(flag: str, name: str, path: Path) -> str:
    """The flag with a path in place of the file's name, which may be one item of its value."""
    return re.sub(rf"(?<=[=,]){re.escape(name)}(?![^@,])", lambda _: str(path), flag)
