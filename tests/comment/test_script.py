import random
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.comment import script_steps as quoting
from bot.comment.markdown import fence
from bot.comment.script import Stage, script_for
from bot.model.files import Edit, File
from bot.report.issue import Comment, Issue
from tests.support.pasting import Shell

COMMIT = "1a2b3c4" + "0" * 33
PIECES = ["'", '"', "`touch a`", "$(touch b)", "${c=d}", "\\", "\n", "\nEOF\n", "\nEOF___\n", "E\x01OF", "\t", "\r"]
PIECES += ["!!", "\n)\ntouch e\n", "```", "é", "\u202e", "\x03", "%s", "-", " ", "<!-- iree-triage", "\n^a^b"]
HOSTILE = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@pytest.fixture
def shell(tmp_path, bench):
    return Shell(tmp_path / "empty", bench)


def copied(script):
    return fence(script.text, "sh").partition("\n")[2].rpartition("\n")[0]


def noise(size):
    return random.Random(size).randbytes(size).hex().encode() + b"\n"


@settings(max_examples=60)
@given(text=HOSTILE, flag=HOSTILE, name=st.sampled_from(["bash", "sh"]))
def test_any_content_and_flag_arrive_as_they_are_and_run_nothing(tmp_path_factory, text, flag, name):
    folder, content = tmp_path_factory.mktemp("paste"), f"{text}\n".encode()
    script = script_for([Stage(COMMIT, (("printf", "%s", f"<{flag}>"),), (File("m.mlir", content),))], 4000)
    done = subprocess.run([name], input=copied(script).encode(), cwd=folder, capture_output=True)
    assert (done.stdout, done.stderr) == (f"<{flag}>".encode(), b"")
    assert {path.name: path.read_bytes() for path in folder.iterdir()} == {"m.mlir": content}
    assert all(line.isprintable() for line in script.text.split("\n")) and "<!--" not in script.text


def test_typed_into_a_terminal_it_is_as_inert_and_the_shell_lives_on(shell):
    plain = "".join(piece for piece in PIECES if piece.replace("\n", "").isprintable() and "<!" not in piece) + "\n"
    files = File("plain.mlir", plain.encode()), File("keys.mlir", "".join(PIECES).encode())
    script = script_for([Stage(COMMIT, (("false", "".join(PIECES), "!x"),), files)], 4000)
    assert plain in script.text
    assert "still 42" in shell.type(copied(script))
    assert {path.name: path.read_bytes() for path in shell.folder.iterdir()} == {f.name: f.content for f in files}


def test_a_file_is_never_left_where_python_would_import_it(shell):
    script = script_for([Stage(COMMIT, (("cat", "venv.py"),), (File("venv.py", b"text\n"),))], 4000)
    assert shell.paste(script.text) == (0, "text\n")
    assert [path.name for path in shell.folder.iterdir()] == ["venv.py.txt"]


def test_a_failed_install_stops_it_before_another_compiler_is_taken(shell):
    script = script_for([Stage("3.14.0", (("echo", "compiled"),))], 4000)
    assert shell.paste(f"python3() {{ return 3; }}\n{script.text}") == (3, "")


def test_each_kind_of_build_and_program_has_its_install():
    def text(build, *tools):
        return script_for([Stage(build, tuple((tool,) for tool in tools))], 0).text

    nightly = text("3.15.0rc20261224", "iree-compile", "iree-run-module")
    for package in ("compiler", "runtime"):
        assert f"pip install iree-base-{package}==3.15.0rc20261224 --find-links https://iree.dev/pip-" in nightly
    assert "pip install iree-compiler==20240828.999" in text("20240828.999", "iree-compile")
    for build in (COMMIT, "pr:12", "/home/me/build"):
        assert script_for([Stage(build, (("iree-compile",),))], 0).uninstalled == (build,)
        assert "pip" not in text(build, "iree-compile") and build not in text(build, "iree-compile")


def test_a_hang_is_stopped_and_a_silent_end_is_told(shell, monkeypatch):
    monkeypatch.setattr("bot.comment.script.HANG_SECONDS", 0.1)
    script = script_for([Stage(COMMIT, (("sleep", "30"),), hangs=True)], 0, says_status=True)
    assert shell.paste(script.text) == (124, "exit status 124\n")


@pytest.mark.parametrize("in_a_comment", [False, True])
def test_an_input_too_large_to_hold_is_taken_from_the_issue(shell, github, widget, in_a_comment):
    file = File("m.mlir", noise(9000) + "// é\n".encode())
    text = f"Größe:\n```\n{file.content.decode()}```".replace("\n", "\r\n")
    posted = widget.open("Title", "Below" if in_a_comment else text)
    posted.comment(text if in_a_comment else "Any news?")
    comments = tuple(Comment("reporter", comment["body"]) for comment in posted.comments)
    issue = Issue("Title", posted.body, comments=comments, repository="acme/widget", number=posted.number)
    script = script_for([Stage(COMMIT, (("true",),), (file,))], 1000, issue)
    assert shell.paste(script.text, GITHUB_API_URL=github.url) == (0, "")
    assert shell.read("m.mlir") == file.content and len(script.text) < 1000


def test_a_file_that_can_be_neither_held_nor_fetched_is_named():
    file = File("m.mlir", noise(9000))
    edited = File("n.mlir", file.content + b"more\n", Edit(file))
    assert script_for([Stage(COMMIT, (("true",),), (file, edited))], 1000).missing == ("m.mlir", "n.mlir")


def test_a_long_command_has_a_line_for_each_flag():
    assert quoting.command(["tool", "a", f"--{'x' * 120}", "-o", "b"]) == f"tool a \\\n  --{'x' * 120} \\\n  -o b"
