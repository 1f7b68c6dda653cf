"""Reads operations from the generic form, as a compiler prints it.

That form is the same in every release: one operation to a line, with its regions indented below it.
Text that a person wrote need not be, so give this only what a compiler has printed.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from bot.mlir.lexer import NAME, item_spans, split_outside_brackets

DYNAMIC = -(2**63)  # stands for an operand in a list of static offsets, sizes or strides
VALUE = re.compile(rf"%{NAME}(?:#\d+)?")

_HEADER = re.compile(
    rf"""
    ^(?P<indent>[ ]*+)
    (?:(?P<result>%{NAME})(?::(?P<count>\d{{1,4}}))?[ ]=[ ])?
    "(?P<name>{NAME})"
    \((?P<operands>[^()\n]*+)\)
    """,
    re.VERBOSE | re.MULTILINE,
)
_OPENS_A_REGION = " ({"


@dataclass(frozen=True)
class Operation:
    """One operation, with the operations in its regions left as text."""

    name: str
    results: tuple[str, ...]  # as their uses spell them: `%3`, or `%3#0` and `%3#1`
    operands: tuple[str, ...]
    attributes: str  # its properties and its other attributes, as they are printed
    operand_types: tuple[str, ...]
    result_types: tuple[str, ...]
    body: str  # the lines of its regions
    text: str  # all of it, without the last line break
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def attribute(self, name: str) -> str | None:
        """The value of one of its attributes, as it is printed."""
        found = re.search(rf"[{{ ]{re.escape(name)} = ", self.attributes)
        return first_item(self.attributes, found.end()) if found else None

    def integers(self, name: str) -> list[int]:
        """The numbers in an attribute such as `array<i64: 1, 2>` or `[1, 2]`. Empty if it has no such attribute."""
        return integers_in(self.attribute(name) or "")

    def items(self, name: str) -> list[str]:
        """The items of an attribute that is a list, such as `[[0, 1], [2]]`."""
        listed = self.attribute(name) or ""
        return [listed[span.start : span.stop].strip() for span in item_spans(listed, 1) if span]


def operations(text: str, name: str | None = None) -> Iterator[Operation]:
    """The outermost operations in the text or, given a name, the outermost of that name at any depth."""
    position = 0
    while header := _HEADER.search(text, position):
        position = header.end()
        if name in (None, header["name"]):
            operation = _operation_at(header, text)
            position = operation.end
            yield operation


def _operation_at(header: re.Match[str], text: str) -> Operation:
    end = _end_of_line(text, header.end())
    rest, body = text[header.end() : end], ""
    if rest.endswith(_OPENS_A_REGION):
        last_line = text.find(f"\n{header['indent']}}})", end)
        if last_line < 0:
            last_line = len(text)
        body = text[end + 1 : last_line + 1]
        end = _end_of_line(text, last_line + 1)
        rest = rest.removesuffix(_OPENS_A_REGION) + text[last_line:end].lstrip().removeprefix("})")

    attributes, *signature = split_outside_brackets(rest, " : ")
    operand_types, *result_types = split_outside_brackets(" : ".join(signature), "->")
    return Operation(
        name=header["name"],
        results=_results(header),
        operands=tuple(VALUE.findall(header["operands"])),
        attributes=attributes,
        operand_types=_types(operand_types),
        result_types=_types("->".join(result_types)),
        body=body,
        text=text[header.start() : end],
        start=header.start(),
    )


def _end_of_line(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _results(header: re.Match[str]) -> tuple[str, ...]:
    if header["count"]:
        return tuple(f"{header['result']}#{number}" for number in range(int(header["count"])))
    return (header["result"],) if header["result"] else ()


def _types(listed: str) -> tuple[str, ...]:
    """The types in a list, which has brackets around it unless it is one result's."""
    listed = listed.strip()
    if listed.startswith("("):
        listed = listed[1:-1]
    return tuple(item.strip() for item in split_outside_brackets(listed, ",") if item.strip())


def first_item(text: str, start: int) -> str:
    """The text from a position up to the next comma or closing bracket that is not inside brackets of its own."""
    spans = item_spans(text, start)
    return text[start : spans[0].stop] if spans else text[start:]


def integers_in(text: str) -> list[int]:
    """The whole numbers in a text, other than those in a name such as `i64`."""
    return [int(number) for number in re.findall(r"(?<![\w-])-?\d{1,20}", text)]


def shape_of(shaped_type: str) -> list[str]:
    """The sizes of a tensor or a memref, each a number or `?`."""
    found = re.match(r"\w+<((?:[\d?]++x)*+)", shaped_type)
    return found[1].split("x")[:-1] if found else []
