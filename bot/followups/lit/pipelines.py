"""Pass pipelines as text, and the place in a crash reproducer that holds one."""

import re

from bot.compiler.flags import join_flag, value_of

FLAG = "pass-pipeline"

_RESOURCE = re.compile(r'mlir_reproducer: *\{(?:"(?:[^"\\]|\\.)*+"|[^"{}\\])*+\}')
_PIPELINE = re.compile(r'pipeline: *"((?:[^"\\]|\\.)*+)"')
_EMPTIED = (re.compile(r"(?:,\s*+)?\bexternal_resources: *\{\s*+\}"), re.compile(r"\{-#\s*+#-\}\n?"))
_ONE_PASS = re.compile(r"((?:[\w.]++\()++)([\w-]++)(?:\{(.*)\})?(\)++)")
_OPTION = re.compile(r'(?<![\w-])[\w-]++=(?:\{[^{}]*+\}|"[^"]*+"|[^ {}"]*+)(?= |$)')


def split_reproducer(text: str) -> tuple[str, str]:
    """The IR, with any resources of its own, and the pipeline; that is empty if there is none."""
    start = text.rfind("{-#")
    found = _RESOURCE.search(text, start) if start >= 0 else None
    if not (found and (pipeline := _PIPELINE.search(found[0]))):
        return text, ""
    trailer = text[start : found.start()] + text[found.end() :]
    for emptied in _EMPTIED:
        trailer = emptied.sub("", trailer)
    return (text[:start] + trailer).rstrip() + "\n", pipeline[1].replace("\\22", '"').replace('\\"', '"')


def as_reproducer(text: str, pipeline: str) -> str:
    resource = 'mlir_reproducer: {{ pipeline: "{}" }}'.format(pipeline.replace('"', "\\22"))
    return f"{text}\n{{-#\n  external_resources: {{\n    {resource}\n  }}\n#-}}\n"


def pipeline_in(flags: tuple[str, ...]) -> str:
    return value_of(flags, FLAG) or ""


def as_flag(pipeline: str) -> str:
    return join_flag(FLAG, pipeline)


def only_pass(pipeline: str) -> str:
    """Its name, if the pipeline has just one."""
    found = _ONE_PASS.fullmatch(pipeline)
    return found[2] if found and "}," not in (found[3] or "").replace("} ,", "},") else ""


def without_options(pipeline: str, printed: str | None = None) -> str:
    """Without those of its one pass's options that also stand in `printed`, or without any."""
    found = _ONE_PASS.fullmatch(pipeline)
    options = _OPTION.findall(found[3] or "") if found else []
    if not found or " ".join(options) != (found[3] or "").strip():
        return pipeline
    defaults = options if printed is None else _OPTION.findall(printed.partition("{")[2].rpartition("}")[0])
    kept = " ".join(option for option in options if option not in defaults)
    return f"{found[1]}{found[2]}{f'{{{kept}}}' * bool(kept)}{found[4]}"
