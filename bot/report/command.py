"""A compiler command, and how its words divide into input, output and flags."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from bot.issue.passages import Passage
from bot.report.shell import UNKNOWN
from bot.report.wording import Claim, base_name
from bot.resources import read_table

PIPE = "|"  # as the name of an input or output

_INPUT = re.compile(r"\.(?:mlir|mlirbc|txt|onnx|ir|bc|tosa|linalg|mhlo|stablehlo|tempfile)$")
_FLAG = re.compile(r"--?[A-Za-z][\w.-]*(?:=|$)")


@dataclass(frozen=True)
class Command:
    tool: str  # iree-compile, iree-opt or iree-import-onnx
    flags: tuple[str, ...]  # each one word, as --name or --name=value
    passage: Passage
    position: tuple[int, int]  # passage, line
    input_name: str = ""
    output_name: str = ""
    response_files: tuple[str, ...] = ()
    unreadable: tuple[str, ...] = ()  # flags whose value the issue does not give
    claim: Claim = Claim.NOTHING
    is_guess: bool = False  # put together from flags that the issue names here and there
    prelude: tuple[tuple[str, ...], ...] = ()  # the flags of each iree-opt step that feeds it
    is_in_ir: bool = False  # written as a comment in a piece of IR, and so meant for that alone
    is_explicit: bool = False  # given in the form that wins over guessing
    is_cut: bool = False  # it was longer than a command may be


@dataclass
class Arguments:
    flags: list[str]
    unreadable: list[str]
    response_files: list[str]
    input_name: str = ""
    output_name: str = ""


def read_arguments(words: Sequence[str], in_prose: bool = False) -> Arguments:
    """In prose, a command ends in punctuation and has ordinary words between its flags."""
    words = [_without_punctuation(word) if in_prose else word.strip() for word in words]
    read, index = Arguments([], [], []), 0
    while index < len(words):
        word, index = re.sub(r"^--Xcompiler,-*", "--", words[index]), index + 1
        if _FLAG.match(word):
            name, equals, value = word.lstrip("-").partition("=")
            following = words[index] if index < len(words) else "-"
            if not value and not following.startswith("-") and (equals or _takes_value(name, following)):
                equals, value, index = "=", following, index + 1
            _add_flag(read, name, equals + value)
        elif word.startswith("@") and len(word) > 1:
            read.response_files.append(base_name(word[1:]))
        elif _INPUT.search(word) and not read.input_name and UNKNOWN not in base_name(word):
            read.input_name = base_name(word)
    return read


def is_known_flag(word: str) -> bool:
    return word.lstrip("-").partition("=")[0] in _kinds()


def _add_flag(read: Arguments, name: str, value: str) -> None:
    if name == "o":
        read.output_name = base_name(value[1:])
    elif UNKNOWN in base_name(value) or value == "=...":
        read.unreadable.append(f"--{name}{value}".replace(UNKNOWN, "..."))
    else:
        read.flags.append(f"--{name}{value}".replace(UNKNOWN, "."))


def _takes_value(name: str, following: str) -> bool:
    if name in _kinds():
        return _kinds()[name] == "value"
    return name in ("o", "pass-pipeline", "opset-version", "debug-only") or following.isdigit()


def _without_punctuation(word: str) -> str:
    word = word.strip("`*'\"").lstrip("(").rstrip(",;:!?`*'\"")
    word = word if word.endswith("...") else word.rstrip(".`")
    return word[:-1].rstrip("`") if word.endswith(")") and "(" not in word else word


@cache
def _kinds() -> dict[str, str]:
    return {name: kind for name, kind, *_ in read_table("flag_history.tsv")}
