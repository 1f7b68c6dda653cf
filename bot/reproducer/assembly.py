"""Makes a reproducer of a command and an input, and records each change that this takes."""

import re
from collections.abc import Sequence

from bot.compiler.files import File
from bot.compiler.flags import split_flag
from bot.compiler.screening import screen
from bot.note import listing
from bot.report.command import Command
from bot.reproducer.completion import complete
from bot.reproducer.inputs import Materials
from bot.reproducer.reproducer import Reproducer, reported_release


def assemble(
    command: Command, input: File, materials: Materials, extra_flags: Sequence[str], with_dumps: bool = False
) -> Reproducer:
    files = {one.file.safe_name: one.file for one in materials.inputs if one.names} | materials.files
    overridden = {split_flag(flag)[0] for flag in extra_flags}
    flags = [flag for flag in command.flags if split_flag(flag)[0] not in overridden]
    screened = screen([*flags, *extra_flags], files, with_dumps)
    prelude = [screen(step) for step in command.prelude]
    refused = (*screened.refused, *(flag for step in prelude for flag in step.refused))
    completion = complete(command.tool, screened.flags, input, materials.report)
    changes = [
        listing(wording, items)
        for wording, items in (
            ("Added {}, as the retest asked.", tuple(extra_flags)),
            ("Left out {}, which only affects debug output or where files go.", screened.ignored),
            ("Pointed {} at a file in the working folder.", screened.redirected),
            ("Refused {}, which runs a program or names a file that the issue does not supply.", refused),
            ("Left out {}, whose value the issue does not give.", command.unreadable),
        )
        if items
    ]
    imports = (step.flags for step in materials.report.commands if step.tool == "iree-import-onnx")
    return Reproducer(
        command.tool,
        screen(completion.flags, files, with_dumps).flags,
        input,
        written_for=reported_release(materials.report),
        extras=tuple(File(name, files[name].content, files[name].origin) for name in sorted(screened.files)),
        import_flags=tuple(flag for flag in next(imports, ()) if re.fullmatch(r"--opset-version=\d{1,3}", flag)),
        changes=(*changes, *completion.changes),
        added=tuple(extra_flags),
        refused=(*refused, *command.unreadable),
        prelude=tuple(step.flags for step in prelude),
        guessed_target=completion.is_guess or not command.passage.by_reporter,
        foreign_host=completion.foreign_host,
    )
