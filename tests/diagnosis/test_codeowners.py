import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.diagnosis.source_files import OwnerRule, owners_of, read_rules, shipped_rules

RULES = """\
# The whole compiler, then its parts.
/compiler/ @all
/compiler/Codegen/ @gen @org/team  # two
/compiler/Codegen/**/*Vector* @vec
/compiler/Codegen/GPU @gpu someone@example.com
/compiler/Vendored @ghost
/compiler/Unowned
/compiler/Codegen/Broken @fine not-an-owner
/compiler/With\\ Space/ @space
"""


@pytest.mark.parametrize(
    ("path", "owners"),
    [
        ("compiler/A.cpp", ("@all",)),
        ("compiler/Codegen/Deep/A.cpp", ("@gen", "@org/team")),
        ("compiler/Codegen/ToVector.cpp", ("@vec",)),
        ("compiler/Codegen/Dialect/VectorExt/IR/A.cpp", ("@vec",)),
        ("compiler/Codegen/GPU/ToVector.cpp", ("@gpu", "someone@example.com")),
        ("compiler/Codegen/GPUs.cpp", ("@gen", "@org/team")),
        ("compiler/Vendored/A.cpp", ()),
        ("compiler/Unowned/A.cpp", ()),
        ("compiler/Codegen/Broken/A.cpp", ("@gen", "@org/team")),
        ("compiler/With Space/A.cpp", ("@space",)),
        ("runtime/compiler/a.c", ()),
    ],
)
@pytest.mark.parametrize(
    "text", [RULES, "\ufeff" + RULES.replace("\n", "\r\n").replace(" @", "\t@")], ids=["lf", "crlf"]
)
def test_the_last_rule_that_matches_wins(text, path, owners):
    assert owners_of(path, read_rules(text)) == owners


def test_a_star_alone_stops_at_a_folders_own_files():
    assert OwnerRule("docs/*", ()).matches("docs/a.md")
    assert not OwnerRule("docs/*", ()).matches("docs/more/a.md")
    assert OwnerRule("*", ()).matches("docs/more/a.md")


def test_patterns_match_as_in_git(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    paths = ["a.c", "a/b.c", "a/b/c.h", "b/a/b/c.h", "b/a/x.c", "ab/c.h", "a/x/y/b/z.c"]
    for pattern in ("*.c", "a/", "/a/", "a/b", "b", "**/b", "a/**/b", "/a*", "a/**", "?.c", "/b/**/*.h", "c.h/"):
        (tmp_path / ".gitignore").write_text(pattern)
        ignored = subprocess.run(["git", "check-ignore", *paths], cwd=tmp_path, capture_output=True, text=True)
        assert [path for path in paths if OwnerRule(pattern, ()).matches(path)] == ignored.stdout.split(), pattern


@given(st.text("ab/*?[]\\@# \n`", max_size=60))
def test_any_text_gives_owners_that_are_only_names(text):
    assert not set("".join(owners_of("a/b/ab", read_rules(text)))) & set("`[]*\\ \n")


def test_the_shipped_rules_give_the_compiler_an_owner():
    assert owners_of("compiler/src/iree/compiler/Utils/Any.cpp", shipped_rules())
    assert owners_of("third_party/llvm-project", shipped_rules()) == ()
