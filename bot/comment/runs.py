"""Telling inputs and commands apart. A command is written out once, and the others by how they differ from it."""

import shlex
from collections.abc import Sequence

from bot.comment.markdown import code
from bot.diagnosis.phrases import backend_in
from bot.mlir.lexer import function_headers
from bot.model.case import Case
from bot.model.reproducer import Role
from bot.model.status import Status
from bot.model.triage import Triage

MAX_FLAGS = 2000

_HEAD = 64 * 1024


def name_of(case: Case, triage: Triage) -> str:
    """The input's name, and whatever else tells this case from the issue's others."""
    every, own = triage.all_cases, case.reproducer
    name = code(own.input.safe_name)
    namesakes = {
        one.reproducer.input.digest: one for one in every if one.reproducer.input.safe_name == own.input.safe_name
    }
    if len(namesakes) > 1:
        is_telling = [_function_in(one) for one in namesakes.values()].count(_function_in(case)) == 1
        number = f"no. {list(namesakes).index(own.input.digest) + 1}, {len(own.input.content):,} bytes"
        name += f" ({code(_function_in(case)) if is_telling and _function_in(case) else number})"
    first = every[0]
    if len({target_of(one) for one in every}) > 1:
        name += f" for {code(target_of(case))}"
        first = next(one for one in every if target_of(one) == target_of(case))
    name += _differences(own.flags, first.reproducer.flags)
    alike = (one.reproducer for one in every if (one.reproducer.input, one.reproducer.flags) == (own.input, own.flags))
    other = next((one.call for one in alike if own.call and one.call and one.call.flags != own.call.flags), None)
    called = [flag for flag in own.call.flags if flag not in other.flags] if own.call and other else []
    return name + f" run with {code(shlex.join(called), 120)}" * bool(called)


def argv_of(case: Case) -> tuple[str, ...]:
    return case.current.invocation.argv if case.current else case.runs[0].argv


def command_beside(argv: Sequence[str], case: Case | None) -> str:
    """Another command, given that the case's own has been shown."""
    own = case.current.invocation.argv if case and case.current else None
    if own is None or own[0] != argv[0] or (_flags(own) and not set(_flags(own)) & set(_flags(argv))):
        return code(shlex.join(argv), MAX_FLAGS)
    return "the same command" + flags_beside(argv, own)


def flags_beside(argv: Sequence[str], other: Sequence[str]) -> str:
    if argv[0] == "iree-run-module":
        return ""  # a case has one call
    if argv[0] != other[0]:
        return f" in the step {code(shlex.join(argv[:-2]))}"
    return _differences(_flags(argv), _flags(other))


def untested(triage: Triage) -> list[str]:
    """The reporter's inputs of which the verdict says nothing, each with the reason. Loose ends name their own."""
    every = triage.all_cases
    judged = {one.reproducer.input.digest for one in every if one in triage.cases or _was_compiled(one)}
    left = {
        one.reproducer.input.digest: f"{name_of(one, triage)}: {_obstacle(one)}"
        for one in reversed(triage.other_cases)
        if one.reproducer.role <= Role.SHOWN and one.reproducer.input.digest not in judged
    }
    return [] if triage.loose_ends else [*reversed(left.values())]


def _was_compiled(case: Case) -> bool:
    return case.current is not None and (case.current.passed_in_full or case.current.failure is not None)


def _obstacle(case: Case) -> str:
    if case.status is Status.NEEDS_REPRODUCER and not case.reproducer.provenance.input.is_whole:
        return "it is incomplete"
    return f"{case.current.build} {case.describe(case.current.run)}" if case.current else "it could not be run"


def _differences(flags: Sequence[str], others: Sequence[str]) -> str:
    more, fewer = [flag for flag in flags if flag not in others], [flag for flag in others if flag not in flags]
    # Another value of a flag takes the place of the first, which goes without saying.
    fewer = [flag for flag in fewer if flag.partition("=")[0] not in {one.partition("=")[0] for one in more}]
    changes = (("plus", more), ("without", fewer))
    listed = " and ".join(f"{word} {code(shlex.join(some), MAX_FLAGS)}" for word, some in changes if some)
    return listed and f" {listed}"


def _flags(argv: Sequence[str]) -> Sequence[str]:
    return argv[2:-2]


def target_of(case: Case) -> str:
    """The back end, or the tool where the command names none."""
    return backend_in(case.reproducer.flags) or case.reproducer.tool


def _function_in(case: Case) -> str:
    head = case.reproducer.input.content[:_HEAD].decode(errors="replace")
    return next((f"@{header.name[:60]}" for header in function_headers(head) if not header.is_quoted), "")
