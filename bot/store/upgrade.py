"""Reads what earlier releases stored, as an `IssueRecord`.

Release 9ed8295 stored `memory`, and the output of `--json` with its logs. Release a901651 added a `brief` to each row,
a `synopsis` beside the logs, and a `row` to the Action's memory. Whatever a release kept only in the text of its
comment is parsed from there. Migration 0007 upgrades the database once. A comment is upgraded whenever it is read.

The rest of an old state is read where it is used: `github/state_store.py` finds the blocks of an old comment, and
`github/state.py` knows what the fields of an old `memory` meant.
"""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from typing import Any

from bot.diagnosis.signatures import built_in_signatures
from bot.model.attempt import Outcome
from bot.model.build import Release, parse_release
from bot.model.record import BuildOutcome, IssueRecord, ShownError, Writeup
from bot.model.status import FAILING, PROVEN
from bot.model.triage import Related
from bot.note import Note, literally, note
from bot.repository_config import REGRESSION

OldJson = Mapping[str, Any]

_MAX_RELATED = 3

_ERROR_BLOCK = re.compile(
    r"""
    ^(?: On[ ](?P<control>.{1,60})[ ]it[ ]was\n | (?P<pasted>The[ ]report[ ]has)\n )?
    (?P<fence>`{3,})\n
    (?P<text>(?s:.){0,900}?)\n
    (?P=fence)$
    """,
    re.MULTILINE | re.VERBOSE,
)
_RUNS_SUMMARY = re.compile(r"^<details><summary>Runs \((.*)\)</summary>$", re.MULTILINE)
_RUN_LINE = re.compile(r"^- \*\*(?:nightly )?[\w.]+\*\* ([^:`]{1,200}): `", re.MULTILINE)
_ASKS = re.compile(r"^[^\n]{0,80}(?:please add|would help to have):\n((?:- .*\n)+)", re.MULTILINE)
_RELATED_LINE = re.compile(r"^\*\*(?:Related:|Like)\*\* (\[.*)", re.MULTILINE)
# A title's own brackets are escaped, so it cannot pass for the start of an entry.
_BETWEEN_RELATED = re.compile(r"; (?=\[(?:[^\[\]\\]|\\.){1,250}\]\(https://redirect\.github\.com/)")
_RELATED_ENTRY = re.compile(
    r"""
    \(https://redirect\.github\.com/(?P<repository>[\w.-]{1,100}/[\w.-]{1,100})/issues/(?P<number>\d{1,9})\)
    (?:[ ]"(?P<title>.{0,1000})")?
    [ ]\((?P<state>open|closed)[,;][ ]
    (?P<duplicate>(?:likely|perhaps)[ ]a[ ]duplicate:[ ])?
    (?P<reason>.{0,2000})\)
    """,
    re.VERBOSE,
)
_CODE_SPAN = re.compile(
    r"""
    (?<!`) (`+) (?!`)  [ ]?   # a whole run of backticks
    (.{1,2100}?)
    [ ]?  (?<!`) \1 (?!`)     # and one of the same length
    """,
    re.VERBOSE,
)


def record_from_row(row: OldJson, details: OldJson | None, has_input: bool) -> IssueRecord:
    """The record of a row of `verdicts`. `details` is the content of its `verdict_details`, unless that was pruned."""
    memory = row["memory"]
    facts = _facts_in_memory(memory) | dict(row["brief"] or {})
    facts |= {name: row[name] for name in ("component", "signature", "fingerprint", "has_reproducer")}
    if not row["posted"]:  # a survey left the memory empty
        facts |= {"status": row["status"], "compiler": row["compiler"]}
    synopsis = details.get("synopsis") if details else None
    if synopsis:
        facts["hint"] = synopsis.get("hint", "")
    elif not memory.get("rules"):  # the first release noted no rules, and always gave the signature's hint
        hints = {signature.id: signature.hint for signature in built_in_signatures()}
        facts["hint"] = hints.get(row["signature"], "")
    if not details:
        return IssueRecord.from_json(facts)

    result = details["result"]
    facts["labels"] = result.get("labels", ())
    if "next_step" in result:
        facts["next_step"] = result["next_step"]
    return replace(
        IssueRecord.from_json(facts),
        related=_related_in_details(details, row["repository"]),
        writeup=_writeup(details, synopsis or _synopsis_from_comment(details), has_input),
    )


def record_from_memo(memo: OldJson, comment: str, labels: Collection[str]) -> IssueRecord:
    """The record of a comment whose hidden memo has none. `labels` are those on its issue."""
    memory = dict(memo["memory"])
    facts = _facts_in_memory(memory)
    if row := dict(memory.get("row") or {}):
        facts |= dict(row["brief"]) | {name: row[name] for name in ("fingerprint", "signature", "since")}
    else:
        bisection = _bisection_in(memo.get("findings"))
        if facts["status"] in FAILING:
            facts |= {"is_regression": REGRESSION in labels, "broken_in": bisection.get("first_bad") or ""}
        elif facts["status"] in PROVEN:
            facts["fixed_in"] = bisection.get("first_good") or ""
    return replace(IssueRecord.from_json(facts), related=_related_in_comment(comment))


def memory_from_ledger(ledger: OldJson) -> dict[str, Any]:
    """The fields of the state that the first release's Action kept apart, in the first line of its comment."""
    return {"spent": ledger["spent"], "labels_ever_set": ledger["labels"]}


def memory_without_record(memory: OldJson) -> dict[str, Any]:
    """The stored state, less what is now in the record."""
    moved = ("baseline", "baseline_compiler", "next_for", "row")
    return {name: value for name, value in memory.items() if name not in moved}


