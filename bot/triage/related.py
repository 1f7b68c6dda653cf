"""Related issues: indexing an issue, and finding those like it."""

import math
from collections import Counter
from dataclasses import dataclass, replace

from sqlalchemy import Engine

from bot.diagnosis import fingerprint
from bot.diagnosis.backends import backend_in
from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.log import read_failure
from bot.diagnosis.phrases import is_error_of_kind
from bot.diagnosis.signatures import find_signature
from bot.note import Note, listing, note
from bot.report.issue import Issue
from bot.report.report import read_report
from bot.store.history import Entry, History
from bot.triage.config import RepositoryConfig
from bot.triage.terms import of_kind, terms_of

MAX_RELATED = 3
MAX_TITLE = 300
_SHORTLIST = 24
_CLOSE = 4.0

_WEIGHTS = {"fingerprint": 8, "error": 5, "frame": 4, "pass": 3, "operation": 3, "source": 2, "word": 2.4}
# These only refine the order: half of all issues share them.
_REFINING = {"type": 0.5, "backend": 0.7}


@dataclass(frozen=True)
class Related:
    repository: str
    number: int
    title: str
    state: str
    relation: str  # "duplicate" or "related"
    reason: Note


def index_issue(
    engine: Engine, issue: Issue, config: RepositoryConfig, private: bool = False, failure: Failure | None = None
) -> None:
    """`failure` is our own run's, which says more than a pasted one."""
    History(engine).record([entry_for(issue, failure)], private)


def entry_for(issue: Issue, failure: Failure | None = None) -> Entry:
    if failure is None:
        report = read_report(issue)
        pasted = report.failures[0] if report.failures and report.topic.may_be_compile_failure else None
        failure = pasted and replace(pasted, backend=pasted.backend or backend_in(report.flags))
    log, backend = (failure.log, failure.backend) if failure else ("", None)
    title, terms = issue.title[:MAX_TITLE], terms_of(issue.title, failure)
    return Entry(issue.repository, issue.number or 0, title, issue.state, log, backend, fingerprint.VERSION, terms)


def refresh_fingerprints(engine: Engine) -> None:
    """Make the terms of older entries again from their raw errors, after the fingerprint has changed."""
    history = History(engine)
    while entries := history.older_than(fingerprint.VERSION, limit=500):
        failures = [(entry, read_failure(entry.log)) for entry in entries]
        history.record(
            replace(
                entry,
                fingerprint_version=fingerprint.VERSION,
                terms=terms_of(entry.title, failure and replace(failure, backend=entry.backend or "")),
            )
            for entry, failure in failures
        )


def find_related(
    engine: Engine, issue: Issue, failure: Failure | None, config: RepositoryConfig, also: Failure | None = None
) -> tuple[Related, ...]:
    """`also` is the pasted failure, by which other reports are found when the error has since changed."""
    refresh_fingerprints(engine)
    history = History(engine)
    own = terms_of(issue.title, failure)
    terms = own | terms_of("", also)
    # A local file belongs to no repository, so it is compared with every public one.
    public = [name for name in history.public_repositories() if name in config.upstreams or not issue.repository]
    holders = history.holders({issue.repository, *public}, [term for term in terms if _kind(term) in _WEIGHTS])
    # The more issues share a term, the less it says. The issue itself may be among them.
    weights = {
        term: _WEIGHTS[_kind(term)] / math.sqrt(max(1.0, math.log2(max(1, len(ids))))) for term, ids in holders.items()
    }
    scores = Counter[int]()
    for term, ids in holders.items():
        scores.update(dict.fromkeys(ids, weights[term]))
    shortlist = sorted(scores, key=lambda entry_id: (scores[entry_id], entry_id))[-_SHORTLIST:]

    ranked = []
    for entry in history.entries(shortlist):
        shared = terms & entry.terms
        closeness = sum(weights.get(term, 0) for term in shared)
        if closeness >= _CLOSE and (entry.repository, entry.number) != (issue.repository, issue.number):
            is_duplicate = failure is not None and _is_duplicate(failure, own & entry.terms, config)
            related = Related(
                entry.repository,
                entry.number,
                entry.title,
                entry.state,
                "duplicate" if is_duplicate else "related",
                _reason(shared),
            )
            ranked.append(
                (is_duplicate, closeness + sum(_REFINING.get(_kind(term), 0) for term in shared), entry.number, related)
            )
    return tuple(related for *_, related in sorted(ranked, key=lambda rank: rank[:3], reverse=True)[:MAX_RELATED])


def _is_duplicate(failure: Failure, shared: frozenset[str], config: RepositoryConfig) -> bool:
    kinds = set(map(_kind, shared))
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


def _reason(shared: frozenset[str]) -> Note:
    kinds = set(map(_kind, shared))
    if kinds & {"fingerprint", "error"}:
        where = " in the same pass" if "pass" in kinds else " on the same back end" if "backend" in kinds else ""
        sources = of_kind(shared, "source")
        return note(f"same error{where}, from {{}}", sources[0]) if sources else note(f"same error{where}")
    for kind, wording in (
        ("frame", "also stops in {}"),
        ("pass", "also fails in {}"),
        ("operation", "also fails on {}"),
    ):
        if kind in kinds:
            return note(wording, of_kind(shared, kind)[0])
    return listing("shares the words {}", [*of_kind(shared, "source"), *of_kind(shared, "word")][:4])


def _kind(term: str) -> str:
    return term.partition(":")[0]
