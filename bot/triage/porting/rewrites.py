"""The rewrites that a build can make of an input that it reads. `shapes_of` and `forms_of` order them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from bot.builds.flag_translation import DEVICE, LOCAL_BACKENDS, input_type_flags, spellings, translate
from bot.flag import Flag, Flags
from bot.mlir.generic import operations
from bot.model.files import File
from bot.model.reproducer import Reproducer
from bot.note import Note, listing, note
from bot.resources import read_toml
from bot.settings import MB
from bot.triage.porting.dispatch_target import target_flags
from bot.triage.porting.lifting import CannotLift, lifted
from bot.triage.porting.reader import Reader

MAX_LIFTED_BYTES = 16 * MB

_GENERIC_FORM = "--mlir-print-op-generic"
_FRONT_END = re.compile(rb"(?:tosa|hlo|torch|tm_tensor)[.\0]")  # bytecode ends a dialect's name with a zero
_GENERALIZING = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %named = transform.structured.match ops{[NAMES]} in %root : (!transform.any_op) -> !transform.any_op
    %generic = transform.structured.generalize %named : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
"""


@dataclass(frozen=True)
class Rewritten:
    """A reproducer, and what was done to it. Each note is a phrase to follow "the bot"."""

    reproducer: Reproducer
    how: tuple[Note, ...] = ()

    @property
    def input(self) -> File:
        return self.reproducer.input

    def then(self, input: File, how: Note, flags: tuple[str, ...] | None = None) -> "Rewritten":
        """The result of one more rewrite. Without `flags`, those stay as they are."""
        flags = self.reproducer.flags if flags is None else flags
        return Rewritten(replace(self.reproducer, input=input, flags=flags), (*self.how, how))


Rewrite = Callable[[Rewritten, Reader], Rewritten | None]  # None where it does not apply, or fails


def shapes_of(given: Rewritten, reader: Reader) -> Iterator[Rewritten]:
    """The programs that may stand for the given one. Each is made only when it is asked for."""
    return _each_of((lift, lift_as_one_dispatch, unchanged, lower_past_the_front_end), given, reader)


def forms_of(given: Rewritten, reader: Reader) -> Iterator[Rewritten]:
    """The ways to write one program, those that change least first."""
    for generalized in _each_of((unchanged, generalize_removed_operations, generalize_all), given, reader):
        yield from _each_of((unchanged, print_in_generic_form), generalized, reader)


def _each_of(rewrites: tuple[Rewrite, ...], given: Rewritten, reader: Reader) -> Iterator[Rewritten]:
    return filter(None, (rewrite(given, reader) for rewrite in rewrites))


def unchanged(given: Rewritten, _: Reader) -> Rewritten:
    return given


def lift(given: Rewritten, reader: Reader, as_one_dispatch: bool = False) -> Rewritten | None:
    """A dispatch as a plain function, with flags in place of its target attribute."""
    input = given.input
    if not _is_only_compiled(given) or not given.reproducer.holds_a_dispatch or len(input.content) > MAX_LIFTED_BYTES:
        return None
    generic = reader.opt(input, _GENERIC_FORM, "--mlir-print-local-scope")
    if generic is None:
        return None
    variants = list(operations(generic.content.decode(errors="replace"), "hal.executable.variant"))
    target = variants[0].attribute("target") if variants else None
    flags = target_flags(target or "")
    if not flags:
        return None
    for_that_target = [variant for variant in variants if variant.attribute("target") == target]
    try:
        text = "".join(lifted(variant, as_one_dispatch) for variant in for_that_target)
    except CannotLift:
        return None
    function = reader.opt(File(generic.name, text.encode() + input.trailer(b"dialect_resources")))
    if function is None:
        return None

    replaced = (spelling for flag in flags for spelling in spellings(flag.name))
    others = Flags(given.reproducer.flags).without("compile-mode", "compile-from", DEVICE, LOCAL_BACKENDS, *replaced)
    kind = "a function that keeps it in one piece" if as_one_dispatch else "a plain function"
    rewritten = given.then(function, note(f"lifted the dispatch to {kind}"), (*flags, *others))
    # The function that the report's call names is gone with the rest of the module.
    return replace(rewritten, reproducer=replace(rewritten.reproducer, call=None, guessed_target=False))


def lift_as_one_dispatch(given: Rewritten, reader: Reader) -> Rewritten | None:
    """The same, for operations that fail only together, and that the compiler would not fuse by itself."""
    return lift(given, reader, as_one_dispatch=True)


def _is_only_compiled(given: Rewritten) -> bool:
    """Whether the input goes straight to iree-compile. A pipeline of iree-opt expects just the IR that it was given."""
    return given.reproducer.tools == {"iree-compile"}


def lower_past_the_front_end(given: Rewritten, reader: Reader) -> Rewritten | None:
    """An input in a front end's dialect, such as TOSA, as that front end lowers it. Of use if it fails later on."""
    reproducer, build = given.reproducer, reader.compiler.release
    flags = Flags(reproducer.flags)
    if not _is_only_compiled(given) or not _FRONT_END.search(given.input.content):
        return None
    spelled = translate(flags.without("compile-to"), build, reader.compiler.flags()).flags
    spelled = Flags((*spelled, *input_type_flags(given.input, spelled, build)))
    lowered = reader.compile(given.input, *spelled, Flag.of("compile-to", "input"), extras=reproducer.extras)
    if lowered is None:
        return None
    how = note(f"had {build} lower it as far as {{}}", "--compile-to=input")
    return given.then(lowered, how, tuple(flags.without("iree-input-type")))


def generalize_removed_operations(given: Rewritten, reader: Reader) -> Rewritten | None:
    """The input with `linalg.generic` for the named operations that IREE no longer has. Others keep their names."""
    names = [name for name in read_toml("porting.toml")["removed"] if _has_operation(given.input, name)]
    if not names:
        return None
    listed = ", ".join(f'"{name}"' for name in names)
    script = File("generalize.mlir", _GENERALIZING.lstrip().replace("NAMES", listed).encode())
    flag = f"--iree-preprocessing-transform-interpreter=transform-spec-path={script.name}"
    generalized = reader.opt(given.input, flag, *_splitting(given), extras=(script,))
    if generalized is None:
        return None
    return given.then(generalized, listing("turned {} into ", names) + note("{}", "linalg.generic"))


def _has_operation(input: File, name: str) -> bool:
    if input.is_bytecode:  # which keeps the dialect's name apart
        return name.partition(".")[2].encode() + b"\0" in input.content
    return re.search(rb"%s\b" % re.escape(name.encode()), input.content) is not None


def generalize_all(given: Rewritten, reader: Reader) -> Rewritten | None:
    """The input with `linalg.generic` for every named operation, as one may be gone that no table lists yet."""
    if b"linalg" not in given.input.content:
        return None
    generalized = reader.opt(given.input, "--linalg-generalize-named-ops", *_splitting(given))
    if generalized is None or generalized == reader.opt(given.input, *_splitting(given)):
        return None
    return given.then(generalized, note("turned its named operations into {}", "linalg.generic"))


def print_in_generic_form(given: Rewritten, reader: Reader) -> Rewritten | None:
    """The input in the generic form, which outlives changes to an operation's own syntax."""
    generic = reader.opt(given.input, _GENERIC_FORM, *_splitting(given))
    if generic is None:
        return None
    return given.then(generic, note(f"had {reader.compiler.release} print it in generic form"))


def _splitting(given: Rewritten) -> Flags:
    return Flags(given.reproducer.flags).only("split-input-file")
