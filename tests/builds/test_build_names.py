import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.builds.build_names import BuildKind, in_words, parse_build
from bot.errors import TriageError


@pytest.mark.parametrize(
    ("typed", "kind", "spec"),
    [
        ("Nightly", "alias", "nightly"),
        ("v3.9", "release", "3.9.0"),
        ("20241104.1068", "release", "20241104.1068"),
        ("1A2B3C4", "commit", "1a2b3c4"),
        ("1234567", "commit", "1234567"),
        ("https://github.com/iree-org/iree/commit/1a2b3c4d#diff-1", "commit", "1a2b3c4d"),
        ("#123", "pull request", "pr:123"),
        ("PR:123", "pull request", "pr:123"),
        ("https://github.com/iree-org/iree/pull/123/files", "pull request", "pr:123"),
        ("../Iree-Build/", "folder", "../Iree-Build/"),
        ("./1a2b3c4", "folder", "./1a2b3c4"),
    ],
)
def test_each_way_to_name_a_build(typed, kind, spec):
    assert (parse_build(typed).kind, parse_build(typed).spec) == (kind, spec)


@pytest.mark.parametrize("typed", ["", "123", "1a2b3c", "a" * 41, "#0", "iree-build", "https://example.org/x", "pr:١٢"])
def test_what_names_no_build_is_told_the_choices(typed):
    with pytest.raises(TriageError, match="a path with a / in it"):
        parse_build(typed)


@given(st.text() | st.from_regex(r"(#|pr:|v|https://h/a/b/(pull|commit)/)?[0-9a-fA-F.]{1,42}", fullmatch=True))
def test_a_name_is_refused_or_reads_back_as_itself(typed):
    try:
        name = parse_build(typed)
    except TriageError:
        return
    assert (parse_build(name.spec).kind, parse_build(name.spec).spec) == (name.kind, name.spec)
    assert name.kind is BuildKind.FOLDER or (name.spec.isascii() and "/" not in name.spec)


def test_a_name_in_a_sentence_links_to_no_issue_and_shows_no_path():
    names = ["3.1.0rc20241201", "a" * 40, "pr:12", "/home/me/build"]
    assert list(map(in_words, names)) == [
        "nightly 3.1.0rc20241201",
        "commit aaaaaaa",
        "pull request 12",
        "the local build",
    ]
