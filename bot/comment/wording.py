"""The sentences that sum up a triage and its findings."""

import shlex

from bot.comment.history import is_regression, skipped_builds, the_commit
from bot.comment.markdown import code
from bot.comment.proof import measurement
from bot.compiler.build import Build
from bot.compiler.build_names import in_words
from bot.compiler.release import parse_release
from bot.compiler.run import Run
from bot.diagnosis.diagnostics import read_diagnostics
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.signatures import built_in_signatures
from bot.followups.experiment import Experiment
from bot.followups.findings import Bisection, Findings, Result
from bot.reduction.result import Reduction
from bot.status import Status
from bot.triage.result import Triage

NIGHTLY_PAGE = "https://iree.dev/pip-release-links.html"
MAX_ERROR = 600

_FAILURE_MARKS = ("error: ", "LLVM ERROR", "ElementsAttr does not", "Assertion ", "Stack dump", "EXEC @")


def headline(triage: Triage, findings: Findings | None = None) -> str:
    if triage.target is None and triage.status is Status.NOT_APPLICABLE and triage.notes:
        is_miscalled = any(case.target and case.target.mistake for case in triage.set_aside[:1])
        return "The command does not fit the function" if is_miscalled else "The difference is within rounding"
    if triage.target is None:
        return "No failure was found to test" if triage.status is Status.NOT_APPLICABLE else "Not compiled"
    on, case, findings = triage.target.release, triage.case, findings or Findings()
    regression = ": a regression" if is_regression(triage, findings) else ""
    passes = "runs" if case and case.target and case.target.module else "compiles"
    match triage.status:
        case _ if triage.loose_ends:
            return "Only part of this could be tested"
        case Status.REPRODUCED:
            return f"Reproduced on {on}{regression}"
        case Status.DIFFERENT_FAILURE:
            return f"Fails in another way on {on}{regression}"
        case Status.REPRODUCER_FIXED:
            return f"The reproducer is fixed{_first_good(findings.bisection)}"
        case Status.FIXED:
            return f"Confirmed as fixed{_first_good(findings.bisection)}"
        case Status.NOT_REPRODUCED:
            return f"Not reproduced: {passes} on {on}"
        case Status.OUTDATED_REPRODUCER:
            return f"The reproducer no longer runs on {on}"
        case Status.NEEDS_REPRODUCER:
            return "A reproducer is needed"
        case _:
            return f"Inconclusive on {on}"


def summary(triage: Triage, findings: Findings | None = None) -> str:
    """The verdict for a reply, which has no lines below its heading to name the input and the builds."""
    heading, measured = headline(triage, findings), measurement(triage)
    return f"{heading}: {measured.removesuffix('.')}" if measured else heading


def _first_good(bisection: Bisection | None) -> str:
    if not (bisection and bisection.first_good):
        return ""
    return f" {'by' if bisection.skipped else 'in'} {in_words(bisection.first_good)}"


def error_line(failure: Failure) -> str:
    message = failure.headline
    if failure.step is Step.RUN:
        return _run_line(failure)
    if failure.kind is Kind.ERROR:
        message = f"error: {message}" + (f" ({failure.operator})" if failure.operator else "")
    elif failure.error and failure.frames:
        message = f"{message[:MAX_ERROR]}\n{failure.kind} in {failure.frames[0].short_name}"
    return message


def _run_line(failure: Failure) -> str:
    if failure.kind is Kind.WRONG and failure.error in ("", failure.kind):
        return "wrong result" + "".join(f": {got[:200]}" for got in failure.got[:1])
    if failure.kind is Kind.WRONG:
        return f"wrong result: {failure.error}"
    return f"iree-run-module: {failure.error or {Kind.HANG: 'does not end'}.get(failure.kind, failure.kind)}"


def failure_shown(triage: Triage) -> Failure | None:
    """The one that the heading speaks of."""
    case = triage.case
    if case and case.target and (triage.is_failing or triage.status is Status.OUTDATED_REPRODUCER):
        return case.target.run.failure
    has_proof = triage.is_proven or bool(triage.loose_ends)
    return case.witness.run.failure if case and case.witness and has_proof else None


