"""The links in an issue that may lead to an input, a log or a script."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from urllib.parse import unquote, urlsplit

from bot.report import formats
from bot.report.model_hosts import is_a_folder, public_address
from bot.report.passages import Passage
from bot.report.prose import Claim, base_name, claim_about, claim_in, last_clause, words

URL = re.compile(r"""(?:https?|gs|hf|s3|wasbs?|abfss?)://[^\s<>"'`|\\)\]]{4,2000}""")
_LABEL = re.compile(r"\[([^\[\]\n]{0,200})\]\($")
_SAVED_AS = re.compile(r"(?:-[oO]|--output(?:-document)?)[ =]\"?([^\s\"]+\.\w+)")  # by wget or curl
_NO_INPUT = (*formats.SCRIPTS, *formats.MODELS, *formats.VALUES)
_FILES = (*formats.INPUTS, *formats.TEXTS, *formats.ARCHIVES, *formats.UNOPENED, *_NO_INPUT)
_SOURCE_CODE = re.compile(r"\.(?:cpp|cc|c|h|td|md|cmake|ya?ml|json|bazel|ipynb)$|CMakeLists")
_KAGGLE = "kaggle.com"
_FILE_SHARES = ("drive.google.", "sharepoint.com", "dropbox.com", _KAGGLE, "1drv.ms", "pastebin.")
_GIST = re.compile(r"/(?:[\w-]+/)?([0-9a-f]{20,32})(?:/|$)")


@dataclass(frozen=True)
class Link:
    """A link in an issue that may lead to a file, with what the words around it say."""

    url: str
    passage: Passage
    position: tuple[int, int]  # passage, line
    label: str = ""  # its text, or the name that wget or curl saves it under
    claim: Claim = Claim.NOTHING
    lead: str = ""  # the words that introduce it
    wanted: frozenset[str] = frozenset()  # the names of the files that the commands read

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def name(self) -> str:
        """The last part of its path."""
        return base_name(unquote(urlsplit(public_address(self.url) or self.url).path).rstrip("/"))

    @property
    def title(self) -> str:
        """What the reporter would call it."""
        if "." in self.label and "://" not in self.label and not self.is_a_folder:
            return self.label
        # The last part of a shared drive's address is an id, or a word such as "view".
        has_a_name = bool(self.gist) or ("." in self.name and not self.is_a_folder)
        return self.name if has_a_name else self.url.partition("?")[0]

    @property
    def is_a_folder(self) -> bool:
        """Whether it leads to a whole repository, bucket or folder on a model host."""
        return is_a_folder(self.url)

    @property
    def gist(self) -> str:
        """The id of the gist that it leads to. Empty for any other link."""
        found = _GIST.match(urlsplit(self.url).path) if self.host.startswith("gist.") else None
        return found[1] if found else ""

    @property
    def is_quoted(self) -> bool:
        return any(self.url in line for line in self.passage.quoted)

    @property
    def is_a_model_or_script(self) -> bool:
        """Whether it leads to what an input was made from, or to weights."""
        return self.name.endswith(_NO_INPUT) or self.is_a_folder or _KAGGLE in self.host

    @property
    def may_be_an_input(self) -> bool:
        """Whether, by its name and its words, it is no log, dump, script or source model. For a link that is dead."""
        file_name = "" if self.gist else self.name
        names = re.sub(r"[\W_]", " ", f"{self.label} {file_name}")
        if self.claim is Claim.WORKS or claim_in(names) is Claim.WORKS or words("a_log").search(names):
            return False
        if self.is_a_model_or_script:
            return self.claim is Claim.FAILS and words("too").search(self.lead) is not None
        nouns = [*words("a_log").finditer(self.lead), *words("an_input").finditer(self.lead)]
        return not nouns or max(nouns, key=re.Match.end).re is words("an_input")

    @property
    def anchor(self) -> str:
        return urlsplit(self.url).fragment


def find_links(passage: Passage, order: int) -> Iterator[Link]:
    """The passage's links to files. `order` is the passage's number in its issue."""
    if "://" not in passage.text:
        return
    lines = passage.text.split("\n")
    for number, line in enumerate(lines):
        for found in URL.finditer(line):
            link = Link(found[0].rstrip(".,;:!?*"), passage, (order, number))
            if _may_hold_a_file(link):
                before, after = line[max(0, found.start() - 400) : found.start()], line[found.end() : found.end() + 200]
                yield _in_context(link, lines[number - 1][-200:] if number else "", before, after)


def _in_context(link: Link, above: str, before: str, after: str) -> Link:
    """The link with its label and claim, from the line above and from its own line on both sides."""
    labelled = _LABEL.search(before)
    label, leading = (labelled[1], before[: labelled.start()]) if labelled else ("", before)
    if re.search(r"\b(?:wget|curl) ", before) and (saved := _SAVED_AS.search(before + after)):
        label = saved[1]
    if not re.search("[A-Za-z]", leading):
        leading = above + leading
    return replace(link, label=label, claim=claim_about(leading, after[1:]), lead=last_clause(URL.sub("", leading)))


def _may_hold_a_file(link: Link) -> bool:
    try:
        host, name = link.host, link.name
    except ValueError:
        return False
    is_a_script_in_a_repository = name.endswith(formats.SCRIPTS) and "/blob/" in link.url
    if link.is_a_folder:
        return True
    if _SOURCE_CODE.search(name) or (is_a_script_in_a_repository and not link.passage.by_reporter):
        return False
    is_attachment = host == "github.com" and re.search(r"/files/\d+/", link.url) is not None
    return bool(link.gist or is_attachment or name.endswith(_FILES) or any(share in host for share in _FILE_SHARES))
