"""The likely component, by the strongest evidence. components.toml holds what points where."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cache

from bot.diagnosis.failure import Failure, Frame, Pass
from bot.diagnosis.fingerprint import canonical_operation
from bot.diagnosis.phrases import backend_in, backend_in_log, look_up
from bot.diagnosis.signatures import Signature
from bot.note import Note, note
from bot.resources import read_table, read_toml

_PASS_IN_TEXT = re.compile(r"\biree-[a-z0-9-]{6,80}|\b(?:[A-Z]+[a-z0-9]+){2,12}")
_PATH = re.compile(r"[\w.~-]{0,300}+[/\\][\w./\\-]{0,300}\.\w+")
_TITLE_SAYS = "the title says {}"
_ERROR_SAYS = "the error says {}"
_CHIP = re.compile(r"\bgfx\d{3,4}\w?|\bsm_\d{2,3}")
FRONT_ENDS = ("stablehlo", "tosa", "torch", "onnx")
_GPUS = ("codegen-cuda", "codegen-rocm", "codegen-spirv")


class Sign(StrEnum):
    """The kinds of evidence. The first that a failure has names its component."""

    PASS = "the failing pass"
    FRAME = "a frame"
    STAGE = "a wrapper"
    SIGNATURE = "the signature"
    NAMED_PASS = "a pass that the report names"
    OPERATION = "the operation's dialect"
    TITLE = "a word of the title"
    ERROR = "a word of the error"
    FRONT_END = "a front end that the title or the error names"


@dataclass(frozen=True)
class Component:
    """The part of IREE that a failure likely belongs to, and why."""

    name: str
    reason: Note  # completes "as ..."
    place: str = ""  # the pass or function in which it fails, where that is the reason
    narrowed_as: Note | None = None  # why it is this code generator and no other; `reason` ends with it
    is_guess: bool = True  # it does not rest on where a run of the bot's failed


def component_labels() -> dict[str, str]:
    """The label of each component in IREE's own repository."""
    return dict(read_toml("components.toml")["labels"])


def find_component(
    failure: Failure, signature: Signature | None, flags: Sequence[str] = (), title: str = "", was_run: bool = False
) -> Component | None:
    """The component that the strongest evidence points to, if any does.

    `was_run` says that the failure is from a run of the bot's, and not from pasted text.
    """
    signs = signs_in(failure, signature, flags, title)
    if not signs or failure.is_about_the_command:
        return None
    sign, component = next(iter(signs.items()))
    is_named_by_the_title = component.narrowed_as is not None and not (failure.backend or backend_in(flags))
    is_measured = was_run and sign in (Sign.PASS, Sign.FRAME, Sign.STAGE) and not is_named_by_the_title
    return replace(component, is_guess=not is_measured)


def signs_in(failure: Failure, signature: Signature | None, flags: Sequence[str], title: str) -> dict[Sign, Component]:
    """What each kind of evidence points to, the strongest first."""
    title = _PATH.sub("", title[:300])
    backend = failure.backend or backend_in(flags)
    found = {
        Sign.PASS: _by_pass(failure),
        Sign.FRAME: _by_frame(failure),
        Sign.STAGE: _by_stage(failure, backend),
    }
    weaker = {
        Sign.SIGNATURE: _by_signature(signature),
        Sign.NAMED_PASS: _by_named_pass(flags, title),
        Sign.OPERATION: _by_operation(failure),
        Sign.TITLE: _by_word(title, _TITLE_SAYS) or _by_chip(title),
        Sign.ERROR: _by_word(failure.error, _ERROR_SAYS),
        # A title names the reporter's front end whether or not the fault is there.
        Sign.FRONT_END: _by_word(title, _TITLE_SAYS, of_a_front_end=True)
        or _by_word(failure.error, _ERROR_SAYS, of_a_front_end=True),
    }
    # A pass that fails inside a dispatch is always wrapped by one that translates executables.
    is_outside_codegen = any(failed.argument for failed in failure.passes) and not failure.wrappers
    for sign, component in weaker.items():
        if component and not (is_outside_codegen and component.name == "backend"):
            found[sign] = component
    generator, why = _generator(backend, title)
    return {sign: _narrowed(component, generator, why) for sign, component in found.items() if component}


def words_of(component: str) -> list[str]:
    """The words of a title that point to a component."""
    return _keys_for("words", component)


def argument_of(failed: Pass) -> str:
    """A pass's name in a pipeline, which a stack trace does not give."""
    known = (argument for argument, name, _ in read_table("passes.tsv") if _pass_key(name) == _pass_key(failed.name))
    return failed.argument or next(known, "")


def _keys_for(table: str, component: str) -> list[str]:
    """The keys of a table that lead to the component, or to a group that holds it."""
    names = {component}
    if component in _GPUS:
        names.add("gpu")
    if "codegen" in component:
        names |= {"codegen", "backend"}
    return [key for key, name in _table(table).items() if name in names]


def _by_pass(failure: Failure) -> Component | None:
    for failed in failure.passes:
        if name := _of_pass(failed):
            if name == "torch" and failure.operator.startswith("onnx."):
                # The ONNX lowering passes over what it cannot do, and a Torch pass then trips on it.
                return Component("onnx", note("{} was not lowered", failure.operator))
            reason = "the failing pass is {}" if failed is failure.passes[0] else "it fails inside {}"
            return Component(name, note(reason, str(failed)), str(failed))
    return None


