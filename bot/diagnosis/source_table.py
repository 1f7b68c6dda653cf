"""What is known of each of IREE's source files. scripts/source_table.py derives it from a checkout.

Names and messages are kept as digests, which keeps the table small and IREE's text out of it.
"""

import base64
import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from bot.resources import read_table

MAX_PHRASE_WORDS = 24  # of a longer literal, only the start is kept

_WORD = re.compile(r"[A-Za-z0-9_]+")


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
