"""Telling inputs and commands apart. A command is written out once, and the others by how they differ from it."""

import shlex
from collections.abc import Sequence

from bot.comment.markdown import code, one_line, sentence
from bot.diagnosis.phrases import backend_in
from bot.flag import Flags
from bot.mlir.lexer import function_headers
from bot.model.case import Case
from bot.model.reproducer import Reproducer, Role
from bot.model.run import Run
from bot.model.status import Status
from bot.model.triage import Triage
from bot.note import Note, note

MAX_FLAGS = 2000

_HEAD = 64 * 1024


def name_of(case: Case, triage: Triage) -> Note:
    """The input's name, and whatever else tells this case from the issue's others."""
    cases, reproducer = triage.all_cases, case.reproducer
    name = note("{}", reproducer.input.safe_name)
    if mark := _mark_among_namesakes(case, cases):
        name += mark.within(" ({})")
    if len(set(map(target_of, cases))) > 1:
        name += note(" for {}", target_of(case))
    first_for_its_target = next(other for other in cases if target_of(other) == target_of(case))
    name += _differences(reproducer.flags, first_for_its_target.reproducer.flags)
    if run_flags := _own_run_flags(reproducer, cases):
        name += note(" run with {}", one_line(shlex.join(run_flags), 120))
    return name


def result_of(case: Case, triage: Triage) -> Note:
    """A case's name, and what the build under test did with it."""
    return name_of(case, triage).then(note(case.describe(case.current.run) if case.current else "was not run"))


def _mark_among_namesakes(case: Case, cases: Sequence[Case]) -> Note | None:
    """What tells an input from others of its name: its function, or else its number and size."""
    input = case.reproducer.input
    namesakes = {
        other.reproducer.input.digest: other for other in cases if other.reproducer.input.safe_name == input.safe_name
    }
    if len(namesakes) == 1:
        return None
    function = _function_in(case)
    if function and [_function_in(other) for other in namesakes.values()].count(function) == 1:
        return note("{}", function)
    return note(f"no. {list(namesakes).index(input.digest) + 1}, {len(input.content):,} bytes")


def _own_run_flags(reproducer: Reproducer, cases: Sequence[Case]) -> list[str]:
    """The flags of its call that another call of the same module lacks."""
    call = reproducer.call
    for other in (case.reproducer for case in cases):
        is_the_same_module = (other.input, other.flags) == (reproducer.input, reproducer.flags)
        if is_the_same_module and call and other.call and other.call.flags != call.flags:
            return [flag for flag in call.flags if flag not in other.call.flags]
    return []


def argv_of(case: Case) -> tuple[str, ...]:
    """The compile to write out for a case that has runs."""
    return case.current.invocation.argv if case.current else case.runs[0].argv


def command_beside(argv: Sequence[str], case: Case | None) -> str:
    """Another command, given that the case's own has been shown."""
    own = case.current.invocation.argv if case and case.current else None
    if own is None or own[0] != argv[0] or (_flags(own) and not set(_flags(own)) & set(_flags(argv))):
        return code(shlex.join(argv), MAX_FLAGS)
    return "the same command" + flags_beside(argv, own)


def flags_beside(argv: Sequence[str], other: Sequence[str]) -> str:
    """How a command differs from another, to follow the words that name that one."""
    if argv[0] == "iree-run-module":
        return ""  # a case has one call
    if argv[0] != other[0]:
        return f" in the step {code(shlex.join(argv[:-2]))}"
    return sentence(_differences(_flags(argv), _flags(other)), MAX_FLAGS)


def what_sets_apart(run: Run, case: Case) -> str:
    """Words to follow a run's result, where its build made several runs for the case."""
    if case.is_of_a_rewritten_input(run):
        return " with the rewritten input"
    as_posted = [other for other in case.runs if other.build == run.build and not case.is_of_a_rewritten_input(other)]
    return flags_beside(run.argv, argv_of(case)) if len(as_posted) > 1 else ""


def how_it_was_ported(case: Case) -> Note:
    """What was done to the input for the build under test, and what shows that the result stands for it."""
    attempt = case.attempt
    assert attempt.port
    done = attempt.port.in_words.within(f"{attempt.build} cannot read the input as posted, so the bot {{}}.")
    check = attempt.port.check
    if check is None:
        return done.then(note("No build that reads the original could check the result."))
    return done.then(note(f"Like the original, the result {case.describe(check.run)} on {check.build}."))


def untested(triage: Triage) -> list[Note]:
    """The reporter's inputs of which the verdict says nothing, each with the reason. Loose ends name their own."""
    if triage.loose_ends:
        return []
    compiled = [case for case in triage.other_cases if case.attempt.passed_in_full or case.attempt.failed]
    covered = {case.reproducer.input.digest for case in (*triage.cases, *compiled)}
    lines = []
    for case in triage.other_cases:
        if case.reproducer.role <= Role.SHOWN and case.reproducer.input.digest not in covered:
            covered.add(case.reproducer.input.digest)
            lines.append(name_of(case, triage) + note(f": {_obstacle(case)}"))
    return lines


def _obstacle(case: Case) -> str:
    if case.status is Status.NEEDS_REPRODUCER and not case.reproducer.provenance.input.is_whole:
        return "it is incomplete"
    return f"{case.current.build} {case.describe(case.current.run)}" if case.current else "it could not be run"


def _differences(flags: Sequence[str], others: Sequence[str]) -> Note:
    """As in " plus `--a` and without `--b`". Empty for the same flags."""
    more = Flags(flag for flag in flags if flag not in others)
    # Another value of a flag takes the place of the first, which goes without saying.
    fewer = Flags(flag for flag in others if flag not in flags).without(*more.names)
    plus = note(" plus {}", one_line(shlex.join(more), MAX_FLAGS))
    without = note(" without {}", one_line(shlex.join(fewer), MAX_FLAGS))
    if more and fewer:
        return plus + note(" and") + without
    if more:
        return plus
    return without if fewer else note("")


def _flags(argv: Sequence[str]) -> Sequence[str]:
    return argv[2:-2]


def target_of(case: Case) -> str:
    """The back end, or the tool where the command names none."""
    return backend_in(case.reproducer.flags) or backend_in(case.attempt.reproducer.flags) or case.reproducer.tool


def _function_in(case: Case) -> str:
    head = case.reproducer.input.content[:_HEAD].decode(errors="replace")
    return next((f"@{header.name[:60]}" for header in function_headers(head) if not header.is_quoted), "")
