"""The file of IREE's in which a failure arises, and who owns it.

Names and messages are kept as digests, which keeps the table small and IREE's text out of it.
"""

import base64
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from fnmatch import fnmatchcase
from functools import cache
from itertools import chain, takewhile

from bot.diagnosis.compiler_log import named_operation
from bot.diagnosis.failure import Failure, Frame, Pass
from bot.resources import read_table

MAX_PHRASE_WORDS = 24  # of a longer literal, only the start is kept

_WORD = re.compile(r"[A-Za-z0-9_]+")

MAX_ERROR = 600  # what follows is the printed operation

_IN_IREE = re.compile(
    r"(?:^|/)((?:compiler/(?:src/)?iree/compiler|compiler/plugins|runtime/src/iree)/[\w/-]{1,300}+\.\w+)$"
)
_FOREIGN_FILE = re.compile(r"third_party/|llvm-project/|(?:^|/)(?:mlir|llvm)/(?:lib|include)/|/usr/include/")
_FOREIGN_NAME = re.compile(r"(?:mlir|llvm)::(?!iree_compiler)")
_PASS_IN_TEXT = re.compile(r"\biree-[a-z0-9-]{6,80}|\b[A-Z][A-Za-z0-9]{11,80}")
_MLIRS_OWN = re.compile(r"Canonicalizer?(?:Pass)?|CSE(?:Pass)?|Inliner(?:Pass)?")  # IREE has passes of these names too
# These only start the pipeline of each dispatch, so they are around every failure of code generation.
_RUNS_PIPELINES = re.compile(r"/HAL/Transforms/\w+Executables\.cpp$|/API/|/Tools/|/Utils/PassUtils\.")
_BACKEND_FOLDERS = {
    "llvm-cpu": ("LLVMCPU",),
    "cuda": ("LLVMGPU", "CUDA"),
    "rocm": ("LLVMGPU", "ROCM"),
    "vulkan-spirv": ("SPIRV", "VulkanSPIRV"),
    "metal-spirv": ("SPIRV", "MetalSPIRV"),
    "webgpu-spirv": ("SPIRV", "WebGPUSPIRV"),
    "vmvx": ("VMVX",),
}

MAX_OWNERS = 20
NOBODY = "@ghost"  # GitHub's stand-in for a deleted user, with which IREE marks a path as unowned

_OWNER = re.compile(r"@[A-Za-z0-9][\w-]{0,38}(?:/[\w.-]{1,100})?|[\w.+-]{1,64}@[\w.-]{1,200}", re.ASCII)
_FIELD = re.compile(r"(?:\\.|[^\s\\])+")


@dataclass(frozen=True)
class SourceTable:
    """Each look-up leads to the paths of the files that have it."""

    commit: str
    added: Mapping[str, str]  # by path, the day since which the file has been there
    test_folders: frozenset[str]
    by_file_name: Mapping[str, Sequence[str]]
    by_pass: Mapping[str, Sequence[str]]  # by a pass's name in a pipeline
    by_name: Mapping[str, Sequence[str]]  # by the digest of a class, a function or Class::method
    by_phrase: Mapping[str, Sequence[str]]  # by the digest of a string literal's words


def digest(text: str) -> str:
    return base64.b64encode(hashlib.blake2b(text.encode(errors="replace"), digest_size=6).digest()).decode()


def words_in(text: str) -> list[str]:
    """Without punctuation, which is lost or changed when a message is quoted."""
    return _WORD.findall(text)


def table_of(rows: Iterable[Sequence[str]]) -> SourceTable:
    commit, added, folders = "", {}, set()
    names, *indexes = (defaultdict[str, list[str]](list) for _ in range(4))
    for kind, path, *facts in rows:
        if kind == "commit":
            commit = path
        elif kind == "tests":
            folders.add(path)
        else:
            added[path] = facts[0]
            names[path.rpartition("/")[2]].append(path)
            for index, keys in zip(indexes, facts[1:], strict=False):
                for key in keys.split():
                    index[key].append(path)
    return SourceTable(commit, added, frozenset(folders), dict(names), *map(dict, indexes))


@cache
def source_table() -> SourceTable:
    return table_of(read_table("source_files.tsv"))


class Clue(StrEnum):
    FRAME = "frame"
    PASS = "pass"
    TEXT = "text"  # finds the check that complains, which is seldom the fault


