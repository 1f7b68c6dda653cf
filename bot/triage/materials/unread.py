"""What follows from the links and paths that gave no input: loose ends, requests, and a line in the comment."""

from collections.abc import Iterator
from dataclasses import replace

from bot.model.files import safe_name
from bot.model.triage import Triage
from bot.note import Note, note
from bot.report.formats import INPUTS, IR, SCRIPTS
from bot.triage.materials.inputs import Materials, Unfetched
from bot.triage.materials.no_file import Why
from bot.verdict.evidence import LooseEnd

MAX_NAMED = 12

IMPORT_WITHOUT_WEIGHTS = "iree-import-onnx {} --externalize-params -o input.mlir"
_STRIP_WEIGHTS = "iree-ir-tool strip-data {} -o stripped.mlir"

_LIMITS = (Why.TOO_LARGE, Why.TOO_MANY)
_OUR_REASONS = (*_LIMITS, Why.FOR_NOW)  # for not reading a link, which the reporter cannot change


def held_back(materials: Materials) -> Iterator[Note]:
    """What a limit or a passing fault kept from being read, and might have changed the verdict."""
    for entry in materials.unfetched:
        if entry.link.passage.is_trusted and entry.reason.why in _OUR_REASONS and _may_matter(entry, materials):
            yield _with_advice(_sentence(entry, "was not read"), entry)


def untested_links(materials: Materials) -> Iterator[LooseEnd]:
    """The reporter's inputs that could not be fetched, and what a limit kept back of theirs or a maintainer's."""
    for entry in materials.unfetched:
        link, why = entry.link, entry.reason.why
        is_missing = link.may_be_an_input and not entry.gave_text and not _is_given_elsewhere(entry, materials)
        if why in _LIMITS and link.passage.is_trusted and (is_missing or not link.is_a_model_or_script):
            yield LooseEnd(_with_advice(_sentence(entry, "was not read"), entry))
        elif link.passage.by_reporter and is_missing:
            what = note("The input in {}, as MLIR and" if entry.other else "{},", entry.name)
            ask = _with_advice(what.then(note("attached as a zip.")), entry)
            yield LooseEnd(_sentence(entry, "was not run"), None if why in _OUR_REASONS else ask)


def missing_inputs(materials: Materials) -> list[Unfetched]:
    """The reporter's links and paths that should have given the input, or that give a model to import."""
    own = (entry for entry in materials.unfetched if entry.link.passage.by_reporter)
    unused = (entry for entry in own if not _is_read_by_a_script(entry, materials))
    return [entry for entry in unused if entry.link.may_be_an_input or _recipe(entry)]


def ask_for(entry: Unfetched) -> Note:
    """The request for an input that could not be read, with the reason and a way to supply it."""
    lead = "The input as MLIR: {} could not be compiled" if entry.other else "The input: {} could not be read"
    reason = note(f"{lead}, as ", entry.name) + entry.reason.reason + note(".")
    if advice := _advice(entry):
        return reason.then(advice).then(note("Please attach the result as a zip."))
    return reason.then(note("Please attach the MLIR as a zip." if entry.other else "Please attach it as a zip."))


def with_unread_links(triage: Triage, materials: Materials) -> Triage:
    """The triage with each link that was not read, unless its comment names that anyway."""
    named = {text for said in (*triage.notes, *triage.loose_ends, *triage.asks) for text in said.quoted}
    entries = (entry for entry in materials.unfetched if entry.name not in named and _is_worth_a_word(entry, materials))
    unread = list(dict.fromkeys(note("{}: ", entry.name) + entry.reason.reason for entry in entries))
    if len(unread) > MAX_NAMED:
        unread[MAX_NAMED:] = [note(f"and {len(unread) - MAX_NAMED} more")]
    return replace(triage, unread=tuple(unread))


def _is_worth_a_word(entry: Unfetched, materials: Materials) -> bool:
    """Whether a reader may think that the bot used the link. Installers, screenshots and the like are passed over."""
    link = entry.link
    if link.is_quoted or entry.gave_text:
        return False
    if _is_given_elsewhere(entry, materials) or _is_read_by_a_script(entry, materials):
        return False
    if link.may_be_an_input or (link.is_a_model_or_script and not link.name.endswith(SCRIPTS)):
        return True
    return link.passage.is_trusted and entry.reason.why not in (Why.UNLISTED, Why.NO_INPUT)


def _sentence(entry: Unfetched, what: str) -> Note:
    return note(f"{{}} {what}: ", entry.name) + entry.reason.reason + note(".")


def _with_advice(sentence: Note, entry: Unfetched) -> Note:
    advice = _advice(entry)
    return sentence.then(advice) if advice else sentence


def _advice(entry: Unfetched) -> Note | None:
    """How to make an input of a model in another format, or a smaller one of a model that is too large or private."""
    if recipe := _recipe(entry):
        return note("{} converts it.", recipe)
    is_an_input = entry.link.may_be_an_input or entry.link.is_a_folder
    if entry.reason.why not in (Why.TOO_LARGE, Why.PRIVATE) or not is_an_input:
        return None
    name = safe_name(entry.link.name) if entry.link.name.endswith(INPUTS) else "input.mlir"
    command = _STRIP_WEIGHTS if name.endswith(IR) else IMPORT_WITHOUT_WEIGHTS
    return note("{} leaves out its weights.", command.format(name))


def _recipe(entry: Unfetched) -> str:
    """What imports a model in another format. Empty for any other file."""
    if entry.in_another_format is None:
        return ""
    name, format = entry.in_another_format
    return format.recipe.format(safe_name(name))


def _may_matter(entry: Unfetched, materials: Materials) -> bool:
    """Whether reading it could have changed anything."""
    if entry.reason.why is Why.FOR_NOW and _is_given_elsewhere(entry, materials):
        return False
    if entry.link.is_a_folder:
        return entry.reason.why is Why.TOO_LARGE  # so it is known to hold an input
    return entry.in_another_format is None or entry.link.name in entry.link.wanted


def _is_read_by_a_script(entry: Unfetched, materials: Materials) -> bool:
    name = entry.other[0] if entry.other else ""
    return name in materials.files and any(name in run.script.text for run in materials.scripts)


def _is_given_elsewhere(entry: Unfetched, materials: Materials) -> bool:
    supplied = {name for input in materials.inputs if input.passage.is_trusted for name in input.names}
    return not supplied.isdisjoint({entry.link.name, entry.link.name.removesuffix(".txt")})
