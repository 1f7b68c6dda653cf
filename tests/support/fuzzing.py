"""The project's parsers, each with inputs to mutate. A parser may refuse an input in its own way, and in no other."""

import base64
import bz2
import gzip
import io
import json
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, cached_property

from bot.builds.flag_translation import respell_passes, translate
from bot.builds.flags import screen
from bot.diagnosis.compiler_log import read_failure
from bot.diagnosis.fingerprint import element_types, fingerprint
from bot.diagnosis.signatures import built_in_signatures, find_signature
from bot.followups.findings import Bisection, Findings, Measurement
from bot.github.commands import UsageError
from bot.github.commands.retest import parse_request
from bot.github.slash import MAX_LINE, find_commands, split_command
from bot.github.state import IssueState
from bot.github.state_store import read_memo, with_memo, without_memo
from bot.github.thread import Thread, reply_marker
from bot.model.attempt import Outcome
from bot.model.build import Release
from bot.model.files import File
from bot.model.record import IssueRecord
from bot.model.status import Status
from bot.report import compile_commands as commands
from bot.report.compile_commands import find_python_calls, read_arguments
from bot.report.issue import BOT_MARKER, Comment, Issue
from bot.report.passages import Passage
from bot.report.report import Report, read_report
from bot.report.text import decode
from bot.triage.materials.archives import NoFile, Unpacker
from tests.support.cases import CASES
from tests.support.mutation import mutate

_PARTS = [name for name, part in vars(Report).items() if isinstance(part, property | cached_property)]
_OFFERED = dict.fromkeys(("iree-hal-target-device", "iree-input-type", "iree-vulkan-target"), True)


@dataclass(frozen=True)
class Parser:
    read: Callable[[bytes], object]
    seeds: Callable[[], list[bytes]]


def mutant(parser, rng):
    return mutate(rng.choice(parser.seeds()), parser.seeds(), rng)


def read_whole(issue):
    """The report, with every part of it read."""
    report = read_report(issue)
    for part in _PARTS:
        getattr(report, part)
    return report


def _text(content):
    return content.decode(errors="replace").replace("\0", "")  # as issue_from_json leaves it


def _report(content):
    title, _, rest = _text(content).partition("\n")
    body, *later = rest.split("\n# ", 5)
    read_whole(Issue(title, body, "reporter", tuple(Comment("reporter", text) for text in later)))


def _commands(content):
    for is_code in (True, False):
        passage = Passage(_text(content), is_code, "the issue")
        found = [*commands.find_commands(passage, 0, commands.ShellState()), *find_python_calls(passage, 0)]
        commands.find_loose_flags(passage, found)


def _slash_commands(content):
    for line in find_commands(_text(content)):
        with suppress(UsageError):
            parse_request(split_command(line[:MAX_LINE])[1])


def _flags(content):
    words = _text(content).split(" ")
    for flags in (words, read_arguments(words).flags, read_arguments(words, in_prose=True).flags):
        kept = screen(flags, {"spec.mlir"}, with_dumps=len(words) % 2 == 0).flags
        for release in (Release("20230209.425"), Release("3.14.0")):
            for flag in translate(kept, release, _OFFERED).flags:
                respell_passes(flag, Release("3.1.0"), release, {})


def _log(content):
    if failure := read_failure(decode(content)):
        fingerprint(failure), element_types(failure), find_signature(failure, built_in_signatures())


def _archive(content):
    # Compressed afterwards as well, since few changes to a compressed stream get past its checksum.
    for packed in (content, gzip.compress(content, 1, mtime=0)):
        with suppress(NoFile):
            Unpacker(8).unpack(File("a.gz", packed))


