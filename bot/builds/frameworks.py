"""The frameworks that a reporter's Python script may import: a fixed list, each installed when it is first needed."""

import hashlib
import subprocess
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from bot.builds import package_index
from bot.builds.install_cache import CompilerCache
from bot.errors import TriageError
from bot.resources import read_toml
from bot.settings import MB, TORCH_INDEX, Settings

_OF_A_BUILD = ("iree.compiler", "iree.runtime")
_CUDA_LIBRARY = Path("torch", "lib", "libtorch_cuda.so")


@dataclass(frozen=True)
class Framework:
    """An entry of frameworks.toml, which explains the fields."""

    name: str
    pins: Sequence[str]
    modules: Sequence[str]
    megabytes: int
    provides: Sequence[str] = ()
    needs: Sequence[str] = ()

    def __str__(self) -> str:
        return self.pins[0].replace("==", " ")

    @property
    def folder_name(self) -> str:
        """Its name in the cache, which changes with any pin and with the Python."""
        digest = hashlib.sha256(" ".join((*self.pins, sys.implementation.cache_tag)).encode()).hexdigest()
        return f"framework-{self.name}-{digest[:12]}"


@cache
def all_frameworks() -> tuple[Framework, ...]:
    return tuple(Framework(name, **fields) for name, fields in read_toml("frameworks.toml").items())


def named(names: Collection[str]) -> list[Framework]:
    return [framework for framework in all_frameworks() if framework.name in names]


def frameworks_for(modules: Collection[str]) -> list[Framework]:
    """The frameworks of a script that uses these modules, with those that they need."""
    found, needed = [], set[str]()
    for framework in all_frameworks():  # each comes before those that it needs
        if framework.name in needed or any(_is_within(module, framework.modules) for module in modules):
            found.append(framework)
            needed.update(framework.needs)
    return found


def is_available(module: str, frameworks: Sequence[Framework]) -> bool:
    """Whether a script that has these frameworks can import a module."""
    packages = [name for framework in frameworks for name in (*framework.modules, *framework.provides)]
    return module == "iree" or _is_within(module, (*sys.stdlib_module_names, *_OF_A_BUILD, *packages))


def _is_within(module: str, packages: Sequence[str]) -> bool:
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


def install_commands(names: Collection[str]) -> list[str]:
    """The shell lines that give the active venv these frameworks, as the bot has them."""
    pins = [pin for framework in named(names) for pin in framework.pins]
    torch = [f"pip install -q --no-deps {pin} --index-url {TORCH_INDEX}" for pin in pins if pin.startswith("torch==")]
    return [*torch, f"pip install -q --no-deps {' '.join(pins)}"] if pins else []


@contextmanager
def installed(
    frameworks: Sequence[Framework], settings: Settings, progress: Callable[[str], None]
) -> Iterator[list[Path]]:
    """The folders of these frameworks, kept in the compilers' cache until the block ends. Raises TriageError."""
    folders = CompilerCache(settings.triage_cache_dir, settings.cache_bytes)
    with ExitStack() as stack:
        sites = []
        for framework in frameworks:
            fill = partial(_install, framework, settings.triage_torch_index, progress)
            folder = stack.enter_context(folders.using(framework.folder_name, fill, framework.megabytes * MB))
            sites.append(folder / "site")
        yield sites


def _install(framework: Framework, torch_index: str, progress: Callable[[str], None], folder: Path) -> None:
    progress(f"Installing {framework}")
    site, pins = folder / "site", list(framework.pins)
    site.mkdir()
    try:
        if framework.name == "torch":
            _install_torch(pins.pop(0), torch_index, site)
        package_index.install_wheels(pins, site)
    except TriageError as error:
        raise TriageError(f"{framework} could not be installed: {error}") from None
    # A script cannot write here, so without this it would compile each module at every run.
    compiling = [sys.executable, "-I", "-m", "compileall", "-qq", "-j0", "-x", r"/site/.*/tests?/", str(site)]
    subprocess.run(compiling, stdin=subprocess.DEVNULL, capture_output=True)


def _install_torch(pin: str, index: str, site: Path) -> None:
    """Install the CPU build. That takes pip itself, as uv reads none of the settings that may point to one."""
    source = () if index == "off" else ("--index-url", index)
    package_index.install_with_pip((pin, *source), site)
    if (site / _CUDA_LIBRARY).exists():
        raise TriageError("pip found only its CUDA build; TRIAGE_TORCH_INDEX must name an index with the CPU build")
