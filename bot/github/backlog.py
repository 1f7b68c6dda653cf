"""Taking in the issues that were open before the bot came."""

from bot.github.sweep import Runner
from bot.github.visit import Bot
from bot.store.verdicts import Verdict, Verdicts
from bot.tasks.task import Kind, Priority, Task


def take_in_backlog(bot: Bot, name: str, compiler: str, run: Runner, post: bool) -> list[Verdict]:
    """Triage every open issue that the bot has not answered. Returns the verdicts of all that are open."""
    with bot.repository(name) as repository:
        numbers = [issue["number"] for page in repository.issue_pages(state="open") for issue in page.body]
    verdicts, kind = Verdicts(bot.engine), Kind.ADOPT if post else Kind.SURVEY

    def settled(number: int) -> bool:
        verdict = verdicts.get(name, number)
        return bool(verdict and (verdict.posted or (not post and verdict.compiler == compiler)))

    fresh = [number for number in numbers if not settled(number)]
    run([Task(kind, name, number, compiler, Priority.SWEEP, compiler=compiler) for number in fresh])
    return [verdict for number in numbers if (verdict := verdicts.get(name, number))]