def is_the_error_shown(run: Run, *shown: Failure | None) -> bool:
    return run.failure is not None and error_line(run.failure) in map(error_line, filter(None, shown))


def signature_says_more(triage: Triage) -> bool:
    """A built-in signature only restates the error, unless the input has what its hint blames."""
    signature, case = triage.signature, triage.case
    if signature is None or signature not in built_in_signatures():
        return signature is not None
    if case is None or triage.status is not Status.REPRODUCED:
        return False
    return signature.fits(case.reproducer.input.content, case.reproducer.flags)


def install(build: Build | str) -> str:
    version = build if isinstance(build, str) else build.version
    if (release := parse_release(version)) is None:
        return f"# with {in_words(version)} on the PATH"
    source = f" --find-links {NIGHTLY_PAGE}" if release.is_nightly else ""
    return f"pip install {release.package}=={release.version}{source}"


def commands_for(release: Build | str, argv: tuple[str, ...]) -> str:
    """What to paste into a shell to repeat a run."""
    command = shlex.join(argv)
    if len(command) > 110:
        command = " \\\n  ".join((shlex.join(argv[:2]), *map(shlex.quote, argv[2:-2]), shlex.join(argv[-2:])))
    return f"{install(release)}\n{command}"


def bisection_summary(bisection: Bisection) -> str:
    results = {step.version: step.result for step in bisection.steps}
    boundary, before = bisection.first_good or bisection.first_bad, bisection.before
    link = f" ([changes]({bisection.compare_url}))" if bisection.compare_url else ""
    since = f"This error goes back to {in_words(bisection.fails_since)}" if bisection.fails_since else ""
    if not before:
        return f"{since}, the oldest release."
    earlier = f"{in_words(before)} {'still ' * (results[before] is Result.FAILS)}{bisection.says(results[before])}"
    if not boundary:
        return f"{since}; {earlier}{link}."
    otherwise = f" The error was another one at first. {since}." if since and bisection.fails_since != boundary else ""
    what = "Fixed" if bisection.first_good else "Broken"
    if bisection.commit:
        first = f", first in {in_words(boundary)}" * (boundary != bisection.commit.sha)
        return f"{what} by {the_commit(bisection)}{first}.{otherwise}"
    if bisection.narrowed_to:
        link = ". The change came after {} and by {}".format(*map(in_words, bisection.narrowed_to)) + link
    if bisection.skipped:
        skipped = skipped_builds(bisection)
        return f"{what} after {in_words(before)} and by {in_words(boundary)}; {skipped} cannot run it{link}.{otherwise}"
    return f"First {'good' if bisection.first_good else 'bad'}: {in_words(boundary)}; {earlier}{link}.{otherwise}"


def reduction_summary(reduction: Reduction) -> str:
    before, after = reduction.operations_before, reduction.operations_after
    ending = "" if reduction.is_complete else ", when the time limit was reached"
    if after >= before:
        return f"No operation could be taken out of the {before} while keeping the error{ending}."
    return f"Reduced from {before} operations to {after}, with the same error{ending}."


def experiment_summary(experiment: Experiment) -> str:
    added = f" with {code(' '.join(experiment.flags), 120)}" if experiment.flags else ""
    error = f": {code(experiment.error, 160)}" if experiment.error else ""
    left_out = f" It ran without {code(' '.join(experiment.left_out), 80)}, which that build lacks or the bot refuses."
    verb = experiment.outcome.replace("stopped", "is stopped")
    return f"On {experiment.build}{added} it {verb}{error}.{left_out * bool(experiment.left_out)}"


def short_error(run: Run) -> str:
    return code(error_line(run.failure), 160) if run.failure else ""


def excerpt(log: str) -> str:
    """The log from its first error or crash up to the errors that only wrap it, with long lines cut."""
    lines = [line for line in log.splitlines() if "IR Dump After" not in line]
    start = next((n for n, line in enumerate(lines) if any(mark in line[:600] for mark in _FAILURE_MARKS)), 0)
    wrapper = next((d.index for d in read_diagnostics(lines) if d.is_wrapper and d.index > start), len(lines))
    return "\n".join(line[:300] + "..." * (len(line) > 300) for line in lines[start : wrapper + 1][:60])
