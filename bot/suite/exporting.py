"""Makes the suite's entries from the stored records of public issues."""

import base64
from collections.abc import Iterator

from sqlalchemy import Engine

from bot.diagnosis.failure import Step
from bot.model.files import File
from bot.model.record import Bundle, Writeup
from bot.model.status import FAILING
from bot.store.verdicts import VerdictRow, Verdicts
from bot.suite.archive import Entry, Facts


def public_entries(engine: Engine) -> Iterator[Entry]:
    """The entries of all public issues that have one, the newest first.

    Each is read only when its turn comes, so an issue that is erased or made private meanwhile is left out.
    """
    verdicts = Verdicts(engine)
    for repository, number in verdicts.public_with_a_reproducer():
        writeup, row = verdicts.writeup(repository, number, with_input=True), verdicts.get(repository, number)
        if row and not row.private and writeup and (entry := _entry(row, writeup)) and not entry.fault:
            yield entry


def _entry(row: VerdictRow, writeup: Writeup) -> Entry | None:
    bundle = writeup.bundle
    if bundle is None or (last := _last_compile(row, writeup, bundle)) is None:
        return None
    result, log = last
    tool, _, *flags = bundle.command[:-2]  # it ends with -o and the output
    facts = {
        "repository": row.repository,
        "number": row.number,
        "title": row.title[:1000],
        "status": row.status,
        "tool": tool,
        "input": bundle.input_name,
        "flags": flags,
        "written_for": bundle.compiler,
        "last_build": row.compiler,
        "last_result": result,
        "log": log,
        "is_about_running": bool(bundle.run_command),
        "rerun": bundle.rerun,
    }
    files = {name: File(name, base64.b64decode(content)) for name, content in bundle.extras.items()}
    return Entry(Facts.model_validate(facts), files | {bundle.input_name: File(bundle.input_name, bundle.input)})


def _last_compile(row: VerdictRow, writeup: Writeup, bundle: Bundle) -> tuple[str, str] | None:
    """How the compile ended on the build of the verdict, and its log if it failed. None if that settled nothing."""
    if any(build.passes and build.version == row.compiler for build in writeup.builds):
        return "ok", ""
    if bundle.compiler != row.compiler or bundle.run_index is None:
        return None
    run = writeup.runs[bundle.run_index]
    if run.step == Step.RUN or run.outcome == "ok":
        return "ok", ""
    return (run.outcome, run.log) if row.status in FAILING else None
