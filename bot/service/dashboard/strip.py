"""The strip of releases: what each did with an issue's input."""

from bot.compiler.release import Release, known_releases
from bot.compiler.run import Outcome, Run
from bot.diagnosis.failure import Failure, Kind
from bot.diagnosis.likeness import likeness
from bot.diagnosis.log import read_failure
from bot.followups.findings import Bisection, Result
from bot.status import Status
from bot.store.listings import Record
from bot.store.verdicts import Details

NOT_TRIED = "not tried"


def release_strip(details: Details, bisection: Bisection | None) -> list[Record]:
    """Oldest first, with the releases that lie between those tried. Nothing is guessed about these."""
    failure = read_failure(details.failure_log)
    hangs = (details.result["fingerprint"] or "").partition(":")[0].endswith(Kind.HANG)
    # Other inputs of the issue are left out. Of several tries on one release, the last is the one that counted.
    runs = {
        run["compiler"]: (run, log)
        for run, log in zip(details.result["runs"], details.logs, strict=True)
        if run["argv"][1] == details.input_name
    }
    runs |= {run["compiler"]: (run, log) for run, log in leading_run(details)}
    results = {Release(version): _result(run, log, failure, hangs) for version, (run, log) in runs.items()}
    if details.result["status"] == Status.FIXED:  # the target may have had the input under another name
        results[Release(details.result["compiler"])] = Result.COMPILES
    results |= {Release(step.version): step.result for step in (bisection.steps if bisection else ())}
    if not results:
        return []
    oldest, newest = min(results), max(results)
    shown = sorted({*results, *(release for release in known_releases() if oldest < release < newest)})
    return [{"version": release.version, "result": str(results.get(release, NOT_TRIED))} for release in shown]


def leading_run(details: Details) -> list[tuple[Record, str]]:
    """The run that the bundle repeats, if it is among those stored."""
    runs = zip(details.result["runs"], details.logs, strict=True)
    return [(run, log) for run, log in runs if (run["compiler"], run["argv"]) == (details.compiler, details.command)][
        :1
    ]


def _result(record: Record, log: str, failure: Failure | None, hangs: bool) -> Result:
    outcome = Outcome(record["outcome"])
    if outcome is Outcome.OK:
        return Result.COMPILES
    if outcome in (Outcome.LIMIT, Outcome.TIMEOUT):
        return Result.FAILS if hangs and outcome is Outcome.TIMEOUT else Result.SKIPPED
    run = Run(Release(record["compiler"]), tuple(record["argv"]), -1 if outcome is Outcome.CRASH else 1, 0, log)
    if run.rejected_input or run.rejected_command or run.is_our_fault:
        return Result.SKIPPED
    return Result.FAILS if not failure or (run.failure and likeness(failure, run.failure)) else Result.FAILS_OTHERWISE
