"""The likely component, by a vote of evidence. components.toml holds what points where."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from bot.diagnosis.backends import backend_in
from bot.diagnosis.failure import Failure, Frame, Pass
from bot.diagnosis.fingerprint import canonical_operation
from bot.diagnosis.phrases import look_up
from bot.diagnosis.signatures import Signature
from bot.note import Note, note
from bot.resources import read_table, read_toml

# Each kind of evidence outweighs the next, and the failing pass outweighs all the rest together.
PASS, SOURCE, STAGE, SIGNATURE, NAMED_PASS, OPERATION, WORDS, BACKEND = 400, 100, 50, 30, 20, 16, 8, 5

_PASS_IN_TEXT = re.compile(r"\biree-[a-z0-9-]{6,80}|\b(?:[A-Z]+[a-z0-9]+){2,12}")
FRONT_ENDS = ("stablehlo", "tosa", "torch", "onnx")
_GPUS = ("codegen-cuda", "codegen-rocm", "codegen-spirv")


@dataclass(frozen=True)
class Component:
    name: str
    reason: Note  # completes "as ..."


Vote = tuple[int, Component]


def component_labels() -> dict[str, str]:
    return dict(read_toml("components.toml")["labels"])


def find_component(
    failure: Failure, signature: Signature | None, flags: Sequence[str] = (), title: str = ""
) -> Component | None:
    """The component with the most evidence; none when there is no evidence or a tie."""
    backend = failure.backend or backend_in(flags)
    generator = _table("backends").get(backend) or _generator_in(title)
    votes = [
        (weight, Component(_narrowed(vote.name, generator), vote.reason))
        for weight, vote in _votes(failure, signature, flags, title, backend)
    ]
    totals = Counter[str]()
    for weight, vote in votes:
        totals[vote.name] += weight
    ranked = totals.most_common(2)
    if not ranked or (len(ranked) == 2 and ranked[0][1] == ranked[1][1]):
        return None
    return next(vote for _, vote in votes if vote.name == ranked[0][0])


def folders_of(component: str) -> list[str]:
    """Phrases that match the paths of a component's sources."""
    return _keys_for("folders", component)


def words_of(component: str) -> list[str]:
    return _keys_for("words", component)


def argument_of(failed: Pass) -> str:
    """A pass's name in a pipeline, which a stack trace does not give."""
    known = (argument for argument, name, _ in read_table("passes.tsv") if _pass_key(name) == _pass_key(failed.name))
    return failed.argument or next(known, "")


def _keys_for(table: str, component: str) -> list[str]:
    kin = {
        component,
        *(["gpu"] if component in _GPUS else []),
        *(["codegen", "backend"] if "codegen" in component else []),
    }
    return [key for key, name in _table(table).items() if name in kin]


def _votes(
    failure: Failure, signature: Signature | None, flags: Sequence[str], title: str, backend: str
) -> Iterator[Vote]:
    for failed in failure.passes:
        if name := _of_pass(failed):
            if name == "torch" and failure.operator.startswith("onnx."):
                # The ONNX lowering passes over what it cannot do, and a Torch pass then trips on it.
                yield PASS, Component("onnx", note("{} was not lowered", failure.operator))
                break
            reason = "the failing pass is {}" if failed is failure.passes[0] else "it fails inside {}"
            yield PASS, Component(name, note(reason, str(failed)))
            break
    yield from _source_votes(failure)
    yield from _stage_votes(failure, backend)
    if signature and signature.component:
        name = "backend" if signature.component == "codegen" else signature.component
        yield SIGNATURE, Component(name, note("this kind of error usually comes from there"))
    yield from _named_pass_votes(" ".join((*(flag for flag in flags if "=" not in flag or "pipeline=" in flag), title)))
    operation = failure.operator or canonical_operation(failure.operation)
    if name := look_up(_table("operations"), operation):
        yield OPERATION, Component(name, note("the failing operation is {}", operation))
    for text, reason in ((title, "the title says {}"), (failure.error, "the error says {}")):
        if word := _word_in(text):
            # A title names the reporter's front end whether or not the fault is there.
            name = _table("words")[word]
            yield WORDS + (-2 if name in FRONT_ENDS else text is title), Component(name, note(reason, word))
    # Nearly everyone compiles for the CPU, whatever part of the compiler fails.
    if backend and backend != "llvm-cpu":
        yield BACKEND, Component("backend", note("the back end is {}", backend))


def _source_votes(failure: Failure) -> Iterator[Vote]:
    for frame in (*([failure.assertion] if failure.assertion else []), *failure.frames[:12]):
        if name := _of_frame(frame):
            yield SOURCE, Component(name, note("it stops in {}", frame.short_name or frame.file.rpartition("/")[2]))
            return


def _stage_votes(failure: Failure, backend: str) -> Iterator[Vote]:
    wrappers = " ".join(failure.wrappers)
    if "vm.module" in wrappers and backend != "vmvx":
        yield STAGE, Component("vm", note("it fails while converting to the VM dialect"))
    elif any(word in wrappers for word in ("executable", "workgroup", "vm.module")):
        yield STAGE, Component("backend", note("it fails while generating code for a dispatch"))


def _named_pass_votes(text: str) -> Iterator[Vote]:
    for word in _PASS_IN_TEXT.findall(text[:4000]):
        folder = _pass_folders().get(_pass_key(word))
        if folder and (name := _of_pass(Pass(word, word))):
            yield NAMED_PASS, Component(name, note("the report names the pass {}", word))
            return


def _of_pass(failed: Pass) -> str | None:
    names = (failed.argument, failed.name)
    if (exception := look_up(_table("passes"), *names)) is not None:
        return exception
    folder = _pass_folders().get(failed.argument) or _pass_folders().get(_pass_key(failed.name))
    return (look_up(_table("folders"), folder) if folder else None) or look_up(_table("other_passes"), *names)


def _of_frame(frame: Frame) -> str | None:
    folder, _, file = frame.file.rpartition("/")
    # What stands before these is the reporter's own folder, whose name is no evidence.
    inside = re.split(r"iree/compiler/|third_party/|(?=plugins/)", folder)
    folder = inside[-1] if len(inside) > 1 else _source_folders().get(file, "") * ("iree_compiler" in frame.function)
    return look_up(_table("folders"), f"{folder}/{file}" * bool(folder)) or look_up(
        _table("namespaces"), frame.function
    )


def _word_in(text: str) -> str | None:
    spaced = " ".join(["", *re.findall(r"\w+(?:[.-]\w+)*", text[:300].lower()), ""])
    return next((word for word in _table("words") if f" {word} " in spaced), None)


def _generator_in(title: str) -> str | None:
    name = _table("words").get(_word_in(title) or "", "")
    return name if name.startswith("codegen-") else None


def _narrowed(name: str, generator: str | None) -> str:
    if name == "backend" or name == "gpu":
        return generator if generator and (name == "backend" or generator in _GPUS) else "codegen"
    return name


def _pass_key(name: str) -> str:
    return name.removesuffix("Pass").lower()


@cache
def _pass_folders() -> dict[str, str]:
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
