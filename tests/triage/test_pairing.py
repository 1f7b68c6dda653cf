from hypothesis import example, given, settings
from hypothesis import strategies as st

from bot.report.issue import Comment, Issue
from bot.report.report import read_report
from bot.triage.materials.collecting import collect_materials
from bot.triage.materials.no_file import NoFile, Why
from bot.triage.planning.rebuilding import rebuild
from bot.triage.planning.reproducers import MAX_REPRODUCERS, pair_up
from tests.support.cases import all_cases
from tests.support.compiling import GOOD_IR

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
