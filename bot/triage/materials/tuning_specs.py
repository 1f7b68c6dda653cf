"""Tuning specs and other transform scripts. They are MLIR, but a flag names them, and they are no model."""

import re
from dataclasses import replace

from bot.builds.flags import paths_read
from bot.flag import Flags
from bot.model.files import safe_name
from bot.model.reproducer import Input
from bot.report.report import Report
from bot.triage.materials.inputs import Materials

_A_SCRIPT = re.compile(rb"\btransform\.(?:named_sequence|sequence|structured\.canonicalized_sequence)\b")
_PAYLOAD = re.compile(rb"\b(?:func|util)\.func\b(?! private)|\bhal\.executable\b(?![.])")


def with_specs_as_files(materials: Materials) -> Materials:
    """The materials with each spec taken out of the inputs, and supplied to the flag that names it."""
    named = _files_named_by_flags(materials.report)
    specs = [input for input in materials.inputs if _is_a_spec(input, named, materials)]
    if not specs:
        return materials

    usable = [spec for spec in specs if spec.passage.is_trusted]
    files = {safe_name(name): spec.file for spec in usable for name in spec.names} | materials.trusted_files
    # People paste a spec without its name, or under another one than their command has.
    trusted = (input for input in materials.inputs if input.passage.is_trusted)
    supplied = {*files, *(safe_name(name) for input in trusted for name in input.names)}
    wanted = [name for name in named if name not in supplied]
    spare = [spec for spec in usable if named.isdisjoint(map(safe_name, spec.names))]
    if len(wanted) == len(spare) == 1:
        files[wanted[0]] = spare[0].file
    inputs = [input for input in materials.inputs if input not in specs]
    return replace(materials.with_trusted_files(files), inputs=inputs)


def _files_named_by_flags(report: Report) -> set[str]:
    """The names of the MLIR files that the issue's flags read."""
    groups = [command.flags for command in report.commands] + [flags for _, flags in report.loose_flags]
    paths = (path for flags in groups for flag in Flags(flags) for path in paths_read(flag))
    return {safe_name(path) for path in paths if path.endswith(".mlir")}


def _is_a_spec(input: Input, named: set[str], materials: Materials) -> bool:
    """Whether the input is a transform script that no command takes as its input."""
    commands = materials.report.commands
    if not _A_SCRIPT.search(input.head) or any(command.input_name in input.names for command in commands):
        return False
    if not named.isdisjoint(map(safe_name, input.names)):
        return True
    # A test of a transform holds the IR to transform as well, and iree-opt may be run on a spec alone.
    is_for_opt = len(materials.inputs) == 1 and not named and any(command.tool == "iree-opt" for command in commands)
    return not _PAYLOAD.search(input.head) and not is_for_opt
