import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.github.fix_checks import poll_task
from bot.github.task_runner import perform
from bot.github.tasks import tasks_for_event
from bot.github_api.upstream import MAX_FIXED, fixed_issues
from tests.support.builds import PASSING, failing
from tests.support.direct import Direct
from tests.support.reports import FAILING, FIXED, SOLVE_ERROR

FAILS = failing(SOLVE_ERROR)


@pytest.mark.parametrize(
    ("text", "issues"),
    [
        ("Fixes #12, and closes: #13", [("a/b", 12), ("a/b", 13)]),
        ("RESOLVED C/D#4", [("c/d", 4)]),
        ("fix https://github.com/a/b/issues/7#issuecomment-1", [("a/b", 7)]),
        ("Fixes #1, #2", [("a/b", 1)]),
        ("Progress on #1; prefixes #2; fixes https://github.com/a/b/pull/3", []),
        ("<!-- Fixes #1 -->\n```\nfixes #2\n```\n`fixes #3`", []),
    ],
)
def test_closing_keywords_are_read_as_github_reads_them(text, issues):
    assert list(fixed_issues(text, "a/b")) == issues


@given(
    st.lists(
        st.sampled_from(["fixes ", "#", "1", "9" * 12, "a/b", " ", "\n", "`", "<!--", "-->", ":"]) | st.text(max_size=3)
    )
)
def test_any_text_names_only_a_few_possible_issues(parts):
    found = fixed_issues("".join(parts), "a/b")
    assert len(found) <= MAX_FIXED and all(0 < number < 2**31 for _, number in found)


def lines(issue):
    return [line for line in issue.reports[0].splitlines() if line.startswith("**Pull request**")]


@pytest.fixture
def iree(direct, history):
    direct.restart(triage_follow_ups=True)
    return history.repository


def opened(direct, repository, report=FAILING):
    """Without the follow-ups, which are not under test."""
    direct.restart(triage_follow_ups=False)
    issue = repository.open(*report)
    direct.settle()
    direct.restart(triage_follow_ups=True)
    return issue


@pytest.mark.slow
def test_each_pull_request_of_real_wheels_gets_its_line_and_a_push_updates_it(command, direct, github, history, iree):
    base = history.commit(holds="3.0.0")
    issue = iree.open(*FIXED, announce=False)
    command("run", f"{iree.name}#1", "--compiler", "3.0.0", "--post", **github.environment())
    github.outbox.clear()
    labels, heading = list(issue.labels), issue.reports[0].splitlines()[1]
    good, bad = history.open_pull("Fixes #1"), history.open_pull(f"Closes https://github.com/{iree.name}/issues/1")
    assert direct.settle() == [], "nothing is built yet"

    built = good.build("3.1.0"), bad.build("3.0.0")
    direct.settle()
    assert lines(issue)[0].endswith(f"passes there and fails on its base, commit {base.sha[:7]}")
    assert f"at `{good.head[:7]}`: " in lines(issue)[0]
    assert (
        lines(issue)[1].endswith(f"at `{bad.head[:7]}`: the issue's reproducer still fails") and len(issue.replies) == 2
    )

    github.outbox += built
    assert direct.settle() == [], "a redelivery adds nothing"
    bad.push()
    bad.build(PASSING)
    direct.settle()
    assert (
        len(lines(issue)) == 2 and f"`{bad.head[:7]}`: the issue's reproducer passes there and fails" in lines(issue)[1]
    )
    assert len(issue.replies) == 3 and lines(issue)[1] in issue.replies[2]
    assert (issue.labels, issue.reports[0].splitlines()[1], direct.verdict(issue).status) == (
        labels,
        heading,
        "reproduced",
    )


def test_a_push_that_changes_nothing_moves_the_head_and_gets_no_reply(direct, history, iree):
    history.commit(holds=FAILS)
    issue, pull = opened(direct, iree), history.open_pull("Fixes #1")
    for wheel, said, replies in (
        (FAILS, "still fails", 1),
        (FAILS, "still fails", 1),
        (failing("'tensor.cast' op @all"), "fails differently: `", 2),
    ):
        pull.push()
        pull.build(wheel)
        direct.settle()
        assert f"`{pull.head[:7]}`: the issue's reproducer {said}" in lines(issue)[0] and len(issue.replies) == replies
    issue.comment("/retest")
    direct.settle()
    assert len(lines(issue)) == 1
    pull.state = "closed"
    pull.emit("closed")
    direct.settle()
    assert lines(issue) == []


