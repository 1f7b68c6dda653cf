"""Everything that an issue says, each thing with the place where it says it."""

import hashlib
import re
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice
from operator import attrgetter
from typing import Generic, TypeVar

from bot.diagnosis.compiler_log import named_operation
from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.phrases import backend_in
from bot.note import Note, note
from bot.report.compile_commands import CompileCommand, find_commands, find_loose_flags, find_python_calls
from bot.report.issue import BOT_MARKER, Aspect, Comment, Issue, Material, correction_of
from bot.report.links import Link, find_links
from bot.report.passages import MAX_OF_A_KIND, Passage, read_passages
from bot.report.printed_ir import PrintedIr, find_printed
from bot.report.prose import Claim, Clause, read_clauses, the_reporters, words
from bot.report.python_scripts import PythonScript, find_scripts
from bot.report.reported_failures import (
    PastedFailure,
    Topic,
    as_reported,
    clauses_about_crashes,
    clauses_about_wrong_results,
    described_failures,
    find_failures,
    other_fault,
    quoted_in,
    read_topic,
)
from bot.report.run_report import Running
from bot.report.shell_expansion import MAX_LINE, MAX_WORDS
from bot.report.shell_state import MAX_STATEMENTS, ShellState
from bot.report.snippets import Snippet, commented_out, find_snippets, patched, with_aliases
from bot.report.text import tidy
from bot.report.variations import MAX_LOOSE_FLAGS, Variation, settings_in_scripts, variations_in
from bot.report.versions import COMMIT, Host, Versions, read_host, read_versions

PLACE = "the correction"  # the place of what a correction gives
MAX_REPEATS = 400  # of things that were kept, past the limit of their kind
MAX_IN_A_CORRECTION = 4
_ORDER = -1  # before every passage of the issue

MAX_TEXT = 16 * 1024 * 1024  # characters in an issue with its comments
MAX_CLAUSES = 3000
MAX_IN_CLAUSES = 300_000  # characters

Found = TypeVar("Found", Snippet, CompileCommand, Link, PastedFailure)
Item = TypeVar("Item")


@dataclass(frozen=True)
class _Limited(Generic[Item]):
    """As many things of a kind as the limit allows, and the first that it left out."""

    kept: list[Item]
    first_left_out: Item | None = None


