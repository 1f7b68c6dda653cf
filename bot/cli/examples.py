"""Recognizes the issues in the project's examples/, the only ones that may run where no sandbox works."""

import hashlib
import json

from bot.issue.issue import Issue

# By content, since anyone can give a file the name or the path of an example.
DIGESTS = {
    "04417b8d35ee309b4c3532669c1e8efc6e5e3dcf8a91e18e5dd666f727d96f4d",  # convolution.md
    "60bc351ddfd7fe75293adb2a20d69d0a7102b81a21af55d7d9670ee5c617b7d7",  # scatter.md
    "5072a6d2a4c030d5e31e925b8344ba3be30b3bd68a1cbeb5094e32fd447496ae",  # sitofp.md
    "8dcb799dd08aafa39954cd4f70641e573dbd76ab0b993732243669c7431394c6",  # stream-cmd-dispatch.md
}


def digest_of(issue: Issue) -> str:
    return hashlib.sha256(json.dumps([issue.title, issue.body]).encode()).hexdigest()


def is_an_example(issue: Issue) -> bool:
    has_nothing_else = issue == Issue(issue.title, issue.body)
    return has_nothing_else and digest_of(issue) in DIGESTS
