"""The report that `check` writes, under the headings of IREE's bug form, and the search for others like it."""

import io
import re
import shlex
import zipfile
from urllib.parse import urlencode

from bot.builds.build_names import in_words
from bot.check.comparing import Comparison
from bot.check.own_compiler import name_of
from bot.check.preparing import Shareable
from bot.comment import bisection_wording
from bot.comment.failure_wording import error_line, excerpt
from bot.comment.installing import install
from bot.comment.markdown import one_line, render
from bot.diagnosis.component import FRONT_ENDS
from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.phrases import backend_in
from bot.model.files import File
from bot.triage.workbench import Workbench

MAX_INLINE = 40_000  # bytes of IR; an issue may have 65,536 characters
MAX_LOG = 12_000
MAX_SEARCHED = 120  # characters; GitHub takes a query of 256

# A build from source prints where its files lie. Of those, only the part within IREE's tree is kept.
_PATH = re.compile(
    r"""
    (?: (?<![\w./]) (?:file://)? | (?<=-[IL]) )
    (?= /[^\s/] )
    (?: / [^\s/:"]++
        (?: (?: [ ] (?!-) [^\s/:"]++ ){1,5} (?<![('=])  # the rest of a folder's name with spaces in it,
            (?= / (?: iree | [^\s/:"]*? (?:/|\.\w) ) )   # if a path goes on from there, as it does not in "and/or"
        )?
        (?=/)
    )*+
    / [^\s/:'"()]*+
    """,
    re.VERBOSE,
)
_IN_IREE = re.compile(r".*/((?:compiler/(?:src|plugins)|third_party/(?:llvm-project|stablehlo|torch-mlir))/.*)")
# What differs between two people's errors.
_VARYING = re.compile(r"""["<%@(\[].*|(?<![\w.])\d.*|\b(?:name|text|file)\d.*""")


def report_text(shareable: Shareable, comparison: Comparison, bench: Workbench, attachment: str) -> str:
    """The report in Markdown. Its first line is the title. `attachment` names the archive for files that are large."""
    attempt, triage = shareable.attempt, shareable.triage
    assert attempt.failure
    is_own = attempt.build == comparison.own.release
    return render(
        "bug_report.md.j2",
        title=_title(attempt.failure, attempt.invocation.flags),
        attempt=attempt,
        crashes=attempt.failure.kind is Kind.CRASH,
        log=without_folders(excerpt(attempt.run.log)),
        max_log=MAX_LOG,
        files=files_of(shareable),
        withheld=shareable.anonymous.withheld,
        attachment=attachment if needs_an_attachment(shareable) else "",
        command=shlex.join(attempt.invocation.argv),
        install="" if is_own else install(attempt.build),
        version=name_of(bench.compilers.get(attempt.build)) if is_own else in_words(attempt.build.version),
        is_of_a_front_end=triage.component is not None and triage.component.name in FRONT_ENDS,
        triage=triage,
        findings=shareable,
        bisected=bisection_wording,
    )


def files_of(shareable: Shareable) -> list[File]:
    """The files that go with the report, the input first."""
    command, withheld = shareable.attempt.invocation, shareable.anonymous.withheld
    return [command.input, *(file for file in command.extras if file.name not in withheld)]


def needs_an_attachment(shareable: Shareable) -> bool:
    return sum(len(file.content) for file in files_of(shareable)) > MAX_INLINE


def attachment_of(shareable: Shareable) -> bytes:
    """The report's files as a zip, which is a kind that GitHub takes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files_of(shareable):
            archive.writestr(file.name, file.content)
    return content.getvalue()


def search_address(failure: Failure, repository: str) -> str:
    """The address at which the tracker lists open and closed issues with this error's words."""
    words = _VARYING.sub("", without_folders(failure.error)).strip(" :,'`")
    if not words and (failure.frames or failure.passes):
        words = failure.frames[0].short_name if failure.frames else str(failure.passes[0])
    phrases = [(words or failure.summary)[:MAX_SEARCHED], failure.operator]
    query = " ".join(("is:issue", *(f'"{phrase}"' for phrase in phrases if phrase)))
    return f"https://github.com/{repository}/issues?{urlencode({'q': query})}"


def without_folders(log: str) -> str:
    """A log with each absolute path cut to its file's name, or to its place in IREE's tree."""

    def shortened(path: re.Match[str]) -> str:
        in_iree = _IN_IREE.match(path[0])
        return in_iree[1] if in_iree else path[0].rpartition("/")[2]

    return _PATH.sub(shortened, log)


def _title(failure: Failure, flags: tuple[str, ...]) -> str:
    backend = backend_in(flags)
    headline = error_line(failure).removeprefix("error: ").partition("\n")[0]
    title = one_line(without_folders(headline), 150)
    return f"[{backend}] {title}" if backend else title
