"""Finds what could be private in IR and in flags, and writes them again with stand-ins.

It works on text, so it also serves IR that does not parse. Whether the result still fails is for anonymizing.py.
"""

import math
import re
import struct
from collections import Counter
from collections.abc import Collection, Iterator
from enum import StrEnum
from pathlib import PurePosixPath
from typing import NamedTuple

from bot.builds.flag_translation import DEVICE, is_essential
from bot.check.vocabulary import Vocabulary
from bot.flag import Flag
from bot.mlir.lexer import COMMENT, NAME, STRING, tokens, without_locations

SMALL = 16  # whole numbers up to this are axes, ranks and the like; constants with more elements are weights

_NUMBER = r"-? (?: 0x[0-9A-Fa-f]++ | \d++ (?: \.\d*+ (?:[eE][-+]?\d++)? )? ) (?!\w)"
# The compiler takes these strings apart, so its library does not hold them whole.
_BEFORE_A_SETTING = r"""
      \b (?: data_layout | target_triple | pipeline ) [ ]?[=:][ ]
    | \b target \(? < (?: "[\w-]{1,40}",[ ] )?
    | \b torch\.onnx\.\w{1,60} [ ]=[ ] (?= "[A-Za-z_]{1,40}" )
"""
_BEFORE_A_VALUE = r"""
      \b const \w{0,3} (?:\.\w{1,8})? [ (]
    | \b (?:initial_)? value (?:_int)? [ ]=[ ]
    | _int64 [ ]=[ ]
    | (?<=[\w"}]) [ ]=[ ] (?= -?\d++ [ ]:[ ] \w++ $ )  # that of a global
"""
_PIECE = re.compile(
    rf"""
      (?P<separator>  ^//[ ]-{{5}}$ )
    | (?P<comment>    {COMMENT} )
    | (?P<local>      [%^] {NAME} )
    | (?P<alias>      [#!] {NAME} )
    | (?P<call>       custom_call[ ] )? @ (?P<symbol> {STRING} | {NAME} )
    | sym_name[ ]=[ ] (?P<declared> {STRING} )
    | dense_resource< (?P<resource> {STRING} | {NAME} )
    | ^[ ]*+ (?P<key> {STRING} | {NAME} ) (?= :[ ]*+"0x )
    | (?P<blob>       "0x[0-9A-Fa-f]*+" )
    | (?: dense | sparse ) < (?P<elements> [^<>"]*+ ) (?=>)
    | (?: value_ints | _int64s | ids ) [ ]=[ ]\[ (?P<list> [^]["@#!]*+ )
    | (?: operator[ ] | \bname[ ]=[ ] ) (?P<operator> "(?:onnx|torch)\.[\w.]++" )
    | (?P<operation>  "\w++\.[\w.]++" ) (?=\()
    | (?: {_BEFORE_A_SETTING} ) (?P<setting> {STRING} )
    | (?P<string>     {STRING} )
    | (?: {_BEFORE_A_VALUE} ) (?P<value> {_NUMBER} )
    | (?<![\w.]) (?= -?\d++\. | 0x[0-9A-F]{{4,}}+[ ]:[ ]b?f ) (?P<real> {_NUMBER} )
    """,
    re.VERBOSE | re.MULTILINE,
)
_ELEMENT = re.compile(rf"(?<![\w.]) (?: {_NUMBER} | true | false )", re.VERBOSE)
_ATTRIBUTE = re.compile(r'\s*+ (?: "(?P<quoted>[^"\n]*+)" | (?P<bare>[A-Za-z_][\w$.]*+) ) \s*+ (?:=|$)', re.VERBOSE)
_ALIAS = re.compile(rf"^([#!]{NAME}) =", re.MULTILINE)
_EXTENTS = re.compile(r"(?<=[<x])\d{1,18}(?=x)|(?<=tensor<\[)[\d,?]++")
_EINSUM = re.compile(r"(?P<operands>[A-Za-z., ]{1,60})->(?P<result>[A-Za-z. ]{0,30})")
_NOT_FINITE = re.compile(r"0x[7F](?:F[8CF]|C00$|E00$)\w*")
_WORD = re.compile(r"[\w$.-]+")
_FILE_NAME = re.compile(r"[\w-][\w.-]*\.[A-Za-z]\w{0,11}")
_PATH = re.compile(r"(?<![^\s=\"{},])[^\s=\"{},/]*+/[^\s=\"{},]*+")


