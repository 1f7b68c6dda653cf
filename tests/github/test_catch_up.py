from datetime import UTC, datetime, timedelta

from bot.github import catch_up
from tests.support.direct import Direct
from tests.support.fake_github import Delivery
from tests.support.github_state import stamp
from tests.support.reports import FAILING, NO_INPUT


def test_an_app_asks_again_for_each_delivery_that_never_succeeded(app_github, engine):
    app_github.page_size, bot, now = 2, Direct(app_github, engine).bot, datetime.now(UTC)
    catch_up.caught_up(bot, "deliveries", now - timedelta(hours=1))
    history = [("before the first start", 500, 90), ("timed out", 0, 9), ("mended", 503, 8), ("mended", 202, 7)]
    for guid, status, minutes in [*history, ("twice", 500, 6), ("twice", 502, 5), ("fine", 202, 4), ("bad", 400, 3)]:
        facts = {"id": len(app_github.deliveries), "guid": guid, "event": "issues", "status_code": status}
        sent = {"delivered_at": stamp(now - timedelta(minutes=minutes)), "delivery": Delivery("issues", {}, guid)}
        app_github.deliveries.append(facts | sent)
    assert catch_up.redeliver_failed(bot) == 2
    assert app_github.called("attempts") == [f"POST /app/hook/deliveries/{number}/attempts" for number in (1, 5)]


def test_a_token_finds_missed_issues_edits_and_commands_but_leaves_the_backlog(direct, github, widget):
    old = {"created_at": stamp(datetime.now(UTC) - timedelta(days=30))}
    edited, backlog = widget.open(*NO_INPUT, **old), widget.open(*FAILING, announce=False, **old)
    direct.settle()
    catch_up.caught_up(direct.bot, "acme/widget", datetime.now(UTC) - timedelta(minutes=1))

    missed = widget.open(*FAILING)
    edited.edit(FAILING[1])
    edited.comment("/triage help")
    backlog.comment("Any news?")
    github.outbox.clear()
    for _ in range(2):
        direct.run(catch_up.missed_tasks(direct.bot, "acme/widget", datetime.now(UTC)))
    assert missed.queue == edited.queue == ["reproduced"]
    assert len(edited.replies) == 2 and not backlog.from_bot


def test_a_repository_that_went_private_or_out_of_reach_is_marked_private(direct, github, widget):
    issues = [repository.open(*NO_INPUT) for repository in (widget, github.repository("acme/other"))]
    direct.settle()
    assert [direct.verdict(issue).private for issue in issues] == [False, False]
    widget.private = True
    del github.repositories["acme/other"]
    direct.restart()
    for name in catch_up.known_repositories(direct.bot):
        catch_up.refresh_visibility(direct.bot, name)
    assert [direct.verdict(issue).private for issue in issues] == [True, True]
