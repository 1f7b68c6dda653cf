"""The sentences that sum up a triage and its findings."""

import platform
import shlex
from collections.abc import Callable

from bot.builds.build_names import in_words
from bot.comment.markdown import code, listed
from bot.comment.runs import target_of
from bot.diagnosis.compiler_log import read_diagnostics
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.signatures import built_in_signatures
from bot.followups.experiments import Experiment
from bot.followups.findings import Bisection, Finding, Findings, PullRequestCheck, Reduction, RegressionTest
from bot.model.attempt import Attempt, Outcome
from bot.model.build import Build, parse_release
from bot.model.case import Case
from bot.model.run import Run
from bot.model.status import Status
from bot.model.triage import Triage

MAX_NAMED = 4

MAX_INPUTS_NAMED = 6

NIGHTLY_PAGE = "https://iree.dev/pip-release-links.html"
MAX_ERROR = 600

_FAILURE_MARKS = ("error: ", "LLVM ERROR", "ElementsAttr does not", "Assertion ", "Stack dump", "EXEC @")

_VERBS = {
    Outcome.FAILS: "fails on",
    Outcome.FAILS_DIFFERENTLY: "fails in another way on",
    Outcome.PASSES: "passes on",
    Outcome.NO_ANSWER: "cannot be run on",
}

Quote = Callable[[str], str]


def is_regression(triage: Triage, findings: Findings) -> bool:
    older_compiles = triage.case is not None and any(control.passed_in_full for control in triage.case.controls)
    return triage.could_be_a_regression and (
        older_compiles or bool(findings.bisection and findings.bisection.first_bad)
    )


def by_the_controls(triage: Triage) -> str:
    """Completes "Fails since", as far as the triage's own runs tell."""
    case = triage.case
    if not (case and case.current):
        return ""
    older = sorted((one for one in case.controls if one.build < case.current.build), key=lambda one: one.build)

    def named(release: Build) -> str:
        return f"{release}, the reporter's release" if release == triage.reported_release else str(release)

    if good := [one for one in older if one.passed_in_full]:
        passes = "runs this well" if good[-1].module else "compiles this"
        return f"some build after {named(good[-1].build)}, which {passes}"
    alike = next((one for one in older if case.is_as_reported(one.run) and one.run.step is case.current.run.step), None)
    if alike and case.is_as_reported(case.current.run):
        return f"at least {named(alike.build)}, which fails in the same way"
    return ""


def broken_since(bisection: Bisection) -> str:
    """Completes "Fails since"."""
    boundary, before = bisection.first_bad or bisection.fails_since, bisection.before
    assert boundary
    if not before:
        return f"{in_words(boundary)}, the oldest release"
    is_another = bisection.first_bad and bisection.fails_since not in (None, bisection.first_bad)
    otherwise = f", with this error since {in_words(bisection.fails_since or '')}" if is_another else ""
    if bisection.commit:
        return f"{the_commit(bisection)}{otherwise}"
    result = next(step.result for step in bisection.steps if step.version == before)
    earlier = f"{in_words(before)} {bisection.says(result, 'this')}"
    facts = "; ".join(filter(None, (earlier, _blur(bisection), _changes(bisection))))
    return f"{in_words(boundary)}{' or earlier' * bool(bisection.skipped)} ({facts}){otherwise}"


def fixed_by(bisection: Bisection, case: Case) -> str:
    """Completes "Fixed by". The heading has named the first good build."""
    if bisection.commit:
        return the_commit(bisection)
    before = bisection.before or ""
    is_news = case.failing_control is None or before != case.failing_control.build.version
    among = f"one of [these changes]({bisection.compare_url})" if bisection.compare_url else "a change in that build"
    return "; ".join(filter(None, (among, f"{in_words(before)} still fails" * is_news, _blur(bisection))))


def home_of(bisection: Bisection) -> str:
    """Links go by way of redirect.github.com, which leaves no trace on a commit or its pull request."""
    home = bisection.home or "https://github.com/iree-org/iree"
    return home.replace("//github.com", "//redirect.github.com")


def the_commit(bisection: Bisection) -> str:
    commit, home = bisection.commit, home_of(bisection)
    assert commit
    pull = f", [pull request {commit.pull_request}]({home}/pull/{commit.pull_request})" * bool(commit.pull_request)
    parent = "its parent " + ("still fails" if bisection.first_good else bisection.says(Outcome.PASSES, "this"))
    llvm = "only moves LLVM, so the change itself lies there" if commit.only_moves_llvm else "also moves LLVM"
    facts = "; ".join(filter(None, ("measured", parent, f"it {llvm}" * commit.moves_llvm)))
    return f"[`{commit.sha[:7]}`]({home}/commit/{commit.sha}) {code(commit.title, 160)}{pull} ({facts})"


def skipped_builds(bisection: Bisection) -> str:
    names = list(map(in_words, bisection.skipped))
    return ", ".join(names) if len(names) <= MAX_NAMED else f"{len(names)} builds between"


def _blur(bisection: Bisection) -> str:
    narrowed = "after {} and by {}".format(*map(in_words, bisection.narrowed_to)) if bisection.narrowed_to else ""
    return narrowed or (f"{skipped_builds(bisection)} cannot run it" if bisection.skipped else "")


def _changes(bisection: Bisection) -> str:
    return f"[changes]({bisection.compare_url})" if bisection.compare_url else ""


def measurement(triage: Triage) -> str:
    """Names the input and both builds. Empty without a proof."""
    case = triage.case
    if not (case and case.failing_control and case.current and (triage.is_proven or triage.loose_ends)):
        return ""
    passes = "runs" if case.current.module else "compiles"
    name = code(case.reproducer.input.safe_name)
    return f"{name} fails on {case.failing_control.build} and {passes} on {case.current.build}."


