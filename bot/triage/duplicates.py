"""Whether an issue may be a duplicate of another. It is only ever a suggestion, made on the newer of the two."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlalchemy import Engine

from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.phrases import is_error_of_kind
from bot.diagnosis.signatures import find_signature
from bot.issue.issue import Issue
from bot.repository_config import RepositoryConfig
from bot.status import FAILING, PASSING, Status
from bot.store.history import Entry
from bot.store.verdicts import Verdicts
from bot.triage.terms import of_kind

# Of a stored build's results, those that say whether it passed.
_PASSES = {"compiles": True, "fails": False, "fails in another way": False}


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
    details = verdicts.details(entry.repository, entry.number, with_input=False)
    builds = details.synopsis["builds"] if details and details.synopsis else []
    passes = {build["version"]: _PASSES[build["result"]] for build in builds if build["result"] in _PASSES}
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
