"""Makes a call from sentences such as "for [1, 2] it should give [3, 4]", where the issue has no command."""

from collections.abc import Mapping, Sequence

from bot.diagnosis.runtime_log import Tensor
from bot.execution.entry_points import Declared, Function
from bot.report.run_report import Running


def described_inputs(function: Function, running: Running) -> tuple[str, ...] | None:
    """The --input flags that the text gives for a function. None unless it has just one list for each argument."""
    given = _in_the_order_of(function, running.described_inputs)
    if len(given) != len(function.arguments) or not any(stated.is_right for stated in running.stated):
        return None
    values = [_as_a_value(tensor, declared) for tensor, declared in zip(given, function.arguments, strict=True)]
    return tuple(f"--input={value}" for value in values) if all(values) else None


def _in_the_order_of(function: Function, names: Mapping[Tensor, str]) -> list[Tensor]:
    """The values by their names, if those are the arguments' own. Otherwise in the order of the text."""
    if sorted(names.values()) != sorted(function.argument_names):
        return list(names)
    return sorted(names, key=lambda tensor: function.argument_names.index(names[tensor]))


def _as_a_value(tensor: Tensor, declared: Declared | None) -> str | None:
    """The numbers with the argument's type before them, if they fit it."""
    if declared is None or tensor.is_cut:
        return None
    if tensor.shape is not None:
        return str(tensor) if declared.takes(tensor) else None
    if declared.shape == (None,):
        declared = Declared((tensor.size,), declared.type)
    if declared.size != tensor.size or not _are_of_type(tensor.words, declared.type):
        return None
    return f"{declared}={' '.join(tensor.words)}"


def _are_of_type(numbers: Sequence[str], element_type: str) -> bool:
    return "f" in element_type or all(number.lstrip("+-").isdigit() for number in numbers)