@dataclass(frozen=True)
class Location:
    path: str  # from the top of IREE's repository
    clue: Clue


def locate(failure: Failure, named_in: Sequence[str] = (), table: SourceTable | None = None) -> Location | None:
    """`named_in` holds texts, such as a title, that may name the pass where the compiler's output does not."""
    table = table or source_table()
    named = (
        Location(path, Clue.PASS) for text in named_in if not failure.passes and (path := _named_pass(text, table))
    )
    return next(chain(_locations_of(failure, table), named), None)


def _locations_of(failure: Failure, table: SourceTable) -> Iterator[Location]:
    """The best first. What lies around the pass that failed comes last, as it only started that pass."""
    frames = [*([failure.assertion] if failure.assertion else []), *failure.frames]
    inside = 1 + len(list(takewhile(lambda frame: not frame.function.endswith("::runOnOperation"), frames)))
    by_frame = _files_of_frames(frames, failure.backend, table)
    by_pass = [file_of_pass(failed, table) for failed in failure.passes]

    def found(paths: Sequence[str | None], clue: Clue, is_innermost: bool = False) -> Iterator[Location]:
        return (Location(path, clue) for path in paths if path and (is_innermost or not _RUNS_PIPELINES.search(path)))

    yield from found(by_frame[:1], Clue.FRAME, is_innermost=True)
    yield from found(by_frame[1:inside], Clue.FRAME)
    yield from found(by_pass[:1], Clue.PASS, is_innermost=True)
    yield from found([_file_of_text(failure.error, failure.backend, table)], Clue.TEXT, is_innermost=True)
    # The pipeline stops after the pass that failed, so what else is said comes from that pass or one around it.
    for error in (*failure.later_errors[:3], *failure.wrappers[:3]):
        yield from found([_file_of_text(error, failure.backend, table)], Clue.TEXT)
    yield from found(by_frame[inside:], Clue.FRAME)
    yield from found(by_pass[1:], Clue.PASS)


def file_of_pass(failed: Pass, table: SourceTable | None = None) -> str | None:
    """None for a pass of MLIR's or of a front end's own project."""
    table = table or source_table()
    if failed.argument in table.by_pass:
        return _only(table.by_pass[failed.argument])
    if (failed.argument and not failed.argument.startswith("iree-")) or _MLIRS_OWN.fullmatch(failed.name):
        return None
    stem = failed.name.removesuffix("Pass")  # most classes gained that ending in 2024
    return _only(table.by_name.get(digest(f"{stem}Pass")) or table.by_name.get(digest(stem), ()))


def lit_folder_beside(path: str) -> str | None:
    """The nearest `test` folder, in the file's own folder or above it."""
    parts = path.split("/")
    folders = ("/".join([*parts[:end], "test"]) for end in range(len(parts) - 1, 0, -1))
    return next((folder for folder in folders if folder in source_table().test_folders), None)


def _named_pass(text: str, table: SourceTable) -> str | None:
    passes = (Pass(word, word if "-" in word else "") for word in _PASS_IN_TEXT.findall(text[:4000]))
    paths = {file_of_pass(one, table) for one in passes if one.argument or _is_a_pass(one.name, table)}
    return _only([path for path in paths if path])


def _is_a_pass(name: str, table: SourceTable) -> bool:
    return digest(f"{name.removesuffix('Pass')}Pass") in table.by_name


def _files_of_frames(frames: Sequence[Frame], backend: str, table: SourceTable) -> list[str | None]:
    has_namespaces = any("iree_compiler" in frame.function for frame in frames)
    choices = [_candidates(frame, has_namespaces, table) for frame in frames]
    certain = {paths[0] for paths in choices if len(paths) == 1}
    # Several files have a static function of one name, and only the same file can call it.
    return [_only(paths) or _only(list(certain & set(paths))) or _for_backend(paths, backend) for paths in choices]


