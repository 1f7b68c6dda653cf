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
# Lines that go on with the IR above them when all its brackets are closed: after a header, and among bare operations.
_CONTINUES = re.compile(r"""->|\{|attributes\b|loc\(|"?[a-z_]+\.[a-z_.]+"?[ (].*[@{]""")
_CONTINUES_OPERATIONS = re.compile(r"%|ins ?\(|outs ?\(|: |return\b|[a-z_]{2,40}\.[a-z_.]{2,60} [%@]")
_IN_A_LOG = re.compile(rf"error: |note: |IR Dump|\b{FUNCTION_KEYWORDS}|\bmodule ")
_OPENS_STRING = re.compile(
    r"""
      (?: ^ | [=(,][ ]? ) [rfb]? (?: "{3} | '{3} ) \\?  # in Python
    | ^ (?:\$[ ])? echo[ ] ['"]
    """,
    re.VERBOSE,
)
_CLOSES_STRING = re.compile(
    r"""
    (?P<ir> \s* (?: \} | \#-\} ) )
    \s* (?: "{3} | '{3} | ['"][ ]?[>|] )
    """,
    re.VERBOSE,
)
_CUTS = ("...", "<snip>", "<truncated>", "<omitted>")
_PROMPT = re.compile(r"\$ |\S[^\s@]*+@\S+[$#%] |\^$")
_HERE_DOCUMENT = re.compile(r"""<<-? {0,8}['"\\]?EOF""")
_NAMES_A_FILE = re.compile(r"//\W{0,20}(?:[Ff]ile:? )?[\w.-]{1,80}\.mlir\b")
_ALIAS = re.compile(r"(?m)^ {0,8}([#!][A-Za-z_][\w$.-]*)[ \t]{0,80}=.+")
_COMMENTED_FUNCTION = re.compile(
    rf"""
    ^[ ]{{0,8}} // [ ]{{0,8}} (?:func|util)\.{FUNCTION_KEYWORDS} .*+
    (?: \n [ ]{{0,8}} // .*+ )*+  # the comment lines that follow
    """,
    re.MULTILINE | re.VERBOSE,
)
_WRITTEN_TO = re.compile(r"(?:cat|tee)\b.{0,400}?(?:> ?|tee |cat )\"?([^\s<>\"]{1,400}\.mlir)\b")


@dataclass(frozen=True)
class Snippet:
    """IR that stands in a passage, with its name and what the words around it claim."""

    text: str
    passage: Passage
    position: tuple[int, int]  # passage, line
    name: str = ""  # of the file that the issue says it is
    claim: Claim = Claim.NOTHING
    is_dump: bool = False  # the compiler printed it between passes
    is_cut: bool = False  # some of it is missing


def starts_as_mlir(text: str) -> bool:
    """Whether the first line that is no comment starts an alias, a module, a function or the like."""
    lines = map(str.strip, text.split("\n", 500)[:500])
    first = next((line for line in lines if line and not line.startswith("//")), "")
    return _START.match(first) is not None


def find_snippets(passage: Passage, order: int) -> Iterator[Snippet]:
    """Each piece of IR in a passage. `order` is the passage's number in its issue."""
    # Operations without a function are an input only in a block of their own: logs and sentences quote them too.
    is_bare = passage.is_code and not passage.file and not _IN_A_LOG.search(passage.text)
    marks = "{@#!%" if is_bare else "{@#!"
    if not any(mark in passage.text for mark in marks):
        return
    lines = passage.text.split("\n")
    in_a_script = _HERE_DOCUMENT.search(passage.text) is not None
    index = previous_end = 0
    while index < len(lines):
        first = _after_opening_quotes(lines[index])
        if not _START.match(first.lstrip()[:2000]) and not (is_bare and _OPERATION.match(first.lstrip())):
            index += 1
            continue
        taken, is_cut = _take_ir(first, lines, index, is_bare, in_a_script)
        start = index
        while start > previous_end and _is_blank_or_comment(lines[start - 1]):
            start -= 1
        comments, earlier = lines[start:index], lines[max(0, start - 4) : start]
        # What stands under a diagnostic is the compiler quoting the input, or printing one operation.
        above = earlier[-1].rstrip() if earlier else ""
        is_quoted = above.endswith("operation:") or (not comments and is_diagnostic(above))
        if not is_quoted and _has_operations(taken):
            yield _snippet([*comments, *taken], "\n".join(earlier), passage, (order, index), is_cut, start == 0)
        index = previous_end = index + len(taken)


