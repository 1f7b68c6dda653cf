"""Finds the Python scripts that make a report's IR. Here they are only parsed; `triage/scripts` runs them."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

from bot.report.compile_commands import PIPE
from bot.report.passages import MAX_OF_A_KIND, Passage
from bot.report.prose import Claim, base_name, claim_about, file_named
from bot.report.shell_expansion import UNKNOWN
from bot.report.shell_words import read_command

MAX_SOURCE = 100_000  # characters of one script
MAX_PARSED = 400_000  # characters in all, for the reporter and the maintainers, and again for strangers
MAX_WITHOUT_IMPORTS = 10_000  # a longer block that imports nothing is IR or a log
UNNAMED = "script.py"

_HAS_AN_IMPORT = re.compile(r"(?m)^[ \t>]{0,40}(?:import|from) [a-z_]")
_WRITES = re.compile(r"(?m)^[ \t]{0,40}(?:print\(|with open\()")
_NAMES_A_TOOL_OR_IR = re.compile(r"iree-(?:compile|opt)|(?:func|util)\.func ")
_FRONT_ENDS = frozenset(("jax", "onnx", "torch", "shark_turbine", "torch_mlir", "tensorflow"))
# With a front end or IREE, a call of one of these shows that the script goes as far as IR or a model's file.
_EXPORTING_CALLS = frozenset(
    (
        *("export", "lower", "export_and_import", "get_mlir_module", "save_mlir"),
        *("compile", "compile_str", "compile_file", "execute"),
        *("save", "save_model", "SerializeToString", "import_all"),
    )
)
_STARTED_BY_NAME = {"import[-_]onnx": "onnx", "turbine": "iree.turbine"}  # as a program, or as a back end of torch
# Importers and passes are part of the compiler's wheel, so what such a script makes depends on the build.
_USES_THE_BINDINGS = re.compile(
    r"""
      turbine | import[-_]onnx
    | iree\.compiler (?: \. | [ ]import[ ] .{0,200}? ) \b (?:ir|api|extras|dialects|passmanager) \b
    """,
    re.VERBOSE,
)
_RUNS_THE_MODULE = re.compile(
    r"""
      iree\.runtime | from[ ]iree[ ]import[ ] .{0,200}? \bruntime\b | iree-(?:run|benchmark|check)-module
    | turbine\.runtime | torch\.compile\(
    """,
    re.VERBOSE,
)
_RUNS_PYTHON = re.compile(
    r"""
    (?P<variables> (?: (?<!\w) [A-Z][A-Z0-9_]{0,60} = [\w.,=-]{0,200} [ ] ){0,8} )
    (?<![\w-]) python (?:3(?:\.\d{1,2})?)? (?:\.exe)? (?: [ ]-[uBOI] )?
    (?P<rest> [ ] \S{1,200}\.py (?![\w.]) .* )
    """,
    re.VERBOSE,
)
_HERE_DOCUMENT = re.compile(
    r"""
    ^ (?P<before> [^\n<]{0,200} ) <<-? [ ]? ['"]? (?P<end>\w{1,20}) ['"]? (?P<after> [^\n]{0,200} ) \n
    (?P<body> (?: (?!(?P=end)$) .*+ \n )*+ )
    """,
    re.MULTILINE | re.VERBOSE,
)
_ONE_LINER = re.compile(r"""\bpython3? -c (?P<quote>["'])(?P<body>(?:(?!(?P=quote))(?s:.))++)(?P=quote)(?P<after>.*)""")
_OUTPUT_STARTS = re.compile(r"(?m)^(?:Traceback \(most recent|\$ python|\S{1,300}:\d{1,9}:\d{1,9}: error: )")
_SHELL_LINE = re.compile(r"(?m)^(?:[!%]{1,2}[a-z]|\$ |python3? \S|pip3? install ).*")  # a notebook's, or a terminal's
_PROMPTED = re.compile(r"(?m)^(?:>>>|\.\.\.)(?: (.*))?$")


@dataclass(frozen=True, eq=False)
class Source:
    """Python that parses, from one passage or from several in a row."""

    text: str
    tree: ast.Module
    passage: Passage
    order: int  # the passage's number
    name: str = ""  # of the file that the issue says it is
    stdout: str = ""  # where its output goes, if it stands in the shell line that runs it

    @cached_property
    def required(self) -> list[str]:
        """The modules that it imports whatever happens."""
        return [module for statement in self.tree.body for module in _imported_by(statement)]

    @cached_property
    def modules(self) -> set[str]:
        """All modules that it may use: those that it imports anywhere, and submodules such as `torch.onnx`."""
        imported = {module for node in ast.walk(self.tree) for module in _imported_by(node)}
        for node in ast.walk(self.tree):
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id in imported:
                imported.add(f"{node.value.id}.{node.attr}")
        return imported

    @cached_property
    def packages(self) -> set[str]:
        return {module.partition(".")[0] for module in self.modules}

    @cached_property
    def defined(self) -> set[str]:
        """The names to which it gives a value, in any scope."""
        names = set()
        for node in ast.walk(self.tree):
            match node:
                case ast.Name(id=name, ctx=ast.Store()) | ast.arg(arg=name):
                    names.add(name)
                case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
                    names.add(name)
                case ast.alias(name=module, asname=alias):
                    names.add(alias or module.partition(".")[0])
        return names

    @property
    def undefined(self) -> set[str]:
        """The names that it uses and does not define, with those that Python has built in."""
        return {node.id for node in ast.walk(self.tree) if isinstance(node, ast.Name)} - self.defined

    @property
    def only_defines(self) -> bool:
        return all(
            isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef) for node in self.tree.body
        )

    @property
    def makes_ir(self) -> bool:
        """Whether it exports a model or calls the compiler, and is more than the definition of a model."""
        calls = (node.func for node in ast.walk(self.tree) if isinstance(node, ast.Call))
        called = {getattr(function, "attr", None) or getattr(function, "id", "") for function in calls}
        if self.packages & {*_FRONT_ENDS, "iree"} and called & _EXPORTING_CALLS:
            return True
        return bool(called) and _NAMES_A_TOOL_OR_IR.search(self.text) is not None


@dataclass(frozen=True)
class PythonCommand:
    """A shell line that runs a script."""

    script_name: str = ""
    arguments: tuple[str, ...] = ()
    variables: tuple[str, ...] = ()  # as NAME=value
    stdout: str = ""  # the file that its output is sent to, or PIPE for one of IREE's tools


@dataclass(frozen=True)
class PythonScript:
    """A script of an issue, and how the issue runs it."""

    source: Source
    command: PythonCommand
    helpers: tuple[Source, ...] = ()  # the other Python files that it imports

    @property
    def name(self) -> str:
        return self.source.name or self.command.script_name or UNNAMED

    @property
    def passage(self) -> Passage:
        return self.source.passage

    @property
    def text(self) -> str:
        """All its code, with that of its helpers."""
        return "\n".join(source.text for source in (self.source, *self.helpers))

    @property
    def claim(self) -> Claim:
        return claim_about(self.passage.before, self.passage.after)

    @property
    def modules(self) -> set[str]:
        """The modules that it or its helpers may use, or a program that they start."""
        modules = {module for source in (self.source, *self.helpers) for module in source.modules}
        return modules | {module for sign, module in _STARTED_BY_NAME.items() if re.search(sign, self.text)}

    @property
    def uses_a_front_end(self) -> bool:
        return any(source.packages & _FRONT_ENDS for source in (self.source, *self.helpers))

    @property
    def uses_the_bindings(self) -> bool:
        return _USES_THE_BINDINGS.search(self.text) is not None

    @property
    def runs_the_module(self) -> bool:
        return _RUNS_THE_MODULE.search(self.text) is not None


def is_python_that_runs_a_module(text: str) -> bool:
    """Whether a block looks like Python that calls a compiled module. It need not parse, nor make its IR itself."""
    head = text[:MAX_SOURCE]
    return _HAS_AN_IMPORT.search(head) is not None and _RUNS_THE_MODULE.search(head) is not None


def find_scripts(passages: Sequence[Passage]) -> list[PythonScript]:
    """The scripts in these passages, the reporter's and the maintainers' first. No stranger has a part in theirs."""
    numbered = list(enumerate(passages))
    trusted = _scripts_in([(order, passage) for order, passage in numbered if passage.is_trusted])
    return trusted + _scripts_in([(order, passage) for order, passage in numbered if not passage.is_trusted])


def _scripts_in(passages: Sequence[tuple[int, Passage]]) -> list[PythonScript]:
    sources = _sources_in(passages)
    if not sources:
        return []
    found = (command for _, passage in passages for command in _commands_in(passage))
    commands = list(dict.fromkeys(islice(found, MAX_OF_A_KIND)))
    names = {source.name for source in sources}
    helpers = {source: _helpers_of(source, sources) for source in sources}
    imported = set(chain.from_iterable(helpers.values()))
    # People often run a script under a name that they did not give its block.
    of_no_source = [command for command in commands if command.script_name not in names]
    if len({command.script_name for command in of_no_source}) > 1:
        of_no_source = []

    scripts: dict[tuple[str, PythonCommand], PythonScript] = {}
    for source in sources:
        own = [command for command in commands if command.script_name == source.name]
        if not own and len(sources) == 1 and not source.name and not source.only_defines:
            own = of_no_source
        if not own and (source in imported or not source.makes_ir):
            continue
        for command in own or of_no_source or [PythonCommand(stdout=source.stdout)]:
            scripts.setdefault((source.text, command), PythonScript(source, command, helpers[source]))
    return list(scripts.values())


def _helpers_of(source: Source, sources: Sequence[Source]) -> tuple[Source, ...]:
    """The other files that a source imports, and those that they import."""
    found = [source]
    for importer in found:  # grows as it goes
        files = {f"{package}.py" for package in importer.packages}
        found += [other for other in sources if other.name in files and other not in found]
    return tuple(found[1:])


def _sources_in(passages: Sequence[tuple[int, Passage]]) -> list[Source]:
    """The passages that are Python. One that goes on from the one before it takes that one's place."""
    sources: list[Source] = []
    room = MAX_PARSED
    for order, passage in passages:
        earlier = sources[-1] if sources and sources[-1].passage.place == passage.place else None
        if not _may_be_python(passage, follows_python=earlier is not None):
            continue
        room -= len(passage.text) + len(earlier.text if earlier else "")
        if room < 0 or len(sources) == MAX_OF_A_KIND:
            break
        source = _source_of(passage, order)
        if source and earlier and (joined := _joined(earlier, source)):
            if not earlier.makes_ir:
                sources.pop()
            sources.append(joined)
        elif source:
            sources.append(source)
    return sources


def _may_be_python(passage: Passage, follows_python: bool) -> bool:
    if not passage.text or len(passage.text) > MAX_SOURCE:
        return False
    if passage.file:
        return _file_name(passage).endswith(".py") or _HAS_AN_IMPORT.search(passage.text[:2000]) is not None
    if "import " in passage.text and (_HAS_AN_IMPORT.search(passage.text) or _ONE_LINER.search(passage.text)):
        return True
    if not passage.is_code or len(passage.text) > MAX_WITHOUT_IMPORTS:
        return False
    return follows_python or _WRITES.search(passage.text) is not None


def _source_of(passage: Passage, order: int) -> Source | None:
    """The first reading of a passage that is Python."""
    texts = dict.fromkeys(filter(None, (passage.as_pasted, passage.text)))
    for text, name, stdout in chain.from_iterable(_readings(text, passage) for text in texts):
        if tree := _parsed(text):
            return Source(text.strip("\n") + "\n", tree, passage, order, base_name(name), stdout)
    return None


def _readings(text: str, passage: Passage) -> Iterator[tuple[str, str, str]]:
    """What may be the Python in a passage's text, each with its file's name and where its output goes."""
    name = _file_name(passage) if passage.file else _name_in_the_text(passage)
    yield textwrap.dedent(text), name, ""
    if ">>> " in text:
        yield "\n".join(_PROMPTED.findall(text)), name, ""
    if "<<" in text and (document := _HERE_DOCUMENT.search(text)):
        line = f"{document['before']} {document['after']}"
        yield document["body"], file_named(line, ".py"), _output_of(line) if "python" in line else ""
    if one_liner := _ONE_LINER.search(text):
        yield textwrap.dedent(one_liner["body"]), "", _output_of(f"python {one_liner['after']}")
    without_output = _SHELL_LINE.sub("", _OUTPUT_STARTS.split(text, maxsplit=1)[0])
    if without_output != text:
        yield without_output, name, ""


def _output_of(line: str) -> str:
    """Where a shell line sends the output of its first command."""
    if re.search(r"(?<!\|)\| ?\S{0,200}iree-", line):
        return PIPE
    return base_name(read_command(line, {}).stdout)


def _joined(first: Source, second: Source) -> Source | None:
    """Both as one script, if the second uses what only the first defines, as the cells of a notebook do."""
    if second.passage.file or first.passage.file or not second.undefined & first.defined:
        return None
    text = f"{first.text}\n{second.text}"
    tree = _parsed(text) if len(text) <= MAX_SOURCE else None
    return Source(text, tree, second.passage, second.order, second.name or first.name) if tree else None


def _file_name(passage: Passage) -> str:
    """A linked file's name as a script. GitHub takes few extensions, so people add .txt, or use it in place of .py."""
    if passage.file.endswith(".py.txt"):
        return passage.file.removesuffix(".txt")
    if _HAS_AN_IMPORT.search(passage.text[:2000]):
        return re.sub(r"\.txt$", ".py", passage.file)
    return passage.file


def _name_in_the_text(passage: Passage) -> str:
    """The name in a comment on its first line, or else in the words that introduce it."""
    first_line = passage.text.lstrip().partition("\n")[0]
    in_a_comment = file_named(first_line, ".py") if first_line.startswith(("#", "$ cat ")) else ""
    return in_a_comment or file_named(passage.before, ".py")


def _parsed(text: str) -> ast.Module | None:
    """The syntax tree, unless the text is no Python or has only bare values, as a line of output may."""
    with warnings.catch_warnings(action="ignore"):
        try:
            tree = ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None
    is_code = any(not isinstance(node, ast.Expr) or isinstance(node.value, ast.Call) for node in tree.body)
    return tree if is_code else None


def _imported_by(node: ast.AST) -> list[str]:
    """The modules that a statement imports. In `from iree import compiler`, the name may be a module too."""
    match node:
        case ast.Import(names=names):
            return [alias.name for alias in names]
        case ast.ImportFrom(module=str(module), names=names, level=0):
            return [f"{module}.{alias.name}" for alias in names]
    return []


def _commands_in(passage: Passage) -> Iterator[PythonCommand]:
    """The shell lines of a passage that run a script."""
    if "python" not in passage.text:
        return
    for line in passage.ends.replace("\\\n", " ").split("\n"):
        if "python" in line and ".py" in line and (found := _RUNS_PYTHON.search(line[:2000])):
            # In a sentence, the command ends with its span of code.
            rest = found["rest"].partition("`")[0] if passage.is_code or "`" in line else found["rest"].split()[0]
            command = read_command(f"python {rest}", {})
            if len(command.words) > 1:
                arguments = tuple(word.replace(UNKNOWN, ".") for word in command.words[2:])
                variables = tuple(found["variables"].split())
                yield PythonCommand(base_name(command.words[1]), arguments, variables, _output_of(f"python {rest}"))
