import io
import json
import zipfile
import zlib

import pytest
from alembic import command
from alembic.config import Config
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import update

from bot.secrets import file_without_secrets, without_secrets
from bot.settings import Settings
from bot.store.caches import Downloads, ResultCache, StoredResult
from bot.store.database import MIGRATIONS, open_database
from bot.store.tables import history, verdicts
from bot.triage.materials.downloader import Downloader
from tests.support.direct import Direct
from tests.support.postgres import DATABASES, empty_database
from tests.support.reports import FAILING, SOLVE_ERROR, SOLVE_IR, body, fenced
from tests.support.traces import tables_with
from tests.support.upstream_state import zipped

CORE = "Planted0123456789Planted0123456789abc"[:36]
TOKEN = f"ghp_{CORE}"
FORMS = [
    TOKEN,
    f"github_pat_11AB_{CORE}",
    f"HF_TOKEN=hf_{CORE[:34]}",
    f"glpat-{CORE}",
    f"sk-proj-{CORE}",
    f"xoxb-1-{CORE}",
    "AKIAPLANTED012345678",
    f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjM0In0.{CORE}",
    f"-----BEGIN RSA PRIVATE KEY-----\n{CORE}\n{CORE}\n-----END RSA PRIVATE KEY-----",
    "https://me:Planted@example.invalid/w.irpa",
    "postgres://me:p@Planted@example.invalid/db",
    f"https://{CORE}@example.invalid/repo.git",
    "https://example.invalid/m.mlir?a=1&token=Planted",
]


@pytest.mark.parametrize("form", FORMS)
def test_each_form_is_blanked_in_text_and_files(form):
    text = f"error: cannot fetch '{form}' at 3:8"
    blanked = without_secrets(text)
    assert "planted" not in blanked.lower() and len(blanked) == len(text) and blanked.endswith("' at 3:8")
    for encoding in ("utf-8", "utf-16"):
        assert file_without_secrets(text.encode(encoding)) == blanked.encode(encoding)


@pytest.mark.parametrize(
    "text",
    [
        SOLVE_IR,
        "util.global @hf_model.encoder_layer_0_attention_self_query_weight",
        "--task-topology-group-count-and-more-than-thirty-letters",
        "ssh://git@github.com/iree-org/iree.git http://127.0.0.1:8000/a@b hip://GPU-1?mode=single",
    ],
)
def test_ordinary_text_stays(text):
    assert without_secrets(text) == text


@given(st.lists(st.sampled_from([*FORMS, " ", "\n", '"']) | st.text(max_size=8)).map("".join))
def test_blanking_keeps_the_length_and_the_lines(text):
    blanked = without_secrets(text)
    assert list(map(len, blanked.split("\n"))) == list(map(len, text.split("\n")))


@given(st.lists(st.sampled_from(FORMS)).map(" ".join))
def test_blanking_twice_changes_nothing(text):
    assert without_secrets(without_secrets(text)) == without_secrets(text)


def with_tokens():
    """Two functions whose names differ only inside a token. The compiler's error repeats one."""
    return SOLVE_IR.replace("@solve", f"@{TOKEN}").replace("%twice", f"%{TOKEN}") + SOLVE_IR.replace(
        "@solve", f"@{TOKEN}2"
    )


def test_no_secret_is_posted_or_stored_and_the_input_fails_as_before(direct, github, widget, engine):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("model.mlir", with_tokens())
    zipped = github.attach("model.zip", "")
    github.attachments["model.zip"] = packed.getvalue()
    sources = fenced(with_tokens()), github.attach("model.mlir", with_tokens()), zipped
    issues = [widget.open(f"It fails with {TOKEN}", body(source, SOLVE_ERROR, "3.14.0")) for source in sources]
    issues[0].comment(f"/try -- --iree-opt-level={TOKEN}")
    direct.settle()
    assert [issue.queue for issue in issues] == [["reproduced"]] * 3 and len(issues[0].replies) == 1
    assert not any(CORE in text for issue in issues for text in issue.from_bot)
    assert tables_with(engine, CORE) == []


@pytest.mark.parametrize("path", ["notes.txt", ".git/config", "venv/pip.conf", "weights.safetensors"])
def test_an_archive_with_a_secret_anywhere_has_no_copy_and_leaves_no_older_one(path, settings, engine):
    downloader, url = Downloader(settings, Downloads(engine)), "https://example.invalid/model.zip"
    clean = zipped({"model.mlir": SOLVE_IR, path: " " * 10_000})
    downloader.keep(url, clean)
    assert Downloads(engine).get(url) == clean

    downloader.keep(url, zipped({"model.mlir": SOLVE_IR, path: " " * 10_000 + TOKEN}))

    assert Downloads(engine).get(url) is None


def test_the_command_line_prints_none(command, tmp_path):
    (tmp_path / "issue.md").write_text(f"# It fails\n\n{body(fenced(with_tokens()), SOLVE_ERROR, '3.14.0')}")
    printed = command("run", tmp_path / "issue.md", "--compiler", "3.14.0", "--json").stdout
    assert json.loads(printed)["status"] == "reproduced" and "ghp_xxxx" in printed and CORE not in printed


@pytest.mark.parametrize("kind", DATABASES)
def test_an_upgrade_blanks_what_was_stored_before(github, widget, kind):
    with empty_database(kind) as selecting:
        settings = Settings(database_url=selecting.get("DATABASE_URL"))
        engine = open_database(settings)
        direct, issue = Direct(github, engine), widget.open(*FAILING)
        direct.settle()
        for number in range(30):
            ResultCache(engine).put(str(number), StoredResult(1, 0, f"error: {TOKEN}"))
        Downloads(engine).put("https://example.invalid/log.txt", TOKEN.encode())
        with engine.begin() as connection:
            connection.execute(update(verdicts).values(title=f"It fails with {TOKEN}"))
            connection.execute(update(history).values(log=zlib.compress(TOKEN.encode())))
        assert len(tables_with(engine, CORE)) >= 4
        with engine.begin() as connection:
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS))
            command.stamp(config, "0005")
            command.upgrade(config, "0006")
        assert tables_with(engine, CORE) == [] and direct.verdict(issue).title.startswith("It fails with ghp_xxxx")
        engine.dispose()
