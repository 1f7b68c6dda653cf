"""A report and its reproducers as the plain values that `decide` reads."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from bot.compiler.build import Build
from bot.diagnosis.backends import backend_in
from bot.diagnosis.failure import Step
from bot.diagnosis.phrases import stems
from bot.issue.text import is_text
from bot.note import Note, note
from bot.report.report import Report
from bot.report.tallies import failures_counted
from bot.report.told import memory_faults, runtime_faults, withholds_the_input, wrong_results
from bot.report.topic import Topic, other_fault
from bot.report.unread import foreign_lines, functions_in_prose, unread, untried_in_loops
from bot.report.unshown import asks_for_something_else, kept_open, other_sizes, other_systems, unshown_failures
from bot.report.wording import Claim
from bot.reproducer.inputs import Materials
from bot.reproducer.links import Why
from bot.reproducer.reproducer import Reproducer, reported_release
from bot.triage.controls import Controls
from bot.triage.run_claims import beyond_this_machine, describes_the_run, reported_failures
from bot.verdict import evidence
from bot.verdict.claims import Claims, FailsOn, LooseEnd, SaidToFail
from bot.verdict.evidence import Candidate

MAX_QUOTED = 160
MAX_OF_A_KIND = 3

_ITS_INPUT = note("The input for that, with its command.")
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
        is_wrapped=reproducer.is_rebuilt and not reproducer.is_trivial,
        is_in_no_input=reproducer.is_in_no_input,
        for_this_host=any(flag.endswith("=host") for flag in reproducer.flags),
        foreign_host=reproducer.foreign_host,
        needs_another_machine=bool(reproducer.call and reproducer.call.needs_another_machine),
        is_said_right=bool(reproducer.call and reproducer.call.is_said_right),
    )


def claims_in(
    materials: Materials,
    reproducers: Sequence[Reproducer],
    fails_on: Sequence[FailsOn],
    target: Build,
    hang_seconds: float,
) -> Claims:
    report = materials.report
    reported = reported_release(report)
    complaints = (clause.wording for clause in report.clauses if clause.order < 0 or clause.claim is Claim.FAILS)
    held_back = (entry for entry in materials.unfetched if entry.link.passage.by_reporter and entry.reason.why in _OURS)
    failures = reported_failures(report, reproducers)
    # What is said of the run is then among the failures, each of which a run must give.
    is_of_the_compile = report.topic in (Topic.COMPILE_FAILURE, Topic.COMPILER_HANG)
    is_run = any(one.step is Step.RUN or (one.step is Step.EITHER and not is_of_the_compile) for one in failures)
    beyond = beyond_this_machine(report, reproducers) if is_run else _beyond_the_compile(report)
    return Claims(
        says_it_fails=is_run or is_of_the_compile,
        complains=_complains(report),
        subject=frozenset(stems(" ".join(complaints))),
        failures=tuple(failures),
        failures_are_borrowed=report.failures_are_borrowed,
        withholds_the_input=withholds_the_input(report.clauses, report.issue.corrections),
        newer_build=str(reported) if reported and reported > target else "",
        said_to_fail=tuple(_said_to_fail(reproducers)),
        fails_on=tuple(fails_on),
        out_of_reach=(
            *_unread_links(materials),
            *beyond,
            *_only_told(materials, is_run),
            *_shown_and_unread(materials),
            *_of_loops(report, reproducers),
        ),
        held_back=tuple(note(f"{{}} was not read: {entry.reason}.", entry.link.name) for entry in held_back),
        hang_seconds=hang_seconds,
    )


def _complains(report: Report) -> bool:
    if report.topic is Topic.TRACKING:
        return any(clause.order < 0 and clause.asserts("compile_fails") for clause in report.clauses)
    told = (clause.asserts("goes_wrong") or clause.asserts("compile_fails") for clause in report.clauses)
    return report.topic in (Topic.UNCLEAR, Topic.REQUEST) and any(told)


def quoted(words: str) -> str:
    return words if len(words) <= MAX_QUOTED else words[:MAX_QUOTED] + "..."


def _said_to_fail(reproducers: Sequence[Reproducer]) -> Iterator[SaidToFail]:
    running: dict[Note, list[int]] = defaultdict(list)
    for number, reproducer in enumerate(reproducers):
        for said in reproducer.said_to_fail:
            # A flag that was refused was not run, whatever became of the rest of its command.
            is_refused = bool(reproducer.refused) and set(" ".join(said.quoted).split()) <= set(reproducer.refused)
            running[said] += [] if is_refused and said.quoted else [number]
    return (SaidToFail(said, tuple(numbers)) for said, numbers in running.items())


def _unread_links(materials: Materials) -> Iterator[LooseEnd]:
    unread = [(entry.link, str(entry.reason), entry.reason.why in _OURS) for entry in materials.unfetched]
    unread += [(link, "it holds nothing that the compiler reads", False) for link in materials.unusable]
    supplied = {name for one in materials.inputs for name in one.names}
    for link, reason, is_ours in unread:
        name = link.name or link.url
        if link.passage.by_reporter and link.may_be_an_input and not {name, name.removesuffix(".txt")} & supplied:
            ask = note("{}, attached as a zip.", name)
            yield LooseEnd(note(f"{{}} was not run: {reason}.", name), None if is_ours else ask)


def _of_loops(report: Report, reproducers: Sequence[Reproducer]) -> Iterator[LooseEnd]:
    tried = {one.input.content for one in reproducers}
    tried |= {" ".join((one.input.name, *one.flags)).encode() for one in reproducers}
    for value in islice(untried_in_loops(report, tried), MAX_OF_A_KIND):
        what = note("A loop in the issue also compiles for {}, which was not run.", quoted(value))
        yield LooseEnd(what, note("The input and command for {}.", quoted(value)))


def _beyond_the_compile(report: Report) -> Iterator[LooseEnd]:
    shown = other_fault(report.passages)
    for topic, told in (Topic.NUMERICS, wrong_results(report.clauses)), (Topic.RUNTIME, runtime_faults(report.clauses)):
        if told:
            wording = f"The issue also tells of {topic} ({{}}), and only the compile was run."
            yield LooseEnd(note(wording, quoted(told[0].text)))
        elif shown is topic:
            yield LooseEnd(note(f"The issue also shows {topic}, and only the compile was run."))


def _only_told(materials: Materials, is_run: bool) -> Iterator[LooseEnd]:
    report, ask = materials.report, _ITS_INPUT
    inputs = {one.file.content: one.position[0] for one in materials.inputs}
    of_runs = (*wrong_results(report.clauses), *runtime_faults(report.clauses))
    listed = [*memory_faults(report.clauses)[:1]]
    if is_run:
        is_all = not report.failures
        unshown = [*unshown_failures(report, inputs), *of_runs]
        listed += [one for one in unshown if (is_all or one in of_runs) and describes_the_run(one, report, inputs)]
    else:
        unshown = list(unshown_failures(report, inputs))
        listed += [*wrong_results(report.clauses)[:1], *runtime_faults(report.clauses)[:1]]
    for clause in islice((one for one in unshown if one not in listed), MAX_OF_A_KIND):
        yield LooseEnd(note("The issue tells of more than it shows: {}", quoted(clause.text)), ask)
    if (count := failures_counted(report)) > max(1, len(inputs)):
        yield LooseEnd(note(f"The issue lists {count} failures, and gives an input for fewer."), ask)
    for clause in islice(other_sizes(report, inputs), 1):
        yield LooseEnd(note("The failure goes by size, and this size was not run: {}", quoted(clause.text)), ask)
    for clause in islice(other_systems(report), 1):
        yield LooseEnd(note("Only Linux was tried, and another system is set apart: {}", quoted(clause.text)))
    for said in islice(kept_open(report), 1):
        yield LooseEnd(note("There is said to be more to it than the example: {}", quoted(said)))
    if asks_for_something_else(report, inputs):
        yield LooseEnd(note("The title asks for something that the input does not seem to show."), ask)
    if any(pasted.is_wanted for pasted in report.pasted):
        yield LooseEnd(note("The issue gives the error as the expected one, so a clean compile may be the fault."))
    for clause in memory_faults(report.clauses)[:1]:
        yield LooseEnd(note("The issue also tells of running out of memory: {}", quoted(clause.text)), ask)


def _shown_and_unread(materials: Materials) -> Iterator[LooseEnd]:
    report, ask, inputs = materials.report, _ITS_INPUT, [one.file.content for one in materials.inputs]
    if all(is_text(one.head) for one in materials.inputs):
        for line in islice(foreign_lines(report, inputs), 1):
            yield LooseEnd(note("Some of the issue's output is of another input, which has {}.", quoted(line)), ask)
        for name in islice(functions_in_prose(report, inputs), 1):
            yield LooseEnd(note("The function {} stands outside a code block, and was not run.", name), ask)
    for what in dict.fromkeys(unread(report)):
        yield LooseEnd(note(f"The issue has {what}, which was not read."), note("Any further error, as English text."))
