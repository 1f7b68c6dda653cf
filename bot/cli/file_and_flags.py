"""Reads `FILE -- FLAGS` from the command line, with every file that the flags name."""

import logging
import os
import shlex
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from bot.builds.flags import paths_read, screen
from bot.errors import TriageError
from bot.flag import Flag, Flags
from bot.model.files import File, safe_name
from bot.model.run import Invocation
from bot.note import CONTROL
from bot.report.compile_commands import PIPE, CompileCommand, read_arguments
from bot.report.formats import format_of
from bot.report.report import commands_in
from bot.report.text import decode, tidy
from bot.resources import read_table
from bot.settings import MB, Settings
from bot.triage.given_file import GivenFile
from bot.triage.materials.file_inputs import read_file
from bot.triage.planning.completion import is_crash_reproducer, is_executable

_TOOLS = ("iree-compile", "iree-opt")

log = logging.getLogger(__name__)


def read_given(path: Path, words: Sequence[str], settings: Settings) -> GivenFile:
    """The file with its command. `words` may be flags alone, or a whole pasted command.

    Raises TriageError for a file that cannot be read, and for a word that cannot be passed on.
    """
    input, comments = _input_at(path, settings)
    tool, flags = _tool_and_flags(words, path, settings)
    if not tool and not flags:
        tool, flags = _own_command(input, comments)
    flags, extras = _with_their_files(flags, input, path.parent, settings)
    if refused := screen(flags, [file.name for file in extras]).refused:
        raise TriageError(f"cannot pass on {_shown(refused[0])}: it runs a program, or has a path or shell character")
    return GivenFile(Invocation(tool or _tool_for(flags), flags, input, extras))


def _input_at(path: Path, settings: Settings) -> tuple[File, str]:
    """The input, and the comments at its start."""
    stem, _, suffix = safe_name(path.name).rpartition(".")
    file = File(f"{stem or 'input'}.{suffix.lower()}", _content_of(path, settings))
    if not file.content.strip():
        raise TriageError(f"{path} is empty")
    if format := format_of(file.content):
        advice = f"; {format.recipe.replace('{}', path.name)} makes an input of it" if format.recipe else ""
        raise TriageError(f"{path} is {format.name}, which the compiler does not read{advice}")
    if file.name.endswith(".py"):
        return file, ""
    input, comments = read_file(file)
    if input is None:
        raise TriageError(f"{path} holds no MLIR and no ONNX model")
    if input.file.content != file.content and input.file.content != file.content.replace(b"\r\n", b"\n"):
        log.warning(f"{path} has an encoding or characters that the compiler may reject, so a plain copy is compiled")
    return input.file, comments


def _content_of(path: Path, settings: Settings) -> bytes:
    limit = settings.triage_unpacked_mb
    try:
        if path.stat().st_size > limit * MB:
            raise TriageError(f"{path} is larger than TRIAGE_UNPACKED_MB, which is {limit:g}")
        return path.read_bytes()
    except OSError as error:
        raise TriageError(f"cannot read {path}: {error.strerror}") from None


def _tool_and_flags(words: Sequence[str], input: Path, settings: Settings) -> tuple[str, tuple[str, ...]]:
    """The tool, if the words start with one, and their flags. The output and the input's own name are left out."""
    words = [" ".join(tidy(word).split()) for word in _with_response_files(words, settings) if word.strip()]
    tool = Path(words.pop(0)).name if words and Path(words[0]).name in _TOOLS else ""
    read = read_arguments(words)
    values = {flag.value for flag in Flags(read.flags)}
    for word in words:
        is_a_flag = word.startswith("-") and Flag(word).name[:1].isalpha()
        if not is_a_flag and word not in values and Path(word).name not in (input.name, read.output_name):
            raise TriageError(f"{_shown(word)} is no flag; write a flag's value as --name=value")
    return tool, (*read.flags, *read.unreadable)


def _with_response_files(words: Sequence[str], settings: Settings) -> list[str]:
    expanded = []
    for word in words:
        if not word.startswith("@"):
            expanded.append(word)
            continue
        try:
            expanded += shlex.split(tidy(decode(_content_of(Path(word[1:]), settings))), comments=True)
        except ValueError as error:
            raise TriageError(f"cannot read the flags in {word[1:]}: {error}") from None
    return expanded


def _own_command(input: File, comments: str) -> tuple[str, tuple[str, ...]]:
    """The command that a file gives for itself: by its first RUN line, or by its form."""
    run_lines = "\n".join(line for line in comments.split("\n") if "RUN:" in line)
    for command in commands_in(run_lines.replace("%S/", "").replace("%p/", "").replace("%s", input.name)):
        if command.tool in _TOOLS:
            if obstacle := _why_not_whole(command):
                raise TriageError(f"the RUN line of {input.name} {obstacle}; give the flags after --")
            return command.tool, command.flags
    if is_crash_reproducer(input):
        return "iree-opt", ()
    return "iree-compile", ("--compile-mode=hal-executable",) if is_executable(input) else ()


def _why_not_whole(command: CompileCommand) -> str | None:
    """What would be lost if only the flags of a RUN line's command were run."""
    if command.output_name == PIPE:
        return "pipes one of IREE's tools into another"
    if command.has_a_gap:
        return "has a variable, which is not expanded"
    if left_out := [*(f"@{name}" for name in command.response_files), *command.unreadable, *command.unread]:
        return f"has {_shown(left_out[0])}, which is not expanded"
    return None


def _tool_for(flags: Sequence[str]) -> str:
    """iree-opt for flags that name passes to run, and otherwise iree-compile."""
    passes = (row[0] for row in read_table("passes.tsv"))
    return "iree-opt" if Flags(flags).has("pass-pipeline", "run-reproducer", *passes) else "iree-compile"


def _with_their_files(
    flags: Sequence[str], input: File, beside: Path, settings: Settings
) -> tuple[tuple[str, ...], tuple[File, ...]]:
    """The files that the flags read, each under a name of its own, and the flags with those names for the paths."""
    files: dict[str, File] = {}
    local_flags = []
    for flag in Flags(flags):
        value = flag.value or ""
        for written in paths_read(flag):
            if written not in files:
                path = Path(os.path.expanduser(written))  # noqa: PTH111 (Path's raises for an unknown user)
                if not path.exists() and (beside / path).exists():  # as a RUN line means it
                    path = beside / path
                name = _unused_name(path, [input, *files.values()])
                files[written] = File(name, _content_of(path, settings))
            value = value.replace(written, files[written].name)
        local_flags.append(flag.with_value(value) if paths_read(flag) else flag)
    return tuple(local_flags), tuple(files.values())


def _unused_name(path: Path, others: Sequence[File]) -> str:
    names = (safe_name(path.name if number == 1 else f"{number}_{path.name}") for number in count(1))
    return next(name for name in names if all(name != file.name for file in others))


def _shown(word: str) -> str:
    return CONTROL.sub("?", word[:200])
