"""What blocks a proof: what the issue shows and no run covered, and never what is only told in words."""

from dataclasses import replace

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from bot.diagnosis.phrases import backend_in
from bot.report.issue import Comment, Issue
from tests.support.compiling import GOOD_IR, report, triaged
from tests.support.reports import FIXED, PADDING_ERROR, PADDING_IR, SOLVE_ERROR, fenced


@pytest.mark.parametrize(
    ("types", "status"),
    [("", "needs-reproducer"), ("\n  %real = arith.sitofp %count : i64 to f32\n          ^", "reproducer-fixed")],
)
def test_anothers_input_stands_for_the_report_only_if_the_log_shows_the_types(types, status, bench):
    issue = report("", error=PADDING_ERROR + types, version="3.0.0", comments=[("other", fenced(PADDING_IR))])
    assert triaged(bench, issue).status == status


def test_a_title_that_is_tagged_gpu_is_not_compiled_for_the_cpu_alone(bench):
    issue = replace(report(GOOD_IR), title="[GPU] Tiling of an add", body=f"It fails to compile:\n{fenced(GOOD_IR)}")
    assert "rocm" in {backend_in(run.argv) for run in triaged(bench, issue).runs}


# None names an input, a flag, a back end, a version or a kind of failure.
OPENINGS = ["", "Sadly ", "But ", "Edit: ", "- [ ] ", "Also, ", "No, ", "Yes, ", "### ", "Übrigens, "]
SUBJECTS = ["it", "this", "the rest of it", "our real model", "the other thing", "everything", "das Modell", "另一个"]
PREDICATES = [
    *("still fails", "is not fixed", "works now", "is confidential", "should stay open", "came back", "fails too"),
    *("is only an example", "is in the picture ![a](b.png)", "geht immer noch nicht", "还是不行", "has no duplicate"),
    *("cannot be shared", "is the same on my Mac", "was reverted", "is broken on the latest one", "is a request"),
]
SENTENCES = st.builds(
    "{}{} {}{}".format, *map(st.sampled_from, (OPENINGS, SUBJECTS, PREDICATES, [".", "!", "?", ":", ""]))
) | st.text(st.characters(categories=["Lo", "Zs"], min_codepoint=0x400), min_size=1, max_size=30)
PLACES = st.sampled_from(["title", "start", "end", "reporter", "maintainer", "stranger"])


@settings(max_examples=200, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.tuples(PLACES, SENTENCES), min_size=1, max_size=5))
def test_words_alone_neither_block_a_proof_nor_confirm_a_fix(bench, additions):
    issue = Issue(*FIXED, "reporter")
    for place, sentence in additions:
        if place == "title":
            issue = replace(issue, title=f"{issue.title}. {sentence}")
        elif place in ("start", "end"):
            parts = (sentence, issue.body) if place == "start" else (issue.body, sentence)
            issue = replace(issue, body="\n\n".join(parts))
        else:
            issue = replace(
                issue, comments=(*issue.comments, Comment(place, sentence, from_member=place == "maintainer"))
            )
    assert triaged(bench, issue).status == "reproducer-fixed"


@pytest.mark.parametrize(
    ("comment", "status"),
    [
        ("My larger model also segfaults, and the results are wrong.", "reproducer-fixed"),
        ("It still fails on 3.14.0.", "reproducer-fixed"),
        ("The same for VMVX.", "reproducer-fixed"),
        (f"And another one:\n```\nb.mlir:1:1: error: {SOLVE_ERROR}\n```", "needs-reproducer"),
        ("```\n$ iree-compile big.mlir -o big.vmfb\nSegmentation fault (core dumped)\n```", "needs-reproducer"),
        ("This fails too: [big.mlir](https://example.org/big.mlir)", "needs-reproducer"),
    ],
)
def test_a_failure_blocks_a_proof_if_it_is_shown_and_not_if_it_is_told(comment, status, bench):
    assert triaged(bench, Issue(*FIXED, "reporter", (Comment("reporter", comment),))).status == status
