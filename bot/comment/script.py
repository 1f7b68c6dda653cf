"""A script that repeats a triage's runs in an empty folder.

A file is written out if it fits. Otherwise it is fetched, and made again by the steps that the bot took.
"""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, field

from bot.builds.build_names import in_words
from bot.builds.compilers import runtime_release
from bot.builds.frameworks import install_commands
from bot.comment import script_steps as shell
from bot.comment.installing import NIGHTLY_PAGE
from bot.comment.markdown import code
from bot.comment.result_check import MAX_COMPARED, result_check
from bot.comment.script_steps import edited, quoted, unpacked
from bot.diagnosis.failure import Step
from bot.model.attempt import Attempt
from bot.model.build import Release, parse_release
from bot.model.files import Download, Edit, Export, File, Output
from bot.model.record import ResultCheck
from bot.model.triage import Triage
from bot.report.issue import Issue

HANG_SECONDS = 60
SHORT = 2000  # characters of base64 that are less trouble than a download
ANY_PYTHON_SINCE = Release("3.11.0")  # older releases have no wheel for the newest Pythons

_IMPORTABLE = re.compile(r"\.(?:py|pyc|pyw|pyd|so)$", re.IGNORECASE)

_FAILING_ON_AN_ERROR = "awk '{ print } /error:/ { failed = 1 } END { exit failed }'"
_CAPTURE = "capture.py.txt"
_ARTIFACT = "install the wheels in its CI artifact `linux_x86_64_release_packages`"


@dataclass(frozen=True)
class Stage:
    """Commands for one build, each of which needs the one before it to succeed."""

    build: str  # its version
    commands: tuple[Sequence[str], ...]
    files: tuple[File, ...] = ()
    hangs: bool = False  # the last command does
    hides_its_error: bool = False  # the last command prints one, and still exits with 0
    check: ResultCheck | None = None  # its commands take the place of all but the first


@dataclass(frozen=True)
class Script:
    """A shell script, and what its user has to supply first."""

    text: str
    missing: tuple[str, ...]  # files that it can neither hold nor fetch
    uninstalled: tuple[str, ...]  # builds that pip does not have, and whose programs it takes from PATH
    runs_a_script: bool = False  # a reporter's, in Python


def script_for(stages: Sequence[Stage], room: int, issue: Issue | None = None, says_status: bool = False) -> Script:
    """A script that runs the stages in turn. The files in it may take `room` characters.

    With `says_status` it prints how it ended, for a run that prints nothing.
    """
    writer = _Writer(room, issue)
    writer.lines += dict.fromkeys(filter(None, map(definitions, stages)))
    runs = list(map(running, stages))
    if len(runs) > 1 and len(set(runs)) == 1:
        writer.lines.append(f"run() {{\n{textwrap.indent(runs[0], '  ')}\n}}")
        runs = ["run"] * len(runs)
    for stage, run in zip(stages, runs, strict=True):
        writer.prepare(stage)
        writer.lines.append(run if stage is stages[-1] else f'{run} || echo "exit status $?"')
    status = ["trap 'echo \"exit status $?\"' EXIT"] if says_status else []
    # A subshell is read whole before it starts, and neither `set -e` nor the venv outlasts it.
    text = "\n".join(["(", "set -e", *status, *writer.lines, ")"])
    return Script(
        text, tuple(dict.fromkeys(writer.missing)), tuple(dict.fromkeys(writer.uninstalled)), writer.runs_a_script
    )


def installing(release: Release, tool: str) -> str:
    """The command that gives the active venv one of a release's programs."""
    is_runtime = tool.endswith("-module")
    package = release.runtime_package if is_runtime else release.package
    release = runtime_release(release) if is_runtime else release
    if tool == "iree-import-onnx":
        package += "[onnx]"
    source = f" --find-links {NIGHTLY_PAGE}" if release.is_nightly else ""
    pip = f"pip install {shell.word(f'{package}=={release.version}')}{source} -q"
    if release >= ANY_PYTHON_SINCE or tool == "iree-import-onnx":
        return pip
    # The programs are native, so the wheel for another Python serves.
    # Each has a folder of its own, since an upgrade there would replace the other's `iree`.
    site = '"$VIRTUAL_ENV/py311-runtime"' if is_runtime else '"$VIRTUAL_ENV/py311"'
    programs = f"iree/_runtime_libs:{site}/iree/runtime" if is_runtime else "iree/compiler/_mlir_libs"
    return (
        f"{pip} || {{\n  {pip} --no-deps --upgrade \\\n    --python-version 3.11 --only-binary=:all: --target {site}\n"
        f'  PATH={site}/{programs}:"$PATH"\n}}'
    )


