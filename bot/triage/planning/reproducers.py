"""From an issue's inputs and commands to the reproducers that are worth running."""

import re
from collections.abc import Collection, Hashable, Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import islice

from bot.builds.flags import is_a, paths_read, screen
from bot.flag import Flags
from bot.model.files import File, safe_name
from bot.model.reproducer import Provenance, Reproducer, Role, reported_release
from bot.note import Note, listing, note
from bot.report.report import Report
from bot.triage.materials.inputs import Materials
from bot.triage.planning.calls import with_calls
from bot.triage.planning.command_choices import candidate_commands
from bot.triage.planning.completion import complete
from bot.triage.planning.pairing import scored_pairs, varied_in_prose, whole_compiles
from bot.triage.planning.roles import with_role

MAX_REPRODUCERS = 60  # more than are run, so that those left over are known
MAX_GUESSES = 6
MAX_OF_STRANGERS = 6

_IMPORT_FLAG = re.compile(r"--opset-version=\d{1,3}")  # the only one that reaches iree-import-onnx


def pair_up(materials: Materials, extra_flags: Sequence[str] = ()) -> list[Reproducer]:
    """The reporter's and the maintainers' reproducers, which no stranger can change, and then a few of the rest."""
    if not materials.has_strangers:
        return _reproducers(materials, extra_flags)
    trusted = _reproducers(materials.without_strangers(), extra_flags)
    known = set(map(_identity, trusted))
    others = [reproducer for reproducer in _reproducers(materials, extra_flags) if _identity(reproducer) not in known]
    return trusted + [_as_a_strangers(other, trusted) for other in others[:MAX_OF_STRANGERS]]


def assemble(
    provenance: Provenance, materials: Materials, extra_flags: Sequence[str], with_dumps: bool = False
) -> Reproducer:
    """Make an input and a command runnable: screen the flags, add those that are missing, and attach their files."""
    command, input = provenance.command, _named_input(provenance, materials)
    files = {other.file.safe_name: other.file for other in materials.inputs if other.names} | materials.files
    screened = screen(Flags(command.flags).overridden_by(extra_flags), files, with_dumps)
    prelude = [screen(step) for step in command.prelude]
    refused = (*screened.refused, *(flag for step in prelude for flag in step.refused))
    completion = complete(command.tool, screened.flags, input, materials.report)
    unreadable = tuple(flag for flag in command.unreadable if not completion.stands_in_for(flag))
    left_out = (*refused, *unreadable, *command.unread)

    changes = [note("Put the operations in a function.")] if provenance.input.is_wrapped else []
    changes += provenance.changes
    for wording, flags in (
        ("Added {}, from elsewhere in the issue.", command.borrowed),
        ("Added {}, as the retest asked.", tuple(extra_flags)),
        ("Left out {}, which only affects debug output or where files go.", screened.ignored),
        ("Pointed {} at a file in the working folder.", screened.redirected),
        ("Refused {}, which runs a program or names a file that the issue does not supply.", refused),
        ("Left out {}, whose value the issue does not give.", unreadable),
        ("Left out {}, as the bot starts no shell.", command.unread),
    ):
        if flags:
            changes.append(listing(wording, flags))
    if command.has_a_gap:
        changes.append(note("Left out a variable or placeholder of the command, whose value the issue does not give."))

    return Reproducer(
        command.tool,
        screen(completion.flags, files, with_dumps).flags,
        input,
        provenance,
        written_for=reported_release(materials.report),
        extras=tuple(replace(files[name], name=name) for name in sorted(screened.files)),
        import_flags=_import_flags(materials.report),
        prelude=tuple(step.flags for step in prelude),
        changes=(*changes, *completion.changes),
        added=tuple(extra_flags),
        refused=left_out,
        missing_for_the_compile=_ask_for(left_out, unreadable, files),
        guessed_target=completion.is_guess or not command.passage.by_reporter,
        foreign_host=completion.foreign_host,
        lacks_its_weights=completion.lacks_its_weights,
    )


