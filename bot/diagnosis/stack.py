"""Stack traces and assertions, as LLVM, gdb, lldb and MSVC print them."""

import re
from collections.abc import Iterable
from itertools import islice

from bot.diagnosis.failure import Frame, Pass

MAX_FRAMES = 40
MAX_FRAMES_READ = 5000  # plumbing included; LLVM prints at most 256

_FRAME = re.compile(
    r"""
    # Each form has one group: the function with its file.
      \*?[ ]? frame[ ]\#\d+:[ ] (?:0x[0-9a-f]+[ ])? [^`]{1,200}` (.*)             # lldb
    | \#\d+ [ ]+ 0x[0-9a-fA-F]+ [ ]? (?:in[ ])? (.*)                             # LLVM's symbolizer, gdb, sanitizers
    | \#\d+ [ ]+ ([A-Za-z_(].* [ ]at[ ] \S+:\d+) $                               # gdb, inlined
    | \#\d+ [ ]+ ((?:\w{1,80}[ ])? (?: \w{1,80}::\S | __?\w{1,80}[ ] | \(anon ) .*)  # with its address cut out
    | \d+ [ ]+ \S{1,200} [ ]+ 0x[0-9a-fA-F]{8,} [ ]? (.*)                        # LLVM without a symbolizer
    | (?:>[ ]*)? (?:\[Inline[ ]Frame\][ ])? [\w.-]{1,80}\.(?:exe|dll)! (.*)      # Visual Studio
    | 0x[0-9A-Fa-f]{8,} ,[ ] .{1,300}? [ ]byte\(s\) (?: ,[ ] (.*) )?             # LLVM on Windows
    """,
    re.VERBOSE,
)
_SOURCE_FILE = re.compile(r"(?<!\S)(\S{1,400}\.(?:cpp|cc|h|inc|c))(?::\d+)*,?(?:\s|$)")
_ANONYMOUS = re.compile(r"(?:\(anonymous namespace\)|\{anonymous\}|`anonymous[ -]namespace')::|\[abi:\w+\]")
_LAMBDA = re.compile(r"(?: const)?::(?:\$_\d+|\{lambda|'lambda|<lambda|`\d)")
_NAME = re.compile(r"[A-Za-z_~][\w:~]*")
_PLUMBING = re.compile(
    r"""
    # The C and C++ libraries, signal handlers and the start of a thread or of the program.
      (?: std | __gnu_cxx | __cxx\w* ) ::
    | _[_A-Za-z]
    | (?: raise | abort | gsignal | main | start | start_thread | clone\d? | operator ) $
    | (?: Signal | SignalInfo | InfoSignal ) Handler
    | (?:mem|str) (?:cpy|move|set|cmp|len)
    | (?: c?free | malloc | realloc ) \b
    | pthread_ | malloc_ | CrashRecovery | HandleAbort | PrintStackTrace | Rtl | BaseThreadInit
    | ireeCompiler | ireeOpt | thread_start | execute_native

    # LLVM's containers, casts, threads and error reports.
    | llvm:: (?:
          sys | detail | cl | hashing | ilist\w* | simple_ilist | Small\w+ | \w*ArrayRef | Dense\w+ | Pointer\w+
        | function_ref | unique_function | \w*ThreadPool\w* | thread | CrashRecovery\w* | report_\w+
        | llvm_unreachable\w* | \w*cast\w* | Cast\w+ | isa\w* | TypeSwitch | for_each | all_of
      ) \b

    # MLIR's core classes, and what runs passes and patterns.
    | mlir:: (?:
          detail | impl | OpTrait | Op | PassManager | OpPassManager | PatternApplicator | MlirOptMain
        | splitAndProcess\w* | Operation | Block | Region | Value | OpOperand | OpBuilder | OpState | OperationName
        | RegisteredOperationName | OperationConverter | Attribute | IRObjectWithUseList | StorageUniquer
        | apply\w*(?:Greedily|Conversion) | failableParallel\w* | parallelFor\w* | verify
        | Op(?:Interface)?ConversionPattern | ConversionPattern | ElementsAttr | \w*Iterator
      ) \b
    | mlir::iree_compiler:: (?: runIreecMain | embed | detail::OpPipelineAdaptor )
    | Greedy\w*Driver | \w*PatternRewriteDriver
    | Operation (?:Legalizer|Verifier|Converter)
    | (?:process|perform) (?:Buffer|Actions)
    """,
    re.VERBOSE,
)
_ASSERTION_FORMS = (
    # glibc
    re.compile(
        r"""
        (?: (?P<file>\S{1,400}) :\d+:[ ]? (?P<function>.{0,1500}?) :[ ]? )?
        Assertion (?:[ ]Error:)? [ ] [`'] (?P<text>.{0,1000}) '[ ]failed
        """,
        re.VERBOSE,
    ),
    # macOS
    re.compile(r"Assertion failed: \((?P<text>.*)\), function (?P<function>\S+), file (?P<file>\S+),"),
    # MSVC, which names no function
    re.compile(r"Assertion failed: (?P<text>.*), file (?P<file>(?:(?!, file ).)*), line \d+(?P<function>)"),
    # Any of them, cut short
    re.compile(r"Assertion(?: failed:|:)? [`'(](?P<text>.{8,})(?P<file>)(?P<function>)"),
)


