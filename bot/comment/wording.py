"""The sentences that state a verdict: the heading, the proof, and what was tested."""

import platform

from bot.builds.build_names import in_words
from bot.builds.flag_translation import spellings
from bot.comment.markdown import listed, sentence
from bot.comment.runs import target_of
from bot.diagnosis.signatures import built_in_signatures
from bot.flag import Flag, Flags
from bot.followups.findings import Bisection, Findings
from bot.model.attempt import Attempt
from bot.model.build import Build, known_releases
from bot.model.case import Case
from bot.model.status import Status
from bot.model.triage import Triage
from bot.note import Note, listing, note
from bot.triage.planning.completion import TRIPLE

MAX_INPUTS_NAMED = 6


def is_regression(triage: Triage, findings: Findings) -> bool:
    """Whether it fails now, and an older build was seen to pass."""
    return triage.could_be_a_regression and _passes_on_an_older_build(triage, findings)


def _passes_on_an_older_build(triage: Triage, findings: Findings) -> bool:
    return triage.passes_on_a_control or bool(findings.bisection and findings.bisection.first_bad)


def by_the_controls(triage: Triage) -> str:
    """Completes "Fails since", as far as the triage's own runs tell. Empty if they do not."""
    case, current = triage.case, triage.current
    if case is None or current is None:
        return ""
    older = [control for control in case.controls if control.build < current.build]
    older.sort(key=lambda control: control.build)

    def named(build: Build) -> str:
        return f"{build}, the reported version" if build == triage.reported_release else str(build)

    alike = [control.build for control in older if case.is_as_reported(control.run) and control.step is current.step]
    if not case.is_as_reported(current.run):
        alike = []
    if good := [control for control in older if control.passed_in_full]:
        last_good, passes = good[-1].build, "runs this well" if good[-1].module else "compiles this"
        following = next((release for release in known_releases() if release > last_good), None)
        if following and following in (*alike, current.build):
            return f"{following} ({last_good} {passes})"
        return f"some build after {named(last_good)}, which {passes}"
    return f"at least {named(alike[0])}, which fails in the same way" if alike else ""


def why_it_is_no_regression(triage: Triage, findings: Findings) -> str:
    """Why a failure has no regression label though an older build passes. Empty in any other case."""
    if not triage.is_failing or triage.could_be_a_regression or not _passes_on_an_older_build(triage, findings):
        return ""
    if any(reported.assertion for reported in triage.reported):
        return "It is not labelled a regression: releases have no assertions, so the older one may only hide the fault."
    return "It is not labelled a regression: the compiler's front end rejects the input, and that may be intended."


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
    sentences = what + targets.within(f", for {{}}, on {host}. {how_far}")
    if refused := list(dict.fromkeys(flag for case in passed for flag in case.reproducer.refused)):
        return sentences.then(listing("The bot left out {}.", refused))
    return sentences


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
        return "Not tested yet"
    if not triage.notes:
        return "No failure was found to test"
    if triage.other_cases and triage.other_cases[0].attempt.mistake:
        return "The inputs of the run do not fit the function"
    return "The difference is within rounding"


def summary(triage: Triage, findings: Findings | None = None) -> str:
    """The verdict for a reply, which has no lines below its heading to name the input and the builds."""
    heading, measured = headline(triage, findings), measurement(triage)
    return f"{heading}: {sentence(measured).removesuffix('.')}" if measured else heading


def _first_good(bisection: Bisection | None) -> str:
    if not (bisection and bisection.first_good):
        return ""
    return f" {'by' if bisection.skipped else 'in'} {in_words(bisection.first_good)}"


def signature_says_more(triage: Triage) -> bool:
    """Whether to name the signature. A built-in one only restates the error, unless the input has what it blames."""
    signature, case = triage.signature, triage.case
    if signature is None or signature not in built_in_signatures():
        return signature is not None
    if case is None or triage.status is not Status.REPRODUCED:
        return False
    return signature.fits(case.reproducer.input.content, case.reproducer.flags)
