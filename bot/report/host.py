"""The reporter's CPU, for commands that compile for whatever machine they run on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from bot.issue.passages import Passage
from bot.report.wording import words

_RISCV = re.compile(r"riscv_?64")
_TARGET = re.compile(r'#hal\.executable\.target<"llvm-cpu", "[\w-]*?(x86_64|arm_64|riscv_64)"(.{0,6000})')


@dataclass(frozen=True)
class Host:
    architecture: str = ""  # as a target triple spells it
    cpu: str = ""
    features: str = ""


def read_host(passages: Sequence[Passage]) -> Host:
    own = [passage for passage in passages if passage.by_reporter]
    if target := next(filter(None, (_TARGET.search(passage.text) for passage in own)), None):
        cpu, features = (re.search(rf'\b{key} = "([\w+,.-]+)"', target[2]) for key in ("cpu", "cpu_features"))
        architecture = {"arm_64": "aarch64", "riscv_64": "riscv64"}.get(target[1], target[1])
        return Host(architecture, cpu[1] if cpu else "", features[1] if features else "")
    # A triple in a command says what they compile for, not what they compile on.
    texts = [re.sub(r"-target-triple[= ]\S+", "", passage.ends) for passage in own]
    if any(map(words("arm_host").search, texts)):
        return Host("aarch64")
    return Host("riscv64" if any(map(_RISCV.search, texts)) else "")
