"""The archive of reproducers: writing it, and reading one that anybody may have made.

    reproducers/suite.json                         the format's version, and how many issues there are
    reproducers/OWNER/REPO/NUMBER/issue.json       the command, and what the last build did with it
    reproducers/OWNER/REPO/NUMBER/input/NAME       the input, and the files that the flags name

Reading writes nothing to disk, so a member's path is only ever a name.
"""

import gzip
import io
import json
import tarfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from bot.builds.flags import screen
from bot.errors import TriageError
from bot.execution.reruns import unsafe_flags
from bot.model.files import File, safe_name
from bot.model.record import Rerun
from bot.note import CONTROL
from bot.settings import MB

FORMAT = 1
MAX_ISSUES = 5000
MAX_BYTES = 256 * MB  # unpacked
MAX_MEMBERS = 20 * MAX_ISSUES

_ROOT = "reproducers"
_INDEX, _FACTS = "suite.json", "issue.json"
_ROOM_FOR_ONE_MORE = 16 * MB  # more than a record can hold of one issue
_GZIP_MAGIC = b"\x1f\x8b"

Parsed = TypeVar("Parsed", bound=BaseModel)


class Facts(BaseModel):
    """What `issue.json` holds. Readers pass over keys that they do not know, so adding one needs no new FORMAT."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    repository: str = Field(pattern=r"^[\w.-]{1,100}/[\w.-]{1,100}$")
    number: int = Field(gt=0, lt=2**31)
    title: str = Field(max_length=1000)
    status: str = Field(max_length=50)
    tool: Literal["iree-compile", "iree-opt"]
    input: str
    flags: tuple[str, ...]
    written_for: str = Field(max_length=100)  # a build that reads the input and the flags as they stand
    last_build: str = Field(max_length=100)
    last_result: Literal["ok", "error", "crash", "timeout"]  # of the compile
    log: str = ""  # of that compile, if it failed
    is_about_running: bool = False
    rerun: Rerun | None = None  # where its module was run on a CPU, and that settled something

    @property
    def name(self) -> str:
        return f"{self.repository}#{self.number}"


class _Index(BaseModel):
    format: int
    issues: int = 0
    left_out: int = 0


@dataclass(frozen=True)
class Entry:
    """One issue's reproducer, with its last result."""

    facts: Facts
    files: Mapping[str, File]  # by name

    @property
    def fault(self) -> str | None:
        """Why it must not be run. The bot's own entries have none, unless its rules have changed since."""
        if odd := [name for name in self.files if name != safe_name(name)]:
            return f"the file name {odd[0][:200]} is not allowed"
        if self.facts.input not in self.files:
            return f"its input {self.facts.input[:200]} is missing"
        screened = screen(self.facts.flags, self.files, with_dumps=True)
        unsafe = [*screened.refused, *screened.ignored, *screened.redirected]
        if self.facts.rerun:
            unsafe += unsafe_flags(self.facts.rerun, self.files)
        if unsafe:
            return f"the flag {unsafe[0][:200]} is not allowed"
        return None


@dataclass(frozen=True)
class Suite:
    """What an archive holds."""

    entries: tuple[Entry, ...]
    left_out: int  # issues that the limits kept out of it


def packed(entries: Iterable[Entry]) -> Iterator[bytes]:
    """The .tar.gz of these entries, piece by piece. Those past a limit are only counted."""
    buffer, written, left_out = io.BytesIO(), 0, 0
    with gzip.GzipFile(fileobj=buffer, mode="wb", compresslevel=1) as stream, tarfile.open(None, "w|", stream) as tar:
        for entry in entries:
            if written == MAX_ISSUES or tar.offset + _ROOM_FOR_ONE_MORE > MAX_BYTES:
                left_out += 1
                continue
            folder = f"{entry.facts.repository}/{entry.facts.number}"
            _add(tar, f"{folder}/{_FACTS}", entry.facts.model_dump_json(indent=2).encode())
            for name, file in entry.files.items():
                _add(tar, f"{folder}/input/{name}", file.content)
            written += 1
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
        _add(tar, _INDEX, _Index(format=FORMAT, issues=written, left_out=left_out).model_dump_json().encode())
    yield buffer.getvalue()


def _add(tar: tarfile.TarFile, path: str, content: bytes) -> None:
    member = tarfile.TarInfo(f"{_ROOT}/{path}")
    member.size = len(content)
    tar.addfile(member, io.BytesIO(content))


class _Refused(Exception):
    """Says what is wrong with an archive. It may quote the archive."""


