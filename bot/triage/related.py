"""Related issues: indexing an issue, and finding those like it."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from operator import itemgetter

from sqlalchemy import Engine

from bot.diagnosis import fingerprint
from bot.diagnosis.failure import Failure
from bot.diagnosis.log import read_failure
from bot.issue.corrections import Aspect
from bot.issue.issue import Issue
from bot.note import Note, listing, note
from bot.report.report import Report, read_report
from bot.repository_config import RepositoryConfig
from bot.store.history import Entry, History
from bot.store.named_values import NamedValues
from bot.store.verdicts import Verdicts
from bot.triage.duplicates import Results, is_newer, is_the_same_failure, results_of
from bot.triage.terms import of_kind, terms_of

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
}


@dataclass(frozen=True)
class Related:
    repository: str
    number: int
    title: str
    state: str
    relation: str  # "duplicate" or "related"
    reason: Note


def index_issue(engine: Engine, issue: Issue, private: bool = False, failure: Failure | None = None) -> None:
    """`failure` is our own run's, which says more than a pasted one."""
    History(engine).record([entry_for(issue, failure)], private)


def entry_for(issue: Issue, failure: Failure | None = None) -> Entry:
    report = read_report(issue)
    failure = failure or (report.failure if report.topic.may_be_compile_failure else None)
    log, backend = (failure.log, failure.backend) if failure else ("", None)
    title, terms = issue.title[:MAX_TITLE], terms_of(issue.title, failure, report.flags)
    terms |= {f"label:{' '.join(label.split())}" for label in issue.labels[:MAX_LABELS]}
    return Entry(issue.repository, issue.number or 0, title, issue.state, log, backend, fingerprint.VERSION, terms)


def refresh_fingerprints(engine: Engine) -> None:
    """Make older fingerprints again from their raw errors, so that old and new issues still group."""
    history = History(engine)
    while entries := history.older_than(fingerprint.VERSION, limit=500):
        history.record(map(_refreshed, entries))
    values, current = NamedValues(engine), f"v{fingerprint.VERSION} "
    if values.text("fingerprints of verdicts") != current:
        Verdicts(engine).migrate_fingerprints(current, fingerprint.migrated)
        values.set("fingerprints of verdicts", text=current)


def find_related(
    engine: Engine, report: Report, failure: Failure | None, config: RepositoryConfig, results: Results | None = None
) -> tuple[Related, ...]:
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

    ruled_out = {one.value for one in issue.corrections if one.aspect is Aspect.UNRELATED}
    ruled_out.add(f"{issue.repository}#{issue.number}")
    ranked = []
    for entry in history.entries(shortlist):
        shared = terms & entry.terms
        closeness = _nearness(issue, entry) + sum(weights.get(term) or _REFINING[_kind(term)] for term in shared)
        # One word in common is chance, however rare the word.
        is_chance = [_kind(term) for term in shared if term in weights] in (["word"], ["flag"])
        if closeness >= _CLOSE and not is_chance and f"{entry.repository}#{entry.number}" not in ruled_out:
            is_alike = failure is not None and is_the_same_failure(failure, own & entry.terms, config)
            is_duplicate = is_alike and is_newer(issue, entry)
            if is_duplicate and results:
                is_duplicate = results.agree_with(results_of(entry, engine, config))
            relation = "duplicate" if is_duplicate else "related"
            related = Related(entry.repository, entry.number, entry.title, entry.state, relation, _reason(shared))
            ranked.append(((is_duplicate, is_alike, round(closeness, 6), entry.number), related))
    return tuple(related for _, related in sorted(ranked, key=itemgetter(0), reverse=True)[:MAX_RELATED])


def _refreshed(entry: Entry) -> Entry:
    failure = read_failure(entry.log, *map(fingerprint.kind_in, of_kind(entry.terms, "fingerprint")))
    flags = [f"--{name}" for name in of_kind(entry.terms, "flag")]
    terms = terms_of(entry.title, failure and replace(failure, backend=entry.backend or ""), flags)
    labels = {term for term in entry.terms if _kind(term) == "label"}
    return replace(entry, fingerprint_version=fingerprint.VERSION, terms=terms | labels)


def _nearness(issue: Issue, entry: Entry) -> float:
    if issue.number is None or entry.repository != issue.repository:
        return 0
    return _NEARNESS / (1 + abs(issue.number - entry.number) / _NEARBY_NUMBERS)


def _reason(shared: frozenset[str]) -> Note:
    kinds = set(map(_kind, shared))
    if kinds & {"fingerprint", "error"}:
        where = " in the same pass" if "pass" in kinds else " on the same back end" if "backend" in kinds else ""
        sources = of_kind(shared, "source")
        return note(f"same error{where}, from {{}}", sources[0]) if sources else note(f"same error{where}")
    for kind, wording in _SHARED.items():
        if kind in kinds:
            return note(wording, of_kind(shared, kind)[0])
    return listing("also has {}", [value for kind in ("source", "word", "flag") for value in of_kind(shared, kind)][:4])


def _kind(term: str) -> str:
    return term.partition(":")[0]
