"""Pass pipelines, crash reproducers and IR dumps, as text."""

import re

from bot.flag import Flag, Flags
from bot.mlir.lexer import REPRODUCER, REPRODUCER_PIPELINE

_PIPELINE_FLAG = "pass-pipeline"

_RESOURCE = re.compile(REPRODUCER)
# What is left of a file's trailer once the reproducer is taken out of it.
_EMPTIED = (re.compile(r"(?:,\s*+)?\bexternal_resources: *\{\s*+\}"), re.compile(r"\{-#\s*+#-\}\n?"))
_ONE_PASS = re.compile(
    r"""
    (?P<nest> (?:[\w.]++\()++ )  # builtin.module(func.func(
    (?P<name> [\w-]++ )
    (?: \{ (?P<options>.*) \} )?
    (?P<closing> \)++ )
    """,
    re.VERBOSE,
)
_OPTION = re.compile(
    r"""
    (?<![\w-]) [\w-]++ =
    (?: \{[^{}]*+\} | "[^"]*+" | [^ {}"]*+ )
    (?=[ ]|$)
    """,
    re.VERBOSE,
)


_DUMP = "// -----// IR Dump Before "
_DUMP_HEADING = re.compile(
    r"""
    (?> \S+:[ ][\w-]+ (?P<options>\{.*\})? [ ] )?  # newer releases give the pass as a pipeline has it
    .*? \( '(?P<operation>[\w.]++)' [ ]operation (?: :[ ] (?P<symbol>@[\w$.-]++) )? \)
    """,
    re.VERBOSE,
)
_PASS_IN_HEADING = re.compile(r"\S{1,200}(?:: | \()([\w-]+)")
_ERROR = re.compile(r"^(?:\S{1,300}: )?error: ", re.MULTILINE)


def split_reproducer(text: str) -> tuple[str, str]:
    """A crash reproducer's IR, with any resources of its own, and its pipeline. That is empty if there is none."""
    start = text.rfind("{-#")
    found = _RESOURCE.search(text, start) if start >= 0 else None
    if not (found and (pipeline := REPRODUCER_PIPELINE.search(found[0]))):
        return text, ""
    trailer = text[start : found.start()] + text[found.end() :]
    for emptied in _EMPTIED:
        trailer = emptied.sub("", trailer)
    return (text[:start] + trailer).rstrip() + "\n", pipeline[1].replace("\\22", '"').replace('\\"', '"')


def as_reproducer(text: str, pipeline: str) -> str:
    """The IR as a crash reproducer, which carries its pipeline in a trailer."""
    resource = 'mlir_reproducer: {{ pipeline: "{}" }}'.format(pipeline.replace('"', "\\22"))
    return f"{text}\n{{-#\n  external_resources: {{\n    {resource}\n  }}\n#-}}\n"


def pipeline_in(flags: tuple[str, ...]) -> str:
    """The pass pipeline that the flags give. Empty for none."""
    return Flags(flags).value(_PIPELINE_FLAG) or ""


def pipeline_flag(pipeline: str) -> str:
    return Flag.of(_PIPELINE_FLAG, pipeline)


def only_pass(pipeline: str) -> str:
    """The name of the pipeline's pass, if it has just one."""
    found = _ONE_PASS.fullmatch(pipeline)
    if not found:
        return ""
    has_a_second_pass = "}," in (found["options"] or "").replace("} ,", "},")
    return "" if has_a_second_pass else found["name"]


def without_options(pipeline: str, printed: str | None = None) -> str:
    """A pipeline of one pass without the options that also stand in `printed`, or without any."""
    found = _ONE_PASS.fullmatch(pipeline)
    if not found:
        return pipeline
    written = found["options"] or ""
    options = _OPTION.findall(written)
    if " ".join(options) != written.strip():
        return pipeline  # some are not understood
    defaults = options if printed is None else _OPTION.findall(printed.partition("{")[2].rpartition("}")[0])
    kept = " ".join(option for option in options if option not in defaults)
    braced = f"{{{kept}}}" if kept else ""
    return found["nest"] + found["name"] + braced + found["closing"]


def last_dump(printed: str, name: str) -> tuple[str, str]:
    """The IR before the last run of a pass, and the pipeline that nests the pass as it was nested then."""
    heading, _, dump = printed.rpartition(_DUMP)[2].partition("\n")
    found, end = _DUMP_HEADING.match(heading[:4000]), re.search(r"^\}.*\n", dump, re.MULTILINE)
    if _DUMP not in printed or not (found and end):
        return "", ""
    text = dump[: end.end()]
    nest = _nest(text, found["operation"], found["symbol"] or "")
    opening = "".join(f"{operation}(" for operation in nest)
    return text, opening + name + (found["options"] or "") + ")" * len(nest)


def dump_before_error(printed: str) -> tuple[str, str]:
    """As `last_dump`, for the pass that was running when the first error was printed."""
    before = printed[: error.start()] if (error := _ERROR.search(printed)) else ""
    named = _PASS_IN_HEADING.match(before.rpartition(_DUMP)[2])
    return last_dump(before, named[1]) if named else ("", "")


def _nest(text: str, operation: str, symbol: str) -> list[str]:
    """The operations around the innermost one of this kind and name, by the indentation that MLIR prints."""
    enclosing: list[str] = []
    nests = [["builtin.module"]]
    for line in text.splitlines():
        words = re.split(r"[ (]", line.lstrip()[:1000])
        if not words[0].startswith(("}", "^", "#", "!")):
            name = "builtin.module" if words[0] == "module" else words[0]
            enclosing[(len(line) - len(line.lstrip())) // 2 :] = [name]
            if name == operation and (not symbol or symbol in words):
                nests.append(list(enclosing))
    return max(nests, key=len)
