"""Makes a reporter's flags runnable here: a target if they name none, their CPU for `host`, their weights."""

import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from bot.builds.flag_translation import BACKENDS, DEVICE, LOCAL_BACKENDS, spellings
from bot.diagnosis.phrases import GPUS, backend_in, backend_in_log, is_error_of_kind
from bot.flag import Flag, Flags
from bot.model.files import File
from bot.model.gpu import GPU_NAME, chip_named
from bot.note import Note, listing, note
from bot.report.prose import Claim
from bot.report.report import Report
from bot.report.variations import ANY_GPU
from bot.resources import read_toml

MAX_MODELS = 20  # of GPUs, that are looked up

ZERO_FILL = "--iree-util-zero-fill-elided-attrs"
DUMP_DISPATCHES = "--iree-hal-dump-executable-sources-to=dispatches"
RUN_REPRODUCER = "--run-reproducer"
CPU = "iree-llvmcpu-target-cpu"
FEATURES = "iree-llvmcpu-target-cpu-features"
TRIPLE = "iree-llvmcpu-target-triple"

_CHIPS = {"rocm": re.compile(r"\bgfx\d{2,3}[\da]\b"), "cuda": re.compile(r"\bsm_\d{2,3}\b")}
_ARM_ONLY = re.compile(r"\+(?:sve|sme|neon|dotprod|i8mm|fullfp16)|^(?:apple|cortex|neoverse)-")


@dataclass
class Completion:
    """A command's flags as they will be run, and a sentence for each change that was made to them."""

    flags: list[str]
    changes: list[Note] = field(default_factory=list)
    foreign_host: bool = False  # the flags ask for the reporter's own CPU, and it is not known which that is
    lacks_its_weights: bool = False  # so zeros stand for them
    is_guess: bool = False  # no flag of the reporter's picks the target
    guesses_the_gpu: bool = False  # the issue names none

    def add(self, why: str, *flags: str) -> None:
        """Add flags. `why` has a `{}` where they are to be named."""
        self.flags += flags
        self.changes.append(listing(why, flags))

    def given(self, name: str) -> str | None:
        """The value of a flag under any of its spellings. None if it is not given."""
        values = (Flags(self.flags).value(spelling) for spelling in spellings(name))
        return next((value for value in values if value is not None), None)

    def stands_in_for(self, placeholder: str) -> bool:
        """Whether the flags now settle what one with a placeholder for its value left open."""
        flag = Flag(placeholder)
        if flag.name in (BACKENDS, DEVICE):
            return names_a_target(self.flags)
        return self.given(flag.name) is not None and not self.guesses_the_gpu

    def remove(self, name: str) -> None:
        self.flags = list(Flags(self.flags).without(*spellings(name)))


def complete(tool: str, flags: Sequence[str], input: File, report: Report) -> Completion:
    """The reporter's flags, with what they need to run here added or replaced."""
    completion = Completion(list(flags))
    if tool == "iree-opt":
        if is_crash_reproducer(input) and not any(_may_run_passes(flag) for flag in flags):
            completion.add("Added {}, as the file holds its own pipeline.", RUN_REPRODUCER)
        return completion
    if not holds_its_target(input):
        _add_target(completion, report)
        _stand_in_for_host(completion, report)
    about_weights = any(is_error_of_kind(failure.error, "missing_weights") for failure in report.failures)
    if b"__elided__" in input.content and ZERO_FILL not in flags and not about_weights:
        completion.add("Added {}, as the input's weights were left out.", ZERO_FILL)
        completion.lacks_its_weights = True
    return completion


def is_crash_reproducer(input: File) -> bool:
    return b"mlir_reproducer" in input.content


def is_executable(input: File) -> bool:
    """Whether the input is one dispatch on its own, as --iree-hal-dump-executable-sources-to writes it."""
    return re.match(rb"(?:\s*(?://|#|!)[^\n]*\n)*+\s*hal\.executable ", input.content[:100_000]) is not None


def names_a_target(flags: Sequence[str]) -> bool:
    """Whether a flag picks a back end, a device or a mode of compiling that needs neither."""
    return Flags(flags).has(BACKENDS, DEVICE, "compile-mode")


def _may_run_passes(flag: str) -> bool:
    return not flag.startswith(("--mlir-", "--split-input", "--verify", "--allow-"))


def holds_its_target(input: File) -> bool:
    """Whether the IR names its own device, so that no flag has to."""
    return b"#hal.device.target<" in input.content or b"#hal.device.alias<" in input.content


def retargeted(flags: Sequence[str], backend: str) -> tuple[str, ...]:
    """The flags with another back end in place of the target that they pick."""
    return *(flag for flag in flags if "-target" not in Flag(flag).name), Flag.of(BACKENDS, backend)