def _markers(content):
    packed = base64.b64encode(zlib.compress(content)).decode()
    memo, ledger = (f"{BOT_MARKER}:{name} {packed} -->" for name in ("memo", "ledger"))
    for body in (_text(content), memo, f"{ledger}\n{with_memo('', IssueState())}"):
        read_memo(body), without_memo(body)
        thread = Thread({}, [{"id": 1, "body": body, "user": {"login": "bot"}}], "bot")
        _ = thread.reports, thread.surplus, thread.stopped_by


@cache
def _issues():
    folders = sorted(path.parent for path in CASES.glob("*/issue.md"))
    return [b"\n".join(path.read_bytes() for path in (one / "issue.md", *sorted(one.glob("comm*")))) for one in folders]


@cache
def _command_seeds():
    passages = (passage for issue in _issues() for passage in read_report(Issue("", _text(issue))).passages)
    return [passage.text.encode() for passage in passages if "iree" in passage.text and "compile" in passage.text]


@cache
def _flag_seeds():
    found = (command.flags for issue in _issues() for command in read_report(Issue("", _text(issue))).commands)
    files = b"--iree-codegen-transform-dialect-library=a/spec.mlir@main --iree-opt-export-parameters=s=a/b.irpa"
    return [files] * 10 + sorted({" ".join(flags).encode() for flags in found})


@cache
def _slash_seeds():
    around = b"`a`\n\n/triage stop\n> /bisect\n<!-- x -->\n```\n/reduce\n```\n<pre>\n</pre>"
    return [b"/retest 3.1.0 -- %s\n%s" % (flags, around) for flags in _flag_seeds()]


@cache
def _log_seeds():
    logs = [path.read_bytes() for path in sorted(CASES.parent.glob("diagnosis/logs/*.log"))]
    return logs * 5 + [issue for issue in _issues() if b"error: " in issue]


@cache
def _archive_seeds():
    found = [path.read_bytes() for path in sorted(CASES.rglob("*")) if path.suffix in (".zip", ".gz")]
    tars = [_tar(form) for form in (tarfile.USTAR_FORMAT, tarfile.GNU_FORMAT, tarfile.PAX_FORMAT)]
    zips = [_zip(method, tars[0]) for method in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA)]
    return [*found, *tars, *zips, bz2.compress(tars[1]), lzma.compress(tars[2], preset=0)]


def _tar(form):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=form) as archive:
        for name in ("a.mlir", "long/" * 25 + "\u00e9.mlir"):
            member = tarfile.TarInfo(name)
            member.size, member.pax_headers = 9, {"size": "9", "comment": "a"}
            archive.addfile(member, io.BytesIO(b"module {}"))
    return packed.getvalue().rstrip(b"\0") + bytes(1536)


def _zip(method, inner):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr(zipfile.ZipInfo("\u00e9/a.mlir"), "module {}", method)
        with archive.open(zipfile.ZipInfo("b.tar.gz"), "w", force_zip64=True) as member:
            member.write(gzip.compress(inner, mtime=0))
    return packed.getvalue()


@cache
def _marker_seeds():
    state = IssueState(IssueRecord(status=Status.FIXED), "subject", labels_ever_set=("a",), spent=(("someone", 1),))
    findings = Findings("subject", Bisection((Measurement("3.1.0", Outcome.FAILS),), first_good="3.2.0"))
    records = ({"memory": state.to_json(), "findings": findings.to_json()}, {"spent": [["a", 1]], "labels": ["b"]})
    comments = (
        with_memo(f"{BOT_MARKER} -->\nFixed", replace(state, findings=findings)),
        reply_marker("1-a", "stop", 12),
    )
    return [text.encode() for text in (*map(json.dumps, records), *comments)]


PARSERS = {
    "report": Parser(_report, _issues),
    "commands": Parser(_commands, _command_seeds),
    "slash": Parser(_slash_commands, _slash_seeds),
    "flags": Parser(_flags, _flag_seeds),
    "logs": Parser(_log, _log_seeds),
    "archives": Parser(_archive, _archive_seeds),
    "markers": Parser(_markers, _marker_seeds),
}