@dataclass(frozen=True)
class Report:
    """What an issue says, read from its text alone. Each property is read when it is first asked for.

    Where a person has corrected the input, the command or the version, the correction takes the text's place.
    """

    issue: Issue
    passages: tuple[Passage, ...]
    commands_as_run: tuple[CompileCommand, ...] = ()  # once scripts were run: the written ones, and their calls

    def including(self, passages: Sequence[Passage]) -> "Report":
        """This report with the text of linked logs and scripts."""
        return Report(self.issue, (*self.passages, *passages)) if passages else self

    @cached_property
    def without_strangers(self) -> "Report":
        """What the reporter and the maintainers wrote. Every passage keeps its number."""
        passages = (passage if passage.is_trusted else replace(passage, text="") for passage in self.passages)
        commands = (command for command in self.commands_as_run if command.passage.is_trusted)
        return Report(self.issue, tuple(passages), tuple(commands))

    @cached_property
    def cut_off(self) -> list[Note]:
        """What the reporter or a maintainer wrote that a limit kept from being read."""
        left_out = {
            "pieces of IR": None if self.correction(Aspect.INPUT) else self._posted_snippets.first_left_out,
            "commands": None if self.correction(Aspect.COMMAND) else self._written_commands.first_left_out,
            "links": None if self.correction(Aspect.INPUT) else self._links.first_left_out,
            "errors": self._pasted.first_left_out,
        }
        places = {f"{MAX_OF_A_KIND} {kind}": item.passage.place for kind, item in left_out.items() if item}
        if variation := self._variations.first_left_out:
            places[f"{MAX_OF_A_KIND} flags and back ends in sentences"] = variation.clause.passage.place
        if clause := self._clauses.first_left_out:
            places[f"{MAX_CLAUSES:,} clauses or {MAX_IN_CLAUSES:,} characters of prose"] = clause.passage.place
        for passage, flags in self.loose_flags:
            if passage.is_code and not passage.file and len(" ".join(flags)) > MAX_LOOSE_FLAGS:
                places[f"{MAX_LOOSE_FLAGS:,} characters of flags outside a command"] = passage.place
        for command in self.commands:
            if command.is_cut and command.passage.is_trusted:
                places[f"{MAX_WORDS} words or {MAX_LINE:,} characters in a command"] = command.passage.place
        if (stopped_in := self._shell.stopped_in) and stopped_in.is_trusted and not self.correction(Aspect.COMMAND):
            places[f"{MAX_STATEMENTS:,} lines of shell script"] = stopped_in.place
        return [note(f"Part of {place} was not read: the limit is {limit}.") for limit, place in places.items()]

    def correction(self, aspect: Aspect) -> str:
        """The value that a person has set for an aspect. Empty where there is none."""
        found = correction_of(aspect, self.issue.corrections)
        return found.value if found else ""

    @cached_property
    def snippets(self) -> list[Snippet]:
        """The IR in the posts and linked logs, with what diffs make of it and what is commented out in it."""
        return [
            replace(snippet, name="", is_dump=True) if self.is_printed(snippet.position) else snippet
            for snippet in self._snippets
        ]

    @cached_property
    def printed(self) -> list[PrintedIr]:
        """The IR that the issue shows as the output of a command."""
        return list(find_printed(self._snippets, self.commands, self._title.text))

    def is_printed(self, position: tuple[int, int]) -> bool:
        """Whether the IR that starts there is the output of a command."""
        return any(printed.snippet.position == position for printed in self.printed)

    @cached_property
    def _snippets(self) -> list[Snippet]:
        if input := self.correction(Aspect.INPUT):
            linked = (find_snippets(passage, order) for order, passage in self._numbered if passage.place == PLACE)
            return _first(chain(snippets_in(input), *linked))
        in_files = (find_snippets(passage, order) for order, passage in self._numbered if passage.file)
        found = self._posted_snippets.kept + _first(chain.from_iterable(in_files))
        found += self._found(lambda passage, order: patched(found, passage, order), attrgetter("text")).kept
        trusted_first = sorted(found, key=lambda snippet: not snippet.passage.is_trusted)
        found += _first(hidden for snippet in trusted_first for hidden in commented_out(snippet))
        return [with_aliases(snippet, self.passages) for snippet in found]

    @cached_property
    def _posted_snippets(self) -> _Limited[Snippet]:
        return self._found(
            lambda passage, order: () if passage.file else find_snippets(passage, order),
            lambda snippet: snippet.is_dump or snippet.text,
        )

    @cached_property
    def scripts(self) -> list[PythonScript]:
        """The Python scripts that make IR. A corrected input leaves only one that the correction links to."""
        scripts = find_scripts(self.passages)
        if self.correction(Aspect.INPUT):
            return [script for script in scripts if script.passage.place == PLACE]
        return scripts

    @cached_property
    def commands(self) -> list[CompileCommand]:
        """The compiler's commands, in the issue's order."""
        written = list(self.commands_as_run) or self._written_commands.kept
        if corrected := commands_in(self.correction(Aspect.COMMAND)):
            return corrected + [command for command in written if command.tool == "iree-import-onnx"]
        # A command that is written in the input is also that of an input which takes its place.
        return [replace(command, is_in_ir=False) for command in written] if self.correction(Aspect.INPUT) else written

    @cached_property
    def _written_commands(self) -> _Limited[CompileCommand]:
        state = self._shell
        return self._found(
            lambda passage, order: chain(find_commands(passage, order, state), find_python_calls(passage, order)),
            attrgetter("tool", "flags", "input_name"),
        )

    @cached_property
    def _shell(self) -> ShellState:
        """What the search for `_written_commands` has learned."""
        return ShellState()

    @cached_property
    def loose_flags(self) -> list[tuple[Passage, tuple[str, ...]]]:
        """The reporter's flags that stand outside any command, by passage."""
        if commands_in(self.correction(Aspect.COMMAND)):
            return []
        own = (passage for passage in self.passages if passage.by_reporter)
        return _first((passage, flags) for passage in own if (flags := find_loose_flags(passage, self.commands)))

    @property
    def flags(self) -> tuple[str, ...]:
        """The reporter's flags, as far as the text alone tells."""
        for command in self.commands:
            if command.flags and command.passage.by_reporter and command.claim is not Claim.WORKS:
                return command.flags
        return next((flags for _, flags in self.loose_flags), ())

    @cached_property
    def links(self) -> list[Link]:
        return links_in(self.correction(Aspect.INPUT)) + self._links.kept

    @cached_property
    def _links(self) -> _Limited[Link]:
        return self._found(lambda passage, order: () if passage.file else find_links(passage, order), attrgetter("url"))

    @property
    def pasted(self) -> list[PastedFailure]:
        """The failures that anyone's text shows."""
        return self._pasted.kept

    @cached_property
    def _pasted(self) -> _Limited[PastedFailure]:
        return self._found(find_failures, attrgetter("failure.summary"))

    @cached_property
    def failures(self) -> list[Failure]:
        """What is reported to go wrong, from the best source that says, the main failure first."""
        shown = self._shown_failures
        if not self.topic.may_be_compile_failure:
            return shown
        described = described_failures(self.clauses, [] if self.failures_are_borrowed else shown)
        if any(failure.kind is Kind.HANG for failure in described) and not clauses_about_crashes(self.clauses):
            # A stack without a message is where the hang was interrupted.
            shown = [failure for failure in shown if failure.error or failure.kind is not Kind.CRASH]
        return shown + described

    @cached_property
    def failures_are_borrowed(self) -> bool:
        """Whether the reporter shows no failure, so that those shown are other people's."""
        whose = {pasted.passage.by_reporter for pasted in self.pasted if pasted.is_certain}
        return whose == {False}

    @property
    def _shown_failures(self) -> list[Failure]:
        """The reporter's logs, or else those of others, or else errors that the title and sentences quote."""
        certain = [pasted for pasted in self.pasted if pasted.is_certain]
        own = as_reported([pasted for pasted in certain if pasted.passage.by_reporter])
        mentioned = [pasted.failure for pasted in self.pasted if not pasted.is_certain and pasted.passage.by_reporter]
        in_the_title = list(filter(None, [quoted_in(self._title.text)]))
        quoted = in_the_title + mentioned
        if own:
            # A sentence may quote a further error, about an operation that no log names.
            named = {named_operation(error) for failure in own for error in (failure.error, *failure.later_errors)}
            failures = own + [failure for failure in quoted if failure.operation and failure.operation not in named]
        else:
            failures = as_reported(certain) or quoted
        # A bare "Segmentation fault" or a wrapper adds nothing to a failure of its kind that is shown in full.
        specific = [failure for failure in failures if not failure.is_vague] or in_the_title
        kinds = {failure.kind for failure in specific}
        return specific + [failure for failure in failures if failure.is_vague and failure.kind not in kinds]

    @property
    def clauses(self) -> list[Clause]:
        return self._clauses.kept

    @cached_property
    def _clauses(self) -> _Limited[Clause]:
        kept: list[Clause] = []
        size = 0
        for clause in read_clauses(self._title, self.passages):
            size += len(clause.text)
            if len(kept) == MAX_CLAUSES or size > MAX_IN_CLAUSES:
                return _Limited(kept, clause)
            kept.append(clause)
        return _Limited(kept)

    @property
    def variations(self) -> list[Variation]:
        """The flags, back ends and chips that sentences and CI scripts name."""
        return self._variations.kept

    @cached_property
    def _variations(self) -> _Limited[Variation]:
        clauses = (*self.clauses, *settings_in_scripts(self.passages, self.loose_flags))
        found = (variation for clause in clauses for variation in variations_in(clause))
        return _limited(found, attrgetter("name", "is_removal"))

    @property
    def failure(self) -> Failure | None:
        """The main failure, with the command's back end where its own text names none."""
        if not self.failures:
            return None
        main = self.failures[0]
        return replace(main, backend=main.backend or backend_in(self.flags))

    @cached_property
    def topic(self) -> Topic:
        """What the issue is about. An explicit command makes it a compile failure, whatever the prose says."""
        topic = read_topic(self.issue, self.passages, self.clauses, self.pasted, bool(self.snippets))
        insists = topic is not Topic.COMPILER_HANG and any(command.is_explicit for command in self.commands)
        return Topic.COMPILE_FAILURE if insists else topic

    @cached_property
    def running(self) -> Running:
        return Running(self.passages, self.clauses, self.topic)

    @cached_property
    def reports_wrong_results(self) -> bool:
        """Whether wrong results are what the issue is about, and not a remark in a request or beside a failure."""
        if self.topic not in (Topic.NUMERICS, Topic.RUNTIME, Topic.UNCLEAR) or not self.running.has_wrong_results:
            return False
        compile_fails = [clause for clause in the_reporters(self.clauses) if clause.asserts("compile_fails")]
        if clauses_about_wrong_results(self.clauses) or other_fault(self.passages) is Topic.NUMERICS:
            return not any(clause.is_in_the_title for clause in compile_fails)
        return not compile_fails and not words("request_title").search(self._title.text)

    @cached_property
    def versions(self) -> Versions:
        opened = self.issue.created_at.strftime("%Y%m%d") if self.issue.created_at else ""
        is_about_running = self.topic in (Topic.NUMERICS, Topic.RUNTIME)
        written = read_versions((*self.passages, self._title), opened, is_about_running)
        if not (version := self.correction(Aspect.VERSION)):
            return written
        corrected = version_in(version)
        return replace(corrected, good="" if written.good == corrected.reported else written.good)

    @cached_property
    def host(self) -> Host:
        return read_host(self.passages)

    @cached_property
    def _title(self) -> Passage:
        return Passage(tidy(self.issue.title[:1000]), False, "the title")

    @property
    def _numbered(self) -> Iterator[tuple[int, Passage]]:
        return enumerate(self.passages)

    def _found(
        self, find: Callable[[Passage, int], Iterable[Found]], identity: Callable[[Found], Hashable]
    ) -> _Limited[Found]:
        """What `find` gives, in the issue's order. Strangers have a limit of their own, so they crowd nothing out."""
        trusted = (find(passage, order) for order, passage in self._numbered if passage.is_trusted)
        others = (find(passage, order) for order, passage in self._numbered if not passage.is_trusted)
        found = _limited(chain.from_iterable(trusted), identity)
        together = found.kept + _first(chain.from_iterable(others))
        return replace(found, kept=sorted(together, key=lambda item: item.position[0]))


