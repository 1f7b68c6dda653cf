"""Keeps what shows above a comment's first fold short, whatever its templates have to say."""

import re

MAX_LINES = 10
NEXT = "**Next"

_MORE = "<details><summary>More</summary>"
_END = re.compile(r"^(?:<details|<sub>)", re.MULTILINE)
_FENCE = re.compile(r"`{3,}")


def first_screen(comment: str) -> list[str]:
    """The lines above the first fold, counting those that open and close a code block."""
    return [line for line in _split(comment)[0] if line.strip() and not line.startswith("<!--")]


def fitted(comment: str, kept: tuple[str, ...] = ()) -> str:
    """The comment with its last facts moved into a fold, as many as it takes. Lines that start as in `kept` stay."""
    lines, rest = _split(comment)
    facts = [n for n in _outside_code(lines) if lines[n].startswith("**") and not lines[n].startswith((NEXT, *kept))]
    surplus = len(first_screen(comment)) - MAX_LINES
    if surplus <= 0 or not facts:
        return comment
    moved = facts[-surplus:]
    folded = "".join(f"{lines[n]}\n" for n in moved)
    rest = rest.removeprefix(f"{_MORE}\n\n") if rest.startswith(_MORE) else f"\n</details>\n\n{rest}"
    return "".join(f"{line}\n" for n, line in enumerate(lines) if n not in moved) + f"{_MORE}\n\n{folded}{rest}"


def with_fact(comment: str, start: str, line: str) -> str:
    """The comment with this line above the next step, in place of any with its `start`. An empty one removes it."""
    lines, rest = _split(comment)
    outside = _outside_code(lines)
    old, below = ([n for n in outside if lines[n].startswith(mark)] for mark in (start, NEXT))
    if not below or not (old or line):
        return comment
    above = [one for n, one in enumerate(lines[: below[0]]) if n not in old]
    return fitted("\n".join([*above, *filter(None, [line]), *lines[below[0] :], *filter(None, [rest])]), kept=(start,))


def _split(comment: str) -> tuple[list[str], str]:
    lines = comment.split("\n")
    end = next((n for n in _outside_code(lines) if _END.match(lines[n])), len(lines))
    return lines[:end], "\n".join(lines[end:])


def _outside_code(lines: list[str]) -> list[int]:
    found, opened_with = [], ""
    for number, line in enumerate(lines):
        if opened_with:
            opened_with = "" if line == opened_with else opened_with
        elif ticks := _FENCE.match(line):
            opened_with = ticks[0]
        else:
            found.append(number)
    return found
