"""A build on this machine: a CMake build, an install tree, a venv or a wheel's programs."""

import hashlib
import json
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from bot.builds.build_names import in_words
from bot.disk import write_atomically
from bot.errors import TriageError
from bot.model.build import Build, Order, Release, parse_release

LIBRARY = "libIREECompiler.so"
WHEEL_PROGRAMS = Path("iree", "compiler", "_mlir_libs")
WHEEL_RUNTIME = Path("iree", "_runtime_libs", "iree-run-module")

MAX_FILES = 2000  # a build with shared libraries has several hundred

_PROGRAMS = ("iree-compile", "iree-opt", "iree-lld", "lld")


@dataclass(frozen=True)
class Layout:
    """Where a build's programs and libraries are."""

    programs: Path
    library: Path  # holds the compiler, of which the programs are only stubs
    runtime: Path  # where its own iree-run-module is, if it has one
    readable: tuple[Path, ...]  # all of it that the sandbox may read and run

    @classmethod
    def of_wheels(cls, site: Path) -> Self:
        programs = site / WHEEL_PROGRAMS
        return cls(programs, programs / LIBRARY, site / WHEEL_RUNTIME, (site / "iree", *site.glob("iree*.libs")))


@dataclass(frozen=True)
class FolderFiles:
    """The files that decide what a local build does, as they were when the job began."""

    layout: Layout
    site: Path
    paths: tuple[Path, ...]
    stamp: str

    def verify(self, thoroughly: bool = False) -> str:
        """Raise TriageError if a file has changed since the job began, and else return the stamp."""
        if _stamp(self.paths) != self.stamp:
            raise TriageError("the local build changed while it was in use; try again when the build has finished")
        return self.stamp

    def digest(self, memory: Path) -> str:
        """A hash of the files. That takes over a second, so it is kept in `memory` until a file is touched."""
        remembered = memory / self.stamp
        if not remembered.exists():
            whole = hashlib.sha256()
            for path in self.paths:
                with path.open("rb") as file:
                    whole.update(path.name.encode() + hashlib.file_digest(file, "sha256").digest())
            self.verify()
            write_atomically(remembered, whole.hexdigest())
        return remembered.read_text()


@dataclass(frozen=True)
class FolderBuild(Build):
    """A build in a folder of the user's."""

    version: str  # its absolute path
    digest: str
    files: FolderFiles = field(compare=False, repr=False)
    after: Release | None = field(default=None, compare=False)  # None where it does not say, and is taken as newest

    @property
    def order(self) -> Order:
        return (*(self.after or Release("99.0.0")).order, sys.maxsize)

    def __str__(self) -> str:
        return in_words(self.version)


def find_files(path: Path) -> FolderFiles:
    """Find the build at a path that the user gave, with every library that its programs load."""
    try:
        folder = path.expanduser().resolve(strict=True)
        site, layout = _layout(folder.parent if folder.is_file() else folder)
        programs = [place / name for place in (layout.programs, *layout.readable) for name in _PROGRAMS]
        programs.append(layout.runtime)
        linked = list(_linked([program for program in programs if program.is_file()]))
        bitcode = sorted(layout.library.parent.glob("iree_platform_libs/*/*"))
        paths = tuple(dict.fromkeys(file for file in (*linked, layout.library, *bitcode) if file.is_file()))
    except (OSError, RuntimeError) as error:
        raise TriageError(f"cannot read the build at {path}: {getattr(error, 'strerror', None) or error}") from None
    if len(paths) > MAX_FILES:  # a change to one that was left out would get the old build's results
        raise TriageError(f"the build at {path} has more than {MAX_FILES:,} programs and libraries")
    # A build tree finds its libraries by absolute path, and some may lie outside it.
    every = {*paths, *(file.resolve() for file in paths)}
    outside = [file for file in every if not any(file.is_relative_to(place) for place in layout.readable)]
    layout = replace(layout, readable=(*layout.readable, *sorted(outside)))
    return FolderFiles(layout, site, paths, _stamp(paths))


