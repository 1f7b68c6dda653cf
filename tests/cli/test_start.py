"""What keeps a command's start short."""

import os
import subprocess
import sys

from tests.support.reports import FAILING


def run(*arguments, **settings):
    """What the command prints, and the packages that it imports."""
    command = [sys.executable, "-X", "importtime", "-m", "bot", *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True, check=True)
    return done.stdout, {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}


def test_help_imports_neither_the_database_nor_the_triage():
    _, imported = run("--help")
    assert "click" in imported
    assert not imported & {"sqlalchemy", "pydantic", "jinja2", "bot.report", "bot.triage"}


def test_a_run_imports_and_compiles_nothing_that_it_can_do_without(tmp_path):
    issue, data = tmp_path / "issue.md", tmp_path / "data"
    issue.write_text("\n".join(FAILING))
    first, at_first = run("run", issue, TRIAGE_DATA_DIR=str(data))
    templates = {path: path.stat().st_mtime_ns for path in (data / "templates").iterdir()}
    second, imported = run("run", issue, TRIAGE_DATA_DIR=str(data))
    assert second == first
    assert "alembic" not in at_first, "run scripts/new_sqlite.py"
    assert templates and all(path.stat().st_mtime_ns == written for path, written in templates.items())
    assert not imported & {
        "dbos",
        "flask",
        "github",
        "numpy",
        "requests",
        "rich",
        "sqlalchemy.dialects.postgresql.base",
    }
