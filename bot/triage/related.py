"""Related issues: indexing an issue, finding those like it, and telling which may be duplicates."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice, pairwise
from operator import itemgetter

from sqlalchemy import Engine

from bot.builds.flags import is_a
from bot.diagnosis.compiler_log import operation_in, read_failure
from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.fingerprint import (
    ELEMENT_TYPE,
    VERSION,
    canonical_operation,
    complaint,
    element_types,
    fingerprint,
    kind_in,
    migrated,
)
from bot.diagnosis.phrases import is_error_of_kind
from bot.diagnosis.signatures import built_in_signatures, find_signature
from bot.flag import Flags
from bot.model.status import FAILING, PASSING, Status
from bot.model.triage import Related
from bot.note import Note, note
from bot.report.issue import Aspect, Issue
from bot.report.report import Report, read_report
from bot.report.variations import BACKEND_WORD
from bot.repository_config import RepositoryConfig
from bot.resources import read_toml
from bot.store.issue_index import Entry, History
from bot.store.marks import Marks
from bot.store.verdicts import Verdicts

MAX_WORDS = 14
MAX_FLAGS = 6

_WORD = re.compile(r"[a-z][a-z0-9_]{2,30}")
_EMPTY_WORDS = frozenset(read_toml("errors.toml")["empty_words"].split())
_CONTAINERS = ("func.func", "builtin.module", "torch.operator", "")

# Of a stored build's results, those that say whether it passed.
_PASSES = {"compiles": True, "fails": False, "fails in another way": False}

MAX_RELATED = 3
MAX_TITLE = 300
MAX_LABELS = 20
_SHORTLIST = 32
_CLOSE = 5.0

_WEIGHTS = {
    "fingerprint": 8,
    "error": 6,
    "frame": 4.5,
    "signature": 4,
    "pass": 3,
    "operation": 3,
    "source": 2,
    "word": 2.2,
    "flag": 1.2,
}
# These only refine the order, as so many issues share them.
_REFINING = {"type": 0.5, "backend": 0.7}
# Issues filed close together often come from one model or one change: this much, halved at that distance.
_NEARNESS, _NEARBY_NUMBERS = 2.0, 300
_SHARED = {
    "frame": "also stops in {}",
    "pass": "also fails in {}",
    "operation": "also fails on {}",
    "signature": "same signature, {}",
    "source": "its error also points to {}",
}

BATCH = 200


def terms_of(title: str, failure: Failure | None, flags: Sequence[str] = ()) -> frozenset[str]:
    """The terms by which an issue is found again, each as `kind:value`."""
    found: dict[str, Iterable[str]] = {"word": _words(title)[:MAX_WORDS]}
    if failure:
        signature = find_signature(failure, built_in_signatures())
        operations = {failure.operator, canonical_operation(failure.operation)}
        names = [
            flag.name for flag in Flags(flags) if flag.name.startswith("iree-") and not is_a("incidental", flag.name)
        ]
        found |= {
            # Wrappers never relate two issues.
            "fingerprint": [] if failure.is_vague else [fingerprint(failure)],
            "error": [complaint(failure.error).lower() + failure.operator] if failure.error else [],
            # Any number of operations lack a lowering, each for its own reason.
            "signature": [signature.id] if signature and not failure.error.startswith("failed to legalize op") else [],
            "pass": [failed.name.removesuffix("Pass") for failed in failure.passes[:1]],
            "operation": operations.difference(_CONTAINERS),
            "source": {canonical_operation(operation_in(failure.source_line))}.difference(_CONTAINERS),
            "frame": [frame.short_name for frame in (failure.assertion, *failure.frames[:2]) if frame],
            "flag": [name for name in names if "target" not in name and name != "iree-input-type"][:MAX_FLAGS],
            "type": sorted(element_types(failure) or set(ELEMENT_TYPE.findall(title[:300])))[:4],
            "backend": [failure.backend],
        }
    return frozenset(f"{kind}:{value}" for kind, values in found.items() for value in values if value)


def _words(title: str) -> list[str]:
    words = (word for word in _WORD.findall(title[:300].lower()) if word not in _EMPTY_WORDS)
    return list(dict.fromkeys(words))


def of_kind(terms: frozenset[str], kind: str) -> list[str]:
    """The values of those terms that are of one kind."""
    return sorted(term.partition(":")[2] for term in terms if term.startswith(f"{kind}:"))


@dataclass(frozen=True)
class Results:
    """What the bot's runs showed of an issue. It is empty for one that was never run."""

    status: Status | None = None
    passes: Mapping[str, bool] = field(default_factory=dict)  # by the build's version

    def agree_with(self, other: "Results") -> bool:
        statuses = {self.status, other.status}
        if statuses & set(FAILING) and statuses & set(PASSING):
            return False
        return all(other.passes.get(version, passes) == passes for version, passes in self.passes.items())


