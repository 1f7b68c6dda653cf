"""The reporter's own build, where they name a commit whose artifact is still to be had."""

import logging
from datetime import UTC, date, datetime, timedelta

from bot.compiler.build import Build
from bot.errors import TriageError
from bot.report.report import Report
from bot.reproducer.reproducer import reported_release
from bot.store.named_values import NamedValues
from bot.triage.workbench import Workbench

BUILT_WITHIN = timedelta(days=2)  # after which a missing artifact will not come
_SEEN, _GONE = "seen", "gone"

log = logging.getLogger(__name__)


def day_of(commit: str, bench: Workbench) -> date | None:
    """When a commit of IREE's was made. Each is asked for once."""
    from bot.github_api.upstream import commit_day  # slow to import, and few issues need it

    values, name = NamedValues(bench.engine), f"day of {bench.settings.triage_upstream}@{commit}"
    if known := values.text(name):
        return date.fromisoformat(known)
    if day := commit_day(bench.settings, commit):
        values.set(name, text=day.isoformat())
    return day


def reported_commit(report: Report, bench: Workbench) -> Build | None:
    """It is installed here, so that the releases around its date can stand in where that fails."""
    commit, release = report.versions.commit.lower(), reported_release(report)
    if not commit or (release and bench.compilers.catalog.has(release)) or not (day := day_of(commit, bench)):
        return None
    from bot.github_api.artifacts import NoArtifact  # slow to import, and few issues need it
    from bot.github_api.errors import Unavailable

    values, name = NamedValues(bench.engine), f"artifact of {bench.settings.triage_upstream}@{commit}"
    if (known := values.text(name)) == _GONE:
        return None
    try:
        build = bench.compilers.get(bench.compilers.named(commit)).release
    except TriageError as error:
        if isinstance(error, Unavailable) and known == _SEEN:
            raise  # an outage must not change a verdict that rests on this control
        if isinstance(error, NoArtifact) and datetime.now(UTC).date() - day > BUILT_WITHIN:
            values.set(name, text=_GONE)
        log.info("the reporter's commit is no control", extra={"reason": str(error)})
        return None
    values.set(name, text=_SEEN)
    return build