def tested(triage: Triage) -> str:
    """Which inputs passed, for which back ends, and how far they were taken."""
    tried = triage.all_cases
    passed = [case for case in tried if case.current and case.current.run.is_ok]
    inputs = {case.reproducer.input.digest: code(case.reproducer.input.safe_name) for case in passed}
    names = list(dict.fromkeys(inputs.values()))
    if len(inputs) == 1:
        what = "this input only"
    elif len(names) == len(inputs) <= MAX_INPUTS_NAMED:
        what = f"{listed(names)} only"
    else:
        what = f"{len(inputs)} inputs only (see Runs)"
    targets = listed([code(target) for target in dict.fromkeys(map(target_of, passed))])
    host = f"{platform.system()} {platform.machine().replace('_', '-')}"
    attempts = [case.current for case in passed if case.current]
    return f"{what}, for {targets}, on {host}. {_how_far(attempts, len(inputs))}"


def _how_far(attempts: list[Attempt], inputs: int) -> str:
    it_was = "It was" if inputs == 1 else "They were"
    run = [attempt for attempt in attempts if attempt.module]
    if not run:
        return f"{it_was} compiled and not run."
    extent = "compiled and run"
    if len(run) < len(attempts):
        extent = f"compiled, and run for {len(run)} of {len(attempts)} commands"
    if all(attempt.is_judged for attempt in run):
        return f"{it_was} {extent}, with the expected results."
    if any(attempt.is_judged for attempt in run):
        return f"{it_was} {extent}. Not all results could be checked."
    return f"{it_was} {extent}. The results were not checked."


def headline(triage: Triage, findings: Findings | None = None) -> str:
    if triage.build is None and triage.status is Status.NOT_APPLICABLE and triage.notes:
        is_miscalled = any(case.current and case.current.mistake for case in triage.other_cases[:1])
        return "The command does not fit the function" if is_miscalled else "The difference is within rounding"
    if triage.build is None:
        return "No failure was found to test" if triage.status is Status.NOT_APPLICABLE else "Not compiled"
    on, case, findings = triage.build, triage.case, findings or Findings()
    regression = ": a regression" if is_regression(triage, findings) else ""
    passes = "runs" if case and case.current and case.current.module else "compiles"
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
    if case and case.current and (triage.is_failing or triage.status is Status.OUTDATED_REPRODUCER):
        return case.current.run.failure
    has_proof = triage.is_proven or bool(triage.loose_ends)
    return case.failing_control.run.failure if case and case.failing_control and has_proof else None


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
    earlier = f"{in_words(before)} {'still ' * (results[before] is Outcome.FAILS)}{bisection.says(results[before])}"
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


def seen_on(test: RegressionTest) -> str:
    """As the predicate of a sentence."""
    builds = {verb: [in_words(version) for version in test.seen(result)] for result, verb in _VERBS.items()}
    said = [f"{verb} {listed(names)}" for verb, names in builds.items() if names]
    return "; ".join(said) + ("" if test.seen(Outcome.PASSES) else "; no build was seen to pass it")


def how_to_add(test: RegressionTest, quote: Quote = code) -> str:
    if test.why_whole:
        what = f"It runs {quote(test.argv[0])}, since {test.why_whole}."
    else:
        what = f"It runs only {quote(test.failing_pass)}." if test.failing_pass else ""
    where = f"in {quote(test.folder + '/')}" if test.folder else "beside the pass, which is not one of IREE's own,"
    can_be_appended = "--split-input-file" in test.argv
    appending = f", or append what follows the RUN line to a test with that command, after {quote('// -----')}"
    sentences = (
        what,
        f"Save it {where} as {quote(test.name)} and list it in {quote('BUILD.bazel')}{appending * can_be_appended}.",
        f"It needs {listed([quote(name) for name in test.needs])} beside it." if test.needs else "",
        "" if test.is_complete else "The time limit ended its reduction.",
    )
    return " ".join(filter(None, sentences))


def summary_of_test(test: RegressionTest) -> str:
    return f"The test has {len(test.text.splitlines())} lines, and {seen_on(test)}."


def in_words_for_a_terminal(test: RegressionTest) -> str:
    return f"{summary_of_test(test)}\n{how_to_add(test, str)}"


def pull_request_line(check: PullRequestCheck) -> str:
    """The link goes by way of redirect.github.com, which leaves no trace on the pull request."""
    link = f"[{check.number}](https://redirect.github.com/{check.repository}/pull/{check.number})"
    return f"**Pull request** {link} {pull_request_finding(check)}"


def pull_request_finding(check: PullRequestCheck) -> str:
    base, detail = in_words(check.base) if check.base else "", code(check.detail, 200) if check.detail else ""
    ask = f"a maintainer's `/retest #{check.number}`"
    said = {
        Finding.FIXES: f"passes there and fails on its base, {base}",
        Finding.BASE_PASSES: f"passes there, but so does its base, {base}",
        Finding.BASE_UNCLEAR: f"passes there, but its base did not show the failure: {detail}",
        Finding.STILL_FAILS: "still fails",
        Finding.FAILS_DIFFERENTLY: f"fails differently: {detail}",
        Finding.NO_ANSWER: f"gives no answer: {detail}",
        Finding.NOT_RUN: f"is a fork's build, and waits for {ask}",
    }[check.finding]
    finding = f"at {code(check.head[:7])} {said}"
    if not check.is_overtaken:
        return finding
    if check.needs_maintainer:
        return f"{finding}; a later push waits for {ask}"
    return f"{finding}; a later push has not been run"
