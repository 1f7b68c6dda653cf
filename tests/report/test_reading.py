import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.report.issue import BOT_MARKER, Comment, Issue
from bot.report.passages import read_passages
from bot.report.prose import Claim
from bot.report.report import read_report
from bot.report.reported_failures import Topic
from tests.support.compiling import GOOD_IR

ERROR = "m.mlir:2:8: error: failed to legalize operation 'arith.addf'"
STATUS = "hal/allocator.c:12: RESOURCE_EXHAUSTED; the allocation is too large"


def read(body, title="A title", comments=()):
    return read_report(Issue(title, body, "reporter", tuple(comments)))


def prefixed(prefix, text):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


WRAPPINGS = {
    "fence": lambda ir: f"```mlir\n{ir}```",
    "wrong tag": lambda ir: f"```python\n{ir}```",
    "tildes": lambda ir: f"~~~\n{ir}~~~",
    "unclosed": lambda ir: f"```\n{ir}",
    "text on the fence lines": lambda ir: f"This one: ```{ir.strip()}``` is it",
    "one line": lambda ir: f"```{' '.join(ir.split())}```",
    "single backticks": lambda ir: f"`{ir.strip()}`",
    "indented": lambda ir: prefixed("    ", ir),
    "quoted": lambda ir: prefixed("> ", f"```\n{ir}```"),
    "in a list": lambda ir: "1. Save\n" + prefixed("      ", f"```mlir\n{ir}```"),
    "details": lambda ir: f"<details><summary>IR</summary>\n```\n{ir}```\n</details>",
    "pre": lambda ir: f"<pre>{ir.replace('<', '&lt;').replace('>', '&gt;')}</pre>",
    "bare": lambda ir: ir,
    "heredoc": lambda ir: f"```\ncat > m.mlir <<EOF\n{ir}EOF\nls\n```",
    "python string": lambda ir: f'```\nIR = """{ir.strip()}"""\nprint(IR)\n```',
    "non-breaking spaces": lambda ir: f"```\n{ir.replace(' ', chr(0xA0))}```",
}
SENTENCES = st.lists(
    st.sampled_from(["Hello.", "It is odd.", "### What happened?", "1. Go to '...'", "<!-- hint -->"]), max_size=3
)


@given(st.sampled_from(sorted(WRAPPINGS)), SENTENCES, SENTENCES, st.sampled_from(["\n", "\r\n"]))
def test_ir_is_found_however_it_is_wrapped(wrapping, before, after, newline):
    body = "\n\n".join([*before, WRAPPINGS[wrapping](GOOD_IR), *after]).replace("\n", newline)
    assert [snippet.text.split() for snippet in read(body).snippets] == [GOOD_IR.split()]


PIECES = st.sampled_from(
    [*GOOD_IR.splitlines(), ERROR, "```", "`", "> ", "<pre>", "\\", "iree-compile ", "--a=b(", "$X", "X=(", "'", '"', "\n", "\n\n",
     "https://[", "https://gist.github.com/", "compile_str(", "3.1.0", "for x in ", "// RUN: ", "{-#", "Stack dump", "#1 0x1 "]
)  # fmt: skip


@given(st.lists(PIECES | st.text(max_size=4), max_size=40).map("".join))
def test_any_text_can_be_read(text):
    report = read(text, text[:80])
    assert report.topic in Topic
    assert all(flag.startswith("--") for command in report.commands for flag in command.flags)
    assert all(link.url.startswith("http") for link in report.links)
    assert all(snippet.text.strip() for snippet in report.snippets)
    assert len(report.versions.reported) < 30


def test_lines_that_a_terminal_broke_are_joined():
    line = "  %0 = arith.addf %x, %x {" + ", ".join(f"attribute_{n} = {n}" for n in range(14)) + "} : tensor<4xf32>"
    ir = GOOD_IR.replace(
        "  %0 = arith.addf %x, %x : tensor<4xf32>", "\n".join(line[n : n + 80] for n in range(0, len(line), 80))
    )
    assert line in read(f"```\n{ir}```").snippets[0].text


def test_what_the_compiler_quotes_or_dumps_is_told_from_an_input():
    log = f"{ERROR}\nfunc.func @f() {{\n^\n// -----// IR Dump After CSE (cse) //----- //\n{GOOD_IR}"
    assert [snippet.is_dump for snippet in read(f"```\n{log}```").snippets] == [True]


def test_cut_ir_is_noticed():
    assert read(GOOD_IR.replace("  return", "  ...\n  return")).snippets[0].is_cut


@pytest.mark.parametrize(
    ("words", "claim"),
    [
        ("This compiles without errors:", Claim.WORKS),
        ("It works on the CPU, but on CUDA this crashes:", Claim.FAILS),
        ("This one does not work:", Claim.FAILS),
        ("The first version was fine.", Claim.NOTHING),
    ],
)
def test_what_is_said_of_an_input(words, claim):
    assert read(f"{words}\n```\n{GOOD_IR}```").snippets[0].claim is claim


def test_the_bots_own_words_are_never_read():
    ours = f"{BOT_MARKER} -->\n```\n{ERROR}\n```\n<sub>`/retest nightly`</sub>"
    report = read("", comments=[Comment("someone", ours), Comment("reporter", prefixed("> ", ours) + "\n\nThanks")])
    assert report.pasted == []