def _by_frame(failure: Failure) -> Component | None:
    for frame in filter(None, (failure.assertion, *failure.frames[:12])):
        if name := _of_frame(frame):
            place = frame.short_name or frame.file.rpartition("/")[2]
            return Component(name, note("it stops in {}", place), place)
    return None


def _by_stage(failure: Failure, backend: str) -> Component | None:
    wrappers = " ".join(failure.wrappers)
    if "vm.module" in wrappers and backend != "vmvx":
        return Component("vm", note("it fails while converting to the VM dialect"))
    if any(word in wrappers for word in ("executable", "workgroup", "vm.module")):
        return Component("backend", note("it fails while generating code for a dispatch"))
    return None


def _by_signature(signature: Signature | None) -> Component | None:
    if not (signature and signature.component):
        return None
    name = "backend" if signature.component == "codegen" else signature.component
    return Component(name, note("this kind of error usually comes from there"))


def _by_named_pass(flags: Sequence[str], title: str) -> Component | None:
    """The component of the title's pass, or of iree-opt's passes if they agree.

    A flag of iree-compile picks nothing.
    """
    run = " ".join(flag for flag in flags if "=" not in flag or flag.startswith("--pass-pipeline="))
    for text in (title, "" if backend_in(flags) else run[:4000]):
        known = (word for word in _PASS_IN_TEXT.findall(text) if _pass_key(word) in _pass_folders())
        named = {name: word for word in reversed(list(known)) if (name := _of_pass(Pass(word, word)))}
        if len(named) == 1:
            [(name, word)] = named.items()
            return Component(name, note("the report names the pass {}", word))
    return None


def _by_operation(failure: Failure) -> Component | None:
    operation = failure.operator or canonical_operation(failure.operation)
    name = look_up(_table("operations"), operation)
    return Component(name, note("the failing operation is {}", operation)) if name else None


def _by_chip(title: str) -> Component | None:
    chip = _CHIP.search(title)
    return Component("gpu", note(_TITLE_SAYS, chip[0])) if chip else None


def _by_word(text: str, reason: str, of_a_front_end: bool = False) -> Component | None:
    word = _word_in(_PATH.sub("", text[:300]))
    name = _table("words").get(word or "")
    return Component(name, note(reason, word)) if name and (name in FRONT_ENDS) == of_a_front_end else None


def _of_pass(failed: Pass) -> str | None:
    names = (failed.argument, failed.name)
    if (exception := look_up(_table("passes"), *names)) is not None:
        return exception
    folder = _pass_folders().get(failed.argument) or _pass_folders().get(_pass_key(failed.name))
    return (look_up(_table("folders"), folder) if folder else None) or look_up(_table("other_passes"), *names)


def _of_frame(frame: Frame) -> str | None:
    folder, _, file = frame.file.rpartition("/")
    # What stands before these is the reporter's own folder, whose name is no evidence.
    _, *inside = re.split(r"iree/compiler/|third_party/|(?=plugins/)", folder)
    if inside:
        folder = inside[-1]
    elif "iree_compiler" in frame.function:
        folder = _source_folders().get(file, "")
    else:
        folder = ""
    by_path = look_up(_table("folders"), f"{folder}/{file}") if folder else None
    return by_path or look_up(_table("namespaces"), frame.function)


def _word_in(text: str) -> str | None:
    """The first word of the table that the text has."""
    spaced = " ".join(["", *re.findall(r"\w+(?:[.-]\w+)*", text[:300].lower()), ""])
    return next((word for word in _table("words") if f" {word} " in spaced), None)


def _generator(backend: str, title: str) -> tuple[str | None, Note]:
    """The code generator that the report is about, and what tells."""
    if generator := _table("backends").get(backend):
        return generator, note("the back end is {}", backend)
    word = _word_in(title) or ""
    if (name := _table("words").get(word, "")).startswith("codegen-"):
        return name, note(_TITLE_SAYS, word)
    return _table("backends").get(backend_in_log(title)), note("the title names the back end {}", backend_in_log(title))


def _narrowed(found: Component, generator: str | None, sign: Note) -> Component:
    """The component with "backend" or "gpu" replaced by the code generator, or by "codegen" if that is not known."""
    if found.name not in ("backend", "gpu"):
        return found
    if not generator or (found.name == "gpu" and generator not in _GPUS):
        return replace(found, name="codegen")
    reason = found.reason + note(" and ") + sign
    return Component(generator, reason, found.place, sign)


def _pass_key(name: str) -> str:
    return name.removesuffix("Pass").lower()


@cache
def _pass_folders() -> dict[str, str]:
    """The folder of each pass, by its name in a pipeline and, where that is unique, by its class."""
    rows = read_table("passes.tsv")
    uses = Counter(_pass_key(name) for _, name, _ in rows)
    by_class = {_pass_key(name): folder for _, name, folder in rows if uses[_pass_key(name)] == 1}
    # MLIR's own passes of these names run in every stage.
    ours = {name: folder for name, folder in by_class.items() if name not in ("canonicalize", "canonicalizer")}
    return ours | {argument: folder for argument, _, folder in rows}


@cache
def _source_folders() -> dict[str, str]:
    return {row[0]: row[1] for row in read_table("sources.tsv")}


def _table(name: str) -> dict[str, str]:
    table: dict[str, str] = read_toml("components.toml")[name]
    return table
