from dataclasses import dataclass

from bot.diagnosis.tensor import Tensor


@dataclass(frozen=True)
class Stated:
    """The values that one sentence gives as right, or as what came out."""

    values: tuple[Tensor, ...]
    is_right: bool
    position: tuple[int, int]  # passage, sentence
    is_for_all: bool = False  # one number, for every element
