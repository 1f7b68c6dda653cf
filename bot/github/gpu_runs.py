"""In the service, updating an issue that waits for a GPU once a worker has one.

The task starts on any worker. At the first run that is not cached it moves to the device's queue, and with the
results in the cache it comes back to the issue's lane to write.
"""

from bot.github.publish import publish
from bot.github.state import IssueState
from bot.github.tasks import Task, TaskKind, digest
from bot.github.visit import Bot, Visit
from bot.store.verdicts import VerdictRow, Verdicts
from bot.triage.pipeline import triage_issue


def run_on_a_gpu(visit: Visit) -> None:
    state = visit.state
    if not (visit.may_post and any(run.waits_for_a_worker for run in state.gpu_runs)):
        return
    with visit.workbench(prefer_stored=True) as bench:
        triage = triage_issue(visit.thread.issue, bench, state.request_in_force)
    publish(visit, triage, state.request_in_force)
    visit.live.index(triage)


def gpu_tasks_for(bot: Bot, row: VerdictRow) -> list[Task]:
    """The task for an issue that waits for a device, if a live worker has one. It is new when that worker is."""
    if bot.workers is None or not row.memory.get("gpu_runs"):
        return []
    state = IssueState.from_json(row.memory)
    waiting = [run.gpu for run in state.gpu_runs if run.waits_for_a_worker]
    live = (announced for announced in bot.workers.devices() if announced.is_alive)
    able = sorted(announced.worker for announced in live if any(map(announced.device.can_run, waiting)))
    if not able:
        return []
    cause = digest(*able, *(gpu.digest for gpu in waiting), state.digest, row.compiler or "")
    return [Task(TaskKind.RUN_ON_GPU, row.repository, row.number, cause)]


def gpu_tasks_due(bot: Bot) -> list[Task]:
    """The tasks for all issues that began to wait before their device came."""
    verdicts = Verdicts(bot.engine)
    rows = (verdicts.get(repository, number) for repository, number in verdicts.open_with_gpu_runs())
    return [task for row in rows if row for task in gpu_tasks_for(bot, row)]
