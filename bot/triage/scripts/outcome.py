"""What came of running a script, read from the files of capture.py. The script may have forged any of them."""

import signal
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, Field, ValidationError

from bot.builds.frameworks import all_frameworks
from bot.model.build import Build
from bot.model.files import Export, Script
from bot.note import CONTROL, Note, note

END = "end.json"
MAX_JSON = 1_000_000
MAX_QUOTED = 200

_Text = Annotated[str, AfterValidator(lambda text: CONTROL.sub("", text))]


class Facts(BaseModel):
    """How a script came to hand over a file."""

    how: Literal["compiled", "saved", "printed"]
    name: _Text = ""  # of the file, if it was one
    tool: Literal["iree-compile", "iree-opt"] = "iree-compile"
    words: list[_Text] = []  # of the call, without its input and output
    output: _Text = ""  # the file that the call writes, if any


class _End(BaseModel):
    error: _Text = ""
    line: Annotated[int, Field(ge=0, lt=1_000_000)] = 0
    lacks: Literal["", "package", "file", "network", "memory"] = ""
    name: _Text = ""


Model = TypeVar("Model", Facts, _End)


@dataclass(frozen=True)
class Capture:
    """A file that a script compiled, saved or printed."""

    content: bytes
    facts: Facts
    export: Export


class Ending(Enum):
    """How a script ended, or why it was not run."""

    FINISHED = auto()
    ERROR = auto()  # it raised or crashed
    LACK = auto()  # it needs something that it cannot have here
    LIMIT = auto()  # a limit or a passing fault of ours stopped it


@dataclass(frozen=True)
class Outcome:
    """What a script handed over, and how it ended."""

    ending: Ending
    how: Note  # in a sentence without its full stop, for where it did not give what was needed
    captures: tuple[Capture, ...] = ()


def read_outcome(files: Mapping[str, bytes], script: Script, build: Build, exit_code: int, limit: str = "") -> Outcome:
    """The outcome in these files. `limit` is one that the sandbox saw the script pass."""
    name, end = script.file.name, _read(_End, files.get(END))
    if limit:
        outcome = Outcome(Ending.LIMIT, note(f"{{}} was stopped at {limit}", name))
    elif end:
        outcome = _as_it_says(end, name)
    else:
        how = signal.strsignal(-exit_code) if -exit_code in signal.valid_signals() else f"exit status {exit_code}"
        outcome = Outcome(Ending.ERROR, note("{} ended abruptly, with {}", name, how))
    return replace(outcome, captures=_captures(files, script, build))


def _as_it_says(end: _End, name: str) -> Outcome:
    match end.lacks:
        case "memory":
            return Outcome(Ending.LIMIT, note("{} asked for more than the memory limit allows", name))
        case "package":
            return Outcome(Ending.LACK, needs_a_package(name, end.name))
        case "file":
            wording = "{} needs the file {}, which the issue does not supply"
            return Outcome(Ending.LACK, note(wording, name, end.name[:MAX_QUOTED]))
        case "network":
            return Outcome(Ending.LACK, note("{} needs the network, which the bot gives no script", name))
    if end.error:
        where = f" at line {end.line}" if end.line else ""
        return Outcome(Ending.ERROR, note(f"{{}} stopped{where}, by raising {{}}", name, end.error[:MAX_QUOTED]))
    return Outcome(Ending.FINISHED, note("{} ran to its end, and did not save, print or compile any IR", name))


def needs_a_package(script_name: str, module: str) -> Note:
    package = ".".join(module.split(".")[:2]) if module.startswith("iree.") else module.partition(".")[0]
    *others, last = sorted(framework.name for framework in all_frameworks())
    offered = f"{', '.join(others)} and {last}"
    return note(f"{{}} needs the package {{}}. The bot has only {offered}", script_name, package[:MAX_QUOTED])


def _captures(files: Mapping[str, bytes], script: Script, build: Build) -> tuple[Capture, ...]:
    captures, seen = [], Counter[str]()
    for name, content in sorted(files.items()):
        facts = _read(Facts, files.get(name.replace(".ir", ".json"))) if name.endswith(".ir") else None
        if facts and content:
            kind = facts.how if facts.how == "compiled" else f"{facts.how} {facts.name}"
            seen[kind] += 1
            export = Export(script, build.version, stored_as=name, place=f"{kind} {seen[kind]}")
            captures.append(Capture(content, facts, export))
    return tuple(captures)


def _read(model: type[Model], content: bytes | None) -> Model | None:
    if content is None or len(content) > MAX_JSON:
        return None
    try:
        return model.model_validate_json(content)
    except ValidationError:
        return None
