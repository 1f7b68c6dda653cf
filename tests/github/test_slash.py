import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.github.commands import UsageError
from bot.github.commands.retest import parse_request
from bot.github.slash import MAX_COMMANDS, MAX_LINE, find_commands, split_command, unmarked, without_commands
from bot.model.triage import Request

PIECES = ["/retest", "/bisect", "/triage stop", "`", "```", "~~~", "> ", "- ", "<!--", "-->", "<pre>", " ", "\t", "a"]
markdown = st.lists(st.sampled_from([*PIECES, "\n", "\n\n", "\r", "\r\n", "\x0c", "\u2028", "\0"])).map("".join)


@pytest.mark.parametrize(
    ("body", "found"),
    [
        ("/retest", ["/retest"]),
        ("Thanks!\r\n/retest nightly  \r\n\r\n/bisect", ["/retest nightly", "/bisect"]),
        ("  /Retest stable", ["/Retest stable"]),
        ("/retest\n/retest", ["/retest"]),
        ("/retset", ["/retset"]),
        ("```\nlog\n```\n/reduce", ["/reduce"]),
        ("> quoted\n\n/reduce", ["/reduce"]),
        ("<details>\n\nlog\n\n</details>\n/reduce", ["/reduce"]),
        ("A stray ` here\n\n/reduce\n\nand ` there", ["/reduce"]),
    ],
)
def test_commands_are_found(body, found):
    assert find_commands(body) == found


@pytest.mark.parametrize(
    "body",
    [
        "Try /retest",
        "`/retest`",
        "```\n/retest\n```",
        "~~~\n\n/retest\n",
        "````\n```\n/retest\n```\n````",
        "    /retest",
        "> /retest",
        "> You wrote\n/retest",
        "- /retest",
        "Type `\n/retest\n` to try",
        "<!--\n\n/retest\n\n-->",
        "See <!--\n/retest\n-->",
        "<pre>\n/retest\n</pre>",
        "<blockquote>\n\n/retest\n\n</blockquote>",
        "/assign @someone",
        "/hold cancel",
        "/retest/bin/iree-compile",
        "/usr/bin/iree-compile model.mlir",
    ],
)
def test_code_quotes_paths_and_other_bots_commands_are_not(body):
    assert find_commands(body) == []


@pytest.mark.parametrize(
    "typed",
    [
        "iree-compile a.mlir --b=c",
        "`iree-compile a.mlir --b=c`",
        "``` iree-compile a.mlir --b=c ```",
        "iree-compile a.mlir \\\n  --b=c",
        "iree-compile a.mlir\n  --b=c",
        "`iree-compile a.mlir \\\n  --b=c`",
        "\niree-compile a.mlir --b=c",
        "\n\n`iree-compile a.mlir --b=c`",
        "\n```sh\niree-compile a.mlir \\\n\n  --b=c\n```",
        "\r\n\r\n~~~\r\niree-compile a.mlir --b=c\r\n~~~",
        "```\niree-compile a.mlir --b=c\n```",
    ],
)
def test_a_value_may_be_marked_up_and_run_over_lines(typed):
    body = f"Before.\n\n/triage command {typed}\nAfter."
    [line] = find_commands(body)
    value = unmarked(line.removeprefix("/triage command"))
    assert value.replace("\\", "").split() == ["iree-compile", "a.mlir", "--b=c"]
    assert without_commands(body).split() == ["Before.", "After."]


def test_a_command_takes_neither_the_next_one_nor_a_block_that_it_has_no_use_for():
    assert find_commands("/triage command\n/retest\n```\nlog\n```") == ["/triage command", "/retest"]


def test_commands_are_limited_in_number_and_length():
    assert len(find_commands("\n".join(f"/retest 3.{minor}.0" for minor in range(9)))) == MAX_COMMANDS + 1
    assert len(find_commands("/retest " + "x" * 5000)[0]) == MAX_LINE + 1


@given(markdown | st.text())
def test_whatever_is_found_is_a_line_of_the_comment_with_a_name(body):
    for line in find_commands(body):
        assert all(part.strip() in body for part in line.split("\n")) and "\r" not in line
        assert line.split("\n")[0] not in without_commands(body).split("\n") or body.count(line[:6]) > 1
        assert split_command(line)[0].isalpha()


@given(markdown)
def test_nothing_is_found_in_a_fence_or_a_quote(text):
    fence = "`" * (len(text) + 3)
    assert find_commands(f"{fence}\n{text}\n{fence}") == []
    assert find_commands("".join(f"> {line}" for line in text.splitlines(keepends=True))) == []


@pytest.mark.parametrize(
    ("arguments", "request_"),
    [
        ("", Request()),
        ("Stable", Request(compiler="stable")),
        ("v3.1.0", Request(compiler="3.1.0")),
        ("20240828.999", Request(compiler="20240828.999")),
        ("3.15.0rc20261224", Request(compiler="3.15.0rc20261224")),
        ("-- --iree-opt-level=O2", Request(flags=("--iree-opt-level=O2",))),
        ("reported -- --a='b c' $(d)", Request(compiler="reported", flags=("--a=b c", "$(d)"))),
    ],
)
def test_retest_arguments(arguments, request_):
    assert parse_request(arguments) == request_


@pytest.mark.parametrize("arguments", ["please", "nightly stable", "--iree-opt-level=O2", "--", "-- --a='b", "../3.1"])
def test_malformed_retest_arguments(arguments):
    with pytest.raises(UsageError):
        parse_request(arguments)


@given(st.text("nightly3.0 -'\"\\=v\t", max_size=30))
def test_any_arguments_give_a_request_or_the_help(arguments):
    try:
        assert parse_request(arguments).compiler.replace(".", "").isalnum()
    except UsageError:
        assert arguments