@pytest.mark.parametrize(
    ("body", "reported", "good"),
    [
        ("IREE compiler version 3.1.0rc20250107 @ d2242207764230ad398585a5771f9d54ce91b4c8", "3.1.0rc20250107", ""),
        ("```\njax 3.2.0\niree-base-compiler 3.4.0\niree-turbine 3.5.0\n```", "3.4.0", ""),
        ("Python 3.12.0, torch 2.9.0 and CUDA 3.1.0", "", ""),
        ("3.8.0 works, but 3.9.0 crashes.", "3.9.0", "3.8.0"),
        ("It compiled with candidate-20240226.813. Since 20240410.859 it fails.", "20240410.859", "20240226.813"),
        ("### Version information\n\n3.12", "3.12", ""),
        ("It takes 3.5 s and 3.1.0 GB.", "", ""),
        ("IREE 3.4.0\n```\n// iree-triage-version: 3.2.0\n```", "3.2.0", ""),
    ],
)
def test_versions(body, reported, good):
    versions = read(body).versions
    assert (versions.reported, versions.good) == (reported, good)


def test_a_commit_is_irees_and_not_llvms():
    assert read("### Version information\nllvm: 0123abc4567\niree: d2242207764").versions.commit == "d2242207764"


@pytest.mark.parametrize(
    ("title", "body", "topic"),
    [
        ("Odd", f"```\n{ERROR}\n```", Topic.COMPILE_FAILURE),
        ("iree-compile hangs on a reduction", "", Topic.COMPILER_HANG),
        ("iree-compile hangs on my inference graph", "", Topic.COMPILER_HANG),
        ("Compile takes hours", "I pressed Ctrl-C.", Topic.COMPILER_HANG),
        ("iree-run-module hangs", "It compiles, and then never returns.", Topic.RUNTIME),
        ("Crash", "```\n$ iree-run-module --module=m.vmfb\nSegmentation fault\n```", Topic.RUNTIME),
        ("Crash", "```\n$ iree-compile m.mlir\nSegmentation fault\n```", Topic.COMPILE_FAILURE),
        ("Fails to compile", "```\nstatus.c:1:2: error: unknown type\nninja: build stopped\n```", Topic.BUILD),
        ("Odd", f"It fails to compile.\n```\n$ iree-compile m.mlir\n{STATUS}\n```", Topic.COMPILE_FAILURE),
        ("Odd", f"It compiles.\n```\n$ iree-compile m.mlir\n$ ./app\n{STATUS}\n```", Topic.RUNTIME),
        ("Wrong results for softmax", "It fails the check.", Topic.NUMERICS),
        ("Compilation is slow", "It takes 20 min.", Topic.SPEED),
        ("[Tracking] gaps", f"```\n{ERROR}\n```", Topic.TRACKING),
        ("Add a flag for this", "", Topic.REQUEST),
        ("Coredump with a reshape", "```\n$ iree-compile m.mlir -o m.vmfb\n```", Topic.COMPILE_FAILURE),
        ("Compile time error on a reshape", "", Topic.COMPILE_FAILURE),
        ("Compile time doubles with a reshape", "", Topic.SPEED),
        ("Missing legalization for a reshape", "", Topic.COMPILE_FAILURE),
    ],
)
def test_topics(title, body, topic):
    assert read(body, title).topic is topic


def test_html_comments_hide_prose_and_fences_but_nothing_inside_a_fence():
    ir = GOOD_IR.replace("%x, %x", '%x, %x {note = "<!-- kept -->"}')
    report = read(f"<!-- An example:\n```\n{GOOD_IR}```\n-->\nIREE <!-- 3.1.0 -->\n```\n{ir}```")
    assert ([snippet.text for snippet in report.snippets], report.versions.reported) == ([ir], "")


def test_each_crash_of_a_log_is_a_reported_failure():
    trace = "Please report issues to us\n #4 0x00007f3e4a80500f mlir::iree_compiler::{}(long) A.cpp:0:0\n"
    log = f"```\n{trace.format('tile')}\nNext test\n{trace.format('fuse')}```"
    failures = read_report(Issue("Two crashes", log, "reporter")).failures
    assert [failure.summary for failure in failures] == ["crash in tile", "crash in fuse"]


@pytest.mark.parametrize("count", [3, 199, 200, 5000])
def test_a_long_block_comes_out_as_a_short_one_does(count):
    block = "".join(f"  line {number}\n" for number in range(count))
    passages = read_passages(f"{block}```\n{block}> kept\n{block}```\n> ```\n> quoted\n{block}", "the issue", True)
    assert [(passage.is_code, passage.text.strip()) for passage in passages] == [
        (False, block.strip()),
        (True, f"{block}> kept\n{block}".strip()),
        (True, "quoted"),
        (False, block.strip()),
    ]


def test_a_long_block_of_flags_is_cut_between_two_of_them():
    flags = [f"--iree-opt-thing{number}=value" for number in range(300)]
    [variation] = read("```cmake\n" + "".join(f'"{flag}"\n' for flag in flags) + "```").variations
    assert 1100 < len(variation.name) <= 1200 and list(variation.flags) == flags[: len(variation.flags)]
