"""The dashboard shows and finds what the first release stored."""

import io
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import psycopg
import pytest

from bot.diagnosis.signatures import built_in_signatures
from bot.settings import Settings
from bot.store.database import open_database
from tests.support.pages import Pages
from tests.support.postgres import DATABASES, empty_database
from tests.support.reports import PADDING_ERROR, SOLVE_ERROR


@pytest.fixture(params=DATABASES, scope="module")
def pages(request, tmp_path_factory):
    folder, dump = (
        tmp_path_factory.mktemp("old"),
        (Path(__file__).with_name("9ed8295") / f"{request.param}.sql").read_text(),
    )
    with empty_database(request.param) as selecting:
        if request.param == "sqlite":
            with closing(sqlite3.connect(folder / "triage.sqlite")) as connection:
                connection.executescript(dump + "PRAGMA journal_mode=WAL;")
        else:
            with psycopg.connect(selecting["DATABASE_URL"]) as connection:
                connection.execute(dump)
        settings = Settings(database_url=selecting.get("DATABASE_URL"), triage_data_dir=folder)
        engine = open_database(settings)
        yield Pages(settings, engine)
        engine.dispose()


def test_they_are_found(pages):
    def find(query):
        return sorted(one["number"] for one in pages.get("/api/issues", query_string={"q": query}).json["issues"])

    assert find("triangular solve") == find(f"mine.mlir:9:9: error: {SOLVE_ERROR}") == [1, 5]
    assert find("iree-stablehlo-to-iree-input") == find("#1") == [1]
    assert find("arith.sitofp") == [2, 3, 4, 6]


def test_a_page_says_what_the_stored_comment_did(pages):
    failing, fixed, pasted = (pages.show(f"/issues/acme/widget/{number}") for number in (1, 2, 5))
    assert (failing.details["heading"], failing.details["error"]) == ("Reproduced on 3.14.0", SOLVE_ERROR)
    assert fixed.details["errors"] == [{"text": f"error: {PADDING_ERROR}", "source": "control", "build": "3.0.0"}]
    assert {"3.0.0": "fails", "3.1.0": "compiles", "3.14.0": "compiles"}.items() <= fixed.strip.items()
    assert "fails as reported" in [run["says"] for run in fixed.details["runs"]]
    assert "fixed in 3.1.0" in pages.show("/issues?status=fixed").text
    assert "As the reporter pasted it" in pasted.text and pasted.details["asks"]


def test_a_verdict_keeps_the_hint_of_its_signature(pages):
    hints = {signature.id: signature.hint for signature in built_in_signatures()}
    for number, signature in (1, "unsupported-stablehlo"), (2, "sitofp"), (5, "unsupported-stablehlo"):
        assert pages.show(f"/issues/acme/widget/{number}").json["hint"] == hints[signature] != ""


def test_a_bundle_has_its_log(pages):
    with tarfile.open(fileobj=io.BytesIO(pages.get("/issues/acme/widget/2/bundle.tar.gz").data)) as archive:
        assert PADDING_ERROR in archive.extractfile("issue-2/expected.log").read().decode()