def read_report(issue: Issue) -> Report:
    """The report of an issue. Only MAX_TEXT characters are read, the reporter's and the maintainers' first."""
    passages = read_passages(issue.body[:MAX_TEXT], "the issue", by_reporter=True)
    room_for_trusted, room_for_strangers = MAX_TEXT - len(issue.body), _room_for_strangers(issue)
    for number, comment in enumerate(issue.comments, 1):
        if _is_trusted(comment, issue):
            room_for_trusted -= len(comment.body)
            fits = room_for_trusted >= 0
        else:
            room_for_strangers -= len(comment.body)
            fits = room_for_strangers >= 0
        if fits and not comment.from_bot and not comment.body.lstrip().startswith(BOT_MARKER):
            # The flags of a /retest or /try are for that one run.
            body = "\n".join(line for line in comment.body.split("\n") if not line.startswith(("/retest", "/try")))
            passages += read_passages(body, f"comment {number}", comment.author == issue.author, comment.from_member)
    return Report(issue, tuple(passages))


def is_too_long(issue: Issue) -> bool:
    """Whether the reporter's and the maintainers' text alone passes the limit."""
    return _room_for_strangers(issue) < 0


def material_in(report: Report) -> Material:
    """Digests of the report's inputs and commands.

    They come from the text alone, so that a download which fails is not taken for a change.
    """
    snippets = [snippet.text for snippet in report.snippets if snippet.passage.is_trusted]
    scripts = [script.text for script in report.scripts if script.passage.is_trusted and script.uses_a_front_end]
    links = [link.url for link in report.links if link.passage.is_trusted]
    compiles = [(command.tool, *command.flags) for command in report.commands if command.passage.is_trusted]
    runs = [(command.tool, *command.flags) for command in report.running.commands]
    return Material(_digests([*snippets, *scripts, *links]), _digests(" ".join(words) for words in (*compiles, *runs)))


