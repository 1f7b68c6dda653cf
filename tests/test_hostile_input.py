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
from bot.report.shell_expansion import MAX_LINE
from bot.triage.archives import Unpacker
from tests.support.fuzzing import PARSERS, mutant, read_whole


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
