"""The triage of a user's own file, as plain text for their terminal."""

import shlex
from typing import Any

from markdown_it import MarkdownIt

from bot.comment.failure_wording import MAX_ERROR, error_line
from bot.comment.markdown import render
from bot.comment.render import as_json, template_values
from bot.diagnosis.failure import Kind
from bot.followups.findings import Findings
from bot.model.attempt import Attempt
from bot.model.triage import Triage
from bot.note import CONTROL

MAX_SHOWN = 16_000  # characters of IR or of output

_VERBS = {Kind.ERROR: "fails", Kind.CRASH: "crashes the compiler", Kind.HANG: "hangs the compiler"}


def render_for_a_file(name: str, triage: Triage, findings: Findings) -> str:
    """What the comment would say of the file, without what concerns an issue."""
    values = template_values(triage, findings) | {"result": result_of(name, triage), "room": MAX_SHOWN}
    return as_plain_text(render("file.md.j2", shlex=shlex, **values))


def as_json_for_a_file(name: str, triage: Triage, findings: Findings) -> dict[str, Any]:
    """The keys that an issue has. `comment` holds the plain text, and nobody has a next step."""
    for_a_file = {"comment": render_for_a_file(name, triage, findings), "next_step": {"who": None, "text": ""}}
    return as_json(triage, findings) | for_a_file


def result_of(name: str, triage: Triage, build: str = "") -> str:
    """One sentence on what the build under test did with the file. `build` is what to call that."""
    attempt = attempt_at(triage)
    if attempt is None or not attempt.was_made:
        reasons = [attempt.detail] if attempt else list(map(str, triage.notes))
        if attempt is None and name.endswith(".py"):
            reasons.append("Have it save its IR to a file, and give that file instead.")
        return _on_one_line(f"{name} could not be compiled. {' '.join(reasons)}")
    build = build or str(attempt.build)
    if attempt.failure:
        return f"{name} {_VERBS[attempt.failure.kind]} on {build}."
    if attempt.lost_essentials:
        return _on_one_line(f"{name} cannot be tested, as {build} has no {attempt.lost_essentials[0]}.")
    if attempt.is_ok:
        return f"{name} compiles on {build}."
    if attempt.run.limit:
        return f"Compiling {name} on {build} was stopped at {attempt.run.limit}."
    error = error_line(attempt.run.failure)[:MAX_ERROR] if attempt.run.failure else ""
    if attempt.run.rejected_command:
        return _on_one_line(f"The command is refused by {build}: {error}")
    if attempt.run.rejected_input:
        return _on_one_line(f"{name} is not valid IR for {build}: {error}")
    return _on_one_line(f"This machine lacks something that compiling {name} needs: {error}")


def attempt_at(triage: Triage) -> Attempt | None:
    """The attempt on the build under test, even if it could not be made."""
    return triage.all_cases[0].attempt if triage.all_cases else None


def as_plain_text(markdown: str) -> str:
    """Markdown without its marks. Code blocks are indented, and a link's address follows its words."""
    blocks = []
    for block in MarkdownIt("commonmark", {"html": False}).parse(markdown):
        if block.type == "fence":
            blocks.append("\n".join(f"    {line}" for line in block.content.splitlines()))
        elif block.type == "inline":
            parts, address = [], ""
            for span in block.children or ():
                if span.type == "link_open":
                    address = str(span.attrs["href"])
                marks = {"softbreak": "\n", "hardbreak": "\n", "link_close": f" <{address}>"}
                parts.append(marks.get(span.type, span.content))
            blocks.append("".join(parts).replace("\u200b", ""))
    return "\n\n".join(blocks)


def _on_one_line(text: str) -> str:
    return " ".join(CONTROL.sub(" ", text).split())
