"""What fuzzing found, and the limits that keep reading quick. benchmarks/ has the fuzzer and the timings."""

import io
import random
import zipfile

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from bot.builds.flags import screen
from bot.github.thread import Thread, reply_marker
from bot.model.files import File
from bot.report import shell_words as shell
from bot.report.issue import Issue
from bot.report.passages import MAX_PARSED_LINES
from bot.report.shell_expansion import MAX_LINE
from bot.report.shell_state import MAX_STATEMENTS
from bot.triage.materials.archives import Unpacker
from tests.support.fuzzing import PARSERS, mutant, read_whole
from tests.support.reports import FAILING, SOLVE_ERROR, SOLVE_IR


@pytest.mark.parametrize("name", PARSERS)
def test_no_parser_crashes_on_mutated_input(name):
    crashes = {}
    for seed in range(40):
        try:
            PARSERS[name].read(mutant(PARSERS[name], random.Random(seed)))
        except Exception as error:
            crashes[seed] = error
    assert crashes == {}


@pytest.mark.parametrize("form", ["&lt; {}", "<pre>&lt; {}</pre>"])
def test_an_entity_with_thousands_of_digits_stays_as_written(form):
    entity = f"&#{'9' * 5000};"
    [passage] = read_whole(Issue("A title", form.format(entity))).passages
    assert passage.text.strip() == f"< {entity}"


def test_a_reply_marker_with_thousands_of_digits_stops_nothing():
    comment = {"id": 1, "body": reply_marker("key", "stop", 1).replace("1", "1" * 5000), "user": {"login": "bot"}}
    assert Thread({}, [comment], "bot").stopped_by is None


def test_a_zip_member_without_a_name_is_unpacked():
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive, archive.open(zipfile.ZipInfo(""), "w") as member:
        member.write(b"module {}")
    assert Unpacker(1).unpack(File("a.zip", packed.getvalue())) == [File("", b"module {}")]


def test_a_line_too_intricate_for_the_grammar_still_gives_its_words():
    pipeline = "--pipeline=" + "a(b)," * 1000
    assert shell.read_command(f"tool '{pipeline}' $A | head", {"A": ["1"]}).words == ["tool", pipeline, "$A"]
    assert shell.read_assignments(f"A='{pipeline}'", {}) == {}
    assert shell.read_assignments("A=" + "word " * 5000, {}) == {}


@given(st.text(st.characters(min_codepoint=0x80) | st.just("\x1a"), min_size=1))
@example("\U0010ffff")  # ended the process with a segmentation fault
def test_any_character_passes_through_the_shells_grammar(text):
    command = shell.read_command(f"tool {{{text}}} '{text}' $A", {"A": ["1"]})
    assert command.words == ["tool", f"{{{text}}}", text, "1"]


def test_a_variable_holds_no_more_than_a_line():
    half = "a" * (MAX_LINE // 2)
    assert shell.read_assignments("B=($A $A $A $A)", {"A": [half]}) == {"B": [half, half]}


def test_only_the_paths_in_a_value_are_redirected():
    screened = screen(["--iree-codegen-transform-dialect-library=a b=x/spec.mlir@main,c"], {"spec.mlir"})
    assert screened.flags == ("--iree-codegen-transform-dialect-library=a b=spec.mlir@main,c",)
    assert screened.files == {"spec.mlir"}


def test_names_in_a_script_are_looked_up_only_so_often():
    names = "F, " * 50
    script = f"F = '--flag'\nLATE = '--late'\ncompile_str(ir, extra_args=[[{names}], [{names}], LATE, '--plain'])"
    [command] = read_whole(Issue("A title", f"```\n{script}\n```")).commands
    assert set(command.flags) == {"--flag", "--plain"}


@pytest.mark.parametrize("filler", ["```\nx\n```\ntext\n", "` `` ``` ", "# A heading\n", "`iree-opt x` "])
def test_a_report_after_more_markup_than_is_parsed_is_still_read(filler):
    report = read_whole(Issue(FAILING[0], filler * 3000 + "\n\n" + FAILING[1]))
    assert len(report.passages) < MAX_PARSED_LINES
    assert [snippet.text for snippet in report.snippets] == [SOLVE_IR]
    assert report.failure.error == SOLVE_ERROR


def test_a_block_across_the_limit_on_parsed_lines_stays_whole():
    report = read_whole(Issue(FAILING[0], "> a quotation\n" * (MAX_PARSED_LINES - 4) + FAILING[1]))
    assert [snippet.text for snippet in report.snippets] == [SOLVE_IR]


@pytest.mark.parametrize("line", ["A=1\n", "for a in b; do :; done\n", "iree-compile\n"])
def test_a_script_past_its_limit_keeps_its_plain_commands_and_is_said_to_be_cut(line):
    def read(lines):
        return read_whole(Issue(FAILING[0], f"```\n{line * lines}```\n{FAILING[1]}"))

    assert read(MAX_STATEMENTS - 1).cut_off == []
    report = read(MAX_STATEMENTS + 1)
    assert report.flags == ("--iree-hal-target-backends=llvm-cpu",)
    assert list(map(str, report.cut_off)) == [
        "Part of the issue was not read: the limit is 3,000 lines of shell script."
    ]


def test_few_but_long_clauses_reach_the_limit_on_prose():
    report = read_whole(Issue("A title", ("word " * 110 + "\n\n# Next\n") * 600))
    assert "300,000 characters of prose" in str(report.cut_off[0])