def read_suite(path: Path) -> Suite:
    """The suite in an archive, or in the folder that one was unpacked to. Raises TriageError with the first fault."""
    try:
        return _suite_in(_files_in_folder(path) if path.is_dir() else _files_in_archive(path))
    except _Refused as fault:
        raise TriageError(CONTROL.sub("?", f"the suite {path} is refused: {fault}")) from None
    except (gzip.BadGzipFile, EOFError, zlib.error, tarfile.TarError, ValueError, RecursionError):
        raise TriageError(f"the suite {path} is damaged, or is no .tar.gz; download it again") from None
    except OSError as error:
        raise TriageError(f"cannot read the suite {path}: {error.strerror}") from None


def _files_in_archive(path: Path) -> dict[PurePosixPath, bytes]:
    with path.open("rb") as file:
        is_compressed = file.peek().startswith(_GZIP_MAGIC)  # some browsers unpack what they download
        content = (gzip.GzipFile(fileobj=file) if is_compressed else file).read(MAX_BYTES + 1)
    _check_size(len(content))
    files: dict[PurePosixPath, bytes] = {}
    with tarfile.open(fileobj=io.BytesIO(content), mode="r:") as tar:
        for count, member in enumerate(tar, 1):
            _check_count(count)
            name = PurePosixPath(member.name)
            if name.is_absolute() or ".." in name.parts:
                raise _Refused(f"{member.name[:200]} leads out of the archive")
            if member.isdir():
                continue
            if not member.isfile() or member.issparse() or member.size < 0:
                raise _Refused(f"{member.name[:200]} is a link or a special file")
            if name in files:
                raise _Refused(f"{member.name[:200]} is in it twice")
            files[name] = content[member.offset_data : member.offset_data + member.size]
    return files


def _files_in_folder(folder: Path) -> dict[PurePosixPath, bytes]:
    root = folder / _ROOT if (folder / _ROOT / _INDEX).exists() else folder
    if not (root / _INDEX).exists():
        return {}
    files, size = {}, 0
    for count, path in enumerate(root.rglob("*"), 1):
        _check_count(count)
        name = PurePosixPath(path.relative_to(root))
        if path.is_symlink() or not (path.is_file() or path.is_dir()):
            raise _Refused(f"{name} is a link or a special file")
        if path.is_file():
            size += path.stat().st_size
            _check_size(size)
            files[name] = path.read_bytes()
    return files


def _check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise _Refused(f"it holds more than the limit of {MAX_BYTES // MB} MB")


def _check_count(count: int) -> None:
    if count > MAX_MEMBERS:
        raise _Refused(f"it holds more than the limit of {MAX_MEMBERS:,} files")


def _suite_in(files: Mapping[PurePosixPath, bytes]) -> Suite:
    at_the_top = [path for path in files if path.name == _INDEX and len(path.parts) <= 2]
    if not at_the_top:
        raise _Refused(f"it has no {_INDEX}")
    index = _parsed(_Index, at_the_top[0], files)
    if index.format != FORMAT:
        raise _Refused(f"it has format {index.format}, and this iree-triage reads format {FORMAT}")

    by_folder: dict[PurePosixPath, dict[str, File]] = {}
    for path, content in files.items():
        if not path.name.startswith("."):  # such as what macOS adds
            by_folder.setdefault(path.parent, {})[path.name] = File(path.name, content)
    depth = len(at_the_top[0].parts) + 3
    listed = sorted(path for path in files if path.name == _FACTS and len(path.parts) == depth)
    if len(listed) != index.issues:
        raise _Refused(f"{_INDEX} counts {index.issues} issues, and there are {len(listed)}")
    if len(listed) > MAX_ISSUES:
        raise _Refused(f"it holds more than the limit of {MAX_ISSUES:,} issues")

    entries = []
    for path in listed:
        entry = Entry(_parsed(Facts, path, files), by_folder.get(path.parent / "input", {}))
        if entry.fault:
            raise _Refused(f"{path}: {entry.fault}")
        entries.append(entry)
    entries.sort(key=lambda entry: (entry.facts.repository, entry.facts.number))
    return Suite(tuple(entries), index.left_out)


def _parsed(kind: type[Parsed], path: PurePosixPath, files: Mapping[PurePosixPath, bytes]) -> Parsed:
    try:
        return kind.model_validate(json.loads(files[path]))
    except ValidationError as error:
        fault = error.errors()[0]
        raise _Refused(f"{path}: {'.'.join(map(str, fault['loc']))}: {fault['msg']}") from None
    except ValueError:
        raise _Refused(f"{path} is not valid JSON") from None