def commands_in(value: str) -> list[CompileCommand]:
    """The commands in a correction's value. Flags alone are those of iree-compile."""
    passage = _correction_passage(value)
    if passage.text.lstrip().startswith("-"):
        passage = replace(passage, text=f"iree-compile {passage.text.lstrip()}")
    found = islice(find_commands(passage, _ORDER, ShellState()), MAX_IN_A_CORRECTION)
    return [replace(command, claim=Claim.NOTHING, is_in_ir=False, is_explicit=False) for command in found]


def links_in(value: str) -> list[Link]:
    """The links in a correction's value."""
    found = islice(find_links(_correction_passage(value), _ORDER), MAX_IN_A_CORRECTION)
    return [replace(link, claim=Claim.NOTHING) for link in found]


def snippets_in(value: str) -> list[Snippet]:
    """The IR in a correction's value."""
    return list(islice(find_snippets(_correction_passage(value), _ORDER), MAX_IN_A_CORRECTION))


def version_in(value: str) -> Versions:
    """The version in a correction's value: a number or a hash, alone or in what `--version` prints."""
    found = read_versions([Passage(tidy(value), False, PLACE, heading="version")])
    commit = found.commit or (value if re.fullmatch(COMMIT, value) else "")
    return Versions(found.reported, commit)


