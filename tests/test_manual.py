"""The manual's reference tables agree with the code, and its links lead somewhere."""

import re
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

import click
import pytest
import yaml
from markdown_it import MarkdownIt

from bot.cli import cli
from bot.github.commands import all_commands
from bot.settings import Settings

ROOT = Path(__file__).parents[1]
DOCS = sorted((ROOT / "docs").glob("*.md"))
TOP_PAGES = [ROOT / name for name in ("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md")]
PAGES = [*TOP_PAGES, ROOT / "tests" / "cases" / "README.md", *DOCS]


def blocks_of(page):
    return MarkdownIt("commonmark").enable("table").parse(page.read_text())


def rows_under(heading, *pages):
    """The rows of each table whose first column has that heading."""
    tables = []
    for page in pages:
        blocks = blocks_of(ROOT / "docs" / page)
        for block, following in pairwise(blocks):
            if block.type == "table_open":
                tables.append([])
            elif block.type == "tr_open":
                tables[-1].append([])
            elif block.type in ("th_open", "td_open"):
                tables[-1][-1].append(following.content)
    return [row for header, *rows in tables if header[0] == heading for row in rows]


def code_in(cell):
    return re.findall(r"`([^`]+)`", cell)


def links_of(page):
    spans = (span for block in blocks_of(page) for span in block.children or ())
    targets = (urlsplit(span.attrs.get("href") or span.attrs.get("src") or "") for span in spans)
    return [target for target in targets if not target.scheme and (target.path or target.fragment)]


def anchors_of(page):
    """As GitHub makes them from the headings."""
    blocks = blocks_of(page)
    headings = (blocks[at + 1].content for at, block in enumerate(blocks) if block.type == "heading_open")
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def options_by_command(group, prefix):
    for name, command in group.commands.items():
        options = [one for one in command.params if isinstance(one, click.Option)]
        # Of a pair such as --browser/--no-browser, only the one that changes something is worth a mention.
        yield f"{prefix} {name}", {(one.secondary_opts if one.default is True else one.opts)[0] for one in options}
        if isinstance(command, click.Group):
            yield from options_by_command(command, f"{prefix} {name}")


def test_each_setting_has_one_row():
    listed = [name for row in rows_under("Setting", "settings.md") for name in code_in(row[0])]
    assert sorted(listed) == sorted(name.upper() for name in Settings.model_fields)


def test_the_defaults_of_settings_are_right():
    for names, defaults, _ in rows_under("Setting", "settings.md"):
        shown = defaults.replace("`", "").split(", ")
        for at, name in enumerate(code_in(names)):
            default = Settings.model_fields[name.lower()].default
            if isinstance(default, int | float | str):
                assert shown[min(at, len(shown) - 1)] == str(default).lower(), name


def test_each_command_has_a_row_with_its_options():
    forms = [code_in(row[0])[0] for row in rows_under("Command", "commands.md", "operating.md")]
    listed = {re.match(r"iree-triage( [a-z]+)+", form)[0]: set(re.findall(r"[ \[](-[a-z-]+)", form)) for form in forms}
    assert listed == dict(options_by_command(cli, "iree-triage"))


def test_each_slash_command_has_a_row_that_says_who_may_use_it():
    listed, for_author = {}, None
    for form, _, who in rows_under("Slash command", "commands.md"):
        for_author = for_author if who == "The same" else "author" in who
        listed[code_in(form)[0]] = for_author
    commands = all_commands().values()
    assert listed == {
        form: one.for_author and form not in one.for_maintainers for one in commands for form in one.usage
    }


def test_each_input_of_the_action_has_a_row():
    inputs = yaml.safe_load((ROOT / "action.yml").read_text())["inputs"]
    assert [code_in(row[0])[0] for row in rows_under("Input", "setup.md")] == list(inputs)


def test_the_readme_lists_each_page():
    assert {ROOT / link.path for link in links_of(ROOT / "README.md")} >= set(DOCS)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_and_anchors_resolve(page):
    def resolves(link):
        target = page.parent / unquote(link.path) if link.path else page
        return target.exists() and (not link.fragment or link.fragment in anchors_of(target))

    assert [link.geturl() for link in links_of(page) if not resolves(link)] == []