@pytest.mark.parametrize("by_event", [True, False])
def test_a_line_follows_what_becomes_of_its_pull_request(direct, github, history, iree, by_event):
    history.commit(holds=FAILS)
    issue, pull = opened(direct, iree), history.open_pull("Fixes #1")
    done = set()

    def lines_after(action, **changes):
        """As the service's queue does, this drops a task that was done before."""
        vars(pull).update(changes)
        pull.emit(action)
        told = direct.take_tasks()
        for task in told if by_event else [poll_task(direct.bot)]:
            fresh = [check for check in perform(direct.bot, task) if check.key not in done]
            done.update(check.key for check in fresh)
            direct.run(fresh)
        return lines(issue)

    pull.build(PASSING)
    [line] = lines_after("edited")
    assert "passes there and fails on its base" in line
    assert lines_after("edited", body="A clean-up.") == []
    assert lines_after("edited", body="Fixes #1") == [line]
    assert lines_after("closed", state="closed") == []
    assert lines_after("reopened", state="open") == [line]
    assert lines_after("closed", state="closed", body="A clean-up.") == []
    assert lines_after("reopened", state="open", body="Fixes #1") == [line] and len(issue.replies) == 1
    pull.push()
    assert lines_after("edited") == [f"{line}; a later push has not been run"]
    pull.build(PASSING)
    [merged] = lines_after("closed", state="closed", merged=True)
    assert pull.head[:7] in merged and "later push" not in merged
    github.calls.clear()
    direct.run([poll_task(direct.bot)])
    assert not github.called(f"/pulls/{pull.number}")


def test_a_line_that_a_maintainer_asked_for_needs_no_keyword_and_goes_at_closing(direct, history, iree):
    history.commit(holds=FAILS)
    issue, pull = opened(direct, iree), history.open_pull("A clean-up.")
    pull.build(PASSING)
    issue.comment(f"/retest #{pull.number}")
    direct.settle()
    pull.emit("edited")
    direct.settle()
    assert len(lines(issue)) == 1
    issue.close()
    pull.state = "closed"
    pull.emit("closed")
    direct.settle()
    assert lines(issue) == []


def test_the_actions_sweep_takes_away_the_line_of_a_closed_pull_request(runner, forgetting_artifacts):
    runner.settings |= {"TRIAGE_UPSTREAM": "acme/widget"}
    runner.repository.history.commit(holds=FAILS)
    issue = runner.repository.open(*FAILING)
    runner.answer()
    runner.settings |= {"TRIAGE_FOLLOW_UPS": "true"}
    pull = runner.repository.history.open_pull("Fixes #1")
    pull.build(PASSING)
    runner.answer()
    assert len(lines(issue)) == 1
    pull.state = "closed"
    assert runner.run("schedule").fault is None and lines(issue) == []


def test_the_control_is_the_commit_that_it_was_merged_onto(direct, history, iree):
    history.commit(holds=FAILS)
    issue, pull = opened(direct, iree), history.open_pull("Fixes #1")
    mended = history.commit(holds=PASSING)  # after the pull request was opened
    pull.build(PASSING)
    direct.settle()
    assert lines(issue)[0].endswith(f"but so does its base, commit {mended.sha[:7]}")
    history.commit()
    pull.push()
    pull.build(PASSING)
    direct.settle()
    assert "its base did not show the failure" in lines(issue)[0] and "is missing" in lines(issue)[0]


