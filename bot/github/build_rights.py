"""Who may have the bot run which kind of build."""

from bot.compiler.build_names import BuildKind, BuildName
from bot.github.visit import Visit


def refusal(visit: Visit, name: BuildName) -> str | None:
    """Why the task's sender may not ask for this build, if they may not."""
    if name.kind is BuildKind.FOLDER:
        return "A folder can be tested only from the command line."
    if name.kind in (BuildKind.COMMIT, BuildKind.PULL_REQUEST) and not visit.repository.is_maintainer(
        visit.task.sender
    ):
        return f"Only a maintainer may have a {name.kind} tested; releases and nightlies are open to the author."
    return None