def other_backend_flags(flags: Sequence[str], is_for_a_gpu: bool = False) -> tuple[str, ...]:
    """The flags for a CPU back end other than the one that they pick."""
    if backend_in(flags) == "llvm-cpu" and not is_for_a_gpu:
        return retargeted(flags, "vmvx")
    return *retargeted(flags, "llvm-cpu"), Flag.of(CPU, "generic")


def _add_target(completion: Completion, report: Report) -> None:
    if not names_a_target(completion.flags):
        backend, why = _likely_backend(completion.flags, report)
        completion.add(f"No flag picks a target, so {{}} was used, {why}.", Flag.of(BACKENDS, backend))
        completion.is_guess = True
    elif (completion.given(DEVICE) or "").startswith("local") and completion.given(LOCAL_BACKENDS) is None:
        completion.add("Added {}, as the local device needs a back end.", Flag.of(LOCAL_BACKENDS, "llvm-cpu"))
    _add_gpu(completion, report)


def _add_gpu(completion: Completion, report: Report) -> None:
    backend = backend_in(completion.flags)
    flag = f"iree-{backend}-target"
    # CUDA has a default GPU, which a command that names none was content with. ROCm has none.
    needs_a_gpu = backend == "rocm" or (backend == "cuda" and completion.is_guess)
    if not needs_a_gpu or completion.given(flag):
        return
    if chip := _chip_in(report, _CHIPS[backend]):
        completion.add("Added {}, as the issue names that GPU.", Flag.of(flag, chip))
    elif backend == "rocm":
        default = read_toml("flags.toml")["default_rocm_target"]
        completion.add("No AMD GPU is named, so {} was used.", Flag.of(flag, default))
        completion.guesses_the_gpu = True


def _chip_in(report: Report, chips: re.Pattern[str]) -> str | None:
    """The first of these chips that the issue names: outright, or else by a model such as MI250."""
    texts = [report.issue.title, *(passage.text for passage in report.passages)]
    if named := next(filter(None, map(chips.search, texts)), None):
        return named[0]
    models = (model for clause in report.clauses for model in GPU_NAME.findall(clause.text))
    return next(filter(chips.fullmatch, map(chip_named, islice(models, MAX_MODELS))), None)


def _likely_backend(flags: Sequence[str], report: Report) -> tuple[str, str]:
    """The back end that a report is most likely about, and the reason in words."""
    if backend := next((failure.backend for failure in report.failures if failure.backend), ""):
        return backend, "as the error names that back end"
    if backend := backend_in(flags):
        return backend, "as other flags are for that back end"
    logs = " ".join(failure.log for failure in report.failures)
    if backend := backend_in_log(logs):
        return backend, "as the log comes from that back end"
    own = (variation for variation in report.variations if variation.clause.passage.by_reporter)
    named = [variation.backend for variation in own if variation.backend and variation.claim is not Claim.WORKS]
    # "CPU and Vulkan" names both, and the CPU is nearly always the one that works.
    if backend := next((name for name in named if name not in ("llvm-cpu", ANY_GPU)), ""):
        return backend, "as the issue speaks of that back end"
    if ANY_GPU in named:
        return GPUS[0], "as the issue speaks of a GPU"
    if named:
        return "llvm-cpu", "as the issue speaks of that back end"
    if backend := backend_in_log(report.issue.title):
        return backend, "as the title speaks of that back end"
    return "llvm-cpu", "as the most common one"


def _stand_in_for_host(completion: Completion, report: Report) -> None:
    """Name the reporter's machine outright where the flags mean "this machine", since ours may differ."""
    if backend_in(completion.flags) != "llvm-cpu" or completion.given(TRIPLE):
        return
    host, asked = report.host, {name: completion.given(name) or "" for name in (CPU, FEATURES)}
    architecture = "aarch64" if any(map(_ARM_ONLY.search, asked.values())) else host.architecture
    is_foreign = architecture not in ("", platform.machine())
    if is_foreign:
        why = "Added {}, as the command was meant for that architecture."
        completion.add(why, Flag.of(TRIPLE, f"{architecture}-unknown-linux-gnu"))
    for name, theirs in ((CPU, host.cpu), (FEATURES, host.features)):
        if asked[name] != "host" or not (theirs or is_foreign):
            continue
        completion.remove(name)
        if theirs:
            completion.add("Used {} from the log, as the reporter's host is not ours.", Flag.of(name, theirs))
        else:
            completion.changes.append(note("Left out {}, as the log does not say which CPU that is.", f"--{name}=host"))
            completion.foreign_host = True
