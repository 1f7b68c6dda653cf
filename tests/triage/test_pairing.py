import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.model.build import Release
from bot.report.issue import Comment, Issue
from bot.report.report import read_report
from bot.triage.materials.collecting import collect_materials
from bot.triage.materials.no_file import NoFile, Why
from bot.triage.planning.rebuilding import rebuild
from bot.triage.planning.reproducers import MAX_REPRODUCERS, pair_up
from bot.triage.runner import Runner
from tests.support.cases import all_cases
from tests.support.compiling import CPU, GOOD_IR, NEWEST

PARAGRAPHS = sorted({paragraph[:1500] for case in all_cases() for paragraph in case.issue.body.split("\n\n")})
POSTS = st.lists(st.tuples(st.sampled_from(PARAGRAPHS), st.none() | st.integers(0, 300)), max_size=8).map(
    lambda parts: "\n\n".join(paragraph[:cut] for paragraph, cut in parts)
)


class DeadLinks:
    def files(self, link):
        raise NoFile(Why.DEAD)

    def named(self, named, report):
        return None


@settings(max_examples=200)
@example(f"```\n{GOOD_IR}\niree-compile m.mlir --iree-opt-level=O1\n```\nOr --iree-opt-level=O3", "", "reporter")
@given(POSTS, POSTS, st.sampled_from(["reporter", "maintainer"]))
def test_any_mix_of_the_cases_gives_a_few_reproducers_that_are_safe_to_run(body, comment, author):
    materials = collect_materials(
        read_report(Issue("It fails", body, "reporter", (Comment(author, comment),))), DeadLinks(), 1
    )
    paired = pair_up(materials)
    assert len(paired) <= MAX_REPRODUCERS + 1
    doubted = [reproducer.provenance.doubt is not None for reproducer in paired if reproducer.provenance.is_trusted]
    assert doubted == sorted(doubted)
    for reproducer in (*paired, *rebuild(materials)):
        assert reproducer.tool in ("iree-compile", "iree-opt")
        assert all(flag.startswith("--") and "=/" not in flag for flag in reproducer.flags)
        assert all(str(note) for note in (*reproducer.source, *reproducer.changes))


def paired_with(commands, prose=""):
    body = f"`m.mlir`:\n```mlir\n{GOOD_IR}```\nThis fails:\n```\n{commands}\n```\n{prose}"
    return pair_up(collect_materials(read_report(Issue("It fails", body, "reporter")), DeadLinks(), 1))


def test_a_workaround_is_not_added_to_a_command_that_has_no_flags():
    first, *_ = paired_with("iree-compile m.mlir", "With `--iree-opt-const-eval=false` it works.")
    assert "--iree-opt-const-eval=false" not in first.flags


def test_a_target_from_a_sentence_is_said_to_be_added():
    first, *_ = paired_with("iree-compile m.mlir", "My flags are `--iree-hal-target-backends=vmvx`.")
    assert "Added --iree-hal-target-backends=vmvx, from elsewhere in the issue." in map(str, first.changes)


def test_an_iree_opt_step_comes_before_every_command_that_reads_its_output():
    paired = paired_with(
        "iree-opt m.mlir --cse -o step.mlir\n"
        "iree-compile step.mlir --iree-hal-target-backends=vmvx\n"
        "iree-compile step.mlir --iree-hal-target-backends=cuda"
    )
    assert [reproducer.prelude for reproducer in paired] == [(("--cse",),)] * 2


def test_what_cannot_be_read_of_an_iree_opt_step_is_missing_from_the_whole():
    (only,) = paired_with(f"iree-opt m.mlir --cse $(./passes.sh) -o step.mlir\niree-compile step.mlir {' '.join(CPU)}")
    assert only.refused == ("$(./passes.sh)",)


@pytest.mark.parametrize(
    ("words", "is_said"),
    [
        ("m.mlir $FLAGS", True),
        ("m.mlir <flags>", True),
        ("$MODEL", False),
        ("m.mlir -o $OUT", False),
        ("m.mlir -o $(mktemp)", False),
    ],
)
def test_flags_that_the_issue_does_not_give_are_said_to_be_left_out(words, is_said):
    (only,) = paired_with(f"iree-compile {words} {' '.join(CPU)}")
    assert any(str(change).startswith("Left out") for change in only.changes) == is_said


def test_a_device_that_is_named_twice_stays_two_devices(bench):
    device, backend = "--iree-hal-target-device=local", "--iree-hal-local-target-device-backends=vmvx"
    paired = paired_with(f"iree-compile m.mlir {device} {device} {backend}\niree-compile m.mlir {device} {backend}")
    attempts = [Runner(bench).attempt(reproducer, Release(NEWEST)) for reproducer in paired]
    assert sorted(attempt.invocation.flags.count(device) for attempt in attempts) == [1, 2]
