"""A user's own file and flags, as the issue that would report them."""

import shlex
from copy import copy
from dataclasses import dataclass

from bot.model.files import File
from bot.model.run import Invocation
from bot.model.triage import Request, Triage
from bot.report.compile_commands import EXPLICIT_PREFIX
from bot.report.issue import Issue
from bot.report.links import Link
from bot.report.report import Report
from bot.triage.materials.named_files import NamedFile
from bot.triage.materials.no_file import NoFile, Why
from bot.triage.pipeline import triage_issue
from bot.triage.workbench import Workbench


@dataclass(frozen=True)
class GivenFile:
    """A command that someone gives in place of an issue. It is also the `LinkSource` of the files that it names."""

    command: Invocation  # its files have safe names, and its flags no paths

    @property
    def issue(self) -> Issue:
        """An issue that holds nothing but the command, in the form that wins over all guessing."""
        tool, flags, name = self.command.tool, self.command.flags, self.command.input.name
        if not name.endswith(".py"):
            lines = [f"{EXPLICIT_PREFIX} {shlex.join((tool, name, *flags))}"]
        elif flags:
            lines = [f"python {name}", f"{EXPLICIT_PREFIX} {shlex.join((tool, *flags))}"]
        else:
            lines = [f"python {name}"]
        return Issue("iree-compile fails", "".join(f"```\n{line}\n```\n" for line in lines))

    def triage(self, bench: Workbench, request: Request) -> Triage:
        """Its triage, on a workbench that is not set up for this file alone."""
        bench = copy(bench)
        bench.links = self
        return triage_issue(self.issue, bench, request)

    def named(self, named: NamedFile, report: Report) -> File | None:
        return next((file for file in (self.command.input, *self.command.extras) if file.name == named.name), None)

    def files(self, link: Link) -> list[File]:
        raise NoFile(Why.UNLISTED)
