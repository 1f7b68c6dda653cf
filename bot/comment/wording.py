"""The sentences that sum up a triage and its findings."""

import platform
import shlex

from bot.builds.build_names import in_words
from bot.builds.flag_translation import spellings
from bot.comment.markdown import Quote, code, listed, one_line, sentence, shortened
from bot.comment.runs import target_of
from bot.diagnosis.compiler_log import read_diagnostics
from bot.diagnosis.failure import Failure, Kind, Step
from bot.diagnosis.signatures import built_in_signatures
from bot.flag import Flag, Flags
from bot.followups.findings import Bisection, Experiment, Finding, Findings, PullRequestCheck, RegressionTest
from bot.model.attempt import Attempt, Outcome
from bot.model.build import Build, parse_release
from bot.model.case import Case
from bot.model.run import Run
from bot.model.status import Status
from bot.model.triage import Triage
from bot.note import Note, literally, note
from bot.triage.completion import TRIPLE

MAX_INPUTS_NAMED = 6
MAX_LOG_LINES = 60
MAX_LOG_LINE = 300

NIGHTLY_PAGE = "https://iree.dev/pip-release-links.html"
MAX_ERROR = 600
BAZEL_TO_CMAKE = "build_tools/bazel_to_cmake/bazel_to_cmake.py"

_FAILURE_MARKS = ("error: ", "LLVM ERROR", "ElementsAttr does not", "Assertion ", "Stack dump", "EXEC @")

_VERBS = {
    Outcome.FAILS: "fails on",
    Outcome.FAILS_DIFFERENTLY: "fails in another way on",
    Outcome.PASSES: "passes on",
    Outcome.NO_ANSWER: "cannot be run on",
}


def is_regression(triage: Triage, findings: Findings) -> bool:
    """Whether it fails now, and an older build was seen to pass."""
    has_a_first_bad = findings.bisection is not None and bool(findings.bisection.first_bad)
    return triage.could_be_a_regression and (triage.passes_on_a_control or has_a_first_bad)


def by_the_controls(triage: Triage) -> str:
    """Completes "Fails since", as far as the triage's own runs tell. Empty if they do not."""
    case, current = triage.case, triage.current
    if case is None or current is None:
        return ""
    older = [control for control in case.controls if control.build < current.build]
    older.sort(key=lambda control: control.build)

    def named(build: Build) -> str:
        return f"{build}, the reporter's release" if build == triage.reported_release else str(build)

    if good := [control for control in older if control.passed_in_full]:
        passes = "runs this well" if good[-1].module else "compiles this"
        return f"some build after {named(good[-1].build)}, which {passes}"
    alike = [control for control in older if case.is_as_reported(control.run) and control.step is current.step]
    if alike and case.is_as_reported(current.run):
        return f"at least {named(alike[0].build)}, which fails in the same way"
    return ""


def measurement(triage: Triage) -> Note | None:
    """The sentence that states a proof, with the input and both builds, if there is one."""
    control, current = triage.failing_control, triage.current
    if not (triage.case and control and current and (triage.is_proven or triage.loose_ends)):
        return None
    name = triage.case.reproducer.input.safe_name
    and_then = "and, once rewritten," if current.port else "and"
    return note(f"{{}} fails on {control.build} {and_then} {_passes(triage)} on {current.build}.", name)


def _passes(triage: Triage) -> str:
    return "runs" if triage.current and triage.current.module else "compiles"


def tested(triage: Triage) -> Note:
    """Which inputs passed, for which back ends, and how far they were taken."""
    passed = [case for case in triage.all_cases if case.attempt.is_ok]
    inputs = {case.reproducer.input.digest: case.reproducer.input.safe_name for case in passed}
    names = list(dict.fromkeys(inputs.values()))
    if len(inputs) == 1:
        what = note("this input only")
    elif len(names) == len(inputs) <= MAX_INPUTS_NAMED:
        what = _all_quoted(names).within("{} only")
    else:
        what = note(f"{len(inputs)} inputs only (see Runs)")
    targets = _all_of(list(dict.fromkeys(map(_target_with_its_triple, passed))))
    host = f"{platform.system()} {platform.machine().replace('_', '-')}"
    how_far = _how_far([case.attempt for case in passed], len(inputs))
    return what + targets.within(f", for {{}}, on {host}. {how_far}")


def _target_with_its_triple(case: Case) -> Note:
    """The back end, with the machine that it compiled for where a flag names one."""
    triples = Flags(case.reproducer.flags).only(*spellings(TRIPLE))
    triple = Flag(triples[-1]).value if triples and target_of(case) == "llvm-cpu" else None
    return note("{} ({})", target_of(case), triple) if triple else note("{}", target_of(case))