def results_of(entry: Entry, engine: Engine, config: RepositoryConfig) -> Results:
    """The Action stores no verdicts, so there the other issue's label must do."""
    verdicts = Verdicts(engine)
    if not (verdict := verdicts.get(entry.repository, entry.number)):
        labels = of_kind(entry.terms, "label")
        return Results(next((status for status in Status if config.queue_label(status) in labels), None))
    writeup = verdicts.writeup(entry.repository, entry.number)
    builds = writeup.builds if writeup else ()
    passes = {build.version: _PASSES[build.result] for build in builds if build.result in _PASSES}
    return Results(Status(verdict.status), passes)


def is_newer(issue: Issue, entry: Entry) -> bool:
    """An issue in another repository, or in none yet, counts as the newer."""
    return issue.number is None or entry.repository != issue.repository or issue.number > entry.number


def is_the_same_failure(failure: Failure, shared: frozenset[str], config: RepositoryConfig) -> bool:
    """Whether the terms that two issues share are too particular for two bugs to be likely."""
    kinds = {term.partition(":")[0] for term in shared}
    signature = find_signature(failure, config.signatures)
    is_common = (
        (signature is not None and signature.common)
        or is_error_of_kind(failure.error, "common_errors")
        or (failure.operation == "torch.operator" and not failure.operator)
    )
    if "fingerprint" not in kinds or is_common:
        return False
    if failure.kind is Kind.CRASH and not failure.operation:
        return "frame" in kinds
    return {"operation", "type"} <= kinds and bool({"backend", "pass"} & kinds)


def index_issue(engine: Engine, issue: Issue, private: bool = False, failure: Failure | None = None) -> None:
    """Add an issue to the history. `failure` is our own run's, which says more than a pasted one."""
    History(engine).record([entry_for(issue, failure)], private)


def entry_for(issue: Issue, failure: Failure | None = None) -> Entry:
    report = read_report(issue)
    failure = failure or (report.failure if report.topic.may_be_compile_failure else None)
    log, backend = (failure.log, failure.backend) if failure else ("", None)
    title, terms = issue.title[:MAX_TITLE], terms_of(issue.title, failure, report.flags)
    terms |= {f"label:{' '.join(label.split())}" for label in issue.labels[:MAX_LABELS]}
    return Entry(issue.repository, issue.number or 0, title, issue.state, log, backend, VERSION, terms)


def refresh_fingerprints(engine: Engine) -> None:
    """Make older fingerprints again from their raw errors, so that old and new issues still group."""
    history = History(engine)
    while entries := history.older_than(VERSION, limit=500):
        history.record(map(_refreshed, entries))
    migrated_to, current = Marks(engine).fingerprint_prefix(), f"v{VERSION} "
    if migrated_to.get() != current:
        Verdicts(engine).migrate_fingerprints(current, migrated)
        migrated_to.set(current)


