"""A report and its reproducers as the plain values that `decide` reads."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from bot.compiler.build import Build
from bot.diagnosis.backends import backend_in
from bot.diagnosis.failure import Step
from bot.diagnosis.phrases import stems
from bot.note import Note, note
from bot.report.report import Report
from bot.report.topic import Topic, other_fault
from bot.report.wording import Claim
from bot.reproducer.inputs import Materials
from bot.reproducer.links import Why
from bot.reproducer.reproducer import Reproducer
from bot.triage.controls import Controls
from bot.triage.run_claims import another_machine, beyond_this_machine, reported_failures
from bot.verdict import evidence
from bot.verdict.claims import Claims, LooseEnd, SaidToFail
from bot.verdict.evidence import Candidate

_OURS = (Why.TOO_LARGE, Why.FOR_NOW)


def candidate_for(
    number: int, reproducer: Reproducer, controls: Controls, builds: Mapping[Build, evidence.Build]
) -> Candidate:
    backend = backend_in(reproducer.flags)
    return Candidate(
        number,
        reproducer.input.safe_name + (f" for {backend}" if backend else ""),
        reproducer.input.digest,
        reproducer.standing,
        tuple(builds[release] for release in controls.releases),
        controls.basis,
        refused=reproducer.refused,
        added=reproducer.added,
        is_cut=reproducer.is_cut,
        is_excerpt=reproducer.is_excerpt,
        is_someone_elses=reproducer.is_someone_elses,
        is_trusted=reproducer.is_trusted,
        file_flags=reproducer.file_flags,
        is_wrapped=reproducer.is_rebuilt and not reproducer.is_trivial,
        is_in_no_input=reproducer.is_in_no_input,
        for_this_host=any(flag.endswith("=host") for flag in reproducer.flags),
        foreign_host=reproducer.foreign_host,
        needs_another_machine=bool(reproducer.call and reproducer.call.needs_another_machine),
        is_said_right=bool(reproducer.call and reproducer.call.is_said_right),
    )


def claims_in(materials: Materials, reproducers: Sequence[Reproducer], hang_seconds: float) -> Claims:
    report = materials.report
    complaints = (clause.wording for clause in report.clauses if clause.order < 0 or clause.claim is Claim.FAILS)
    failures = reported_failures(report, reproducers)
    # What is said of the run is then among the failures, each of which a run must give.
    is_of_the_compile = report.topic in (Topic.COMPILE_FAILURE, Topic.COMPILER_HANG)
    is_run = any(one.step is Step.RUN or (one.step is Step.EITHER and not is_of_the_compile) for one in failures)
    beyond = beyond_this_machine(report) if is_run else _beyond_the_compile(report)
    says_it_fails, complains = is_run or is_of_the_compile, _complains(report)
    cut_off = [*report.cut_off, *materials.cut_off]
    return Claims(
        says_it_fails=says_it_fails,
        complains=complains,
        is_about_something_else=not (failures or says_it_fails or complains or report.topic is Topic.UNCLEAR),
        subject=frozenset(stems(" ".join(complaints))),
        failures=tuple(failures),
        failures_are_borrowed=report.failures_are_borrowed,
        said_to_fail=tuple(_said_to_fail(reproducers)),
        out_of_reach=(*_unread_links(materials), *map(LooseEnd, cut_off), *beyond),
        elsewhere=another_machine(report, reproducers) if is_run else None,
        held_back=(*_held_back(materials), *cut_off),
        hang_seconds=hang_seconds,
    )


def _held_back(materials: Materials) -> Iterator[Note]:
    for entry in materials.unfetched:
        if entry.link.passage.is_trusted and entry.reason.why in _OURS:
            yield note(f"{{}} was not read: {entry.reason}.", entry.link.name)


def _complains(report: Report) -> bool:
    if report.topic is Topic.TRACKING:
        return any(clause.order < 0 and clause.asserts("compile_fails") for clause in report.clauses)
    told = (clause.asserts("goes_wrong") or clause.asserts("compile_fails") for clause in report.clauses)
    return report.topic in (Topic.UNCLEAR, Topic.REQUEST) and any(told)


def _said_to_fail(reproducers: Sequence[Reproducer]) -> Iterator[SaidToFail]:
    running: dict[Note, list[int]] = defaultdict(list)
    for number, reproducer in enumerate(reproducers):
        for said in reproducer.said_to_fail if reproducer.is_trusted else ():
            # A flag that was refused was not run, whatever became of the rest of its command.
            is_refused = bool(reproducer.refused) and set(" ".join(said.quoted).split()) <= set(reproducer.refused)
            running[said] += [] if is_refused and said.quoted else [number]
    return (SaidToFail(said, tuple(numbers)) for said, numbers in running.items())


def _unread_links(materials: Materials) -> Iterator[LooseEnd]:
    """The reporter's inputs that could not be fetched, and what a limit kept back of theirs or a maintainer's."""
    unread = [(entry.link, str(entry.reason), entry.reason.why) for entry in materials.unfetched]
    unread += [(link, "it holds nothing that the compiler reads", Why.EMPTY) for link in materials.unusable]
    supplied = {name for input in materials.inputs if input.passage.is_trusted for name in input.names}
    for link, reason, why in unread:
        name = link.name or link.url
        is_missing = link.may_be_an_input and not {name, name.removesuffix(".txt")} & supplied
        if why is Why.TOO_LARGE and link.passage.is_trusted and (is_missing or not link.is_a_model_or_script):
            yield LooseEnd(note(f"{{}} was not read: {reason}.", name))
        elif link.passage.by_reporter and is_missing:
            ask = None if why in _OURS else note("{}, attached as a zip.", name)
            yield LooseEnd(note(f"{{}} was not run: {reason}.", name), ask)


def _beyond_the_compile(report: Report) -> Iterator[LooseEnd]:
    if (shown := other_fault(report.passages)) in (Topic.NUMERICS, Topic.RUNTIME):
        yield LooseEnd(note(f"The issue also shows {shown}, and only the compile was run."))