def test_a_strangers_fork_waits_for_a_maintainer_at_each_push(direct, history, iree):
    history.commit(holds=FAILS)
    issue = opened(direct, iree)
    pull = history.open_pull("Fixes #1", author="someone", fork=True)
    pull.build(PASSING)
    direct.settle()
    issue.comment(f"/retest #{pull.number}", by="reporter")
    direct.settle()
    assert f"waits for a maintainer's `/retest #{pull.number}`" in lines(issue)[0] and not history.downloads

    issue.comment(f"/retest #{pull.number}")
    direct.settle()
    tested, downloads = pull.head, len(history.downloads)
    assert "passes there and fails on its base" in lines(issue)[0] and "fails on its base" in issue.replies[-1]
    pull.push()
    pull.build(FAILS)
    direct.settle()
    assert (
        tested[:7] in lines(issue)[0]
        and "a later push waits" in lines(issue)[0]
        and len(history.downloads) == downloads
    )

    history.open_pull("Fixes #1", author="maintainer", fork=True).build(FAILS)
    direct.settle()
    assert lines(issue)[1].endswith("still fails") and issue.queue == ["reproduced"]


def test_polling_finds_what_no_event_told_of_also_for_another_repository(direct, github, history, iree, widget):
    history.commit(holds=FAILS)
    issue = opened(direct, widget)
    history.open_pull("Fixes acme/widget#1").build(PASSING)
    history.open_pull("Fixes #1").build(PASSING)
    github.outbox.clear()
    direct.run([poll_task(direct.bot)])
    writes = github.writes
    direct.run([poll_task(direct.bot)])
    assert len(lines(issue)) == 1 and github.writes == writes


def test_a_job_cut_off_after_its_reply_does_not_reply_again(direct, github, history, iree):
    history.commit(holds=FAILS)
    issue = opened(direct, iree)
    history.open_pull("Fixes #1").build(FAILS)
    github.fail("POST .*/comments", 502, after_effect=True)
    github.fail("PATCH ", 502, times=5)
    direct.settle()
    assert (len(lines(issue)), len(issue.replies)) == (1, 1)


def test_an_installation_without_the_permissions_carries_on_and_doctor_says_so(app_github, command, engine):
    del app_github.granted["actions"], app_github.granted["pull_requests"]
    direct, iree = Direct(app_github, engine), app_github.repository("iree-org/iree")
    iree.history.commit(holds=FAILS)
    issue = opened(direct, iree)
    iree.history.open_pull("Fixes #1").build(PASSING)
    assert direct.settle() == [] and issue.queue == ["reproduced"]
    said = " ".join(command("doctor", iree.name, **app_github.environment()).stdout.split())
    assert "lacks actions: read, pull_requests: read" in said and "only wheels are tested" in said


def test_the_action_checks_its_own_branches_and_never_a_forks_build(runner, forgetting_artifacts):
    runner.settings |= {"TRIAGE_UPSTREAM": "acme/widget"}
    history = runner.repository.history
    history.commit(holds=FAILS)
    issue = runner.repository.open(*FAILING)
    runner.answer()
    runner.settings |= {"TRIAGE_FOLLOW_UPS": "true"}
    fork = history.open_pull("Fixes #1", fork=True)
    fork.build(PASSING)
    runner.answer()
    issue.comment(f"/retest #{fork.number}")
    runner.settings |= {"TRIAGE_FOLLOW_UPS": "false"}
    runner.answer()
    assert "does not run a fork's build" in issue.replies[-1] and not history.downloads
    runner.settings |= {"TRIAGE_FOLLOW_UPS": "true"}
    history.open_pull("Fixes #1, fixes #77").build(PASSING)
    runner.answer()
    assert "passes there and fails on its base" in lines(issue)[0]
    history.open_pull("Fixes #1").build(FAILS)
    assert runner.run("schedule").fault is None and lines(issue)[1].endswith("still fails")


def test_events_of_other_workflows_and_repositories_call_for_nothing(direct, history):
    history.commit()
    payload = history.open_pull("").build(PASSING).payload

    def tasks(**changes):
        return tasks_for_event("workflow_run", payload | changes, "delivery", direct.bot.settings)

    assert [task.line for task in tasks()] == ["iree-org:fix-900"]
    assert not tasks(workflow_run=payload["workflow_run"] | {"path": ".github/workflows/ci.yml"})
    assert not tasks(workflow_run=payload["workflow_run"] | {"event": "push"})
    assert not tasks(repository={"full_name": "acme/widget"}) and not tasks(action="requested")
