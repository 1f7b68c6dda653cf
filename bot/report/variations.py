"""The flags, back ends and chips that sentences name, each with what is said of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from textwrap import shorten

from bot.diagnosis.phrases import backend_named
from bot.report.compile_commands import LOOSE_FLAG, read_arguments
from bot.report.passages import Passage
from bot.report.prose import MAX_CLAUSE, MAX_PROSE, Claim, Clause, claim_about, words

MAX_SCRIPT_LINES = 40
MAX_LOOSE_FLAGS = 2 * MAX_CLAUSE  # characters, in one block
ANY_GPU = "a GPU"
BACKEND_WORD = re.compile(
    r"""
    (?<![\w/.-])
    ( llvm-?cpu | vmvx | cuda | rocm | hip | vulkan | metal | webgpu | cpu ) (?:-spirv)?
    (?![\w/])
    """,
    re.IGNORECASE | re.VERBOSE,
)

# Values that people give without their flag, and the back end that each belongs to.
_BARE_VALUES = [
    (re.compile(rf"(?<![\w=+-])({value})(?![\w-])"), flag, backend)
    for value, flag, backend in (
        (r"gfx\d{2,3}[\da]", "--iree-rocm-target={}", "rocm"),
        (r"sm_\d{2,3}a?", "--iree-cuda-target={}", "cuda"),
        (r"valhall\d?|adreno|rdna\d|ampere|turing|pascal", "--iree-vulkan-target={}", "vulkan-spirv"),
        (r"\+[a-z][\w.]{0,20}(?:,\+[\w.]{1,20}){0,20}", "--iree-llvmcpu-target-cpu-features={}", "llvm-cpu"),
        (r"znver\d|(?:cortex|neoverse|apple)-\w{1,9}|x86-64-v\d", "--iree-llvmcpu-target-cpu={}", "llvm-cpu"),
        (r"aarch64|riscv(?:32|64)|x86_64", "--iree-llvmcpu-target-triple={}-unknown-linux-gnu", "llvm-cpu"),
        (r"-?O[0-3]", "--iree-opt-level={}", ""),
    )
]
_TARGET_SET = re.compile(r"(?m)^[\w.:/ ]{1,80}[+?]?= ?[\"']?(--iree-hal-target-.{1,600})")
_GPU = re.compile(r"(?i)\bgpus?\b")
_A_VERSION_FOLLOWS = re.compile(r"[ :]{1,2}v?\d+\.\d")


@dataclass(frozen=True)
class Variation:
    """Flags or a back end that a clause names, which may make another command of the reporter's."""

    clause: Clause
    claim: Claim
    flags: tuple[str, ...] = ()
    backend: str = ""
    is_removal: bool = False  # the command without these flags

    @property
    def name(self) -> str:
        return " ".join(self.flags) or self.backend


def variations_in(clause: Clause) -> Iterator[Variation]:
    """The flags, chips and back ends that a clause names."""
    if "iree-compile " in clause.text and "-o " in clause.text:
        return  # a whole command, which is read as one
    yield from _flag_variations(clause)
    if "version" in clause.passage.heading.lower() and clause.claim is Claim.NOTHING:
        return  # this lists what is installed
    chips = list(_bare_values(clause))
    yield from chips
    for found in BACKEND_WORD.finditer(clause.wording):
        backend = backend_named(found[1])
        if not _A_VERSION_FOLLOWS.match(clause.text, found.end()) and all(chip.backend != backend for chip in chips):
            yield Variation(clause, clause.claim_at(found.start()), backend=backend)
    is_specific = chips or LOOSE_FLAG.search(clause.text) or BACKEND_WORD.search(clause.wording.replace("CPU", ""))
    if not is_specific and (gpu := _GPU.search(clause.wording)):
        # A title's tag says where the fault is.
        is_a_tag = clause.is_in_the_title and "[gpu]" in clause.text.lower()
        if is_a_tag or clause.claim_at(gpu.start()) is Claim.FAILS:
            yield Variation(clause, Claim.FAILS, backend=ANY_GPU)


def settings_in_scripts(
    passages: Sequence[Passage], loose_flags: Sequence[tuple[Passage, tuple[str, ...]]]
) -> Iterator[Clause]:
    """The lines with which a CI job or makefile repeats the compile, or else a block's flags outside any command."""
    flags_in = {id(passage): " ".join(flags) for passage, flags in loose_flags}
    for order, passage in enumerate(passages):
        if passage.is_code and passage.by_reporter:
            text = passage.text[:MAX_PROSE]
            rows = text.partition(" matrix:\n")[2].partition("steps:")[0].splitlines() + _TARGET_SET.findall(text)
            yield from (Clause(row[:MAX_CLAUSE], passage, order) for row in rows[:MAX_SCRIPT_LINES])
            if not rows and (flags := flags_in.get(id(passage))):
                flags = shorten(flags, MAX_LOOSE_FLAGS, placeholder="", break_on_hyphens=False)
                yield Clause(flags, passage, order, inherited=claim_about(passage.before, passage.after))


def _flag_variations(clause: Clause) -> Iterator[Variation]:
    """The flags of which the clause says one thing go together, unless it offers a choice between them."""
    groups: dict[tuple[Claim, bool], list[str]] = {}
    for found in LOOSE_FLAG.finditer(clause.text):
        is_removal = words("left_out").search(clause.text[max(0, found.start() - 40) : found.start()]) is not None
        flags = read_arguments([re.sub("['\"]", "", found[0])], in_prose=True).flags
        group = groups.setdefault((clause.claim_at(found.start()), is_removal), [])
        group += [flag for flag in flags if "$" not in flag]
    for (claim, is_removal), flags in groups.items():
        repeats_a_flag = len({flag.partition("=")[0] for flag in flags}) < len(flags)
        if repeats_a_flag or " or " in clause.wording:
            yield from (Variation(clause, claim, (flag,), is_removal=is_removal) for flag in flags)
        elif flags:
            yield Variation(clause, claim, tuple(flags), is_removal=is_removal)


def _bare_values(clause: Clause) -> Iterator[Variation]:
    """Chips, CPUs and optimisation levels that are named without their flags."""
    for pattern, flag, backend in _BARE_VALUES:
        for found in pattern.finditer(clause.wording):
            # Unless it is said to fail, such a word mostly describes the reporter's machine.
            claim, is_listed = clause.claim_at(found.start()), clause.passage.is_code or clause.text.startswith("|")
            if claim is Claim.FAILS or (claim is Claim.NOTHING and is_listed):
                yield Variation(clause, claim, (flag.format(found[1].lstrip("-").rstrip(".")),), backend)
