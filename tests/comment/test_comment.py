import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from bot.comment.markdown import code, fence, plain
from bot.comment.render import MAX_COMMENT, render_comment
from bot.followups.findings import Dispatch, Findings, Investigation, Reduction
from bot.model.files import File
from tests.support.cases import case_named
from tests.support.compiling import CPU, report, sample, triaged
from tests.support.reports import PADDING_ERROR, PADDING_IR, SOLVE_ERROR, SOLVE_IR, fenced

HOSTILE = st.lists(
    st.sampled_from(
        [
            "`",
            "```",
            "~~~",
            "\n",
            "\r",
            "\n\n",
            "@someone",
            "#12",
            "GH-3",
            "</details>",
            "<img>",
            "[a](b)",
            "http://x.y",
            "\\",
            " ",
            "&#64;x",
        ]
    ),
    max_size=12,
).map("".join)
LIVE = re.compile(r"@\w|#\d|GH-\d|://")


def outside_code(markdown):
    """What GitHub would treat as live: text and HTML outside code, and link targets."""
    blocks = MarkdownIt().parse(markdown)
    tokens = [*blocks, *(child for block in blocks for child in block.children or ())]
    text = [token.content for token in tokens if token.type == "text"]
    return "\n".join(text), [
        token.content or token.attrs["href"] for token in tokens if token.type.startswith(("html", "link_open"))
    ]


@given(HOSTILE)
def test_quoted_text_cannot_mention_link_or_leave_its_place(text):
    for markdown in (f"before\n{fence(text)}\nafter", f"before {code(text)} after", f"before {plain(text)} after"):
        live, markup = outside_code(markdown)
        assert not LIVE.search(live)
        assert markup == []
        assert live.endswith("after")


def test_hostile_compiler_output_stays_inside_its_fences(bench):
    attack = "@someone #12 ```` </details> <img src=x>"
    ir = SOLVE_IR.replace("%twice) {left_side", f'%twice) {{note = "{attack}", left_side')
    issue = report(
        "", [*CPU, "'--iree-x=@someone #12'"], SOLVE_ERROR, more=f"~~~\n{ir.replace('````', '``')}~~~", title=attack
    )
    comment = render_comment(triaged(bench, issue))
    live, markup = outside_code(comment)
    assert "@someone" in comment
    assert not LIVE.search(live)
    assert not any("img" in tag for tag in markup)


def test_the_first_lines_give_the_answer(bench):
    lines = render_comment(triaged(bench, report(SOLVE_IR, error=SOLVE_ERROR))).splitlines()
    assert lines[1:5] == ["### Reproduced on 3.14.0", "```", f"error: {SOLVE_ERROR}", "```"]
    assert lines[5].startswith("**Fails in:** pass `iree-stablehlo-to-") and "`integrations/stablehlo`" in lines[5]


def test_a_cause_is_offered_only_where_the_input_has_it(bench):
    dynamic = triaged(bench, report(sample("convolution-legalization")))
    static = replace(
        dynamic.case.reproducer,
        input=File("input.mlir", sample("convolution-legalization").encode().replace(b"?", b"2")),
    )
    assert "a dynamic dimension" in render_comment(dynamic)
    assert "**Known problem:**" not in render_comment(
        replace(dynamic, cases=(replace(dynamic.case, reproducer=static),))
    )


@pytest.mark.slow
def test_the_reason_for_a_code_generator_names_the_back_end(bench):
    issue = report("", ["--iree-hal-target-backends=rocm"], "it broke", title="Codegen fails to compile my model")
    comment = render_comment(triaged(bench, issue))
    assert "**Component (a guess):** `codegen/rocm`, as the title says `codegen` and the back end is `rocm`" in comment


@pytest.mark.slow
def test_an_input_that_could_not_be_compiled_is_named(bench):
    broken = fenced(SOLVE_IR.replace("@solve", "@other").replace("stablehlo.negate", "nosuch.negate"))
    comment = render_comment(triaged(bench, report(SOLVE_IR, error=SOLVE_ERROR, more=f"This fails too:\n\n{broken}")))
    assert "**Not tested:** `input.mlir` (`@other`): 3.14.0 cannot read the input" in comment


def test_the_command_stands_once(bench):
    assert render_comment(triaged(bench, report(PADDING_IR, error=PADDING_ERROR, version="3.0.0"))).count(CPU[0]) == 1


def test_a_crash_that_became_a_diagnostic_is_worded_so(settings, engine):
    case = case_named("unranked-crash-reproducer-file")
    with case.workbench(settings, engine) as bench:
        assert "it no longer crashes, and now gives an error" in render_comment(case.triage(bench))


def test_only_what_is_missing_is_asked_for(bench):
    comment = render_comment(triaged(bench, report("", error="'func.func' op failed to distribute", version="3.9.0")))
    assert re.findall(r"(?m)^- .*", comment.partition("<details")[0]) == [
        "- The input: `input.mlir`, pasted in a code block or attached as a zip."
    ]


def test_a_script_that_cannot_be_run_is_asked_for_its_ir(settings, engine):
    case = case_named("script-downloads-a-model")
    with case.workbench(settings, engine) as bench:
        assert "The IR that your script makes" in render_comment(case.triage(bench))


def test_a_comment_fits_however_large_the_findings(bench):
    big, argv = "x" * 500_000, ("iree-compile", "m.mlir", "-o", "m.vmfb")
    findings = Findings(
        "",
        None,
        Reduction("3.14.0", "m.mlir", big, argv, 9, 2, 5, True),
        Investigation(Dispatch("d", big, argv), "p", big),
    )
    comment = render_comment(triaged(bench, report(SOLVE_IR, error=SOLVE_ERROR)), findings)
    assert len(comment) <= MAX_COMMENT
    assert comment.count("<details") == comment.count("</details>") > 3
