from bot.comment.markdown import render
from bot.comment.render import bisection_summary
from bot.github.commands import Command, Reply, no_arguments
from bot.github.follow_ups import dig, with_bisection
from bot.github.publish import report_link
from bot.github.visit import Visit


def bisect(visit: Visit, _: str) -> Reply:
    bisection = dig(visit, with_bisection).bisection
    assert bisection
    return Reply(render("replies/done.md", summary=bisection_summary(bisection), link=report_link(visit)))


COMMAND = Command({"/bisect": "find the first build that fixed it or broke it"}, bisect, slow=True, check=no_arguments)