def _reproducers(materials: Materials, extra_flags: Sequence[str]) -> list[Reproducer]:
    """By their role, and within that the likeliest first."""
    pairs = _pairs_by_role(materials)
    guesses = [pair for pair in pairs if pair.role is Role.GUESSED][:MAX_GUESSES]
    named = [pair for pair in pairs if pair.role is not Role.GUESSED][:MAX_REPRODUCERS]
    assembled = [assemble(pair, materials, extra_flags) for pair in (*named, *guesses)]
    with_their_calls = islice(with_calls(assembled, materials), 2 * MAX_REPRODUCERS)
    reproducers = _without_repeats(sorted(with_their_calls, key=lambda reproducer: reproducer.role))

    # Dump flags are left out as a rule, but printing IR can be the very thing that crashes.
    if pairs and any(is_a("dumps", name) for name in Flags(pairs[0].command.flags).names):
        doubt = note("it only adds the command's dump flags")
        dumping = replace(pairs[0], role=Role.GUESSED, doubt=doubt, said_to_fail=())
        reproducers.append(assemble(dumping, materials, extra_flags, with_dumps=True))
    return reproducers


def _pairs_by_role(materials: Materials) -> list[Provenance]:
    """Each input with each command that fits it, and the further pairs that sentences describe."""
    commands = candidate_commands(materials.report)
    scored = scored_pairs(commands, materials)
    pairs = [with_role(pair, scored, materials) for pair in sorted(scored, key=lambda pair: -pair.score)]
    if not any(command.is_explicit for command in commands):
        pairs += varied_in_prose(sorted(pairs, key=lambda pair: pair.role), materials.report)
        pairs += whole_compiles(pairs)
    return sorted(pairs, key=lambda pair: pair.role)


def _identity(reproducer: Reproducer) -> Hashable:
    """A value that is equal for two reproducers that make the same runs."""
    flags = (*reproducer.flags, *reproducer.refused)
    compile = flags if reproducer.tool == "iree-opt" else tuple(sorted(flags))  # the order of passes matters
    files = tuple(file.digest for file in (reproducer.input, *reproducer.extras))
    call = reproducer.call
    run = (call.flags, call.outputs, call.reference.flags if call.reference else (), call.obstacle) if call else None
    return reproducer.tool, reproducer.prelude, compile, files, run


def _without_repeats(reproducers: Iterable[Reproducer]) -> list[Reproducer]:
    """The first of those that make the same runs. It answers for all that is said to fail in any of them."""
    distinct: dict[Hashable, Reproducer] = {}
    for reproducer in reproducers:
        first = distinct.setdefault(_identity(reproducer), reproducer)
        said_to_fail = dict.fromkeys((*first.provenance.said_to_fail, *reproducer.provenance.said_to_fail))
        provenance = replace(first.provenance, said_to_fail=tuple(said_to_fail))
        distinct[_identity(reproducer)] = replace(first, provenance=provenance)
    return list(distinct.values())


def _as_a_strangers(reproducer: Reproducer, trusted: Sequence[Reproducer]) -> Reproducer:
    reproducer = replace(reproducer, provenance=replace(reproducer.provenance, is_trusted=False))
    if any(other.input.digest == reproducer.input.digest and other.provenance.has_a_command for other in trusted):
        return reproducer.with_role(Role.GUESSED, note("the issue gives another command for this input"))
    return reproducer


def _named_input(provenance: Provenance, materials: Materials) -> File:
    """The input's file, under the command's name for it if it was pasted with none of its own."""
    input, command = provenance.input, provenance.command
    name = command.input_name
    if input.names or input.is_linked or provenance.role is Role.MADE_UP or not name.endswith(".mlir"):
        return input.file
    # A command that another post gives together with an input names that one.
    places = {other.passage.place for other in materials.whole_inputs}
    if command.passage.place != input.passage.place and command.passage.place in places:
        return input.file
    return File(name, input.file.content)


def _ask_for(left_out: Sequence[str], unreadable: Sequence[str], supplied: Collection[str]) -> Note | None:
    """The request for files and values, if it is only for want of those that any flag was left out."""
    files: list[str] = []
    values: list[str] = []
    for flag in Flags(left_out):
        paths = [flag[1:]] if flag.startswith("@") else paths_read(flag)
        if names := [name for name in map(safe_name, paths) if name not in supplied]:
            files += names
        elif flag in unreadable and not is_a("programs", flag.name):
            values.append(f"--{flag.name}")
        else:
            return None

    for_files = "{}, which the command names, pasted in a code block or attached as a zip."
    wanted = ((for_files, files), ("The value of {}.", values))
    asks = [listing(wording, tuple(dict.fromkeys(names))) for wording, names in wanted if names]
    return reduce(Note.then, asks) if asks else None


def _import_flags(report: Report) -> tuple[str, ...]:
    for command in report.commands:
        if command.tool == "iree-import-onnx":
            return tuple(flag for flag in command.flags if _IMPORT_FLAG.fullmatch(flag))
    return ()
