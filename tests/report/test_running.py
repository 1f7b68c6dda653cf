import pytest

from bot.report.issue import Issue
from bot.report.prose import Claim
from bot.report.report import read_report

RUN = '```\niree-run-module --module=m.vmfb --input="2xf32=1 2"\n```\n'


def running(body, title="A report"):
    return read_report(Issue(title, body)).running


@pytest.mark.parametrize(
    "text",
    [
        '```\n$ ./tools/iree-run-module --module=m.vmfb \\\n  --function=f \\\n  --input="2xf32=1 2"\n```',
        "```\niree-run-module --module=m.vmfb\n  --function=f\n  --input=2xf32=1 2\n```",
        "```\niree-run-module --module_file=m.vmfb --entry_function=f --function_input='2xf32=1 2'\n```",
        '```\nRUN=build/iree-run-module\nX="2xf32=1 2"\n$RUN --module=m.vmfb --function=f --input="$X"\n```',
        '```python\nsubprocess.run(["iree-run-module", "--module=m.vmfb", "--function=f", "--input=2xf32=1 2"])\n```',
        'Then run `iree-run-module --module=m.vmfb --function=f --input="2xf32=1 2"`. It is wrong.',
        'I load m with `--module=m.vmfb`: `--function=f` and `--input="2xf32=1 2"`.',
    ],
)
def test_a_run_is_read_however_it_is_written(text):
    [command] = running(text).commands

    assert (command.function, command.values("input")) == ("f", ["2xf32=1 2"])


def test_iree_run_mlir_is_a_compile_and_a_run():
    report = read_report(Issue("", "```\niree-run-mlir a.mlir --device=cuda --input=f32=1 -- --iree-opt-level=O3\n```"))

    assert report.commands[0].flags == ("--iree-opt-level=O3", "--iree-hal-target-backends=cuda")
    assert report.running.commands[0].flags == ("--device=cuda", "--input=f32=1")


@pytest.mark.parametrize(
    ("sentence", "right", "wrong"),
    [
        ("The first row should be 10, 9 and the second 100, 90.", "10 9 100 90", ""),
        ("I get [1, 3] instead of [4, 3].", "4 3", "1 3"),
        ("It should return 2, 4 and 6, but returns 0, 0, 0.", "2 4 6", "0 0 0"),
        ("NumPy gives `array([ 1.5, -2. ])`, IREE gives `[1.5 nan]`.", "1.5 -2", "1.5 nan"),
        ("For x = 3 I expected IREE to print 9.", "9", ""),
        ("It prints 7, where 5 is expected.", "5", "7"),
        ("Expected:\n```\n[[1 2]\n [3 4]]\n```", "1 2 3 4", ""),
        ("The correct result is `2xi32=5 6`.", "5 6", ""),
        ("This should work on 3.9.0, see #123.", "", ""),
        ("The mask should be true, false.", "1 0", ""),
    ],
)
def test_values_in_a_sentence_are_told_apart(sentence, right, wrong):
    stated = running(sentence).stated

    for is_right, expected in ((True, right), (False, wrong)):
        said = (word for one in stated if one.is_right is is_right for tensor in one.values for word in tensor.words)
        assert " ".join(said) == expected


@pytest.mark.parametrize(
    ("lead", "claim"),
    [
        ("With vmvx the result is right:", Claim.WORKS),
        ("This does not match NumPy:", Claim.FAILS),
        ("It compiles fine:", Claim.NOTHING),
        ("The output differs from the reference:", Claim.FAILS),
    ],
)
def test_what_is_said_of_a_run(lead, claim):
    assert running(f"{lead}\n{RUN}").commands[0].claim is claim


def test_a_segfault_after_exec_is_the_modules():
    report = read_report(Issue("Segfault", "```\niree-compile a.mlir -o m.vmfb\nEXEC @f\nSegmentation fault\n```"))

    assert not report.failures
    assert [fault.summary for fault in report.running.faults] == ["Segmentation fault"]


def test_a_runtime_error_is_known_by_its_code_and_first_message():
    log = "```\nsrc/hal/drivers/hip/x.c:12: INTERNAL; launch failed; while invoking native function\n```"

    [fault] = running(RUN + log).faults
    assert (fault.error, fault.backend) == ("INTERNAL; launch failed", "hip")
