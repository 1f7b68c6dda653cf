"""An issue's page says what the comment says. tests/test_cases.py checks that for every case."""

from dataclasses import replace

import pytest

from bot.comment.render import as_json
from bot.followups.findings import Bisection, Findings, Measurement, Workaround
from bot.followups.investigation import investigate
from bot.model.attempt import Outcome
from bot.report.issue import Issue
from bot.triage.workbench import Workbench
from tests.support.compiling import triaged
from tests.support.pages import assert_they_agree
from tests.support.reports import ENDLESS
from tests.support.runs import POWER_CALL, POWER_IR, run_report


@pytest.fixture
def page_of(pages, triage_of):
    def page_of(name):
        triage = triage_of(name)
        assert_they_agree(shown := pages.store(triage), as_json(triage))
        return shown

    return page_of


def test_another_back_ends_run_does_not_colour_the_strip(page_of):
    shown = page_of("two-backends-second-in-prose")
    assert shown.strip == {"3.9.0": "fails", "3.14.0": "fails"}
    assert not shown.json["issue"]["is_regression"]
    assert "for llvm-cpu compiles" in shown.text


@pytest.mark.slow
def test_a_ported_input_fails_and_says_that_it_was_ported(page_of):
    shown = page_of("mhlo-scatter-dialect-removed")
    assert shown.strip["3.14.0"] == "fails"
    assert "the bot renamed mhlo to stablehlo" in shown.text and "The rewritten input" in shown.text
    assert '<span class="ir-operation">stablehlo.add</span>' in shown.html


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "error", "source"),
    [
        ("opt-spirv-index-vector-pipe", "crash in FloatType::getWidth", "control"),
        ("ir-cut-with-dots", "failed to legalize operation 'stablehlo.reduce_window'", "report"),
    ],
)
def test_the_error_is_the_comments(page_of, name, error, source):
    details = page_of(name).details
    assert details["error"].startswith(error) and details["errors"][0]["source"] == source


@pytest.mark.slow
def test_a_paste_is_marked_as_one_and_no_check_is_claimed(page_of):
    text = page_of("crash-model-on-file-share").text
    assert "As the reporter pasted it ElementsAttr" in text and "checked" not in text
    assert "The reporter: " in text and "Please attach it as a zip" in text


def test_a_partial_fix_says_what_remains(pages, triage_of):
    shown = pages.store(triage_of("fixed-compile-plus-runtime-fault", triage_run_modules=False))
    assert shown.json["issue"]["status"] != "reproducer-fixed" and "Not tested" in shown.text
    assert all(end in shown.text for end in shown.details["loose_ends"]) and "Close the issue" not in shown.text


@pytest.mark.slow
def test_a_different_failure_shows_both_errors_and_the_old_release_failing_as_reported(pages, triage_of):
    triage = triage_of("scatter-heredoc-error-changed")
    old, then = triage.case.failing_control.build.version, triage.case.failing_control.run.failure.summary[:160]
    shown = pages.store(triage)
    assert [error["source"] for error in shown.details["errors"]] == ["target", "control"]
    assert shown.strip == {old: "fails", "3.14.0": "fails in another way"}

    steps = Measurement(old, Outcome.FAILS_DIFFERENTLY, then), Measurement("3.12.0", Outcome.FAILS_DIFFERENTLY, then)
    bisection = Bisection((*steps, Measurement("3.13.0", Outcome.FAILS)), fails_since="3.13.0", before="3.12.0")
    strip = pages.store(triage, Findings(bisection=bisection)).strip
    assert list(strip.values()) == ["fails", "fails", "fails in another way", "fails in another way"]


@pytest.mark.slow
def test_the_next_step_shows_a_command_as_code(page_of):
    assert "whom <code>/triage cc</code> pings" in page_of("mhlo-scatter-dialect-removed").html


@pytest.mark.slow
def test_silence_shows_no_comment(page_of):
    shown = page_of("na-feature-request")
    assert "no comment was posted" in shown.text and "###" not in shown.html


def test_a_compile_that_was_stopped_shows_the_limit(pages, settings, engine):
    with Workbench(settings.model_copy(update={"triage_compile_seconds": 0.01}), engine) as bench:
        triage = triaged(bench, Issue(*ENDLESS))
    assert_they_agree(shown := pages.store(triage), as_json(triage))
    assert shown.details["error"].startswith("stopped at the time limit") and "hang" not in shown.text


@pytest.mark.slow
def test_a_wrong_result_has_the_comments_workaround_and_no_command_that_would_fail(pages, bench):
    triage = triaged(bench, run_report(POWER_IR, POWER_CALL))
    way = Workaround("with", ("--iree-opt-level=O0",), was_run=True)
    findings = Findings(triage.subject, investigation=replace(investigate(triage, bench), workarounds=(way,)))
    assert_they_agree(shown := pages.store(triage, findings), as_json(triage, findings))
    assert "The result is correct with --iree-opt-level=O0" in shown.text and "not run" not in shown.text
    assert "First wrong dispatch: " in shown.text
    assert "/reduce" not in shown.text + pages.show("/issues?queue=reproduced").text


@pytest.mark.slow
def test_a_mistake_in_the_call_has_the_comments_reason(page_of):
    shown = page_of("reporter-passes-wrong-shape")
    assert (
        "Input 0 is 3x2xf32, where project takes 2x3xf32" in shown.text
        and "found no report of a failure" not in shown.text
    )


@pytest.mark.slow
def test_a_run_that_needs_a_gpu_is_marked_in_lists(pages, page_of):
    assert "needs: gpu" in page_of("hip-only-wrong-row-max").text
    assert "needs an AMD GPU" in pages.show("/issues?queue=inconclusive").text


def test_commits_stand_where_the_bisection_put_them(pages, triage_of):
    names = "3.9.0", "3.10.0", "b" * 40, "a" * 40, "3.11.0"
    steps = tuple(Measurement(name, Outcome.FAILS if n < 3 else Outcome.PASSES) for n, name in enumerate(names))
    findings = Findings(bisection=Bisection(steps, first_good="3.11.0", before="3.10.0"))
    assert list(pages.store(triage_of("version-uv-lock"), findings).strip) == [*names, "3.14.0"]
    assert "fixed in 3.11.0" in pages.show("/issues?status=reproducer-fixed").text


def test_another_input_forgets_what_builds_did_with_the_last(pages, triage_of):
    pages.store(triage_of("version-uv-lock"))
    assert "3.9.0" not in pages.store(triage_of("opt-spirv-index-vector-pipe")).strip


def test_quoted_text_stays_text(pages, triage_of):
    triage = triage_of("fixed-compile-plus-runtime-fault", triage_run_modules=False)
    end = replace(triage.loose_ends[0], wording="It has {}.", quoted=("<b>`x`{}</b>",))
    shown = pages.store(replace(triage, loose_ends=(end,)))
    assert "It has <code>&lt;b&gt;`x`{}&lt;/b&gt;</code>." in shown.html


def test_related_issues_link_to_their_own_page_and_a_group_takes_two(site):
    first, third = (site.get(f"/issues/acme/widget/{number}").text for number in (1, 3))
    assert 'href="/issues/acme/widget/1"' in third and "1 other open issue<" in first
    assert "Same error" not in site.get("/issues/acme/widget/2").text
