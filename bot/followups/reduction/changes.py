"""What a reduction did to an input besides removing operations, so that its reader is not misled."""

import re
from dataclasses import dataclass

from bot.followups.findings import Change
from bot.followups.reduction.variants import Variant

_SHAPE = re.compile(
    r"""
      (?: tensor | memref | vector ) < (?P<builtin> (?: (?:\d{1,19}|\?) x )++ )  # tensor<8x?xf32>
    | tensor<\[ (?P<torch> [\d,?]++ ) \]                                      # !torch.vtensor<[8,?],f32>
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Changes:
    """The changes between the original and one of its variants."""

    kinds: frozenset[Change] = frozenset()
    shapes: tuple[tuple[str, str], ...] = ()  # each as it was and as it is, such as ("8x8", "2x2")

    def after(self, before: Variant, edited: Variant) -> "Changes":
        """These changes, with that of one more edit."""
        if edited is before or edited.change not in tuple(Change):
            return self
        change, shapes = Change(edited.change), self.shapes
        if change is Change.SHAPES:
            shapes = self._resized(_shapes_in(before), _shapes_in(edited))
        return Changes(self.kinds | {change}, shapes)

    def shapes_left_in(self, variant: Variant) -> tuple[tuple[str, str], ...]:
        """The changed shapes that the variant still has."""
        left = set(_shapes_in(variant))
        return tuple((was, now) for was, now in self.shapes if now in left)

    def _resized(self, before: list[str], after: list[str]) -> tuple[tuple[str, str], ...]:
        # Resizing changes only numbers, so the two texts have their shapes in the same places.
        original_of = {now: was for was, now in self.shapes}
        pairs = ((original_of.get(old, old), new) for old, new in zip(before, after, strict=False))
        return tuple(dict.fromkeys((was, now) for was, now in pairs if was != now))


def _shapes_in(variant: Variant) -> list[str]:
    shapes = _SHAPE.findall(variant.input.content.decode(errors="replace"))
    return [builtin.removesuffix("x") or torch.replace(",", "x") for builtin, torch in shapes]
