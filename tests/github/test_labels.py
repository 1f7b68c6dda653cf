import pytest

from tests.support.reports import FAILING, NO_INPUT


@pytest.fixture(params=["with events", "without events"], autouse=True)
def events(request, github):
    if request.param == "without events":
        github.fail("GET .*/events", 404, times=99)


def test_a_label_that_a_person_removed_is_not_put_back(direct, widget):
    issue = widget.open(*NO_INPUT)
    direct.settle()
    issue.unlabel("integrations/stablehlo")
    for body in (FAILING[1], NO_INPUT[1]):
        issue.edit(body)
        direct.settle()
    assert issue.labels == ["triage: needs-reproducer"]


def test_a_persons_labels_stay_even_where_the_bot_once_agreed(direct, widget):
    issue = widget.open(*NO_INPUT)
    for name in ("bug 🐞", "codegen/llvm", "integrations/stablehlo"):
        issue.label(name)
    direct.settle()
    issue.title = "Feature request: a dark theme"
    issue.edit("Never mind.")
    direct.settle()
    assert issue.labels == ["bug 🐞", "codegen/llvm", "integrations/stablehlo"]


def test_a_queue_that_a_person_chose_stays_the_only_one(direct, widget):
    issue = widget.open(*NO_INPUT)
    direct.settle()
    issue.label("triage: fixed")
    issue.edit(FAILING[1])
    direct.settle()
    assert issue.queue == ["fixed"]


def test_the_bot_puts_back_what_it_took_off_itself(direct, widget):
    issue = widget.open(*NO_INPUT)
    for body in (NO_INPUT[1], FAILING[1], NO_INPUT[1]):
        issue.edit(body)
        direct.settle()
    assert issue.queue == ["needs-reproducer"]


def test_a_label_is_added_even_if_its_colour_cannot_be_set(direct, github, widget):
    github.fail("POST /repos/acme/widget/labels", 403, times=99)
    issue = widget.open(*NO_INPUT)
    direct.settle()
    assert issue.queue == ["needs-reproducer"]
