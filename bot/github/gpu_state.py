"""What an issue's state keeps of its runs on a GPU, and which of them a maintainer's command covers."""

from dataclasses import dataclass, replace

from bot.github.slash import split_command
from bot.github.thread import Thread, login_of
from bot.github_api.repository import Repository
from bot.model.gpu import Gpu, GpuLack
from bot.model.triage import Triage

MAX_GPU_RUNS = 16

_COMMANDS_THAT_RUN = ("retest", "try", "bisect")


@dataclass(frozen=True)
class GpuRun:
    """One of an issue's runs that needs a GPU. It is stored: give a new field a default."""

    gpu: Gpu
    last_comment: int  # the id of the newest comment when the bot first saw this input with these commands
    lack: GpuLack | None = None  # what leaves the issue open

    @property
    def waits_for_a_worker(self) -> bool:
        return self.gpu.has_consent and self.lack in (GpuLack.DEVICE, GpuLack.TURN)


def gpu_runs_of(triage: Triage, known: tuple[GpuRun, ...], last_comment: int) -> tuple[GpuRun, ...]:
    """The reporter's and the maintainers' runs that need a GPU. Those that are `known` keep their `last_comment`."""
    first_seen = {run.gpu.digest: run.last_comment for run in known}
    runs: dict[str, GpuRun] = {}
    for case in triage.all_cases:
        if (gpu := case.reproducer.gpu) and case.reproducer.provenance.is_trusted:
            lack = case.attempt.gpu_lack if case.attempt in triage.without_their_gpu else None
            run = GpuRun(replace(gpu, named=()), first_seen.get(gpu.digest, last_comment), lack)
            runs.setdefault(gpu.digest, run)
    return tuple(runs.values())[:MAX_GPU_RUNS]


def covered_by_a_command(runs: tuple[GpuRun, ...], thread: Thread, repository: Repository) -> frozenset[str]:
    """The digests of the runs that the bot had seen before a maintainer asked for one.

    So an input that is changed after the command, even before its job starts, is not covered.
    """
    earliest = min((run.last_comment for run in runs), default=thread.last_comment)
    for comment in reversed(thread.by_people):
        if comment["id"] <= earliest:
            break
        asks = any(split_command(line)[0] in _COMMANDS_THAT_RUN for line in thread.commands_of(comment["id"]))
        if asks and repository.is_maintainer(login_of(comment.get("user"))):
            return frozenset(run.gpu.digest for run in runs if run.last_comment < comment["id"])
    return frozenset()