@dataclass
class _Writer:
    """Collects the lines that install each build and make each file, with nothing done twice."""

    room: int
    issue: Issue | None
    lines: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    uninstalled: list[str] = field(default_factory=list)
    runs_a_script: bool = False
    _written: dict[str, str] = field(default_factory=dict)  # digests, by name
    _venvs: set[str] = field(default_factory=set)
    _active: str = ""
    _installs: set[str] = field(default_factory=set)  # those since the venv was last activated

    def prepare(self, stage: Stage) -> None:
        self._use(stage.build, stage.commands[0][0])
        for file in sorted(stage.files, key=lambda file: len(file.content)):
            if not self._make(file, _name_of(file)):
                self.missing.append(_name_of(file))
        for argv in stage.commands:
            self._use(stage.build, argv[0])

    def _use(self, build: str, tool: str) -> None:
        """Put one of a build's programs on the PATH."""
        release = parse_release(build)
        if release is None:
            if self._active:
                self.lines.append("deactivate")
            self._active = ""
            self.uninstalled.append(build)
            return
        venv = f"venv-{release.version}"
        if venv != self._active:
            if venv not in self._venvs:
                self.lines.append(f"python3 -m venv {venv}")
            self.lines.append(f". {venv}/bin/activate")
            self._active, self._installs = venv, set()
            self._venvs.add(venv)
        if (line := installing(release, tool)) not in self._installs:
            self._installs.add(line)
            self.lines.append(line)

    def _make(self, file: File, name: str) -> bool:
        """Add the handiest step that makes a file under this name. False if there is none."""
        if self._written.get(name) == file.digest:
            return True
        as_text = shell.writing_as_text(name, file.content) if len(file.content) <= self.room else None
        packed = None if as_text else shell.writing_packed(name, file.content, self.room)
        is_made = (
            self._hold(as_text, self.room + 200)
            or self._hold(packed, min(SHORT, self.room))
            or (isinstance(file.origin, Download) and self._remake(file, name))
            or self._hold(packed, self.room)
            or self._remake(file, name)
        )
        if is_made:
            self._written[name] = file.digest
        return is_made

    def _make_extra(self, file: File) -> bool:
        """Make a file that a tool's flag names. A short one is worth its room, as it spares writing out the output."""
        name = _name_of(file)
        return self._make(file, name) or self._hold(shell.writing_as_text(name, file.content), SHORT)

    def _hold(self, writing: str | None, limit: int) -> bool:
        """Add a step that holds a file's content, if it is short enough."""
        if writing is None or len(writing) > limit:
            return False
        self.lines.append(writing)
        self.room -= len(writing)
        return True

    def _remake(self, file: File, name: str) -> bool:
        """Add the steps by which the bot came by a file."""
        match file.origin:
            case Download(url, is_packed):
                saved = f"{name}.download" if is_packed else name
                self.lines.append(f"curl -fsSLg -o {saved} {shell.word(url)}")
                if is_packed:
                    self.lines.append(unpacked(saved, file, name))
            case Output(source, build, tool, flags, extras):
                read = f"before-{name}" if _name_of(source) == name else _name_of(source)
                if not self._make(source, read) or not all(map(self._make_extra, extras)):
                    return False
                self._use(build, tool)
                self.lines.append(shell.command((tool, read, *flags, "-o", name)))
            case Edit() as edit:
                read, changes = f"before-{name}", f"{name}.changes"
                step, lines = edited(read, edit, changes, file, name)
                if (lines and not self._make(lines, changes)) or not self._make(edit.source, read):
                    return False
                self.lines.append(step)
            case Export() as export:
                return self._export(export, name)
            case None:
                step = quoted(self.issue, file, name) if self.issue else ""
                if not step:
                    return False
                self.lines.append(step)
        return True

    def _export(self, export: Export, name: str) -> bool:
        """Add the steps that run a reporter's script as the bot did, in a folder of its own."""
        from bot.triage.scripts import capture  # few comments need it

        script, folder = export.script, f"script-{len(self.lines)}"
        if not self.runs_a_script:
            self.runs_a_script = self._hold(shell.writing_packed(_CAPTURE, capture.own_code(), self.room), self.room)
        files = (*script.other_files, script.file)
        if not self.runs_a_script or not all(self._make(file, _name_of(file)) for file in files):
            return False
        self._use(export.build, "iree-compile")
        self.lines += [
            *install_commands(script.frameworks),
            f"mkdir {folder}",
            *(f"cp {_name_of(file)} {folder}/{file.safe_name}" for file in files),
            f"(cd {folder} && {shell.command(('python', f'../{_CAPTURE}', *script.words))})",
            f"cp {folder}/{capture.CAPTURED}/{export.stored_as} {name}",
        ]
        return True