def _correction_passage(value: str) -> Passage:
    return Passage(tidy(value), True, PLACE)


def _room_for_strangers(issue: Issue) -> int:
    trusted = (comment.body for comment in issue.comments if _is_trusted(comment, issue))
    return MAX_TEXT - len(issue.body) - sum(map(len, trusted))


def _is_trusted(comment: Comment, issue: Issue) -> bool:
    return comment.author == issue.author or comment.from_member


def _digests(texts: Iterable[str]) -> tuple[str, ...]:
    """A short hash of each text. Spacing is ignored, since a reply that quotes an input may change it."""
    squeezed = ("".join(text.split()).encode(errors="replace") for text in texts)
    return tuple(sorted({hashlib.blake2b(text, digest_size=6).hexdigest() for text in squeezed}))


def _limited(found: Iterable[Item], identity: Callable[[Item], Hashable]) -> _Limited[Item]:
    """The first of what was found. A mere repeat of one of those, as in a log, does not count as left out."""
    found = iter(found)
    kept = _first(found)
    known = set(map(identity, kept)) if len(kept) == MAX_OF_A_KIND else set()
    for count, item in enumerate(found):
        if count == MAX_REPEATS or identity(item) not in known:
            return _Limited(kept, item)
    return _Limited(kept)


def _first(found: Iterable[Item]) -> list[Item]:
    return list(islice(found, MAX_OF_A_KIND))