def built_after(files: FolderFiles, banner: str) -> Release | None:
    """The release or nightly that it follows, by its --version or else by the sources that CMake was given."""
    printed = re.search(r"compiler version (\d\S*)", banner)
    version = printed[1] if printed else _source_version(files.layout.programs.parent)
    # A development build bears the number of the next release, and may be later than any nightly of that.
    series = re.match(r"(\d{1,2}\.\d{1,3}\.\d{1,3})\.dev", version)
    return Release(f"{series[1]}rc20991231") if series else parse_release(version)


def _layout(folder: Path) -> tuple[Path, Layout]:
    """The folder that holds a build's `iree` package or its programs, and its layout."""
    # Wheels come first: a venv's bin/iree-compile is only a launcher.
    root = folder.parent if folder.name == "bin" else folder
    sites = (root, *sorted(root.glob("lib/python*/*-packages")), *folder.parents[2:3])  # past WHEEL_PROGRAMS
    for site in sites:
        is_about_it = site.is_relative_to(root) or folder == site / WHEEL_PROGRAMS
        if is_about_it and (site / WHEEL_PROGRAMS / "iree-compile").is_file():
            return site, Layout.of_wheels(site)
    places = (folder / "tools", folder / "bin", folder)
    programs = next((place for place in places if (place / "iree-compile").is_file()), None)
    if programs is None:
        raise TriageError(f"{folder} has no iree-compile: looked in it, in tools/ and bin/, and in a venv's packages")
    homes = (programs, programs.parent / "lib", programs.parent / "lib64")
    library = next((found for home in homes for found in sorted(home.glob(f"{LIBRARY}*"))), programs / "iree-compile")
    readable = (programs, library.parent, programs.parent / "llvm-project" / "bin")
    if any(Path.home().is_relative_to(place) for place in readable):
        raise TriageError(f"the sandbox would have to read all of {programs}; give the build a folder of its own")
    return programs, Layout(programs, library.resolve(), programs / "iree-run-module", readable)


def _linked(programs: list[Path]) -> Iterator[Path]:
    """The programs, and the libraries that they find by their own search paths."""
    found = list(dict.fromkeys(programs))
    for path in found:  # grows as it goes
        yield path
        names, places = _needs(path)
        for name in names:
            library = next((place / name for place in places if (place / name).is_file()), None)
            if library and library not in found and len(found) <= MAX_FILES:
                found.append(library)


def _needs(path: Path) -> tuple[list[str], list[Path]]:
    """The libraries that a program or library needs, and the folders of its own search path."""
    from elftools.common.exceptions import ELFError
    from elftools.elf.dynamic import DynamicSection
    from elftools.elf.elffile import ELFFile

    with path.open("rb") as file, suppress(ELFError):  # a wrapper script needs nothing that can be seen
        section = ELFFile(file).get_section_by_name(".dynamic")
        tags = list(section.iter_tags()) if isinstance(section, DynamicSection) else []
        search = ":".join(getattr(tag, "runpath", None) or getattr(tag, "rpath", "") for tag in tags)
        search = re.sub(r"\$\{?ORIGIN\}?", lambda _: str(path.resolve().parent), search)
        places = [Path(place).resolve() for place in search.split(":") if place.startswith("/")]
        return [name for tag in tags if (name := getattr(tag, "needed", ""))], places
    return [], []


def _source_version(tree: Path) -> str:
    """The version in the sources of a CMake build tree, or an empty string."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        cache = (tree / "CMakeCache.txt").read_text(errors="replace")
        if sources := re.search(r"(?m)^CMAKE_HOME_DIRECTORY:INTERNAL=(.+)$", cache):
            return str(json.loads(Path(sources[1], "compiler", "version.json").read_text())["package-version"])
    return ""


def _stamp(paths: tuple[Path, ...]) -> str:
    """A string that changes whenever one of the files does."""
    try:
        found = [(str(path.resolve()), path.stat()) for path in paths]
    except OSError:
        return ""
    facts = [(name, stat.st_ino, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns) for name, stat in found]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:32]
