"""Adds the files that an issue names by a path, and does not give, to its materials."""

from dataclasses import replace
from urllib.parse import quote

from bot.model.files import File
from bot.note import note
from bot.report.links import Link
from bot.report.prose import base_name
from bot.report.text import decode
from bot.triage.materials.collector import Collector
from bot.triage.materials.fetching import LinkSource
from bot.triage.materials.file_inputs import read_file
from bot.triage.materials.inputs import Materials, Unfetched
from bot.triage.materials.named_files import NamedFile, Use
from bot.triage.materials.no_file import NoFile, OverLimit, Why
from bot.triage.materials.repository_files import RepositoryFile

MAX_NAMED_INPUTS = 12


def add_named_inputs(collector: Collector, source: LinkSource) -> None:
    """Take the inputs that commands, errors and sentences name, and note those that should have been there."""
    materials, missing = collector.materials, []
    for named in collector.named(Use.INPUT, Use.MENTION):
        if materials.supplies(named.name) or materials.supplies(named.made_from):
            continue
        if named.use is Use.MENTION and (
            materials.has_a_whole_input or not materials.report.topic.may_be_compile_failure
        ):
            continue
        try:
            if sum(input.is_named for input in materials.inputs) >= MAX_NAMED_INPUTS:
                raise OverLimit(f"the limit of {MAX_NAMED_INPUTS} inputs that are named by a path", Why.TOO_MANY)
            file = source.named(named, materials.report)
            unfetched = _add_input(collector, file, named) if file else None
        except NoFile as reason:
            unfetched = Unfetched(_as_a_link(named), reason)
        if unfetched and named.use is Use.INPUT:
            missing.append(unfetched)
    # An input that is pasted or linked may be that very file, under another name or none.
    if all(input.is_named for input in materials.whole_inputs):
        materials.unfetched += [entry for entry in missing if not materials.supplies(entry.name)]


def add_named_files(collector: Collector, source: LinkSource, use: Use) -> None:
    """Take the scripts, the `@file`s or the files of flags. Whatever needs one that stays missing says so."""
    materials = collector.materials
    for named in collector.named(use):
        try:
            found = None if materials.supplies(named.name) else source.named(named, materials.report)
            if found is None:
                continue
            file = collector.admitted(found)
        except NoFile:
            continue
        materials.files[file.safe_name] = file
        if isinstance(found, RepositoryFile):
            materials.remarks.append(found.version.sentence)
        if use is not Use.FLAG:
            collector.add_text(file, decode(file.content), named.passage)
            collector.read_texts()


def _add_input(collector: Collector, found: File, named: NamedFile) -> Unfetched | None:
    """Add a file as the input at a path. If it is none, returns what it is instead."""
    materials, file = collector.materials, collector.admitted(found)
    input, comments = read_file(file)
    if input is None:
        return Unfetched.holding(_as_a_link(named), [file])
    input = replace(input, passage=named.passage, position=named.position, is_named=True)
    if isinstance(found, RepositoryFile):
        materials.remarks.append(found.version.sentence)
        input = replace(input, doubt=_doubt_about(file, named, materials))
        if _lacks_the_quoted_line(file, materials):
            materials.remarks.append(note("That version lacks the line that the error quotes."))
    materials.files[file.safe_name] = file
    collector.add_input(input)

    # A test's RUN lines say how to run it, unless the issue does.
    run_lines = [line for line in comments.split("\n") if "RUN:" in line]
    if run_lines and not any(command.input_name == named.name for command in materials.report.commands):
        collector.add_text(input.file, "\n".join(run_lines), named.passage)
    collector.read_texts()
    return None


def _doubt_about(file: File, named: NamedFile, materials: Materials) -> str:
    """Why a repository's file may not be what the reporter compiled. People change a test, and keep its path."""
    if _lacks_the_quoted_line(file, materials):
        return "it lacks the line that the error quotes"
    if named.use is Use.MENTION:
        return "it is only named in a sentence"
    if any(not input.is_named for input in materials.whole_inputs):
        return "the issue gives an input of its own"
    return ""


def _lacks_the_quoted_line(file: File, materials: Materials) -> bool:
    quoted = (failure.source_line for failure in materials.report.failures if base_name(failure.file) == file.name)
    return any(line.strip()[:60].encode() not in file.content for line in quoted)  # a terminal may have cut the rest


def _as_a_link(named: NamedFile) -> Link:
    return Link(quote(named.name), named.passage, named.position)