def _candidates(frame: Frame, has_namespaces: bool, table: SourceTable) -> Sequence[str]:
    written = _IN_IREE.search(frame.file[-300:])
    if written and written[1] in table.added:
        return [written[1]]
    if not written and (_FOREIGN_FILE.search(frame.file) or _FOREIGN_NAME.match(frame.function)):
        return []
    is_irees = bool(written) or "iree_compiler" in frame.function or "iree/compiler/" in frame.file
    if has_namespaces and not is_irees:
        return []
    *scopes, name = frame.function.split("::")
    method = [f"{scopes[-1]}::{name}", scopes[-1], f"{scopes[-1]}Pass"] if scopes else []
    keys = [*method, name] if not scopes or scopes[-1] == "iree_compiler" or "IREE" in scopes[-2:] else method
    defining = next((table.by_name[key] for key in map(digest, keys) if key in table.by_name), ())
    named = table.by_file_name.get(frame.file.rpartition("/")[2], ())
    # MLIR has a Utils.cpp too, so a file's name alone counts only in a frame that is known to be IREE's.
    paths = [path for path in defining if path in named] or (defining or named if is_irees else ())
    if not is_irees and not frame.file and len(frame.function) >= 16:
        paths = defining
    if not paths and written:
        return [written[1]]  # newer than the table, or deleted since
    hints = {*scopes, *frame.file.split("/")}
    shared = {path: len(hints.intersection(path.split("/"))) for path in paths}
    return [path for path in paths if shared[path] == max(shared.values())]


def _file_of_text(error: str, backend: str, table: SourceTable) -> str | None:
    """The file whose string literals make up the most of the message."""
    words = words_in(error[:MAX_ERROR])
    ends = ((start, end) for start in range(len(words)) for end in range(start + 3, start + MAX_PHRASE_WORDS + 1))
    lengths = Counter[str]()
    for phrase in {" ".join(words[start:end]) for start, end in ends}:
        lengths.update(dict.fromkeys(table.by_phrase.get(digest(phrase), ()), len(phrase)))
    # Dialects copy each other's verifiers, so the operation's own dialect goes first.
    dialect = named_operation(error).partition(".")[0].removeprefix("iree_").replace("_", "")
    paths = [path for path in lengths if f"/dialect/{dialect}/" in path.lower()] or list(lengths)
    best = [path for path in paths if lengths[path] == max(map(lengths.__getitem__, paths))]
    return _only(best) or _for_backend(best, backend)


def _for_backend(paths: Sequence[str], backend: str) -> str | None:
    return _only([path for path in paths if set(path.split("/")) & set(_BACKEND_FOLDERS.get(backend, ()))])


def _only(paths: Sequence[str]) -> str | None:
    return paths[0] if len(paths) == 1 else None


@dataclass(frozen=True)
class Rule:
    pattern: str
    owners: tuple[str, ...]

    def matches(self, path: str) -> bool:
        parts, wanted = path.split("/"), self.pattern.strip("/").split("/")
        if "/" not in self.pattern.rstrip("/"):
            wanted.insert(0, "**")
        matched = {0}  # how many of the path's parts the pattern so far can stand for
        for want in wanted:
            if want == "**":
                matched = set(range(min(matched), len(parts) + 1))
            else:
                literal = want.replace("[", "[[]")  # GitHub has no character ranges
                matched = {n + 1 for n in matched if n < len(parts) and fnmatchcase(parts[n], literal)}
            if not matched:
                return False
        if self.pattern.endswith("/"):
            return min(matched) < len(parts)
        # A pattern that names a folder covers all below it, except that `folder/*` stops at its own files.
        return len(parts) in matched or not self.pattern.endswith("/*")


def read_rules(text: str) -> list[Rule]:
    """A line with anything but owners after its pattern is skipped, as GitHub skips it."""
    rules = []
    for line in text.removeprefix("\ufeff").splitlines():
        fields = _FIELD.findall(re.split(r"(?<!\S)#", line)[0])
        if fields and all(map(_OWNER.fullmatch, fields[1:])):
            owners = dict.fromkeys(owner for owner in fields[1:] if owner.lower() != NOBODY)
            rules.append(Rule(re.sub(r"\\(.)", r"\1", fields[0]), tuple(owners)[:MAX_OWNERS]))
    return rules


def shipped_rules() -> list[Rule]:
    return [Rule(pattern, tuple(owners)) for pattern, *owners in read_table("owners.tsv")]


def owners_of(path: str, rules: Sequence[Rule]) -> tuple[str, ...]:
    return next((rule.owners for rule in reversed(rules) if rule.matches(path)), ())