def find_related(
    engine: Engine, report: Report, failure: Failure | None, config: RepositoryConfig, results: Results | None = None
) -> tuple[Related, ...]:
    """The past issues that share the most telling terms with this one, possible duplicates first."""
    refresh_fingerprints(engine)
    history, issue = History(engine), report.issue
    own = terms_of(issue.title, failure, report.flags)
    # Other reports are also found by the pasted error, when the compiler has since changed its wording.
    terms = own | terms_of("", report.failure)
    # A local file belongs to no repository, so it is compared with every public one.
    public = [name for name in history.public_repositories() if name in config.upstreams or not issue.repository]
    holders = history.holders({issue.repository, *public}, [term for term in terms if _kind(term) in _WEIGHTS])
    # The more issues share a term, the less it says.
    weights = {term: _WEIGHTS[_kind(term)] / math.sqrt(math.log2(max(2, len(ids)))) for term, ids in holders.items()}
    scores = defaultdict[int, float](float)
    for term, ids in holders.items():
        for entry_id in ids:
            scores[entry_id] += weights[term]
    shortlist = sorted(scores, key=lambda entry_id: (scores[entry_id], entry_id))[-_SHORTLIST:]

    ruled_out = {correction.value for correction in issue.corrections if correction.aspect is Aspect.UNRELATED}
    ruled_out.add(f"{issue.repository}#{issue.number}")
    ranked = []
    for entry in history.entries(shortlist):
        shared = terms & entry.terms
        closeness = _nearness(issue, entry) + sum(weights.get(term) or _REFINING[_kind(term)] for term in shared)
        reason = _reason(shared) or (_alike_titles(issue.title, entry.title) if failure and entry.log else None)
        if closeness >= _CLOSE and reason and f"{entry.repository}#{entry.number}" not in ruled_out:
            is_alike = failure is not None and is_the_same_failure(failure, own & entry.terms, config)
            is_duplicate = is_alike and is_newer(issue, entry)
            if is_duplicate and results:
                is_duplicate = results.agree_with(results_of(entry, engine, config))
            relation = "duplicate" if is_duplicate else "related"
            related = Related(entry.repository, entry.number, entry.title, entry.state, relation, reason)
            ranked.append(((is_duplicate, is_alike, round(closeness, 6), entry.number), related))
    return tuple(related for _, related in sorted(ranked, key=itemgetter(0), reverse=True)[:MAX_RELATED])


def _refreshed(entry: Entry) -> Entry:
    failure = read_failure(entry.log, *map(kind_in, of_kind(entry.terms, "fingerprint")))
    flags = [f"--{name}" for name in of_kind(entry.terms, "flag")]
    terms = terms_of(entry.title, failure and replace(failure, backend=entry.backend or ""), flags)
    labels = {term for term in entry.terms if _kind(term) == "label"}
    return replace(entry, fingerprint_version=VERSION, terms=terms | labels)


def _nearness(issue: Issue, entry: Entry) -> float:
    if issue.number is None or entry.repository != issue.repository:
        return 0
    return _NEARNESS / (1 + abs(issue.number - entry.number) / _NEARBY_NUMBERS)


def _reason(shared: frozenset[str]) -> Note | None:
    """What two failures have in common. Words and flags are shared by chance, and give no reason."""
    kinds = set(map(_kind, shared))
    if kinds & {"fingerprint", "error"}:
        where = ""
        if "pass" in kinds:
            where = " in the same pass"
        elif "backend" in kinds:
            where = " on the same back end"
        sources = of_kind(shared, "source")
        return note(f"same error{where}, from {{}}", sources[0]) if sources else note(f"same error{where}")
    kind = next((kind for kind in _SHARED if kind in kinds), None)
    return note(_SHARED[kind], of_kind(shared, kind)[0]) if kind else None


def _alike_titles(title: str, other: str) -> Note | None:
    """The reason to relate two compile failures whose titles name the same thing, such as "f16 softmax"."""
    theirs = _phrases(other)
    phrase = next((phrase for phrase in _phrases(title) if phrase in theirs), None)
    return note("another error, but its title also says {}", phrase) if phrase else None


def _phrases(title: str) -> list[str]:
    """Each two neighbouring words of a title that both say something, and more than which back end it is."""
    words = re.findall(r"\w+", BACKEND_WORD.sub(" the ", title[:MAX_TITLE]).lower())
    return [f"{first} {second}" for first, second in pairwise(words) if _words(first) and _words(second)]


def _kind(term: str) -> str:
    return term.partition(":")[0]


def backfill(engine: Engine, issues: Iterable[Issue], private: bool = False) -> int:
    """Index the issues, a batch to a transaction, and return how many there were."""
    issues, count = iter(issues), 0
    while batch := [entry_for(issue) for issue in islice(issues, BATCH)]:
        History(engine).record(batch, private)
        count += len(batch)
    return count
