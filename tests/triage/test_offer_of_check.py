"""A request for an input offers `iree-triage check`, where the repository says how to install it."""

import pytest

from bot.comment.render import render_comment
from bot.errors import TriageError
from bot.model.triage import Request
from bot.report.issue import Issue
from bot.repository_config import parse_config
from bot.triage.pipeline import triage_issue
from tests.support.compiling import NEWEST

NO_INPUT = Issue("iree-compile crashes", "iree-compile segfaults on my private model.")


def comment_with(config, bench):
    bench.config = parse_config(config)
    return render_comment(triage_issue(NO_INPUT, bench, Request(NEWEST)))


@pytest.mark.parametrize(
    ("install", "shown"),
    [
        ("https://acme.example/install", "To install it, see https://acme.example/install"),
        ("pipx install @acme/triage", "To install it: `pipx install @acme/triage`"),
    ],
)
def test_the_offer_says_how_to_install(install, shown, bench):
    comment = comment_with(f'[links]\ninstall = "{install}"', bench)
    assert "`iree-triage check model.mlir -- FLAGS`" in comment
    assert shown in comment


def test_without_the_link_nothing_is_offered(bench):
    comment = comment_with('[links]\nmanual = "https://acme.example"', bench)
    assert "A reproducer is needed" in comment
    assert "iree-triage check" not in comment


@pytest.mark.parametrize(
    "entry", ['manual = "javascript:alert(1)"', 'feedback = "https://a.example/x) @all"', 'docs = ""']
)
def test_a_bad_link_is_named(entry):
    with pytest.raises(TriageError, match=f"links.{entry.split()[0]}: "):
        parse_config(f"[links]\n{entry}")
