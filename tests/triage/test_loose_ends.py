"""What people add to a mended report, and whether it leaves something open."""

from dataclasses import replace

import pytest

from bot.diagnosis.backends import backend_in
from bot.issue.issue import Issue
from bot.report.report import read_report
from bot.report.unshown import other_sizes
from tests.support.compiling import GOOD_IR, report, triaged
from tests.support.reports import CODEGEN, PADDING_ERROR, PADDING_IR, fenced


@pytest.mark.parametrize(
    ("comment", "status"),
    [
        ("```\n>>> np.abs(ours - theirs).max()\n0.3125\n```", "needs-reproducer"),
        ("Compared:\n```\n>>> np.allclose(ours, theirs)\nFalse\n```", "needs-reproducer"),
        ("My machine:\n```\nLinux 6.8.0 x86_64\nPython 3.11.9\n```", "reproducer-fixed"),
        ("The export:\n```python\ndef size(count):\n    return int(count * 0.125 + 1e-6)\n```", "reproducer-fixed"),
        ("This workaround is fine for us:\n```python\nsize = int(count * 0.125)\n```", "reproducer-fixed"),
    ],
)
def test_a_block_that_the_reporter_adds_is_open_if_it_shows_a_finding(comment, status, bench):
    issue = report(PADDING_IR, error=PADDING_ERROR, version="3.0.0", comments=[("reporter", comment)])
    assert triaged(bench, issue).status == status


@pytest.mark.parametrize(
    ("types", "status"),
    [("", "needs-reproducer"), ("\n  %real = arith.sitofp %count : i64 to f32\n          ^", "reproducer-fixed")],
)
def test_anothers_input_stands_for_the_report_only_if_the_log_shows_the_types(types, status, bench):
    issue = report("", error=PADDING_ERROR + types, version="3.0.0", comments=[("other", fenced(PADDING_IR))])
    assert triaged(bench, issue).status == status


@pytest.mark.parametrize(
    ("sentence", "is_open"),
    [
        ("The real rows have 150,000 keys.", True),
        ("I shrank it from 64x90000 to paste it here.", True),
        ("The real rows have 20000 keys too.", False),
        ("The original is from IREE 3.14.0, with f32 keys.", False),
    ],
)
def test_a_size_that_was_not_run_is_open_where_the_failure_goes_by_size(sentence, is_open):
    title, body = CODEGEN
    limited = read_report(Issue(title, f"{body}\n{sentence}", "reporter"))
    assert bool(list(other_sizes(limited, [limited.snippets[0].text.encode()]))) == is_open
    by_type = read_report(report(PADDING_IR, error=PADDING_ERROR, more=sentence))
    assert not list(other_sizes(by_type, [PADDING_IR.encode()]))


def test_a_title_that_is_tagged_gpu_is_not_compiled_for_the_cpu_alone(bench):
    issue = replace(report(GOOD_IR), title="[GPU] Tiling of an add", body=f"It fails to compile:\n{fenced(GOOD_IR)}")
    assert "rocm" in {backend_in(run.argv) for run in triaged(bench, issue).runs}
