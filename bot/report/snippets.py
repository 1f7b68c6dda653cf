"""Finds MLIR in any text: alone, or among commands, logs and Python."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from bot.diagnosis.compiler_log import is_diagnostic
from bot.mlir.lexer import FUNCTION_KEYWORDS, bracket_balance, code_in
from bot.report.passages import Passage
from bot.report.prose import Claim, base_name, claim_about, file_named

MAX_DIFF = 20_000
MAX_ALIAS_DEPTH = 3

_DIFF_HEADER = re.compile(r"(?:---|\+\+\+|@@|diff|index) ")
_START = re.compile(
    rf"""
      [#!][A-Za-z_][\w$.-]* \s{{0,80}} = \s{{0,80}} [#!\w\[{{"]                     # an alias
    | (?:builtin\.)?module (?:[ ]@\S+)? (?:[ ]attributes)? [ ]? \{{
    | (?: (?:func|builtin|util|llvm)\. )? {FUNCTION_KEYWORDS}
    | " (?: builtin\.module | func\.func | util\.func | hal\.executable ) "\(      # the generic form
    | (?: util\.(?:global|initializer) | ml_program\.global | memref\.global ) \b .* [@{{]
    | (?: (?:hal|flow|stream)\.executable | (?:vm|gpu|spirv)\.module ) \b .* [ ]@
    """,
    re.VERBOSE,
)
_OPERATION = re.compile(r'%[\w$.:-]{1,80}(?:, ?%[\w$.-]{1,80}){0,20} = "?[a-z_]{2,40}\.\w')
_CONTINUES = re.compile(r"""->|\{|attributes\b|loc\(|"?[a-z_]+\.[a-z_.]+"?[ (].*[@{]""")
_GOES_ON = re.compile(r"%|ins ?\(|outs ?\(|: |return\b|[a-z_]{2,40}\.[a-z_.]{2,60} [%@]")
_IN_A_LOG = re.compile(rf"error: |note: |IR Dump|\b{FUNCTION_KEYWORDS}|\bmodule ")
_OPENS_STRING = re.compile(r"""(?:^|[=(,] ?)[rfb]?(?:\"{3}|'{3})\\?|^(?:\$ )?echo ['"]""")
_CLOSES_STRING = re.compile(r"""(\s*(?:\}|#-\}))\s*(?:\"{3}|'{3}|['"] ?[>|])""")
_CUTS = ("...", "<snip>", "<truncated>", "<omitted>")
_PROMPT = re.compile(r"\$ |\S[^\s@]*+@\S+[$#%] |\^$")
_HERE_DOCUMENT = re.compile(r"""<<-? {0,8}['"\\]?EOF""")
_NAMES_A_FILE = re.compile(r"//\W{0,20}(?:[Ff]ile:? )?[\w.-]{1,80}\.mlir\b")
_ALIAS = re.compile(r"(?m)^ {0,8}([#!][A-Za-z_][\w$.-]*)[ \t]{0,80}=.+")
_COMMENTED_FUNCTION = re.compile(r"(?m)^ {0,8}// {0,8}(?:func|util)\.func .*+(?:\n {0,8}//.*+)*+")
_WRITTEN_TO = re.compile(r"(?:cat|tee)\b.{0,400}?(?:> ?|tee |cat )\"?([^\s<>\"]{1,400}\.mlir)\b")


@dataclass(frozen=True)
class Snippet:
    text: str
    passage: Passage
    position: tuple[int, int]  # passage, line
    name: str = ""
    claim: Claim = Claim.NOTHING
    is_dump: bool = False
    is_cut: bool = False


def starts_as_mlir(text: str) -> bool:
    first = next(
        (line for line in map(str.strip, text.split("\n", 500)[:500]) if line and not line.startswith("//")), ""
    )
    return _START.match(first) is not None


def find_snippets(passage: Passage, order: int) -> Iterator[Snippet]:
    index = floor = 0
    # Operations without a function are an input only in a block of their own: logs and sentences quote them too.
    is_bare = passage.is_code and not passage.file and not _IN_A_LOG.search(passage.text)
    lines = passage.text.split("\n") if any(mark in passage.text for mark in "{@#!" + "%" * is_bare) else []
    in_a_script = _HERE_DOCUMENT.search(passage.text) is not None
    while index < len(lines):
        line = lines[index]
        opening = _OPENS_STRING.search(line, 0, 200) if '"""' in line or "'''" in line or "echo " in line else None
        first = line[opening.end() :] if opening else line
        if not _START.match(first.lstrip()[:2000]) and not (is_bare and _OPERATION.match(first.lstrip())):
            index += 1
            continue
        taken, is_cut = _take(first, lines, index, is_bare, in_a_script)
        start = index
        while start > floor and (not lines[start - 1].strip() or lines[start - 1].lstrip().startswith("//")):
            start -= 1
        comments, earlier = lines[start:index], lines[max(0, start - 4) : start]
        # What stands under a diagnostic is the compiler quoting the input, or printing one operation.
        above = "".join(earlier[-1:]).rstrip()
        quoted = above.endswith("operation:") or (start == index and is_diagnostic(above))
        code = (line for line in map(str.lstrip, taken) if not line.startswith(("#", "!")))
        if not quoted and any("{" in line or _OPERATION.match(line) for line in code):
            yield _snippet([*comments, *taken], "\n".join(earlier), passage, (order, index), is_cut, start == 0)
        index = floor = index + len(taken)


def patched(snippets: Sequence[Snippet], passage: Passage, order: int) -> Iterator[Snippet]:
    """The input that a diff makes of an earlier one."""
    lines = [line for line in passage.text[:MAX_DIFF].split("\n") if line.strip() and not _DIFF_HEADER.match(line)]
    if not passage.is_code or not all(line[0] in " +-" for line in lines):
        return
    hunks = [list(hunk) for is_change, hunk in groupby(lines, lambda line: line[0] != " ") if is_change]
    edits = [[[line[1:].strip() for line in hunk if line[0] == sign] for sign in "-+"] for hunk in hunks]
    earlier = [snippet for snippet in snippets if snippet.position[0] < order] if edits else []
    for snippet in sorted(earlier, key=lambda snippet: (snippet.passage.is_trusted, snippet.position), reverse=True):
        text = "\n".join(map(str.strip, snippet.text.split("\n")))
        if all(old and all(f"\n{line}\n" in f"\n{text}" for line in old) for old, _ in edits):
            for old, new in edits:
                # Lines are paired where their numbers agree, as people leave out those between.
                pairs = zip(old, new, strict=True) if len(old) == len(new) else [("\n".join(old), "\n".join(new))]
                for before, after in pairs:
                    text = text.replace(before, after, 1)
            yield Snippet(text, passage, (order, 0), claim=claim_about(passage.before, passage.after))
            return


def commented_out(snippet: Snippet) -> Iterator[Snippet]:
    """Functions that stand in a block's comments, as people hide a second failure to show the first."""
    for comments in _COMMENTED_FUNCTION.findall(snippet.passage.text[:MAX_DIFF]):
        lines = re.sub(r"(?m)^ {0,8}// ?", "", comments).split("\n")
        taken, is_cut = _take(lines[0], lines, 0, False)
        if len(taken) > 1:  # one line is a signature that was replaced
            yield Snippet("\n".join(taken).strip() + "\n", snippet.passage, snippet.position, is_cut=is_cut)


def with_aliases(snippet: Snippet, passages: Sequence[Passage]) -> Snippet:
    """The snippet with the definitions of aliases, such as #map, that the issue gives in a block nearby."""
    order, text = snippet.position[0], snippet.text
    if not _undefined(text):
        return snippet
    nearby = (*passages[order + 1 : order + 4], *passages[max(0, order - 6) : order + 1])
    if snippet.passage.is_trusted:
        nearby = tuple(passage for passage in nearby if passage.is_trusted)
    known = {alias[1]: alias[0].strip() for passage in nearby for alias in _ALIAS.finditer(passage.text)}
    for _ in range(MAX_ALIAS_DEPTH):  # one alias may use another
        text = "".join(f"{known[name]}\n" for name in sorted(_undefined(text) & known.keys())) + text
    # Locations are listed after the IR, and people leave them behind.
    lost = {name for name in _undefined(text) if name.startswith("#loc")}
    text = re.sub(r" loc\((#loc\d*)\)", lambda found: "" if found[1] in lost else found[0], text) if lost else text
    return replace(snippet, text=text)


def _undefined(text: str) -> set[str]:
    return set(re.findall(r"[#!][A-Za-z_]\w*+(?![.<])", text)) - set(_ALIAS.findall(text))


def _take(
    first: str, lines: Sequence[str], start: int, is_bare: bool, in_a_script: bool = False
) -> tuple[list[str], bool]:
    """The lines of IR from `start` on, and whether some are missing."""
    taken: list[str] = []
    depth = length = 0
    codes: list[str] = []  # without strings and comments
    for index in range(start, len(lines)):
        line = first if index == start else lines[index]
        bare = line.strip()
        is_within = depth > 0 and bare[:1] == "%" and "@" not in bare  # most lines, and none of them ends it
        if taken and not is_within and _ends_before(bare, depth) and not (is_bare and _GOES_ON.match(bare)):
            break
        if in_a_script and bare == "EOF":
            break
        if depth <= 1 and not is_within and (closing := _CLOSES_STRING.match(line)):
            return [*taken, closing[1]], _is_cut(codes)
        code = code_in(line)
        depth += bracket_balance(code)
        taken.append(line)
        codes.append(code)
        length = len(taken) if code.strip() or '"' in bare[:1] else length
    return taken[:length], depth > 0 or _is_cut(codes)


def _is_cut(codes: Sequence[str]) -> bool:
    code = "\n".join(codes)
    return any(mark in code for mark in _CUTS)


def _ends_before(line: str, depth: int) -> bool:
    if line.startswith("//"):
        return "IR Dump" in line[:60] or (depth <= 0 and _NAMES_A_FILE.match(line) is not None)
    if depth > 0:
        return bool(_PROMPT.match(line)) or (not line.startswith(("%", '"')) and is_diagnostic(line))
    return bool(line) and line != "..." and not _START.match(line[:2000]) and not _CONTINUES.match(line[:2000])


def _snippet(
    lines: Sequence[str], earlier: str, passage: Passage, position: tuple[int, int], is_cut: bool, is_first: bool
) -> Snippet:
    text = "\n".join(lines).strip("\n") + "\n"
    comments = " ".join(line for line in lines[:5] if line.lstrip().startswith("//") and "RUN:" not in line)
    before = passage.before if is_first else earlier
    written = _WRITTEN_TO.search(earlier.rpartition("\n")[2][:400])
    name = base_name(written[1]) if written else file_named(comments, ".mlir") or file_named(before, ".mlir")
    after = passage.after if passage.text.rstrip().endswith(text.rstrip()[-50:]) else ""
    claim = claim_about(before, after) if is_first or not passage.is_code else claim_about(comments)
    return Snippet(text, passage, position, name, claim, "IR Dump" in comments, is_cut)