def definitions(stage: Stage) -> str:
    """The shell function that the stage's commands call, if any."""
    return f"compare() {{ python3 -I -c '\n{stage.check.program}\n'; }}" if stage.check else ""


def running(stage: Stage) -> str:
    """The stage's commands alone. They end with a status other than 0 for as long as its failure is there."""
    commands = (stage.commands[0], *stage.check.commands) if stage.check else stage.commands
    *first, last = (shell.command(_renamed(argv, stage.files)) for argv in commands)
    if stage.hangs:
        last = f"timeout {HANG_SECONDS} {last}"
    elif stage.check:
        last = f"{last} | compare"
    elif stage.hides_its_error:
        last = f'{{ {last} 2>&1 || echo "error: exit status $?"; }} |\n  {_FAILING_ON_AN_ERROR}'
    return " &&\n".join((*first, last))


def _name_of(file: File) -> str:
    """The name to save a file under. Python would run one that it found in the folder with a module's name."""
    return f"{file.safe_name}.txt" if _IMPORTABLE.search(file.safe_name) else file.safe_name


def _renamed(argv: Sequence[str], files: Sequence[File]) -> Sequence[str]:
    for name, safer in {file.safe_name: _name_of(file) for file in files}.items():
        argv = [re.sub(rf"(?<![\w.-]){re.escape(name)}(?![\w.-])", safer, argument) for argument in argv]
    return argv


@dataclass(frozen=True)
class Instructions:
    """The fold "Run it yourself"."""

    lead: str  # Markdown
    script: str


def run_it_yourself(triage: Triage, room: int) -> Instructions:
    """How to repeat the deciding case. Where the current build no longer fails, the control that does goes first."""
    assert triage.current
    attempts = [triage.current]
    if triage.failing_control and not triage.is_failing:
        attempts.insert(0, triage.failing_control)
    is_silent = any(attempt.run.ending != "error" for attempt in attempts)
    stages = [stage_of(attempt, triage) for attempt in attempts]
    script = script_for(stages, room, triage.issue, says_status=is_silent)
    builds = ", then ".join(str(attempt.build) for attempt in attempts)
    lead = [f"Paste this into a shell in an empty folder. It runs {builds}, without a sandbox."]
    lead.append(_what_it_checks(triage, stages))
    if script.runs_a_script:
        lead.append(f"It also runs the issue's Python script, so read that first. {code(_CAPTURE)} catches its IR.")
    lead += map(_how_to_get, script.uninstalled)
    if script.missing:
        lead.append(f"First save {', '.join(map(code, script.missing))} there: it is too large to write out.")
    return Instructions(" ".join(filter(None, lead)), script.text)


def stage_of(attempt: Attempt, triage: Triage) -> Stage:
    """The stage that repeats one of the deciding case's attempts."""
    run, (check, needed) = attempt.run, result_check(attempt, triage)
    files = tuple(dict.fromkeys((attempt.invocation.input, *attempt.other_files, *needed)))
    hides_its_error = run.step is Step.COMPILE and run.failure is not None and not run.exit_code
    return Stage(attempt.build.version, attempt.commands, files, run.timed_out, hides_its_error, check)


def _what_it_checks(triage: Triage, stages: Sequence[Stage]) -> str:
    """A sentence on what the exit status says of a module's results, where those are in question."""
    if check := next((stage.check for stage in stages if stage.check), None):
        how_many = f" It compares {MAX_COMPARED} elements, the wrong ones first." if check.is_partial else ""
        return f"It fails if the results are wrong.{how_many}"
    attempts = [attempt for attempt in (triage.current, triage.failing_control) if attempt and attempt.module]
    is_in_question = any(attempt.run.wrong or attempt.unchecked for attempt in attempts)
    if is_in_question and not any(attempt.run.exit_code for attempt in attempts):
        return "It prints the results, and does not check them."
    return ""


def _how_to_get(build: str) -> str:
    if build.startswith("/"):
        return "First put the local build's programs on `PATH`."
    return f"First put the programs of {in_words(build)} on `PATH`: build it, or {_ARTIFACT}."
