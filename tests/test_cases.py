import pytest

from bot.comment.render import as_json
from tests.support.cases import all_cases
from tests.support.pages import Pages, assert_they_agree


@pytest.mark.parametrize("case", all_cases(), ids=lambda case: case.folder.name)
def test_the_case_gets_its_measured_answer(case, settings, engine):
    with case.workbench(settings.model_copy(update={"triage_hang_seconds": 6}), engine) as bench:
        answer = as_json(triage := case.triage(bench))

    wrong = {key: answer[key] for key, is_right in case.checks(answer) if not is_right}
    assert set(wrong) == set(case.expected.get("known_misses", ())), f"{wrong}\n{answer['comment']}"
    assert_they_agree(Pages(settings, engine).store(triage), answer)