def _facts_in_memory(memory: OldJson) -> dict[str, Any]:
    facts = {"status": memory.get("baseline"), "compiler": memory.get("baseline_compiler")}
    if who := memory.get("next_for"):
        facts["next_step"] = {"who": who, "text": ""}
    return facts


def _bisection_in(findings: str | None) -> OldJson:
    return dict(dict(json.loads(findings or "{}")).get("bisection") or {})


def _related_in_details(details: OldJson, own_repository: str) -> tuple[Related, ...]:
    titles = dict(enumerate((details.get("synopsis") or {}).get("related_titles", ())))
    # The stored reason is plain text. The comment still tells our wording from what it quotes.
    reasons = {other.key: other.reason for other in _related_in_comment(details["result"]["comment"])}
    related = []
    for index, other in enumerate(details["result"]["related"]):
        repository, number = other.get("repository") or own_repository, other["number"]
        reason = reasons.get((repository, number)) or note("{}", other["reason"])
        related.append(Related(repository, number, titles.get(index, ""), other["state"], other["relation"], reason))
    return tuple(related)


def _related_in_comment(comment: str) -> tuple[Related, ...]:
    line = _RELATED_LINE.search(comment)
    if not line:
        return ()
    related = []
    for entry in _BETWEEN_RELATED.split(line[1])[:_MAX_RELATED]:
        if found := _RELATED_ENTRY.search(entry):
            title = re.sub(r"\\(.)", r"\1", (found["title"] or "").replace("&#8203;", ""))
            relation = "duplicate" if found["duplicate"] else "related"
            reason = as_note(found["reason"])
            related.append(Related(found["repository"], int(found["number"]), title, found["state"], relation, reason))
    return tuple(related)


def _writeup(details: OldJson, synopsis: OldJson, has_input: bool) -> Writeup:
    """Most fields of a synopsis have the same name in a writeup."""
    result = details["result"]
    runs = [
        {"step": "compile"} | run | summary | {"log": log}
        for run, summary, log in zip(result["runs"], synopsis["runs"], details["logs"], strict=True)
    ]
    bundle = None
    if has_input and details.get("compiler"):
        bundle = {
            "compiler": details["compiler"],
            "command": details["command"],
            "input_name": details["input_name"],
            "run_command": details.get("run_command", ()),
            "extras": details.get("extras", {}),
            "run_index": synopsis.get("leading_run"),
        }
    beside_the_synopsis = {
        "comment": result["comment"],
        "runs": runs,
        "reported_version": result["reported_version"],
        "source": result.get("source"),
        "failure_log": details["failure_log"],
        "backend": details["backend"],
        "findings": details["findings"] or "{}",
        "bundle": bundle,
    }
    return Writeup.from_json(dict(synopsis) | beside_the_synopsis)


def _synopsis_from_comment(details: OldJson) -> OldJson:
    """What the second release would have stored as the synopsis of a comment of the first."""
    result = details["result"]
    comment, runs = result["comment"], result["runs"]
    first_screen = comment.partition("\n<details")[0]

    outcomes = _RUN_LINE.findall(comment.rpartition("<summary>Runs")[2])
    if len(outcomes) != len(runs):
        outcomes = [run["outcome"].replace("ok", "compiles") for run in runs]
    bundled = details.get("compiler"), details["command"]
    candidates = [index for index, run in enumerate(runs) if (run["compiler"], run["argv"]) == bundled]
    candidates.sort(key=lambda index: "cannot read" in outcomes[index])

    asks = _ASKS.search(first_screen)
    ask_lines = asks[1].splitlines() if asks else []
    return {
        "heading": first_screen.partition("### ")[2].partition("\n")[0],
        "errors": [asdict(_error(found, result["compiler"] or "")) for found in _ERROR_BLOCK.finditer(first_screen)],
        "builds": [asdict(build) for build in _builds(details)],
        "runs": [
            {"says": says, "input": asdict(note("{}", run["argv"][1]))}
            for says, run in zip(outcomes, runs, strict=True)
        ],
        "leading_run": candidates[0] if candidates else None,
        "loose_ends": [asdict(note("{}", text)) for text in result.get("loose_ends", ())],
        "asks": [asdict(as_note(line.removeprefix("- "))) for line in ask_lines],
    }


def _error(found: re.Match[str], compiler: str) -> ShownError:
    if found["pasted"]:
        return ShownError(found["text"], "report")
    if found["control"]:
        return ShownError(found["text"], "control", found["control"])
    return ShownError(found["text"], "target", compiler)


def _builds(details: OldJson) -> list[BuildOutcome]:
    """The releases that the first release bisected or ran, oldest first."""
    builds = {}
    # Its bisection of a different failure gives "fails" another meaning than its runs do.
    if details["result"]["status"] != "different-failure":
        for step in _bisection_in(details["findings"]).get("steps", ()):
            builds[step["version"]] = BuildOutcome(step["version"], Outcome(step["result"]), step["result"])
    if summary := _RUNS_SUMMARY.search(details["result"]["comment"]):
        for entry in summary[1].split(", "):
            version, _, says = entry.removeprefix("nightly ").partition(": ")
            builds[version] = BuildOutcome(version, _result_of(says), says)
    return [builds[version] for version in sorted(filter(parse_release, builds), key=Release)]


def _result_of(says: str) -> Outcome:
    if says == "compiles":
        return Outcome.PASSES
    if not says.startswith(("fails", "crashes", "hangs")):
        return Outcome.NO_ANSWER
    return Outcome.FAILS_DIFFERENTLY if "another way" in says else Outcome.FAILS


def as_note(markdown: str) -> Note:
    """A sentence in Markdown as a note, which quotes the content of its code spans."""
    parts = _CODE_SPAN.split(markdown)
    wording, quoted = parts[::3], parts[2::3]
    return Note("{}".join(map(literally, wording)), tuple(quoted))