def patched(snippets: Sequence[Snippet], passage: Passage, order: int) -> Iterator[Snippet]:
    """If the passage is a diff, the input that it makes of the latest earlier one that it fits."""
    hunks = _hunks(passage) if passage.is_code else []
    if not hunks:
        return
    earlier = [snippet for snippet in snippets if snippet.position[0] < order]
    for snippet in sorted(earlier, key=lambda snippet: (snippet.passage.is_trusted, snippet.position), reverse=True):
        text = "\n".join(map(str.strip, snippet.text.split("\n")))
        if all(old and all(f"\n{line}\n" in f"\n{text}" for line in old) for old, _ in hunks):
            for old, new in hunks:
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
        taken, is_cut = _take_ir(lines[0], lines, 0, False)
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
    if lost:
        text = re.sub(r" loc\((#loc\d*)\)", lambda found: "" if found[1] in lost else found[0], text)
    return replace(snippet, text=text)


def _undefined(text: str) -> set[str]:
    """The aliases that the IR uses and does not define."""
    return set(re.findall(r"[#!][A-Za-z_]\w*+(?![.<])", text)) - set(_ALIAS.findall(text))


def _hunks(passage: Passage) -> list[tuple[list[str], list[str]]]:
    """The removed and the added lines of each change. Empty if the passage is no diff."""
    lines = [line for line in passage.text[:MAX_DIFF].split("\n") if line.strip() and not _DIFF_HEADER.match(line)]
    if not all(line[0] in " +-" for line in lines):
        return []
    hunks = []
    for is_change, group in groupby(lines, lambda line: line[0] != " "):
        if is_change:
            changed = list(group)
            removed = [line[1:].strip() for line in changed if line[0] == "-"]
            added = [line[1:].strip() for line in changed if line[0] == "+"]
            hunks.append((removed, added))
    return hunks


def _after_opening_quotes(line: str) -> str:
    """The line from where a string starts that may hold IR, or else the whole line."""
    may_open = '"""' in line or "'''" in line or "echo " in line
    if may_open and (opening := _OPENS_STRING.search(line, 0, 200)):
        return line[opening.end() :]
    return line


def _is_blank_or_comment(line: str) -> bool:
    return not line.strip() or line.lstrip().startswith("//")


def _has_operations(lines: Sequence[str]) -> bool:
    """Whether the IR is more than aliases and declarations."""
    code = (line for line in map(str.lstrip, lines) if not line.startswith(("#", "!")))
    return any("{" in line or _OPERATION.match(line) for line in code)


def _take_ir(
    first: str, lines: Sequence[str], start: int, is_bare: bool, in_a_script: bool = False
) -> tuple[list[str], bool]:
    """The lines of IR from `start` on, and whether some are missing. `first` stands for the line at `start`."""
    taken: list[str] = []
    codes: list[str] = []  # the same lines without strings and comments
    depth = 0
    length = 0  # without the comments and blank lines at the end
    for index in range(start, len(lines)):
        line = first if index == start else lines[index]
        stripped = line.strip()
        is_inner_operation = depth > 0 and stripped[:1] == "%" and "@" not in stripped  # most lines; none ends the IR
        if not is_inner_operation:
            if taken and _ends_before(stripped, depth) and not (is_bare and _CONTINUES_OPERATIONS.match(stripped)):
                break
            if in_a_script and stripped == "EOF":
                break
            if depth <= 1 and (closing := _CLOSES_STRING.match(line)):
                return [*taken, closing["ir"]], _is_cut(codes)
        code = code_in(line)
        depth += bracket_balance(code)
        taken.append(line)
        codes.append(code)
        if code.strip() or stripped.startswith('"'):
            length = len(taken)
    return taken[:length], depth > 0 or _is_cut(codes)


def _is_cut(codes: Sequence[str]) -> bool:
    code = "\n".join(codes)
    return any(mark in code for mark in _CUTS)


def _ends_before(line: str, depth: int) -> bool:
    """Whether a line is no longer part of the IR above it, which has `depth` brackets open."""
    if line.startswith("//"):
        return "IR Dump" in line[:60] or (depth <= 0 and _NAMES_A_FILE.match(line) is not None)
    if depth > 0:
        return bool(_PROMPT.match(line)) or (not line.startswith(("%", '"')) and is_diagnostic(line))
    return bool(line) and line != "..." and not _START.match(line[:2000]) and not _CONTINUES.match(line[:2000])


def _snippet(
    lines: Sequence[str], earlier: str, passage: Passage, position: tuple[int, int], is_cut: bool, is_first: bool
) -> Snippet:
    """A snippet with its name and claim.

    `earlier` has the lines above it, and `is_first` says that it starts its passage.
    """
    text = "\n".join(lines).strip("\n") + "\n"
    comments = " ".join(line for line in lines[:5] if line.lstrip().startswith("//") and "RUN:" not in line)
    before = passage.before if is_first else earlier
    written = _WRITTEN_TO.search(earlier.rpartition("\n")[2][:400])
    name = base_name(written[1]) if written else file_named(comments, ".mlir") or file_named(before, ".mlir")
    after = passage.after if passage.text.rstrip().endswith(text.rstrip()[-50:]) else ""
    claim = claim_about(before, after) if is_first or not passage.is_code else claim_about(comments)
    return Snippet(text, passage, position, name, claim, "IR Dump" in comments, is_cut)
