import math
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.comment.render import render_comment
from bot.errors import TriageError
from bot.followups.bisection import bisect
from bot.followups.findings import Findings, labels_for
from bot.followups.search import narrow
from bot.model.attempt import Outcome
from bot.triage.workbench import Workbench
from tests.support.cases import case_named
from tests.support.compiling import GOOD_IR, report, triaged
from tests.support.direct import settings_for
from tests.support.nightly_page import nightly_page
from tests.support.reports import PADDING_ERROR, PADDING_IR, SOLVE_ERROR, SOLVE_IR


@given(st.integers(2, 500), st.data())
def test_the_search_finds_the_boundary_within_its_budget(count, data):
    boundary, probed = data.draw(st.integers(1, count - 1)), []
    assert narrow(range(count), lambda n: probed.append(n) or n >= boundary) == (boundary - 1, boundary)
    assert len(probed) + 2 <= math.ceil(math.log2(count)) + 3


@given(st.integers(1, 19), st.sets(st.integers(1, 18), max_size=5))
def test_skips_blur_the_boundary_but_never_move_it(boundary, skipped):
    low, high = narrow(range(20), lambda n: None if n in skipped else n >= boundary)
    assert low < boundary <= high
    assert set(range(low + 1, high)) <= skipped


@pytest.mark.slow
def test_a_fix_is_found_with_few_installs_and_its_commits_are_sifted(github, engine):
    history = github.repository("iree-org/iree").history
    history.released("3.0.0")
    history.commit("Docs", ["docs/index.md"], sha="a" * 40)
    history.commit("Tidy", ["compiler/src/iree/compiler/Dialect/VM/Transforms/Conversion.cpp"], sha="b" * 40)
    history.commit("Tidy more", ["compiler/src/iree/compiler/Dialect/VM/IR/VMOps.td"], sha="e" * 40)
    history.commit("Lower sitofp of i64 for @everyone", sha="c" * 40)
    history.commit("Handle a corner\n\nFixes #77", sha="d" * 40)
    history.released("3.1.0")
    with Workbench(settings_for(github), engine) as bench:
        triage = triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"))
        triage = replace(triage, issue=replace(triage.issue, number=77))
        found = bisect(triage, bench)
    assert found.commit is None and "is missing" in found.blurred_by
    assert (found.before, found.first_good) == ("3.0.0", "3.1.0")
    assert len([step for step in found.steps if step.result is not Outcome.NO_ANSWER]) <= math.log2(16) + 3
    assert found.compare_url.endswith(
        "/29c451b00ecc9f9e5466e9d1079e0d69147da700...d2242207764230ad398585a5771f9d54ce91b4c8"
    )
    assert [commit.sha[0] for commit in found.suspects] == ["d", "b", "c"]
    comment = render_comment(triage, Findings(bisection=found))
    assert "### The reproducer is fixed in 3.1.0\n`input.mlir` fails on 3.0.0" in comment and "Guesses, from" in comment


@pytest.mark.slow
def test_the_nightlies_between_two_releases_are_searched(settings, engine):
    nightlies = {"3.1.0rc20241125": "3.0.0", "3.1.0rc20241220": "3.1.0"}
    with (
        nightly_page(nightlies) as page,
        Workbench(settings.model_copy(update={"triage_nightly_index": page.url}), engine) as bench,
    ):
        found = bisect(triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"), "3.2.0"), bench)
    assert (found.before, found.first_good) == tuple(nightlies)


@pytest.mark.slow
def test_a_regression_is_found_past_releases_that_fail_in_another_way(settings, engine):
    case = case_named("cuda-bf16-script-with-variables")
    with case.workbench(settings, engine) as bench:
        triage = case.triage(bench)
        found = bisect(triage, bench)
    assert (found.before, found.first_bad) == ("3.11.0", "3.12.0")
    assert len(found.steps) <= math.log2(33) + 3
    assert "regression" not in triage.labels
    assert "regression" in labels_for(triage, Findings(bisection=found), bench.config)


@pytest.mark.slow
def test_another_error_is_shown_as_such_and_never_as_good(settings, engine):
    case = case_named("stream-cmd-dispatch-inline-linalg")
    with case.workbench(settings, engine) as bench:
        found = bisect(case.triage(bench), bench)
    results = {step.version: step.result for step in found.steps}
    assert results["20240828.999"] is Outcome.FAILS_DIFFERENTLY
    assert (found.fails_since, results["3.9.0"]) == ("3.10.0", Outcome.FAILS_DIFFERENTLY)
    assert (results[found.before], results[found.first_bad]) == (Outcome.PASSES, Outcome.FAILS_DIFFERENTLY)


@pytest.mark.slow
def test_a_failure_that_never_compiled_says_how_far_back_it_goes(bench):
    found = bisect(triaged(bench, report(SOLVE_IR, error=SOLVE_ERROR)), bench)
    assert (found.first_good, found.first_bad) == (None, None)
    assert found.fails_since.startswith("2023")


@pytest.mark.slow
def test_where_older_builds_stop_earlier_there_is_no_range_and_a_reduced_input_looks_further(bench):
    """Before 3.7.0, evaluating the parameter at compile time fails first."""
    ir = """util.global private @w = #flow.parameter.named<"model"::"w"> : tensor<4xi64>
    func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
      %w = util.global.load @w : tensor<4xi64>
      %f = arith.sitofp %w : tensor<4xi64> to tensor<4xf32>
      %s = arith.addf %x, %f : tensor<4xf32>
      %r = math.log10 %s : tensor<4xf32>
      return %r : tensor<4xf32>
    }"""
    triage = triaged(bench, report(ir, error="undefined symbol: log10f"))

    found = bisect(triage, bench)

    assert (found.fails_since, found.first_bad, found.compare_url, found.suspects) == ("3.7.0", None, None, ())
    assert found.further_back.bisection.fails_since.startswith("202")
    comment = render_comment(triage, Findings.from_json(Findings(bisection=found).to_json()))
    assert "at least 3.7.0. The older 3.6.0 stops on another error. A reduced input fails since at least 202" in comment
    assert "/compare/" not in comment and found.further_back.reduction.text in comment


@pytest.mark.slow
def test_a_regression_is_found_though_the_oldest_release_gives_the_same_error(bench):
    issue = case_named("fft2d-regression-unfenced").issue
    issue = replace(issue, body=issue.body.replace("With 3.10.0 exactly this file gave me a vmfb.", ""))
    found = bisect(triaged(bench, issue), bench)
    assert (found.before, found.first_bad) == ("3.10.0", "3.11.0")


def test_there_is_nothing_to_bisect_without_a_failure(bench):
    with pytest.raises(TriageError, match="nothing to bisect"):
        bisect(triaged(bench, report(GOOD_IR, error=SOLVE_ERROR, version="3.14.0")), bench)
