"""IR as the text of a test. Strings are passed over whole, since they may hold anything."""

import re

STRING = r'"(?:[^"\\\n]|\\.)*+"?'  # one that is not closed ends with its line, which keeps searches linear

_COMMENT = re.compile(rf"({STRING})|//.*")
_LOCATION_ALIAS = re.compile(r"^#[\w.$-]+ = loc\(.*\n?", re.MULTILINE)
_OF_A_LOCATION = re.compile(rf"{STRING}|(?<![\w.$@%#!^-])loc\(|[()]")
# lit and FileCheck find their directives anywhere in a line, and lit hands what follows RUN: to a shell.
_DIRECTIVE = re.compile(r"(RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE|COM|CHECK[\w{}, -]{0,40}):|(END)\.")
_STRING_OR_REST = re.compile(rf'({STRING})|[^"]+')
_ESCAPES = {":": r"\3A", ".": r"\2E"}


def without_comments(text: str) -> str:
    lines = (_COMMENT.sub(lambda found: found[1] or "", line).rstrip() for line in re.split(r"\r\n?|\n", text))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip("\n") + "\n"


def without_locations(text: str) -> str:
    text = _LOCATION_ALIAS.sub("", text)
    kept, start, depth = [], 0, 0
    for token in _OF_A_LOCATION.finditer(text):
        if token[0] == "loc(" and not depth:
            kept.append(text[start : token.start()].rstrip(" "))
            start = token.start()
        if token[0] == "loc(" or (depth and token[0] == "("):
            depth += 1
        elif depth and token[0] == ")" and not (depth := depth - 1):
            start = token.end()
    return "".join(kept) + text[start:]


def without_directives(text: str) -> str:
    """The same IR, in which lit and FileCheck find nothing to obey and nothing to split at."""

    def inert(part: re.Match[str]) -> str:
        if part[1]:
            escaped = _DIRECTIVE.sub(lambda found: found[0][:-1] + _ESCAPES[found[0][-1]], part[1])
            return escaped.replace("// --", r"// \2D-")
        return _DIRECTIVE.sub(lambda found: f"{found[1]} :" if found[1] else found[0], part[0])

    return _STRING_OR_REST.sub(inert, text)
