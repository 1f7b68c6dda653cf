from dataclasses import replace

import pytest

from bot.diagnosis import fingerprint
from bot.errors import TriageError
from bot.model.status import Status
from bot.report.issue import Issue
from bot.report.report import read_report
from bot.repository_config import RepositoryConfig, parse_config
from bot.store.issue_index import History
from bot.triage.related import Results, find_related, index_issue
from tests.support.compiling import triaged
from tests.support.reports import FIXED

DEFAULTS = RepositoryConfig()
WRAPPER = "failed to run translation of source executable to target executable for backend"


def issue(number, error, element="f16", backend="cuda", repository="o/r", title="", state="open"):
    log = f"m.mlir:1:1: error: {error}\n  %0 = op{number}.op %x : tensor<4x{element}>\n  ^"
    body = f"```\niree-compile m.mlir --iree-hal-target-backends={backend}\n{log}\n```"
    return Issue(title, body, repository=repository, number=number, state=state)


def legalize(operation):
    return f"failed to legalize operation '{operation}'"


def related(engine, new, *history, config=DEFAULTS, private=False):
    for old in history:
        index_issue(engine, old, private)
    report = read_report(new)
    return [(one.number, one.relation) for one in find_related(engine, report, report.failure, config)]


def test_a_duplicate_shares_operation_type_and_back_end(engine):
    error = legalize("math.cbrt")
    history = (
        issue(1, error),
        issue(2, error, element="i8"),
        issue(3, error, backend="vmvx"),
        issue(4, legalize("math.erf")),
    )
    found = related(engine, issue(9, error), issue(9, error), *history)
    assert found[0] == (1, "duplicate")
    assert sorted(found[1:]) == [(2, "related"), (3, "related")]


@pytest.mark.parametrize(
    "error",
    [
        "'func.func' op failed to distribute",
        "operand #0 does not dominate this use",
        legalize("arith.constant"),
        legalize("torch.operator"),
    ],
)
def test_a_common_error_is_never_a_duplicate(error, engine):
    assert related(engine, issue(9, error), issue(1, error)) == [(1, "related")]


@pytest.mark.parametrize(
    ("status", "passes", "relation"),
    [
        (Status.REPRODUCER_FIXED, {"3.0.0": False, "3.14.0": True}, "duplicate"),
        (Status.NEEDS_REPRODUCER, {}, "duplicate"),
        (Status.REPRODUCED, {"3.0.0": False, "3.14.0": False}, "related"),
        (Status.REPRODUCED, {"3.15.0": False}, "related"),
        (Status.REPRODUCER_FIXED, {"3.0.0": True, "3.14.0": True}, "related"),
    ],
)
def test_a_duplicate_needs_results_that_agree(direct, widget, bench, status, passes, relation):
    widget.open(*FIXED)
    direct.settle()
    triage = triaged(bench, Issue(*FIXED, repository=widget.name, number=2))
    [found] = find_related(direct.engine, read_report(triage.issue), triage.failure, DEFAULTS, Results(status, passes))
    assert found.relation == relation


def test_where_no_verdict_is_stored_the_other_issues_label_gives_its_result(engine):
    error = legalize("math.cbrt")
    index_issue(engine, replace(issue(1, error), labels=("triage: reproducer-fixed",)))
    report = read_report(issue(2, error))
    [found] = find_related(engine, report, report.failure, DEFAULTS, Results(Status.REPRODUCED))
    assert found.relation == "related"


@pytest.mark.parametrize(
    ("title", "is_related"),
    [
        ("Padding is negative for a long convolution on CPU", False),
        ("A negative stride on llvm-cpu, with padding", False),
        ("A quantized convolution fails to link", True),
    ],
)
def test_words_of_a_title_relate_issues_only_as_a_phrase(engine, title, is_related):
    old = issue(1, "no such symbol", title="On llvm-cpu, negative padding breaks quantized convolution")
    assert bool(related(engine, issue(2, legalize("math.erf"), title=title), old)) == is_related


def test_a_wrapper_relates_nothing(engine):
    assert related(engine, issue(9, WRAPPER), issue(1, WRAPPER)) == []


def test_other_repositories_count_only_as_public_upstreams(engine):
    error, config = legalize("math.cbrt"), parse_config('upstreams = ["Up/Public", "up/private"]')
    related(engine, issue(9, error), issue(2, error, repository="up/private"), private=True)
    others = issue(1, error, repository="up/public"), issue(3, error, repository="some/other")
    assert related(engine, issue(9, error), *others) == []
    assert related(engine, issue(9, error), config=config) == [(1, "duplicate")]


def test_an_edit_or_a_deletion_changes_what_is_found(engine):
    error = legalize("math.cbrt")
    assert related(engine, issue(9, error), issue(1, error), issue(1, legalize("math.erf")), issue(2, error)) == [
        (2, "duplicate")
    ]
    History(engine).forget("o/r", 2)
    assert related(engine, issue(9, error)) == []


def test_stored_fingerprints_are_made_again_from_the_raw_error(engine, monkeypatch):
    error = legalize("math.cbrt")
    index_issue(engine, issue(1, error))
    monkeypatch.setattr(fingerprint, "VERSION", fingerprint.VERSION + 1)
    assert related(engine, issue(9, error)) == [(1, "duplicate")]


def test_a_repository_renames_labels_and_adds_signatures():
    config = parse_config(
        '[labels]\nfixed = "done"\nvm = ""\n[[signature]]\nid = "own"\ntitle = "Own"\npatterns = ["some * text"]'
    )
    assert (config.queue_label(Status.FIXED), config.component_label("vm")) == ("done", None)
    assert config.signatures[0].id == "own"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[labels", "not valid TOML"),
        ('[labels]\nfixd = "x"', "labels.fixd"),
        ('[[signature]]\nid = "a"\ntitle = "A"', "signature.0.patterns"),
        ('[[signature]]\nid = "a"\ntitle = "A"\npatterns = ["abcd"]\ncomponent = "gpu"', "gpu is not one of"),
        ("lables = {}", "lables"),
        ("#" * 70_000, "larger than 64 KB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_config_names_its_fault(text, cause):
    with pytest.raises(TriageError, match=cause):
        parse_config(text)
