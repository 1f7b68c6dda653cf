"""What an issue says goes wrong: the compiler errors that it shows, the failures that it describes, and its topic."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto

from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.failure import Failure, Frame, Kind
from bot.diagnosis.phrases import any_of
from bot.diagnosis.signatures import built_in_signatures, find_signature
from bot.diagnosis.stack import is_frame
from bot.report.issue import Issue
from bot.report.passages import Passage
from bot.report.prose import MAX_PROSE, Clause, the_reporters, words

MAX_PROSE_LINES = 200  # that are searched for quotations, in one passage
_SHORTEST_FAILURE = len("Bus error")

# Programs that are built on MLIR too, and so fail in the compiler's words.
_TOOLS = r"""
      iree- (?: reduce | tblgen | import-\w{1,9} | dump-\w{1,12} | link | ir-tool | mlir-lsp-server )
    | (?:mlir|stablehlo|tf) - (?:opt|translate)
"""
_ANOTHER_TOOL = re.compile(rf"(?:{_TOOLS}) [ ] (?! .{{0,2000}} iree-(?:compile|opt)[ ] )", re.VERBOSE)
_ANOTHER_DUMP = re.compile(rf"Program[ ]arguments:[ ] \S{{0,300}}? (?:{_TOOLS}) [ ]", re.VERBOSE)
# A new command starts new output.
_COMMAND = re.compile(
    rf"""
    (?! .{{0,20}}Program[ ]arguments | [ ]iree-\w+[ ]\S*iree- )  # stack dumps and Python repeat the command
    (?: (?: \S{{0,200}}+[ ]\S{{0,200}} | \S{{0,400}} ) [ ]? [$#%>\u276f] [ ]?  # a prompt
      | [ !+]{{0,4}}                                                         # a notebook's or a script's mark
    )
    \S{{0,300}}? \b                                                          # the program's folder
    (?: (?P<compiles> iree-(?:compile|opt) ) | iree-(?:run|benchmark|check)-module | {_TOOLS} | python3? )
    (?:\.exe)? "? [ ]+ \S
    """,
    re.VERBOSE,
)
_QUOTES_LAST_WORDS = re.compile(
    r"""
    (?: [A-Za-z'\d.]{1,30} [,:]? [ ] ){2}  # two words
    [`"] (?: LLVM[ ]ERROR: | Cannot[ ]select: | Assertion[ ] | \w{4,12}\(\):[ ] | double[ ]free | UNREACHABLE )
    """,
    re.VERBOSE,
)
_BANNER = re.compile(r"Please report issues to|PLEASE submit a bug report")
_OTHER_PROGRAM = re.compile(r"(?P<compiles>)\$ \./\S+(?<!\.sh)(?: |$)")  # the empty group: it does not compile
_COMPILER_CRASH = any_of(
    "Cannot select: ",
    "mlir::",
    "llvm::",
    "libIREECompiler",
    "IREECompiler",
    "/mlir/",
    "/llvm/",
    "iree-(?:compile|opt)",
    "crash backtrace",
    "LLVM ERROR",
)
_RUNTIME_CRASH = any_of(
    r"\biree_(?:hal|vm|task|runtime|tooling)_\w+",
    "iree-(?:run|benchmark|check)-module",
    "runtime/src/",
    "_runtime",
    "EXEC @",
)

_NAMES_A_FUNCTION = re.compile(
    r"""
    \b (?:in|at|inside) [ ] `?
    ( (?: [A-Za-z_]\w{0,80} :: ){1,6} \w{1,80}  # qualified
    | [a-z]+ (?:[A-Z][a-z\d]+){2,8}             # in camel case
    )
    """,
    re.VERBOSE,
)
_NOT_BUGS = ("enhancement", "documentation", "support")  # IREE's labels


@dataclass(frozen=True)
class PastedFailure:
    """A failure of the compiler that a passage shows."""

    failure: Failure
    passage: Passage
    position: tuple[int, int]  # passage, line
    is_certain: bool  # surely the compiler's own output, and not a mention or another program's
    is_in_a_sentence: bool = False


class _Origin(Enum):
    """Whose output a failure is."""

    COMPILER = auto()
    UNSURE = auto()
    OTHER = auto()


class Topic(StrEnum):
    """What an issue is about. Each value completes "the issue is about"."""

    COMPILE_FAILURE = "a compile failure"
    COMPILER_HANG = "a compiler that hangs"
    UNCLEAR = "something that may not be a compile failure"
    REQUEST = "a request or a question"
    TRACKING = "the tracking of other work"
    BUILD = "building or installing IREE"
    RUNTIME = "a fault at run time"
    NUMERICS = "wrong results"
    SPEED = "speed"

    @property
    def may_be_compile_failure(self) -> bool:
        return self in (Topic.COMPILE_FAILURE, Topic.COMPILER_HANG, Topic.UNCLEAR)


_OTHER_TOPICS = (Topic.NUMERICS, Topic.RUNTIME, Topic.BUILD, Topic.SPEED)


def find_failures(passage: Passage, order: int) -> Iterator[PastedFailure]:
    """One failure at most for each command or crash in the passage. `order` is the passage's number in its issue."""
    if len(passage.text) < _SHORTEST_FAILURE:
        return
    lines = passage.text.split("\n")
    commands = {number: found for number, line in enumerate(lines) if (found := _command_in(line))}
    # What a sentence quotes need not belong to the log below it.
    sentences = set() if passage.is_code else set(_sentences_with_last_words(lines))
    around_sentences = {edge for number in sentences for edge in (number, number + 1) if edge < len(lines)}
    starts = sorted({0, *commands, *_ends_of_traces(lines), *around_sentences})
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        command = commands.get(start)
        first = start + 1 if command else start
        # A command is not part of its output, unless the error follows on the same line.
        text = "\n".join(lines[start if "error:" in lines[start] else first : end])
        failure = read_failure(text) if len(text) >= _SHORTEST_FAILURE else None
        if failure is None or (command and _ANOTHER_TOOL.search(lines[start])) or _ANOTHER_DUMP.search(text):
            continue
        if failure.kind is Kind.CRASH:
            origin = _origin_of_crash(failure, text, passage, command)
        else:
            origin = _origin_of_error(failure, passage, command)
        if origin is not _Origin.OTHER:
            is_in_a_sentence = passage.is_in_a_sentence or start in sentences
            yield PastedFailure(failure, passage, (order, first), origin is _Origin.COMPILER, is_in_a_sentence)


def as_reported(pasted: Sequence[PastedFailure]) -> list[Failure]:
    """The failures of some logs. Beside a stack, a message that a sentence quotes counts as described, and comes last.

    A memory fault dies with other last words from run to run. An error about an operation is a bug of its own.
    """
    has_a_stack = any(one.failure.frames and not one.is_in_a_sentence for one in pasted)
    in_passing = [one for one in pasted if has_a_stack and one.is_in_a_sentence and not one.failure.operation]
    shown = [one.failure for one in pasted if one not in in_passing]
    return shown + [replace(one.failure, is_described=True) for one in in_passing]


def quoted_in(title: str) -> Failure | None:
    """The error that a title quotes, if it names an operation."""
    failure = read_failure(title)
    if failure and failure.error and failure.operation:
        return replace(failure, quoted=True)
    return None


def _ends_of_traces(lines: Sequence[str]) -> Iterator[int]:
    """Where one crash ends and the output of the next begins, in a log that shows no commands."""
    end = 0
    for number, line in enumerate(lines):
        if end and _BANNER.match(line):
            yield end
            end = 0
        elif "#" in line[:8] and is_frame(line[:400]):
            end = number + 1


def _sentences_with_last_words(lines: Sequence[str]) -> Iterator[int]:
    """The numbers of the lines in which words lead up to a crash's message in quotation marks."""
    may_quote = ((number, line) for number, line in enumerate(lines[:MAX_PROSE_LINES]) if "`" in line or '"' in line)
    return (number for number, line in may_quote if _QUOTES_LAST_WORDS.search(line, 0, 2000))


def _command_in(line: str) -> re.Match[str] | None:
    if "iree-" in line or "python" in line:
        return _COMMAND.match(line)
    return _OTHER_PROGRAM.match(line) if "$ ./" in line else None


def _origin_of_crash(failure: Failure, text: str, passage: Passage, command: re.Match[str] | None) -> _Origin:
    follows_a_compile = bool(command and command["compiles"])
    if failure.file or any("mlir::" in frame.function for frame in failure.frames):
        return _Origin.COMPILER
    if _RUNTIME_CRASH.search(text) and "crash backtrace" not in text:
        return _Origin.OTHER
    if not passage.is_code and not failure.error and "Stack dump" not in text and not follows_a_compile:
        return _Origin.OTHER  # only a word in a sentence
    if follows_a_compile or _COMPILER_CRASH.search(text) or find_signature(failure, built_in_signatures()):
        return _Origin.COMPILER
    return _Origin.UNSURE


def _origin_of_error(failure: Failure, passage: Passage, command: re.Match[str] | None) -> _Origin:
    if failure.quoted:
        return _Origin.COMPILER if passage.is_code else _Origin.UNSURE
    if failure.error.startswith("CHECK"):  # FileCheck words its errors as MLIR does
        return _Origin.OTHER
    has_mlirs_form = failure.file or failure.operation or failure.wrappers or failure.source_line
    is_known = failure.is_about_the_command or find_signature(failure, built_in_signatures())
    if has_mlirs_form or is_known:
        return _Origin.COMPILER
    if command:
        return _Origin.COMPILER if command["compiles"] else _Origin.OTHER
    # Prose has sentences such as "error: see below".
    return _Origin.UNSURE if passage.is_code else _Origin.OTHER


def read_topic(
    issue: Issue,
    passages: Sequence[Passage],
    clauses: Sequence[Clause],
    failures: Sequence[PastedFailure],
    has_ir: bool = False,
) -> Topic:
    """What the reporter's own text is about.

    This decides only whether the bot speaks when no build is seen to fail. It keeps nothing from being run.
    """
    passages = [passage for passage in passages if passage.by_reporter]
    clauses = [clause for clause in clauses if clause.passage.by_reporter]
    title = " ".join(clause.wording for clause in clauses if clause.is_in_the_title)
    certain = [pasted for pasted in failures if pasted.is_certain]
    if any(words("feature_form").match(passage.heading or passage.text[:100]) for passage in passages):
        return Topic.REQUEST
    if _is_tracking(title, clauses, certain):
        return Topic.TRACKING

    compile_fails = [clause for clause in clauses if clause.asserts("compile_fails")]
    named = _named_topic(title, issue.labels, compile_fails)
    runs_nothing_else = _only_compiles(passages)
    only_compiles = runs_nothing_else and not clauses_about_runtime_faults(clauses)
    shows_an_error = any(pasted.failure.error for pasted in certain)
    if not shows_an_error and _hangs(clauses, named, bool(compile_fails) or only_compiles):
        return Topic.COMPILER_HANG
    if any(pasted.passage.by_reporter and not _is_overcome(pasted, named) for pasted in certain):
        return Topic.COMPILE_FAILURE
    if other := other_fault(passages):
        # The compiler evaluates constants with the runtime, and passes on its errors.
        is_the_compilers = other is Topic.RUNTIME and compile_fails and not named and runs_nothing_else
        return Topic.COMPILE_FAILURE if is_the_compilers else other
    # An error in a sentence, or in someone else's comment, counts now that no other program's output says otherwise.
    if any(pasted.failure.operation and not _is_overcome(pasted, named) for pasted in failures):
        return Topic.COMPILE_FAILURE
    if named:
        return named

    has_a_log = any(pasted.passage.by_reporter and pasted.passage.is_code for pasted in failures)
    ends_badly = only_compiles and (has_a_log or words("ends_badly").search(title))
    if (
        compile_fails
        or ends_badly
        or quoted_in(issue.title[:1000])
        or _nothing_else_can_fail(passages, clauses, has_ir)
    ):
        return Topic.COMPILE_FAILURE
    return Topic.UNCLEAR


def other_fault(passages: Sequence[Passage]) -> Topic | None:
    """What other programs than the compiler are seen to complain of."""
    text = "\n".join(_ends(passage.text) for passage in passages if passage.by_reporter)[: 5 * MAX_PROSE]
    return next((topic for topic in _OTHER_TOPICS if words(f"{topic.name.lower()}_output").search(text)), None)


def described_failures(clauses: Sequence[Clause], shown: Sequence[Failure]) -> list[Failure]:
    """The compiler's crash and hang, where the reporter describes one in words and no log shows it."""
    described = []
    if _clauses_about_hangs(clauses, shows_an_error=any(failure.error for failure in shown)):
        described.append(Failure(Kind.HANG, "", is_described=True))
    crashes = clauses_about_crashes(clauses)
    if shown:
        crashes = list(filter(_is_of_a_further_crash, crashes))
    if crashes and not any(failure.kind is Kind.CRASH for failure in shown):
        named = [Frame(found[1]) for clause in crashes if (found := _NAMES_A_FUNCTION.search(clause.text))]
        described.append(Failure(Kind.CRASH, "", frames=tuple(named[:1]), quoted=True, is_described=True))
    return described


def clauses_about_crashes(clauses: Sequence[Clause]) -> list[Clause]:
    """The reporter's clauses that say that the compiler crashes."""
    return [clause for clause in _of_compiling(clauses) if clause.asserts("a_signal") or clause.asserts("a_crash")]


def clauses_about_wrong_results(clauses: Sequence[Clause]) -> list[Clause]:
    return [clause for clause in the_reporters(clauses) if clause.asserts("wrong_result")]


def clauses_about_runtime_faults(clauses: Sequence[Clause]) -> list[Clause]:
    return [clause for clause in the_reporters(clauses) if _is_about_running(clause) and clause.asserts("goes_wrong")]


def _clauses_about_hangs(clauses: Sequence[Clause], shows_an_error: bool) -> list[Clause]:
    # Beside an error or a crash, a vague word such as "timed out" is about that.
    is_open = not shows_an_error and not clauses_about_crashes(clauses)
    return [
        clause
        for clause in _of_compiling(clauses)
        if clause.asserts("a_hang") or (is_open and clause.asserts("compiler_stalls"))
    ]


def _is_of_a_further_crash(clause: Clause) -> bool:
    """People call any failure a crash, so beside a log it takes a signal or an "also" to make a second failure."""
    return not clause.introduces and (clause.asserts("a_signal") or words("too").search(clause.wording) is not None)


def _is_tracking(title: str, clauses: Sequence[Clause], failures: Sequence[PastedFailure]) -> bool:
    if words("tracking_title").search(title):
        return True
    open_tasks = [clause for clause in clauses if words("open_task").match(clause.text)]
    return len(open_tasks) > 2 and not any(pasted.passage.is_code for pasted in failures)


def _of_compiling(clauses: Sequence[Clause]) -> Iterator[Clause]:
    return (clause for clause in the_reporters(clauses) if not _is_about_running(clause))


def _is_about_running(clause: Clause) -> bool:
    return clause.uses("running") and not clause.uses("compiler_fails")


def _nothing_else_can_fail(passages: Sequence[Passage], clauses: Sequence[Clause], has_ir: bool) -> bool:
    """Whether an error or a crash is described, in an issue that gives work to the compiler alone."""
    if any(clause.uses(other) for clause in clauses for other in ("running", "numerics_title", "speed_title")):
        return False
    only_compiles = _only_compiles(passages)
    about_the_issue = (
        clause for clause in clauses if clause.is_in_the_title or (only_compiles and not clause.is_in_a_comment)
    )
    is_run = any(words("runtime_tool").search(_ends(passage.text)) for passage in passages)
    return (only_compiles or has_ir) and not is_run and any(clause.asserts("an_error") for clause in about_the_issue)


def _hangs(clauses: Sequence[Clause], named: Topic | None, is_of_compiling: bool) -> bool:
    """Whether a hang is described, and is the compiler's."""
    hangs = _clauses_about_hangs(clauses, shows_an_error=False)
    names_the_compiler = any(words("compiler").search(clause.wording) for clause in hangs)
    return bool(hangs) and named is not Topic.RUNTIME and (names_the_compiler or (is_of_compiling and not named))


def _only_compiles(passages: Sequence[Passage]) -> bool:
    """Whether the compiler is the only program that the reporter runs."""
    text = "\n".join(_ends(passage.text) for passage in passages)
    return ("iree-compile " in text or "iree-opt " in text) and not words("runtime_tool").search(text)


def _ends(text: str) -> str:
    return text if len(text) <= MAX_PROSE else text[: MAX_PROSE // 2] + text[-MAX_PROSE // 2 :]


def _is_overcome(pasted: PastedFailure, named: Topic | None) -> bool:
    """Whether an error is only history, in a report whose title is about what came after."""
    around = f"{pasted.passage.before[-150:]} {pasted.passage.after[:150]}"
    return named in (Topic.NUMERICS, Topic.RUNTIME, Topic.SPEED) and words("overcome").search(around) is not None


def _named_topic(title: str, labels: Sequence[str], compile_fails: Sequence[Clause]) -> Topic | None:
    """The topic other than compiling that the title or a label names, unless the title blames the compiler."""
    if any(clause.is_in_the_title and clause.asserts("compiler_fails") for clause in compile_fails):
        return None
    for topic in (*_OTHER_TOPICS, Topic.REQUEST):
        if words(f"{topic.name.lower()}_title").search(title):
            return topic
    return Topic.REQUEST if any(label.startswith(_NOT_BUGS) for label in labels) else None