def is_frame(line: str) -> bool:
    """Whether the line is a frame of a stack trace."""
    return ("#" in line or "0x" in line or "!" in line) and _FRAME.match(line.strip()) is not None


def is_plumbing(function: str) -> bool:
    """Whether a function's name says nothing of where the fault is."""
    return not function or _PLUMBING.match(function) is not None


def read_frames(lines: Iterable[str]) -> tuple[Frame, ...]:
    """The frames that say where a crash happened, without signal handlers, containers and pass plumbing."""
    frames: dict[str, Frame] = {}
    for found in islice(filter(None, map(_FRAME.match, map(str.strip, lines))), MAX_FRAMES_READ):
        text = found[found.lastindex] if found.lastindex else ""
        function = function_name(text)
        if not is_plumbing(function):
            file = _SOURCE_FILE.search(text[-500:])
            frames.setdefault(function, Frame(function, file[1].replace("\\", "/") if file else ""))
        if len(frames) == MAX_FRAMES:
            break
    return tuple(frames.values())


def passes_in(frames: Iterable[Frame]) -> tuple[Pass, ...]:
    """The passes that were running, innermost first."""
    owners = (frame.function.split("::") for frame in frames if frame.function.endswith("::runOnOperation"))
    return tuple(Pass(owner[-2]) for owner in owners)


def read_assertion(text: str) -> tuple[str, Frame] | None:
    """The asserted condition and where it stands. `text` may be an assertion wrapped over several lines."""
    start = text.rfind("Assertion ")
    if start < 0:
        return None
    site = re.search(r"(?<!\S)(\S{1,400}\.(?:cpp|cc|h|inc|c)):\d+: ", text[:start])
    where = text[site.start() : start][:1500] + ": " if site else ""
    text = where + text[start : start + 1000]
    for form in _ASSERTION_FORMS:
        if found := form.match(text) or form.match(text, text.rfind("Assertion ")):
            place = Frame(function_name(found["function"] or ""), (found["file"] or "").replace("\\", "/"))
            return f"Assertion `{found['text']}' failed.", place
    return None


def function_name(text: str) -> str:
    """A function's qualified name, from a signature with its return type, templates and arguments."""
    text = _ANONYMOUS.sub("", text)
    # A lambda is named after the function that holds it, even inside function_ref's template arguments.
    if held := _LAMBDA.search(text):
        text = _enclosing_argument(text[: held.start()])
    head = _without_templates(text.replace("decltype(auto)", "")).partition("(")[0]
    head = re.split(r" (?:at|from|\+|Line) ", head)[0]
    names = [word.strip("*&`") for word in head.split() if not _SOURCE_FILE.match(word)]
    return names[-1] if names and _NAME.fullmatch(names[-1]) else ""


def _enclosing_argument(text: str) -> str:
    """The template argument, or else the whole name, that the text ends inside."""
    depth = 0
    for index in reversed(range(len(text))):
        if text[index] in ">)":
            depth += 1
        elif text[index] in "<(":
            depth -= 1
        if depth < 0 or (depth == 0 and text[index] == ","):
            return text[index + 1 :]
    return text


def _without_templates(text: str) -> str:
    depth, kept = 0, []
    for part in re.split(r"([<>])", text):
        if part == "<":
            depth += 1
        elif part == ">":
            depth = max(0, depth - 1)
        elif depth == 0:
            kept.append(part)
    return "".join(kept)