class Kind(StrEnum):
    """The kinds of thing that are taken out, each as the user is told of it."""

    WEIGHTS = "weights"
    NUMBER = "the number"
    NAME = "the name"
    STRING = "the string"
    ATTRIBUTE = "the attribute"
    LOCATIONS = "source locations"


class Part(NamedTuple):
    """One thing that could be private, wherever it stands."""

    kind: Kind
    text: str = ""

    def __str__(self) -> str:
        if self.kind is Kind.WEIGHTS:
            return f"the weights that start with {self.text[:40]}"
        return f"{self.kind} {self.text[:100]}".strip()


class Scrubber:
    """Rewrites the files and flags of one command, and gives each part the same stand-in in all of them."""

    def __init__(self, vocabulary: Vocabulary, kept: Collection[Part] = ()) -> None:
        self.parts: dict[Part, str] = {}  # each that was met, with its stand-in
        self.unchangeable: dict[str, None] = {}  # operations and settings that the compiler does not know
        self._vocabulary, self._kept = vocabulary, kept
        self._counts: Counter[str] = Counter()
        self._names: dict[str, str] = {}  # of values, blocks, aliases and files, on which nothing depends
        self._aliases: set[str] = set()
        self._extents: set[int] = set()

    def ir(self, text: str) -> str:
        """IR without its comments, and without each part that is not kept."""
        if "loc(" in text and self._replaced(Part(Kind.LOCATIONS), "", "kept") == "":
            text = without_locations(text)
        text = self._without_foreign_attributes(text)
        self._aliases = set(_ALIAS.findall(text))
        self._extents |= {int(size) for found in _EXTENTS.findall(text) for size in re.findall(r"\d{1,18}", found)}
        lines = _PIECE.sub(self._piece, text).split("\n")
        return "".join(f"{line.rstrip()}\n" for line in lines if line.strip())

    def file_name(self, name: str) -> str:
        suffix = PurePosixPath(name).suffix
        return self._renamed(name, "file", suffix if suffix[1:] in self._vocabulary else ".bin")

    def flag(self, flag: Flag, tool: str) -> str:
        """A flag without the names in its value. What picks the target or the passes stays as it is."""
        if not flag.value:
            return flag
        is_free = not is_essential(flag, tool)

        def scrubbed(found: re.Match[str]) -> str:
            word, before, after = found[0], found.string[: found.start()], found.string[found.end() :]
            is_a_file = _FILE_NAME.fullmatch(word) and not after.startswith("(")
            if word in self._names or (is_a_file and not self._vocabulary.has_all(word, ".")):
                return self.file_name(word)
            if before.endswith("@") or (flag.name == DEVICE and after.startswith("=")):
                return self._symbol(word)
            if re.fullmatch(_NUMBER, word, re.VERBOSE) or word in self._vocabulary:
                return word
            if is_free and not self._vocabulary.has_all(word, "-"):
                return self._name(word)
            return self._name(word) if self._is_a_name(word) else word

        return flag.with_value(_WORD.sub(scrubbed, flag.value))

    def log(self, text: str) -> str:
        """The original's compiler output, as it would read with the stand-ins for names and strings."""
        words = {part.text for part in self.parts if part.kind in (Kind.NAME, Kind.STRING) and part not in self._kept}
        stand_ins = {part.text: stand_in for part, stand_in in self.parts.items() if part.text in words}
        if not stand_ins:
            return text
        longest_first = "|".join(map(re.escape, sorted(stand_ins, key=len, reverse=True)))
        return re.sub(rf"(?<![\w.])(?:{longest_first})(?![^\W_])", lambda found: stand_ins[found[0]], text)

    def _piece(self, found: re.Match[str]) -> str:
        """A match of _PIECE, with its last group scrubbed."""
        kind = str(found.lastgroup)
        before, text = found.string[found.start() : found.start(kind)], found[kind]
        return before + self._scrubbed(kind, text, found)

    def _scrubbed(self, kind: str, text: str, found: re.Match[str]) -> str:
        match kind:
            case "comment":
                return ""
            case "local":
                return self._renamed(text, f"{text[0]}v")
            case "alias" if text in self._aliases:
                return self._renamed(text, f"{text[0]}alias")
            case "symbol" | "declared" | "resource" | "key":
                name = self._symbol(text.strip('"'), is_called=bool(found["call"]))
                return f'"{name}"' if text.startswith('"') else name
            case "blob":
                return self._blob(text, has_alignment=not found.string.endswith("<", 0, found.start()))
            case "elements" | "list":
                return self._elements(text, is_dense=found[0].startswith("dense"))
            case "operator" | "operation" | "setting":
                return self._setting(text, is_a_name=kind != "setting" or "onnx" in found[0])
            case "string":
                return self._string(text[1:].removesuffix('"'))
            case "value" | "real":
                return self._number(text, is_index=found.string.startswith(" : index", found.end()))
        return text

    def _symbol(self, name: str, is_called: bool = False) -> str:
        """The compiler looks for some symbols by name, such as `__kernel_config` or the target of a custom call."""
        may_be_special = is_called or name.startswith("__")
        return name if name == "main" or (may_be_special and name in self._vocabulary) else self._name(name)

    def _name(self, name: str) -> str:
        return self._replaced(Part(Kind.NAME, name), f"name{self._counts[Kind.NAME]}", name)

    def _is_a_name(self, word: str) -> bool:
        return Part(Kind.NAME, word) in self.parts

    def _string(self, text: str) -> str:
        if self._vocabulary.has_all(text, "|,+") or _is_an_einsum(text):
            return f'"{text}"'
        if self._is_a_name(text):
            return f'"{self._name(text)}"'
        return '"' + self._replaced(Part(Kind.STRING, text), f"text{self._counts[Kind.STRING]}", text) + '"'

    def _setting(self, quoted: str, is_a_name: bool) -> str:
        """A string for which no stand-in would do, as the same error might then have another cause."""
        if is_a_name and not self._vocabulary.has_all(quoted.strip('"'), "."):
            self.unchangeable[quoted] = None

        def scrubbed(found: re.Match[str]) -> str:
            is_private = self._is_a_name(found[0]) and found[0] not in self._vocabulary
            return self._name(found[0]) if is_private else found[0]

        return _WORD.sub(scrubbed, _PATH.sub(lambda path: self.file_name(path[0]), quoted))

    def _elements(self, text: str, is_dense: bool) -> str:
        if len(_ELEMENT.findall(text)) <= SMALL or not is_dense:
            return _ELEMENT.sub(lambda found: self._number(found[0]), text)
        turns = iter(range(len(text)))

        def made_up(found: re.Match[str]) -> str:
            turn = next(turns) % 2  # so that it is no splat, which the reducer has tried
            if found[0] in ("true", "false"):
                return ("false", "true")[turn]
            return ("1.0", "2.0")[turn] if _is_real(found[0]) else ("0", "1")[turn]

        return self._replaced(Part(Kind.WEIGHTS, text), _ELEMENT.sub(made_up, text), text)

    def _blob(self, quoted: str, has_alignment: bool) -> str:
        """Data in hex. That of a resource starts with four bytes that give its alignment."""
        start = len('"0x00000000') if has_alignment else len('"0x')
        data = quoted[start:-1]
        if len(data) <= 16 * SMALL and len(data) % 8 == 0 and self._holds_plain_numbers(bytes.fromhex(data)):
            return quoted
        return quoted[:start] + self._replaced(Part(Kind.WEIGHTS, data), "01".ljust(len(data), "0"), data) + '"'

    def _holds_plain_numbers(self, data: bytes) -> bool:
        """Whether it is a few plain numbers of 32 or 64 bits, such as the shape that an ONNX operator is given."""
        as_integers, as_reals = struct.iter_unpack("<i", data), struct.iter_unpack("<f", data)
        return all(
            self._is_plain(whole) or _is_plain_real(real)
            for (whole,), (real,) in zip(as_integers, as_reals, strict=True)
        )

    def _number(self, text: str, is_index: bool = False) -> str:
        if text in ("true", "false") or _NOT_FINITE.fullmatch(text):
            return text
        sign, turn = "-" if text.startswith("-") else "", self._counts[Kind.NUMBER] % 5
        if _is_real(text):
            size = math.inf if "0x" in text else abs(float(text))
            stand_in = f"{sign}{(turn + 1) / 8 if size < 1 else turn + 3.0}"
            return text if _is_plain_real(size) else self._replaced(Part(Kind.NUMBER, text), stand_in, text)
        whole = int(text[:40])
        is_an_offset = is_index and any(whole % extent == 0 for extent in self._extents if extent > SMALL)
        if self._is_plain(whole) or is_an_offset:
            return text
        return self._replaced(Part(Kind.NUMBER, text), f"{sign}{turn + 3}", text)

    def _is_plain(self, whole: int) -> bool:
        """Whether a number says nothing that the shapes do not: a small one, an extent, a limit or a mask."""
        size = abs(whole)
        return size <= SMALL or size in self._extents or size.bit_count() == 1 or (size + 1).bit_count() == 1

    def _without_foreign_attributes(self, text: str) -> str:
        """The IR without the attributes that are no compiler's, such as an exporter's notes."""
        kept, position = [], 0
        for entry in sorted(_dictionary_entries(text), key=lambda entry: entry.start):
            found = _ATTRIBUTE.match(text[entry.start : min(entry.stop, entry.start + 500)])
            if entry.start < position or not found:
                continue
            name = found["bare"] or found["quoted"]
            if self._vocabulary.has_attribute(name) or self._replaced(Part(Kind.ATTRIBUTE, name), "", name):
                continue
            if position < entry.start:
                kept.append(text[position : entry.start])
            position = entry.stop
            if text.startswith(",", position):
                position += 1
            else:
                kept[-1] = kept[-1].removesuffix(",")
        return "".join((*kept, text[position:]))

    def _replaced(self, part: Part, stand_in: str, as_it_is: str) -> str:
        """The part's stand-in, which is the one that it got first, unless the part is kept."""
        if part not in self.parts:
            self.parts[part] = stand_in
            self._counts[part.kind] += 1
        return as_it_is if part in self._kept else self.parts[part]

    def _renamed(self, name: str, stem: str, suffix: str = "") -> str:
        if name not in self._names:
            self._names[name] = f"{stem}{self._counts[stem]}{suffix}"
            self._counts[stem] += 1
        return self._names[name]


def _dictionary_entries(text: str) -> Iterator[range]:
    """The stretches between the commas of each `{...}`. Those of a region start with no name and `=`."""
    open_brackets: list[tuple[str, int]] = []  # each with the start of its present entry
    for token in tokens(text):
        if token.kind == "opening":
            open_brackets.append((token.text, token.end))
        elif token.kind in ("comma", "closing") and open_brackets:
            bracket, start = open_brackets.pop()
            if bracket == "{":
                yield range(start, token.start)
            if token.kind == "comma":
                open_brackets.append((bracket, token.end))


def _is_an_einsum(text: str) -> bool:
    """Whether a string is an equation like "ij,jk->ik", whose result names axes of its operands, each once."""
    found = _EINSUM.fullmatch(text)
    if not found:
        return False
    axes = [letter for letter in found["result"] if letter.isalpha()]
    return len(set(axes)) == len(axes) and set(axes) <= set(found["operands"])


def _is_real(number: str) -> bool:
    return "." in number or "0x" in number


def _is_plain_real(value: float) -> bool:
    return abs(value) == 0.5 or (abs(value) <= SMALL and value.is_integer())
