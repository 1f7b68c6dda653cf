from dataclasses import replace

import pytest

from bot.github.sweep import sweep, sweep_target
from tests.support.direct import Direct
from tests.support.nightly_page import nightly_page
from tests.support.reports import FIXED

# Real releases under nightly names. The second fixes the padding bug, and the third brings it back.
BROKEN, FIXING, REVERTED = ("3.1.0rc20241201", "3.0.0"), ("3.2.0rc20250110", "3.1.0"), ("3.2.0rc20250120", "3.0.0")


def swept(direct, **how):
    sweep(direct.bot, sweep_target(direct.bot), direct.run, **how)
    direct.settle()


@pytest.mark.slow
def test_a_held_sweep_is_noticed_everywhere_and_what_compiled_stays_green(github, engine, widget, pages):
    with nightly_page(dict([FIXING])) as nightlies:
        direct = Direct(github, engine, triage_nightly_index=nightlies.url)
        direct.bot = replace(direct.bot, settings=direct.bot.settings.model_copy(update={"triage_sweep_flips": 0}))
        widget.open(*FIXED)
        direct.settle()
        nightlies.add(*REVERTED)
        swept(direct)
        issue, queue = pages.show("/issues/acme/widget/1"), pages.show("/issues?status=reproducer-fixed")
        assert issue.json["issue"]["pending"] == {"compiler": REVERTED[0], "status": "reproduced", "sweep": "held"}
        assert "Do not act on this verdict yet" in issue.text and "Close the issue" not in issue.text
        assert "reproducer fixed held: reproduced" in queue.text and f"Held: the sweep on {REVERTED[0]}" in queue.text
        assert f"{REVERTED[0]}, compared with {FIXING[0]}" in pages.show("/nightly").text

        swept(direct, release=True)
    issue = pages.show("/issues/acme/widget/1")
    assert issue.strip == {"3.0.0": "fails", FIXING[0]: "compiles", REVERTED[0]: "fails"}
    assert (issue.json["issue"]["pending"], issue.json["held"]) == (None, None)
    assert f"regression after nightly {FIXING[0]}" in pages.show("/nightly").text


@pytest.mark.slow
def test_a_fix_is_credited_to_the_build_that_it_was_bisected_to(github, engine, widget, pages):
    with nightly_page(dict([BROKEN])) as nightlies:
        widget.open(*FIXED)
        Direct(github, engine, triage_nightly_index=nightlies.url).settle()
    swept(Direct(github, engine, triage_follow_ups=True))
    nightly = pages.show("/nightly")
    [change] = nightly.json["changes"]
    assert (change["effect"], change["fixed_in"], change["compared_with"]) == ("fixed", "3.1.0", BROKEN[0])
    assert "fixed in 3.1.0" in nightly.text
