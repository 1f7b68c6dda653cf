"""A stranger can push nothing of the reporter's past a limit, and what a limit cuts off blocks a proof."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.report.issue import Comment, Issue
from bot.report.passages import MAX_OF_A_KIND
from bot.report.report import MAX_TEXT, read_report
from bot.settings import Settings
from bot.triage.materials.collecting import collect_materials
from bot.triage.materials.fetching import Folder
from bot.triage.materials.tuning_specs import with_specs_as_files
from bot.triage.planning.reproducers import pair_up
from bot.triage.workbench import Workbench
from tests.support.compiling import GOOD_IR, triaged
from tests.support.reports import FIXED, PADDING_IR, SOLVE_ERROR, SOLVE_IR, fenced

LATER_INPUT = Comment("reporter", f"This one does not compile:\n\n{fenced(SOLVE_IR)}")


def many(piece, count=MAX_OF_A_KIND):
    return "\n\n".join(piece.replace("NUMBER", str(number)) for number in range(count))


SOUND_IR = fenced(GOOD_IR.replace("@double", "@doubleNUMBER"))
LINK = "[logNUMBER.txt](https://example.org/logNUMBER.txt)"
COMMAND = "```\niree-compile model.mlir --compile-to=input --mlir-elide-elementsattrs-if-larger=NUMBER\n```"
ERROR = "```\nmodel.mlir:1:1: error: 'a.opNUMBER' op is wrong\n```"
FLOODS = {
    "inputs": many(SOUND_IR),
    "links": many(LINK),
    "commands": many(COMMAND),
    "errors": many(ERROR),
    "variables": "```\n" + many("VNUMBER=1", 300) + "\n```",
    "the reporter's later input": f"This works:\n{fenced(SOLVE_IR)}",
    "an earlier step": "```\niree-opt a.mlir --canonicalize -o model.mlir\n```",
    "the same name": f"model.mlir:\n{fenced(GOOD_IR)}",
}


@pytest.mark.parametrize("flood", [*FLOODS, "text"])
def test_a_strangers_early_comment_does_not_hide_the_reporters_failing_input(bench, flood):
    early = Comment("stranger", FLOODS.get(flood) or "x" * (MAX_TEXT - len(FIXED[1]) - 10))
    triage = triaged(bench, Issue(*FIXED, "reporter", (early, LATER_INPUT)))
    assert triage.is_failing and "triangular_solve" in triage.error


@settings(max_examples=30)
@given(st.lists(st.sampled_from(sorted(FLOODS)), max_size=3), st.integers(0, 3))
def test_the_reporters_reproducers_are_the_same_whatever_strangers_write(tmp_path_factory, floods, place):
    def own(comments):
        report = read_report(Issue(*FIXED, "reporter", tuple(comments)))
        found = pair_up(collect_materials(report, Folder(tmp_path_factory.getbasetemp(), Settings()), 1))
        return {
            (it.input.digest, it.flags, it.prelude)
            for it in found
            if it.provenance.is_trusted and it.role.is_the_reporters
        }

    strangers = [Comment("stranger", FLOODS[flood]) for flood in floods]
    assert own([*strangers[:place], LATER_INPUT, *strangers[place:]]) == own([LATER_INPUT])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "named"),
    [
        (many(SOUND_IR), "Part of comment 1 was not read: the limit is 40 pieces of IR."),
        (many(SOUND_IR, 17), "was not run: the limit is 16 inputs and commands for one issue."),
        (many(LINK, 13), "the limit of 12 links."),
        (many(LINK, 41), "Part of comment 1 was not read: the limit is 40 links."),
        (many(COMMAND), "Part of comment 1 was not read: the limit is 40 commands."),
        (many(ERROR), "Part of comment 1 was not read: the limit is 40 errors."),
        (
            many("Hello.", 3000),
            "Part of comment 1 was not read: the limit is 3,000 clauses or 300,000 characters of prose.",
        ),
    ],
    ids=["pieces of IR", "runs", "fetched links", "links", "commands", "errors", "prose"],
)
@pytest.mark.parametrize("by", ["reporter", "maintainer"])
def test_what_a_limit_cuts_off_blocks_a_proof_and_is_named(bench, text, named, by):
    triage = triaged(bench, Issue(*FIXED, "reporter", (Comment(by, text, from_member=by == "maintainer"),)))
    assert not triage.is_proven and any(named in str(loose_end) for loose_end in triage.loose_ends)


SPEC = "module attributes {transform.with_named_sequence} { transform.named_sequence @main() { transform.yield } }"
NAMES_TWO_FILES = f"""{fenced(GOOD_IR)}
```
iree-compile m.mlir --iree-hal-target-backends=llvm-cpu --iree-codegen-tuning-spec-path=spec.mlir -o m.vmfb
iree-run-module --module=m.vmfb --function=double --input=4xf32=1 --expected_output=@y.bin
```"""


class OnlyLinks(Folder):
    """Answers links from a folder, and no file that is only named."""

    def named(self, *_):
        return None


@pytest.mark.parametrize("name", ["spec.mlir", "y.bin"])
@pytest.mark.parametrize("by", ["stranger", "reporter"])
def test_only_the_reporter_supplies_a_file_that_their_command_names(tmp_path, name, by):
    (tmp_path / name).write_text(SPEC if name == "spec.mlir" else "\1" * 16)

    def own(*comments):
        report = read_report(Issue("Wrong results", NAMES_TWO_FILES, "reporter", comments))
        materials = with_specs_as_files(collect_materials(report, OnlyLinks(tmp_path, Settings()), 1))
        return [(it.flags, it.extras, it.call) for it in pair_up(materials) if it.provenance.is_trusted]

    attached = Comment(by, f"[{name}](https://github.com/user-attachments/files/1/{name})")
    assert (own(attached) == own()) is (by == "stranger")


def test_a_strangers_file_does_not_displace_the_spec_that_the_reporter_pasted(tmp_path):
    (tmp_path / "spec.mlir").write_text(SPEC.replace("@main", "@other"))
    attached = Comment("stranger", "https://github.com/user-attachments/files/1/spec.mlir")
    report = read_report(Issue("It crashes", f"{NAMES_TWO_FILES}\n\n{fenced(SPEC)}", "reporter", (attached,)))

    own, *_ = pair_up(with_specs_as_files(collect_materials(report, OnlyLinks(tmp_path, Settings()), 1)))

    assert [file.content.decode().strip() for file in own.extras] == [SPEC]


def test_repeats_are_not_cut_off(bench):
    again = Comment("reporter", many(fenced(PADDING_IR), 50))
    assert triaged(bench, Issue(*FIXED, "reporter", (again,))).status == "reproducer-fixed"


@pytest.mark.parametrize(
    ("middle", "is_proven"), [("nothing of note", True), (f"b.mlir:1:1: error: {SOLVE_ERROR}", False)]
)
def test_an_error_in_the_unread_middle_of_a_log_blocks_a_proof(engine, tmp_path, middle, is_proven):
    padding = ("step done " * 100 + "\n") * 1100
    (tmp_path / "log.txt").write_text(f"{padding}{middle}\n{padding}")
    issue = Issue(FIXED[0], f"{FIXED[1]}\n[log.txt](https://example.org/log.txt)", "reporter")
    with Workbench(Settings(), engine, links=Folder(tmp_path, Settings())) as bench:
        assert triaged(bench, issue).is_proven is is_proven


def test_every_round_of_a_loop_is_a_command():
    script = "for a in 1 2 3 4 5; do\nfor b in x y; do\niree-compile m.mlir --iree-a=$a --iree-b=$b\ndone\ndone"
    flags = [command.flags for command in read_report(Issue("", f"```\n{script}\n```")).commands]
    assert len(set(flags)) == 10 and ("--iree-a=5", "--iree-b=y") in flags
