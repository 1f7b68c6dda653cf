"""What a few harmless programs would print, worked out from their arguments. None of them is ever started."""

import re
from collections.abc import Callable, Sequence
from itertools import islice

MAX_ITEMS = 1000  # numbers of a range, or repeats of a line
MAX_OUTPUT = 100_000  # characters

_BRACES = re.compile(
    r"""
    \{ (?: (?P<first>\d{1,9}) \.\. (?P<last>\d{1,9})
         | (?P<listed> [\w.+-]{1,80} (?:,[\w.+-]{1,80}){1,40} )
       )
    \}
    """,
    re.VERBOSE | re.ASCII,
)
_INTEGER = re.compile(r"-?[0-9]{1,9}")
_CONVERSION = re.compile(r"(%(?:\.0s|s|(?:0[1-9])?d))")


def output_of(words: Sequence[str]) -> str | None:
    """What a command prints. None for any program or option that is not known here, and past the limits."""
    program = _PROGRAMS.get(words[0]) if words else None
    output = program(words[1:]) if program else None
    return output if output is not None and len(output) <= MAX_OUTPUT else None


def output_of_pipe(first: Sequence[str], second: Sequence[str]) -> str | None:
    """What `yes WORDS | head -n COUNT` prints. None for any other pipe."""
    count = re.fullmatch(r"head -(?:n ?)?([0-9]{1,9})", " ".join(second))
    if not first or first[0] != "yes" or count is None or int(count[1]) > MAX_ITEMS:
        return None
    line = " ".join(word for word in first[1:] if word != "--") + "\n"
    return line * int(count[1]) if len(line) * int(count[1]) <= MAX_OUTPUT else None


def has_braces(word: str) -> bool:
    return "{" in word and _BRACES.search(word) is not None


def with_braces_expanded(word: str) -> list[str] | None:
    """The words that `in{1..3}` or `inline-{static,dynamic}` stands for. None for several pairs, or too many words."""
    found = _BRACES.search(word)
    if found is None or has_braces(word[found.end() :]):
        return None
    if found["listed"]:
        items = found["listed"].split(",")
    else:
        first, last = int(found["first"]), int(found["last"])
        width = len(found["first"]) if found["first"].startswith("0") else 0
        numbers = range(first, last + 1) if first <= last else range(first, last - 1, -1)
        items = [str(number).zfill(width) for number in numbers[: MAX_ITEMS + 1]]
    if len(items) > MAX_ITEMS or len(items) * len(word) > MAX_OUTPUT:
        return None
    return [word[: found.start()] + item + word[found.end() :] for item in items]


def _echo(arguments: Sequence[str]) -> str | None:
    if arguments and arguments[0] == "-n":
        return " ".join(arguments[1:])
    if arguments and re.fullmatch(r"-[neE]+", arguments[0]):
        return None
    return " ".join(arguments) + "\n"


def _seq(arguments: Sequence[str]) -> str | None:
    if not all(map(_INTEGER.fullmatch, arguments)):
        return None
    match list(map(int, arguments)):
        case [last]:
            numbers = range(1, last + 1)
        case [first, last]:
            numbers = range(first, last + 1)
        case [first, step, last] if step > 0:
            numbers = range(first, last + 1, step)
        case _:
            return None
    return "".join(f"{number}\n" for number in numbers) if len(numbers) <= MAX_ITEMS else None


def _printf(arguments: Sequence[str]) -> str | None:
    """The format is used again until no argument is left, which is how people repeat a flag."""
    if arguments and arguments[0] == "--":
        arguments = arguments[1:]
    if not arguments or len(arguments[0]) * len(arguments) > MAX_OUTPUT:
        return None
    text, *rest = _CONVERSION.split(arguments[0].replace("\\n", "\n"))
    conversions, texts = rest[::2], rest[1::2]
    if any("%" in part or "\\" in part for part in (text, *texts)):
        return None
    if not conversions:
        return text
    if len(arguments) == 1 or (len(arguments) - 1) % len(conversions):
        return None

    printed, values = [], iter(arguments[1:])
    while used := list(islice(values, len(conversions))):
        printed.append(text)
        for conversion, value, following in zip(conversions, used, texts, strict=True):
            is_a_number = conversion.endswith("d")
            if is_a_number and not _INTEGER.fullmatch(value):
                return None
            printed += [conversion % (int(value) if is_a_number else value), following]
    return "".join(printed)


_PROGRAMS: dict[str, Callable[[Sequence[str]], str | None]] = {"echo": _echo, "printf": _printf, "seq": _seq}
