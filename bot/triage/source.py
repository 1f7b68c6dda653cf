"""Where in IREE's source a triage's failure arises, and whose that is."""

from contextlib import suppress
from dataclasses import dataclass

from bot.builds.compilers import Compilers
from bot.diagnosis.failure import Failure, Step
from bot.diagnosis.source_files import Clue, Location, locate, source_table
from bot.errors import TriageError
from bot.model.build import Build
from bot.triage.workbench import Workbench


@dataclass(frozen=True)
class Source:
    path: str
    owners: tuple[str, ...]  # as CODEOWNERS writes them
    clue: Clue
    url: str

    @property
    def location(self) -> Location:
        return Location(self.path, self.clue)


def find_source(failure: Failure, named_in: tuple[str, ...], tested: Build | None, bench: Workbench) -> Source | None:
    # The passes and messages that are known are the compiler's, and say nothing of a module that fails as it runs.
    found = locate(failure, named_in)
    if found is None or (failure.step is Step.RUN and found.clue is not Clue.FRAME):
        return None
    commit = _commit_with(found.path, tested, bench.compilers)
    url = f"https://github.com/{bench.settings.triage_upstream}/blob/{commit}"
    return Source(found.path, bench.owners.of(found.path), found.clue, f"{url}/{found.path}")


def _commit_with(path: str, tested: Build | None, compilers: Compilers) -> str:
    """The tested commit, or the table's where that is unknown or from before the file was at this path."""
    table = source_table()
    if tested and (tested.day is None or tested.day.isoformat() > table.added.get(path, "")):
        with suppress(TriageError):
            if commit := compilers.get(tested).commit:
                return commit
    return table.commit if path in table.added else "HEAD"
