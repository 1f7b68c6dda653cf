"""Issues saved as files: Markdown, plain text, JSON and JSON Lines."""

import json
import re
from pathlib import Path

from bot.errors import TriageError
from bot.report.issue import Comment, Issue, issue_from_json
from bot.report.text import decode, is_text
from bot.secrets import without_secrets

MAX_FILE_BYTES = 512 * 1024 * 1024

# How a thread saved as text, or copied from a browser, starts each person's words.
_SPEAKER = re.compile(
    r"""
    ^(?: \[ ([A-Za-z][\w-]{0,38}) \]
       | ([A-Za-z][\w-]{0,38}) [ ]commented[ ] (?: on[ ].{3,20} | .{1,20}[ ]ago )
    ) \s*$
    """,
    re.MULTILINE | re.VERBOSE,
)


def read_issues(path: Path) -> list[Issue]:
    """The issues in a file: several for JSON Lines, and otherwise one. Raises TriageError if it cannot be read."""
    suffix = path.suffix.lower()
    if suffix not in (".md", ".markdown", ".txt", ".json", ".jsonl"):
        raise TriageError(f"{path}: an issue is a .md, .txt, .json or .jsonl file, an issue's URL, or owner/repo#12")
    text = _text_of(path)
    if suffix == ".jsonl":
        lines = enumerate(re.split(r"\r\n?|\n", text), 1)
        return [_from_json(line, f"{path}, line {number}") for number, line in lines if line.strip()]
    if suffix == ".json":
        return [_from_json(text, str(path))]
    return [_from_text(text, is_thread=suffix == ".txt")]


def _text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1) if path.stat().st_size > MAX_FILE_BYTES else file.read()
    except OSError as error:
        raise TriageError(f"cannot read {path}: {error.strerror}") from None
    if len(content) > MAX_FILE_BYTES:
        raise TriageError(f"{path} is larger than the limit of {MAX_FILE_BYTES >> 20} MB")
    if not is_text(content):
        raise TriageError(f"{path} is not a text file")
    text = decode(content).rstrip("\x1a")
    if not text.strip():
        raise TriageError(f"{path} is empty")
    return text


def _from_json(text: str, where: str) -> Issue:
    try:
        return issue_from_json(json.loads(text, strict=False))
    except (ValueError, RecursionError) as error:
        raise TriageError(f"{where}: not valid JSON: {error}") from None
    except TriageError as error:
        raise TriageError(f"{where}: {error}") from None


def _from_text(text: str, is_thread: bool) -> Issue:
    text = without_secrets(text)
    title, _, body = re.sub(r"\r{0,2}\n|\r", "\n", text).replace("\0", "").lstrip().partition("\n")
    if title.startswith(("```", "~~~", "// ")):  # no title, then: the file starts with its code
        title, body = "", f"{title}\n{body}"
    title = re.sub(r"^#+\s", "", title).strip()
    # Splitting gives both groups of the pattern, of which one is the login, and then the post.
    preamble, *parts = _SPEAKER.split(body) if is_thread else [body]
    posts = [Comment(parts[i] or parts[i + 1], parts[i + 2]) for i in range(0, len(parts), 3)]
    if posts and not preamble.strip():
        return Issue(title, posts[0].body, posts[0].author, tuple(posts[1:]))
    return Issue(title, preamble, comments=tuple(posts))
