"""How much a pair of an input and a command counts. Each doubt about it lowers its role, and the gravest one holds."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from bot.diagnosis.compiler_log import operation_in
from bot.flag import Flags
from bot.model.reproducer import Input, Provenance, Role
from bot.note import Note, note
from bot.report.prose import Claim, claim_in, clauses, words
from bot.report.report import Report
from bot.report.reported_failures import Topic
from bot.triage.materials.inputs import Materials

_LOWERED = re.compile(
    rb"""\b(?:
        (?:hal|stream|flow)\.executable
        | stream\.(?:async|cmd|resource)
        | (?:vm|spirv)\.module
        | llvm\.func
    )\b""",
    re.VERBOSE,
)


class _Doubt(NamedTuple):
    role: Role
    reason: str


_NO_DOUBT = _Doubt(Role.SAID_TO_FAIL, "")


def with_role(pair: Provenance, pairs: Sequence[Provenance], materials: Materials) -> Provenance:
    """The pair with its role among all the `pairs`. A command that someone set with `/triage` is beyond doubt."""
    if pair.command.is_explicit:
        return pair
    input = pair.input
    as_an_excerpt = list(_signs_of_an_excerpt(pair, materials))
    of_the_input = max((_NO_DOUBT, *as_an_excerpt, *_doubts_about_the_input(pair, pairs, materials)))
    gravest = max((of_the_input, *_doubts_about_the_command(pair, pairs)))
    return replace(
        pair,
        role=gravest.role,
        input_role=of_the_input.role,
        doubt=note(gravest.reason) if gravest.reason else None,
        is_excerpt=bool(as_an_excerpt) or input.is_dump or input.is_dispatch_body or not input.passage.by_reporter,
        said_to_fail=tuple(_said_to_fail(pair, materials)) if gravest.role <= Role.SHOWN else (),
        printed=_printed_by(pair, materials.report),
    )


def _printed_by(pair: Provenance, report: Report) -> tuple[str, ...]:
    """The IR that the issue shows as the pair's output. The bot's own command stands for one that the issue lacks."""
    if pair.has_a_command:
        position = pair.command.position
        return tuple(one.snippet.text for one in report.printed if one.command and one.command.position == position)
    if report.topic is Topic.COMPILE_FAILURE:
        return ()
    return tuple(one.snippet.text for one in report.printed if one.command is None)


def _said_to_fail(pair: Provenance, materials: Materials) -> Iterator[Note]:
    """The parts of the pair that the reporter says fail, each as a phrase."""
    input, command = pair.input, pair.command
    if input.claim is Claim.FAILS and input.passage.by_reporter:
        yield _name_of(input, materials)
    is_only_a_step = command.tool == "iree-opt" or Flags(command.flags).has("compile-to")
    if command.claim is Claim.FAILS and command.passage.by_reporter and not is_only_a_step:
        yield note("the command with {}", " ".join(command.flags)[:200] or "no flags")


def _signs_of_an_excerpt(pair: Provenance, materials: Materials) -> Iterator[_Doubt]:
    """Why the input may be a piece of another, or a dump from the middle of a compile."""
    input, command, report = pair.input, pair.command, materials.report
    if not input.is_linked and report.is_printed(input.position):
        yield _Doubt(Role.GUESSED, "it is shown as what a command prints")
    if input.is_dispatch_body and command.tool != "iree-opt":
        yield _Doubt(Role.GUESSED, "it is the body of a dispatch, not an input")

    others = [
        other for other in materials.inputs if other is not input and other.passage.by_reporter and other.is_whole
    ]
    lead_in = "" if input.is_linked else "".join(clauses(input.passage.before)[-1:])
    fails_too = input.claim is Claim.FAILS and words("too").search(lead_in) is not None
    is_in_a_log = any(pasted.passage is input.passage for pasted in report.pasted)
    if input.is_cut and others and (is_in_a_log or any(_is_part_of(input, other) for other in others)):
        yield _Doubt(Role.GUESSED, "it is quoted from another input")
    if input.is_wrapped and any(failure.error for failure in report.failures) and not fails_too:
        yield _Doubt(Role.GUESSED, "it is a few operations without their surroundings")
    if command.input_name in input.names:
        return

    # The dump before a pass is just what iree-opt takes to run that pass.
    is_for_opt = command.tool == "iree-opt" and command.passage.by_reporter and not input.passage.file
    if input.is_dump and (not is_for_opt or others or is_in_a_log):
        yield _Doubt(Role.GUESSED, "it is a dump from the middle of a compile")
    if not others or fails_too:
        return

    is_further_lowered = _LOWERED.search(input.head) and not all(_LOWERED.search(other.head) for other in others)
    if words("a_dump").search(lead_in) or (is_further_lowered and input.claim is not Claim.FAILS):
        yield _Doubt(Role.MENTIONED, "it is shown as what the compiler made of another input")
    if input.is_wrapped or (input.is_cut and input.claim is not Claim.FAILS):
        yield _Doubt(Role.MENTIONED, "it is an excerpt, shown beside a whole input")


def _doubts_about_the_input(pair: Provenance, pairs: Sequence[Provenance], materials: Materials) -> Iterator[_Doubt]:
    input, command, failures = pair.input, pair.command, materials.report.failures
    if input.doubt:
        yield _Doubt(Role.MENTIONED, input.doubt)
    if input.claim is Claim.WORKS:
        yield _Doubt(Role.SAID_TO_WORK, "the issue shows this input as one that works")
    following = clauses(f"{input.passage.after}\n\n{command.passage.after}")
    if any(words("an_edit").search(clause) and claim_in(clause) is Claim.FAILS for clause in following):
        yield _Doubt(Role.SAID_TO_WORK, "the issue says that it fails only after a change")

    # Where the reporter gives no input, one that someone else says fails stands in.
    reporter_gives_one = any(other.passage.by_reporter for other in materials.inputs)
    stands_in = input.claim is Claim.FAILS and failures and not reporter_gives_one
    if not input.passage.by_reporter and not stands_in:
        if _a_maintainer_says_it_fails(input, materials.report):
            yield _Doubt(Role.A_MAINTAINERS, "it is a maintainer's")
        else:
            yield _Doubt(Role.MENTIONED, "it is not the reporter's")

    is_pointed_at = command.input_name in input.names or input.is_linked or input.claim is Claim.FAILS
    if failures and not is_pointed_at:
        if not any(operation_in(failure.source_line).encode() in input.file.content for failure in failures):
            yield _Doubt(Role.SHOWN, "it lacks the operation that the error quotes")
        if any(other.input is not input for other in pairs) and not pair.has_a_command and not pair.reasons:
            yield _Doubt(Role.SHOWN, "nothing says that it is the one that fails")


def _a_maintainer_says_it_fails(input: Input, report: Report) -> bool:
    """Whether a maintainer posted the input as one that fails: in so many words, or together with an error."""
    has_an_error = any(pasted.is_certain and pasted.passage.place == input.passage.place for pasted in report.pasted)
    return input.passage.by_member and (input.claim is Claim.FAILS or has_an_error)


def _doubts_about_the_command(pair: Provenance, pairs: Sequence[Provenance]) -> Iterator[_Doubt]:
    command = pair.command
    if command.is_guess:
        yield _Doubt(Role.GUESSED, "its command is put together from flags that the issue names")
    if command.claim is Claim.WORKS:
        yield _Doubt(Role.SAID_TO_WORK, "the issue shows this command as one that works")

    input_has_a_better_one = any(other.input is pair.input and other.score > pair.score + 0.1 for other in pairs)
    belongs_elsewhere = any(other.command is command and other.score > pair.score for other in pairs)
    is_the_reporters = pair.has_a_command and command.passage.by_reporter
    if input_has_a_better_one and (belongs_elsewhere or not is_the_reporters):
        is_a_maintainers = command.passage.by_member and not belongs_elsewhere
        yield _Doubt(Role.MENTIONED if is_a_maintainers else Role.GUESSED, "another command fits this input better")


def _is_part_of(excerpt: Input, whole: Input) -> bool:
    """Whether most of the excerpt's first long lines stand in the other input."""
    lines = [line for line in map(bytes.strip, excerpt.head.split(b"\n")[:50]) if len(line) > 20]
    return 2 * sum(line in whole.file.content for line in lines) > len(lines)


def _name_of(input: Input, materials: Materials) -> Note:
    if input.names or input.is_linked:
        return note("{}", input.file.name)
    pasted = [other for other in materials.inputs if not other.is_linked]
    return note(f"IR block {pasted.index(input) + 1}" if len(pasted) > 1 else "the IR")