def _all_quoted(items: list[str]) -> Note:
    return _all_of([note("{}", item) for item in items])


def _all_of(phrases: list[Note]) -> Note:
    return note(listed([phrase.wording for phrase in phrases]), *(text for one in phrases for text in one.quoted))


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
    """The comment's heading."""
    if triage.build is None:
        return _headline_without_a_build(triage)
    if triage.loose_ends:
        return "Only part of this could be tested"
    on, findings = triage.build, findings or Findings()
    regression = ": a regression" if is_regression(triage, findings) else ""
    match triage.status:
        case Status.REPRODUCED:
            return f"Reproduced on {on}{regression}"
        case Status.DIFFERENT_FAILURE:
            return f"Fails in another way on {on}{regression}"
        case Status.REPRODUCER_FIXED:
            return f"The reproducer is fixed{_first_good(findings.bisection)}"
        case Status.FIXED:
            return f"Confirmed as fixed{_first_good(findings.bisection)}"
        case Status.NOT_REPRODUCED:
            return f"Not reproduced: {_passes(triage)} on {on}"
        case Status.OUTDATED_REPRODUCER:
            return f"The reproducer no longer runs on {on}"
        case Status.NEEDS_REPRODUCER:
            return "A reproducer is needed"
        case _ if triage.without_their_gpu and triage.needed_gpu:
            return f"Compiles on {on}, and needs {triage.needed_gpu.kind} to run"
        case _:
            return f"Inconclusive on {on}"


def _headline_without_a_build(triage: Triage) -> str:
    if triage.status is not Status.NOT_APPLICABLE:
        return "Not compiled"
    if not triage.notes:
        return "No failure was found to test"
    if triage.other_cases and triage.other_cases[0].attempt.mistake:
        return "The command does not fit the function"
    return "The difference is within rounding"


def summary(triage: Triage, findings: Findings | None = None) -> str:
    """The verdict for a reply, which has no lines below its heading to name the input and the builds."""
    heading, measured = headline(triage, findings), measurement(triage)
    return f"{heading}: {sentence(measured).removesuffix('.')}" if measured else heading


def _first_good(bisection: Bisection | None) -> str:
    if not (bisection and bisection.first_good):
        return ""
    return f" {'by' if bisection.skipped else 'in'} {in_words(bisection.first_good)}"


def error_line(failure: Failure) -> str:
    """A failure as the comment quotes it."""
    if failure.step is Step.RUN:
        return _error_line_of_a_run(failure)
    if failure.kind is Kind.ERROR:
        return f"error: {failure.headline} ({failure.operator})" if failure.operator else f"error: {failure.headline}"
    if failure.error and failure.frames:
        return f"{failure.headline[:MAX_ERROR]}\n{failure.kind} in {failure.frames[0].short_name}"
    return failure.headline


def _error_line_of_a_run(failure: Failure) -> str:
    if failure.kind is not Kind.WRONG:
        without_a_message = "does not end" if failure.kind is Kind.HANG else failure.kind
        return f"iree-run-module: {failure.error or without_a_message}"
    if failure.error not in ("", failure.kind):
        return f"wrong result: {failure.error}"
    return f"wrong result: {failure.got[0][:200]}" if failure.got else "wrong result"


def failure_shown(triage: Triage) -> Failure | None:
    """The failure that the heading speaks of: the current one, or for a proof the control's."""
    if triage.current and (triage.is_failing or triage.status is Status.OUTDATED_REPRODUCER):
        return triage.current.run.failure
    if triage.failing_control and (triage.is_proven or triage.loose_ends):
        return triage.failing_control.run.failure
    return None


def is_the_error_shown(run: Run, *shown: Failure | None) -> bool:
    return run.failure is not None and error_line(run.failure) in map(error_line, filter(None, shown))


def signature_says_more(triage: Triage) -> bool:
    """Whether to name the signature. A built-in one only restates the error, unless the input has what it blames."""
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


def experiment_summary(experiment: Experiment) -> Note:
    """What an experiment ran, and what came of it."""
    summary = note(f"On {literally(experiment.build)}")
    if experiment.flags:
        summary += note(" with {}", one_line(" ".join(experiment.flags), 120))
    summary += note(f" it {literally(experiment.outcome).replace('stopped', 'is stopped')}")
    summary += note(": {}.", one_line(experiment.error, 160)) if experiment.error else note(".")
    if experiment.left_out:
        left_out = one_line(" ".join(experiment.left_out), 80)
        summary += note(" It ran without {}, which that build lacks or the bot refuses.", left_out)
    return summary


def short_error(run: Run) -> str:
    return code(error_line(run.failure), 160) if run.failure else ""


