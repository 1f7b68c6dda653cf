"""The files that an issue's commands and errors name by a path, without linking them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from itertools import chain, islice

from bot.builds.flags import paths_read
from bot.execution.run_flags import file_in
from bot.flag import Flags
from bot.report.compile_commands import CompileCommand
from bot.report.formats import INPUTS
from bot.report.links import URL
from bot.report.passages import MAX_OF_A_KIND, Passage
from bot.report.prose import base_name
from bot.report.report import Report
from bot.report.shell_expansion import MAX_LINE

MAX_PATH = 400

_CD = re.compile(r"(?<![\w-])cd ([^\s;&`]{1,400})")
_PYTHON = re.compile(r"python[\d.]{0,5} (?:[ ]-[A-Za-z]{1,4}){0,4} [ ] ([^\s`]{1,400}?\.py) \b", re.VERBOSE)
_PATH = re.compile(r"(?<![\w./\\+-]) (?: [\w.+-]{0,80}+ [/\\] ){1,20}+ [\w.+-]{1,120}+", re.VERBOSE)


class Use(Enum):
    """How an issue names a file."""

    INPUT = auto()  # of a command, or as the place of an error
    FLAG = auto()  # as a flag's value, such as a tuning spec or the values of a run
    FLAGS = auto()  # as a command's `@file`
    SCRIPT = auto()  # as what Python is to run
    MENTION = auto()  # in a sentence, which may only point to an example


@dataclass(frozen=True)
class NamedFile:
    """A file that an issue names by its path."""

    path: str  # untrusted, as it is written
    use: Use
    passage: Passage
    position: tuple[int, int]  # passage, line
    made_from: str = ""  # the name of the file from which an earlier command of the issue makes it

    @property
    def name(self) -> str:
        return base_name(self.path)


def named_files(report: Report) -> list[NamedFile]:
    """Each path that the reporter or a maintainer names, once, with those of commands first."""
    named = list(
        chain(_in_compiles(report), _in_runs(report), _in_errors(report), islice(_scripts(report), MAX_OF_A_KIND))
    )
    distinct: dict[str, NamedFile] = {}
    for file in chain(named, islice(_in_sentences(report, named), MAX_OF_A_KIND)):
        if file.passage.is_trusted and file.name and len(file.path) <= MAX_PATH:
            distinct.setdefault(file.path, file)
    return list(distinct.values())[:MAX_OF_A_KIND]


def _in_compiles(report: Report) -> Iterator[NamedFile]:
    sources: dict[str, str] = {}
    for command in report.commands:
        place = command.passage, command.position
        if "." in command.input_name:
            yield NamedFile(_path_of_the_input(command), Use.INPUT, *place, sources.get(command.input_name, ""))
        sources[command.output_name] = sources.get(command.input_name, command.input_name)
        yield from (NamedFile(name, Use.FLAGS, *place) for name in command.response_files)
        yield from (NamedFile(path, Use.FLAG, *place) for flag in Flags(command.flags) for path in paths_read(flag))


def _path_of_the_input(command: CompileCommand) -> str:
    """The input's path, with the folder that a pipe, a redirection or an earlier `cd` gives it."""
    name, number = command.input_name, command.position[1]
    if command.input_path.removeprefix("./") not in ("", name):
        return command.input_path
    lines = [line[:MAX_LINE] for line in command.passage.text.split("\n", number + 1)[: number + 1][-20:]]
    piped = [path for path in _PATH.findall(lines[-1]) if base_name(path) == name and not command.input_path]
    entered = [f"{folder}/{name}" for line in lines for folder in _CD.findall(line)]
    return next(reversed([*entered, *piped]), name)


def _in_runs(report: Report) -> Iterator[NamedFile]:
    for run in report.running.commands:
        arrays = filter(None, map(file_in, (*run.values("input"), *run.values("expected_output"))))
        weights = (value.rpartition("=")[2] for value in run.values("parameters"))
        for path in (*(path for _, path in arrays), *weights, *run.values("flagfile")):
            yield NamedFile(path, Use.FLAG, run.passage, run.position)


def _in_errors(report: Report) -> Iterator[NamedFile]:
    """The places of errors. Beside a command's input, another name is that of a dump or of the model's source."""
    inputs = {command.input_name for command in report.commands if "." in command.input_name}
    written = {command.output_name for command in report.commands}
    for pasted in report.pasted:
        name = base_name(pasted.failure.file)
        if name.endswith(INPUTS) and name not in written and (name in inputs or not inputs):
            yield NamedFile(pasted.failure.file, Use.INPUT, pasted.passage, pasted.position)


def _scripts(report: Report) -> Iterator[NamedFile]:
    for order, passage in enumerate(report.passages):
        if passage.is_trusted:
            yield from (
                NamedFile(found[1], Use.SCRIPT, passage, (order, 0)) for found in _PYTHON.finditer(passage.text)
            )


def _in_sentences(report: Report, named: list[NamedFile]) -> Iterator[NamedFile]:
    """The paths in prose. One may give the folder of an input that a command or an error has by its name alone."""
    bare = {file.name for file in named if file.use is Use.INPUT and file.name == file.path and not file.made_from}
    for order, passage in enumerate(report.passages):
        if passage.is_code or not passage.is_trusted or ".mlir" not in passage.text:
            continue
        for found in _PATH.finditer(URL.sub("", passage.text)):
            path = found[0].rstrip(".")
            if path.endswith(INPUTS):
                yield NamedFile(path, Use.INPUT if base_name(path) in bare else Use.MENTION, passage, (order, 0))
