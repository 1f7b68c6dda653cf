"""From a path on someone's machine, or on CI's, to the path in a repository."""

import posixpath
import re

from bot.report.shell_expansion import UNKNOWN

# Where IREE keeps its IR. The first are found nowhere else, so they may follow any folder.
_ONLY_IN_IREE = re.compile(
    r"""
    (?:^|/)
    ( (?: tests / (?:e2e|compiler_driver|transform_dialect|microbenchmarks)
        | (?:compiler|runtime) / (?:src/iree|bindings/(?:python|c|tflite))
        | compiler / plugins / (?:input|target)
        | llvm-external-projects
      ) / .+ )
    """,
    re.VERBOSE,
)
_IN_IREE_TOO = ("compiler/", "runtime/", "tests/", "tools/test/", "samples/", "experimental/", "integrations/")
# Where a checkout is mounted in a container, or a variable such as $GITHUB_WORKSPACE that the issue does not set.
_NAMELESS_CHECKOUT = re.compile(f"(?:/github/workspace|/workspace|/work|{UNKNOWN})(?=/)")
_SAFE_PATH = re.compile(r"[\w.+@=-]+(?:/[\w.+@=-]+)*", re.ASCII)


def path_in_iree(written: str) -> str | None:
    """The path from the root of IREE's repository, where what is written looks like one of its files."""
    path = _normalized(written)
    if found := _ONLY_IN_IREE.search(path):
        return _if_safe(found[1])
    return next((inner for inner in _within(path, "iree") if inner.startswith(_IN_IREE_TOO)), None)


def path_in(repository: str, written: str) -> str | None:
    """The path from the root of any repository. A bare name is none, as that is nearly always a file of one's own."""
    path = _normalized(written)
    inner = _within(path, repository.rpartition("/")[2])
    return inner[0] if inner and "/" in path else None


def _within(path: str, checkout: str) -> list[str]:
    """What may be the path inside a checkout of that name: the part after its folder, or a relative path.

    CI's folder has the name twice, as in /home/runner/work/iree/iree and /__w/iree/iree.
    """
    name = re.escape(checkout)
    named = re.finditer(rf"(?:^|/){name}(?:/{name}|[-_](?:src|main))?(?=/)", path, re.IGNORECASE)
    inner = [path[folder.end() + 1 :] for folder in (*named, _NAMELESS_CHECKOUT.match(path)) if folder]
    return list(filter(None, map(_if_safe, (*inner, re.sub(r"^(?:\.\./)+", "", path)))))


def _normalized(written: str) -> str:
    return posixpath.normpath(written.replace("\\", "/"))


def _if_safe(path: str) -> str | None:
    """The path, unless it is absolute, has a variable or a wildcard, or could lead a call to another repository."""
    return path if _SAFE_PATH.fullmatch(path) and ".." not in path.split("/") else None
