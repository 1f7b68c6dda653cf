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
from functools import cache, cached_property
from itertools import takewhile

from bot.diagnosis.compiler_log import named_operation
from bot.diagnosis.failure import Failure, Frame, Pass
from bot.resources import read_table

MAX_PHRASE_WORDS = 24  # of a longer literal, only the start is kept
MAX_ERROR = 600  # characters; what follows is the printed operation
MAX_OWNERS = 20
NOBODY = "@ghost"  # GitHub's stand-in for a deleted user, with which IREE marks a path as unowned

_WORD = re.compile(r"[A-Za-z0-9_]+")


_IN_IREE = re.compile(
    r"""
    (?:^|/)
    ( (?: compiler/(?:src/)?iree/compiler | compiler/plugins | runtime/src/iree ) / [\w/-]{1,300}+ \.\w+ ) $
    """,
    re.VERBOSE,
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


_OWNER = re.compile(r"@[A-Za-z0-9][\w-]{0,38}(?:/[\w.-]{1,100})?|[\w.+-]{1,64}@[\w.-]{1,200}", re.ASCII)
_FIELD = re.compile(r"(?:\\.|[^\s\\])+")


class SourceTable:
    """An index of IREE's source files at one commit. Each look-up leads to the paths of the files that have it."""

    def __init__(self, rows: Sequence[Sequence[str]]) -> None:
        """`rows` are as scripts/source_table.py writes them."""
        self.commit = next((value for kind, value, *_ in rows if kind == "commit"), "")
        self.test_folders = frozenset(path for kind, path, *_ in rows if kind == "tests")
        self._files = {path: columns for kind, path, *columns in rows if kind not in ("commit", "tests")}

    @cached_property
    def added(self) -> Mapping[str, str]:
        """By path, the day since which the file has been there."""
        return {path: columns[0] for path, columns in self._files.items()}

    @cached_property
    def by_file_name(self) -> Mapping[str, Sequence[str]]:
        return _grouped((path.rpartition("/")[2], path) for path in self._files)

    @cached_property
    def by_pass(self) -> Mapping[str, Sequence[str]]:
        """By a pass's name in a pipeline."""
        return self._by_column(1)

    @cached_property
    def by_name(self) -> Mapping[str, Sequence[str]]:
        """By the digest of a class, a function or Class::method."""
        return self._by_column(2)

    @cached_property
    def by_phrase(self) -> Mapping[str, Sequence[str]]:
        """By the digest of a string literal's words."""
        return self._by_column(3)

    def _by_column(self, column: int) -> Mapping[str, Sequence[str]]:
        cells = ((path, columns[column]) for path, columns in self._files.items() if column < len(columns))
        return _grouped((key, path) for path, keys in cells for key in keys.split())


def _grouped(keys_and_paths: Iterable[tuple[str, str]]) -> dict[str, list[str]]:
    paths = defaultdict(list)
    for key, path in keys_and_paths:
        paths[key].append(path)
    return dict(paths)


class Clue(StrEnum):
    """What led to a file."""

    FRAME = "frame"
    PASS = "pass"
    TEXT = "text"  # finds the check that complains, which is seldom the fault


@dataclass(frozen=True)
class Location:
    """The source file in which a failure arises."""

    path: str  # from the top of IREE's repository
    clue: Clue


@dataclass(frozen=True)
class OwnerRule:
    """One line of a CODEOWNERS file."""

    pattern: str
    owners: tuple[str, ...]

    def matches(self, path: str) -> bool:
        """Whether the pattern covers a path, by GitHub's rules."""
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


def locate(failure: Failure, named_in: Sequence[str] = (), table: SourceTable | None = None) -> Location | None:
    """The file that the best clue leads to, if any does.

    `named_in` holds texts, such as a title, that may name the pass where the compiler's output does not.
    """
    table = table or source_table()
    location = next(_locations_of(failure, table), None)
    if location or failure.passes:
        return location
    return next((Location(path, Clue.PASS) for text in named_in if (path := _named_pass(text, table))), None)


def file_of_pass(failed: Pass, table: SourceTable | None = None) -> str | None:
    """The file that defines a pass. None for a pass of MLIR's or of a front end's own project."""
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


def owners_of(path: str, rules: Sequence[OwnerRule]) -> tuple[str, ...]:
    """The owners of a path, by the last rule that covers it."""
    return next((rule.owners for rule in reversed(rules) if rule.matches(path)), ())


def read_rules(text: str) -> list[OwnerRule]:
    """The rules of a CODEOWNERS file. A line with anything but owners after its pattern is skipped, as on GitHub."""
    rules = []
    for line in text.removeprefix("\ufeff").splitlines():
        fields = _FIELD.findall(re.split(r"(?<!\S)#", line)[0])
        if fields and all(map(_OWNER.fullmatch, fields[1:])):
            owners = dict.fromkeys(owner for owner in fields[1:] if owner.lower() != NOBODY)
            rules.append(OwnerRule(re.sub(r"\\(.)", r"\1", fields[0]), tuple(owners)[:MAX_OWNERS]))
    return rules


def shipped_rules() -> list[OwnerRule]:
    """IREE's rules as they were when the table was made, for when its CODEOWNERS cannot be fetched."""
    return [OwnerRule(pattern, tuple(owners)) for pattern, *owners in read_table("owners.tsv")]


def digest(text: str) -> str:
    """The short hash under which the table keeps a name or a phrase."""
    return base64.b64encode(hashlib.blake2b(text.encode(errors="replace"), digest_size=6).digest()).decode()


def words_in(text: str) -> list[str]:
    """The words of a text without its punctuation, which is lost or changed when a message is quoted."""
    return _WORD.findall(text)


@cache
def source_table() -> SourceTable:
    """The table that ships with the bot."""
    return SourceTable(read_table("source_files.tsv"))


def _locations_of(failure: Failure, table: SourceTable) -> Iterator[Location]:
    """The files that the failure points to, the best first.

    What lies around the pass that failed comes last, as it only started that pass.
    """
    frames = list(filter(None, (failure.assertion, *failure.frames)))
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


def _named_pass(text: str, table: SourceTable) -> str | None:
    """The file of the pass that a text names, if it names just one."""
    passes = (Pass(word, word if "-" in word else "") for word in _PASS_IN_TEXT.findall(text[:4000]))
    paths = {file_of_pass(named, table) for named in passes if named.argument or _is_a_pass(named.name, table)}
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
    """The files that a frame may be in. `has_namespaces` says that the trace gives IREE's functions theirs."""
    written = _IN_IREE.search(frame.file[-300:])
    if written and written[1] in table.added:
        return [written[1]]
    if not written and (_FOREIGN_FILE.search(frame.file) or _FOREIGN_NAME.match(frame.function)):
        return []
    is_irees = bool(written) or "iree_compiler" in frame.function or "iree/compiler/" in frame.file
    if has_namespaces and not is_irees:
        return []
    defining = _files_defining(frame.function, table)
    named = table.by_file_name.get(frame.file.rpartition("/")[2], ())
    paths: Sequence[str] = [path for path in defining if path in named]
    # MLIR has a Utils.cpp too, so either name alone counts only in a frame that is known to be IREE's.
    if is_irees and not paths:
        paths = defining or named
    elif not is_irees and not frame.file and len(frame.function) >= 16:  # so long a name is hardly shared
        paths = defining
    if not paths and written:
        return [written[1]]  # newer than the table, or deleted since
    hints = {*frame.function.split("::")[:-1], *frame.file.split("/")}
    shared = {path: len(hints.intersection(path.split("/"))) for path in paths}
    return [path for path in paths if shared[path] == max(shared.values())]


def _files_defining(function: str, table: SourceTable) -> Sequence[str]:
    """The files that define the function as a method, else its class, else a free function of its name."""
    *scopes, name = function.split("::")
    keys = [f"{scopes[-1]}::{name}", scopes[-1], f"{scopes[-1]}Pass"] if scopes else []
    may_be_free = not scopes or scopes[-1] == "iree_compiler" or "IREE" in scopes[-2:]
    if may_be_free:
        keys.append(name)
    return next((table.by_name[key] for key in map(digest, keys) if key in table.by_name), ())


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
    """The one of these files that is in the back end's folders, if there is just one."""
    return _only([path for path in paths if set(path.split("/")) & set(_BACKEND_FOLDERS.get(backend, ()))])


def _only(paths: Sequence[str]) -> str | None:
    return paths[0] if len(paths) == 1 else None