def excerpt(log: str) -> str:
    """The log from its first error or crash up to the errors that only wrap it, with long lines cut."""
    lines = [line for line in log.splitlines() if "IR Dump After" not in line]
    failing = [index for index, line in enumerate(lines) if any(mark in line[:600] for mark in _FAILURE_MARKS)]
    start = failing[0] if failing else 0
    wrappers = (found.index for found in read_diagnostics(lines) if found.is_wrapper and found.index > start)
    shown = lines[start : next(wrappers, len(lines)) + 1][:MAX_LOG_LINES]
    return "\n".join(shortened(line, MAX_LOG_LINE) for line in shown)


def seen_on(test: RegressionTest) -> str:
    """What the test was seen to do on each build, as the predicate of a sentence."""
    facts = []
    for outcome, verb in _VERBS.items():
        if versions := test.seen(outcome):
            facts.append(f"{verb} {listed([in_words(version) for version in versions])}")
    if not test.seen(Outcome.PASSES):
        facts.append("no build was seen to pass it")
    return "; ".join(facts)


def how_to_add(test: RegressionTest, quote: Quote = code) -> str:
    """What the test runs, and where it goes in IREE's tree."""
    sentences = []
    if test.why_whole:
        sentences.append(f"It runs {quote(test.argv[0])}, since {test.why_whole}.")
    elif test.failing_pass:
        sentences.append(f"It runs only {quote(test.failing_pass)}.")
        if not test.seen(Outcome.PASSES):
            sentences.append("A fix in an earlier pass would need a test of that pass.")

    if test.can_append:
        sentences.append(f"Append what follows the RUN line to {quote(test.existing_file)}, after {quote('// -----')}.")
    else:
        sentences += _how_to_save(test, quote)
    if test.needs:
        sentences.append(f"It needs {listed([quote(name) for name in test.needs])} beside it.")
    if test.was_interrupted:
        sentences.append("Its reduction was interrupted.")
    elif not test.is_complete:
        sentences.append("The time limit ended its reduction.")
    return " ".join(sentences)


def _how_to_save(test: RegressionTest, quote: Quote) -> list[str]:
    """The steps that add a test as a new file."""
    sentences = []
    if test.existing_file:
        sentences.append(f"The failing pass is tested in {quote(test.existing_file)}, with another RUN line.")
    where = f"in {quote(test.folder + '/')}" if test.folder else "beside the pass, which is not one of IREE's own,"
    saving = f"Save this test {where} as {quote(test.name)}"
    if not test.has_bazel:
        return [*sentences, f"{saving}, and list it in {quote('CMakeLists.txt')}."]
    listing = f"list it in {quote('BUILD.bazel')}"
    if test.missing_tool:
        listing += f" with {quote('//tools:' + test.missing_tool)} among the tools"
    return [*sentences, f"{saving}, {listing}, and regenerate {quote('CMakeLists.txt')} with {quote(BAZEL_TO_CMAKE)}."]


def summary_of_test(test: RegressionTest) -> str:
    return f"The test has {len(test.text.splitlines())} lines, and {seen_on(test)}."


def in_words_for_a_terminal(test: RegressionTest) -> str:
    return f"{summary_of_test(test)}\n{how_to_add(test, str)}"


def pull_request_line(check: PullRequestCheck) -> str:
    """The comment's line on a pull request. Its link, by way of redirect.github.com, leaves no trace there."""
    link = f"[{check.number}](https://redirect.github.com/{check.repository}/pull/{check.number})"
    return f"**Pull request** {link} {sentence(pull_request_finding(check))}"


def pull_request_finding(check: PullRequestCheck) -> Note:
    """What a pull request's build does, to follow its name."""
    base = literally(in_words(check.base)) if check.base else ""
    detail = note("{}", one_line(check.detail, 200)) if check.detail else note("")
    retest = note("a maintainer's {}", f"/retest #{check.number}")
    result = {
        Finding.FIXES: note(f"passes there and fails on its base, {base}"),
        Finding.BASE_PASSES: note(f"passes there, but so does its base, {base}"),
        Finding.BASE_UNCLEAR: detail.within("passes there, but its base did not show the failure: {}"),
        Finding.STILL_FAILS: note("still fails"),
        Finding.FAILS_DIFFERENTLY: detail.within("fails differently: {}"),
        Finding.NO_ANSWER: detail.within("gives no answer: {}"),
        Finding.NOT_RUN: retest.within("is a fork's build, and waits for {}"),
    }[check.finding]
    finding = note("at {}", check.head[:7]).then(result)
    if not check.is_overtaken:
        return finding
    if check.needs_maintainer:
        return finding + retest.within("; a later push waits for {}")
    return finding + note("; a later push has not been run")
