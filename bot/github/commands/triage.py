"""`/triage WORD`: confirming a fix, correcting what the bot has read, and steering it."""

import difflib
import re
from collections.abc import Callable
from dataclasses import replace

from bot.comment import wording
from bot.comment.markdown import render
from bot.comment.next_step import next_step
from bot.diagnosis.component import component_labels
from bot.errors import TriageError
from bot.github.commands import Command, Refused, Reply, UsageError, help_text, no_arguments
from bot.github.publish import publish, report_link
from bot.github.slash import unmarked
from bot.github.state import IssueState, reopenings, with_state
from bot.github.visit import Visit
from bot.model.status import PROVEN, Status
from bot.model.triage import Triage
from bot.report.issue import BOT_MARKER, Aspect, Confirmation, Correction, Issue, correction_of
from bot.report.report import commands_in, links_in, material_in, read_report, snippets_in, version_in
from bot.repository_config import RepositoryConfig
from bot.triage.materials.collecting import collect_materials
from bot.triage.materials.no_file import Why
from bot.triage.pipeline import triage_issue

MAX_PINGED = 10
MAX_UNRELATED_AT_ONCE = 5

_PINGED = f"{BOT_MARKER}:cc -->"
_HANDLE = re.compile(r"@[A-Za-z0-9][\w-]{0,38}(?:/[\w-]{1,100})?", re.ASCII)
_ISSUE = re.compile(
    r"""
    (?: https?://[^/]{1,200}/(?P<linked>[\w.-]{1,100}/[\w.-]{1,100})/issues/
      | (?P<named>[\w.-]{1,100}/[\w.-]{1,100})\#
      | \#
      | gh-
    )?
    (?P<number>[1-9]\d{0,8})
    (?:[/\#?]\S*)?
    """,
    re.ASCII | re.VERBOSE,
)

# Reads a correction's arguments as the values to store. It raises UsageError.
Reader = Callable[[Visit, str], list[str]]
# Raises TriageError where a correction cannot be followed, which is then not stored.
Vetting = Callable[[Visit, str], None]


def confirm(visit: Visit, _: str) -> Reply:
    """Take the sender's word that the fixed reproducer covers the issue."""
    task, thread, state = visit.task, visit.thread, visit.state
    if state.record.status not in PROVEN:
        verdict = f"the verdict is {state.record.status}" if state.record.status else "the issue has no verdict yet"
        raise TriageError(f"There is no fix to confirm, as {verdict}.")
    confirmation = Confirmation(
        task.sender,
        material_in(read_report(thread.until(task.comment_id).issue)),
        visit.sender_is_maintainer,
        reopenings(thread, visit.repository, until=task.created_at),
        at=int(task.created_at),
    )
    triage = triage_afresh(visit, state.confirmed(confirmation, thread.closed_at))
    summary = wording.summary(triage, visit.state.findings_for(triage))
    if triage.status is not Status.FIXED:
        summary = f"The fix is not confirmed, as the issue or its result has changed. {summary}"
    step = next_step(triage, visit.state.findings_for(triage)).text
    return Reply(render("replies/done.md", summary=summary, link=report_link(visit), step=step))


def reset(visit: Visit, _: str) -> Reply:
    """Drop the corrections and the confirmation. The reporter can drop only their own."""
    task, by_maintainer = visit.task, visit.sender_is_maintainer
    state = visit.state.after_reset(visit.thread, task.sender, by_maintainer, int(task.created_at))
    triage = triage_afresh(visit, state)
    times_of_what_stays = [given.at for given in state.corrections]
    if visit.thread.confirmation:
        times_of_what_stays.append(visit.thread.confirmation.at)
    if any(at > task.created_at for at in times_of_what_stays):
        in_force = "What was corrected or confirmed after this command stays."
    elif times_of_what_stays:
        in_force = "What a maintainer did stays, and anything that you corrected or confirmed is dropped."
    else:
        in_force = "Any corrections and the confirmation are dropped, so the issue was tested as it is written."
    summary = f"{in_force} {wording.summary(triage, visit.state.findings_for(triage))}"
    return Reply(render("replies/done.md", summary=summary, link=report_link(visit)))


def cc(visit: Visit, _: str) -> Reply:
    """Ping the owners of the failing file, once. The reply is itself the record of that."""
    if earlier := visit.thread.reply_starting(_PINGED):
        return Reply(
            render(
                "replies/done.md",
                summary="Nobody is pinged now, as the owners were pinged before",
                link=earlier.get("html_url"),
            )
        )
    with visit.workbench(prefer_stored=True) as bench:
        triage = triage_issue(visit.thread.issue, bench, visit.state.request_in_force)
    if triage.source is None:
        raise TriageError("The file in which it fails is not known, so there is nobody to ping.")
    owners = list(filter(_HANDLE.fullmatch, triage.source.owners))[:MAX_PINGED]
    if not owners:
        raise TriageError(f"No owner is known for {triage.source.path}.")
    return Reply(f"{_PINGED}\n" + render("replies/cc.md", owners=owners, path=triage.source.path, by=visit.task.sender))


def correcting(aspect: Aspect, usage: dict[str, str], read: Reader, vet: Vetting = lambda *_: None) -> Command:
    """The command for one kind of correction, which stores it and reaches the verdict afresh."""

    def check(visit: Visit, arguments: str) -> None:
        read(visit, arguments)
        in_force = correction_of(aspect, visit.thread.corrections)
        if in_force and in_force.by_maintainer and not visit.sender_is_maintainer:
            raise Refused(f"A maintainer has corrected the {aspect}, and only a maintainer can change that.")

    def correct(visit: Visit, arguments: str) -> Reply:
        task, state = visit.task, visit.state
        by_maintainer = visit.sender_is_maintainer
        for value in read(visit, arguments):
            vet(visit, value)
            new = Correction(aspect, value, task.sender, by_maintainer, int(task.created_at), task.reply_key)
            state = state.corrected(new)
        triage = triage_afresh(visit, state)
        refused = triage.case.reproducer.refused if triage.case and aspect is Aspect.COMMAND else ()
        values = {"aspect": aspect, "triage": triage, "refused": refused, "link": report_link(visit)}
        return Reply(
            render("replies/corrected.md", summary=wording.summary(triage, visit.state.findings_for(triage)), **values)
        )

    return Command(usage, correct, for_author=aspect.changes_the_run, check=check)


def triage_afresh(visit: Visit, state: IssueState) -> Triage:
    """Triage under the corrections and the confirmation of `state`, which are stored with the verdict or not at all."""
    thread = with_state(visit.thread, state)
    if correction_of(Aspect.COMMAND, state.corrections) != correction_of(Aspect.COMMAND, visit.thread.corrections):
        state = replace(state, experiments=())  # they were made with another command
    with visit.workbench() as bench:
        triage = triage_issue(thread.issue, bench, state.request_in_force)
    visit.live.stage(state)
    visit.live.index(triage)
    publish(visit, triage, state.request_in_force, asked=True)
    return triage


def parse_command(arguments: str) -> str:
    text = unmarked(arguments)
    if not commands_in(text):
        raise UsageError("It takes a command line of iree-compile or iree-opt, or its flags alone")
    return text


def parse_input(arguments: str) -> str:
    text = unmarked(arguments)
    if not links_in(text) and not snippets_in(text):
        raise UsageError("It takes a link to a file or a gist, or IR in a code block")
    return text


def _require_an_input(visit: Visit, value: str) -> None:
    alone = Issue("", "", corrections=(Correction(Aspect.INPUT, value, visit.task.sender),))
    with visit.workbench() as bench:
        materials = collect_materials(read_report(alone), bench.links, bench.settings.triage_unpacked_mb)
    if not materials.inputs:
        reason = next((str(link.reason) for link in materials.unfetched), Why.NO_INPUT.value)
        raise TriageError(f"The input stays as it was, since {reason}.")


def parse_version(arguments: str) -> str:
    found = version_in(unmarked(arguments))
    if not (found.reported or found.commit):
        raise UsageError("It takes a version of IREE such as 3.9.0, a nightly's number, or a commit's hash")
    return found.reported or found.commit


def parse_component(arguments: str, config: RepositoryConfig) -> str:
    """The component that the arguments name or give the label of. A label that several share stands for itself."""
    typed = unmarked(arguments).rstrip(".").strip("`'\"“” ").casefold()
    meanings = {name: name for name in component_labels()}
    own_labels = {name: config.component_label(name) or "" for name in component_labels()}
    for labels in own_labels, component_labels():
        for name, label in labels.items():
            is_shared = list(labels.values()).count(label) > 1
            meanings.setdefault(label.casefold(), (own_labels[name] or name) if is_shared else name)
    if typed and typed in meanings:
        return meanings[typed]
    fault = f"It takes a component's label or its name: {', '.join(component_labels())}."
    close = difflib.get_close_matches(typed[:100], meanings, n=1)
    if close and close[0]:
        fault += f" Did you mean {close[0]}?"
    raise UsageError(fault)


def _require_another_issue(visit: Visit, value: str) -> None:
    if value == visit.task.issue:
        raise TriageError("That is this issue's own number.")


def parse_issues(arguments: str, repository: str) -> list[str]:
    """The issues that the arguments name, each as owner/name#12."""
    words = [word for word in re.findall(r"[^\s,`]+", unmarked(arguments).rstrip(".").lower()) if word != "and"]
    issues = list(filter(None, map(_ISSUE.fullmatch, words)))
    if len(issues) != len(words) or not 0 < len(issues) <= MAX_UNRELATED_AT_ONCE:
        raise UsageError(f"It takes up to {MAX_UNRELATED_AT_ONCE} issues, each as a number or a link")
    return [f"{issue['linked'] or issue['named'] or repository}#{issue['number']}" for issue in issues]


# Each word is described as a command of its own would be.
WORDS = {
    "confirm": Command(
        {"/triage confirm": "say that the fixed reproducer covers the whole issue"},
        confirm,
        for_author=True,
        check=no_arguments,
    ),
    "command": correcting(
        Aspect.COMMAND,
        {"/triage command CMD": "run this command in place of the issue's"},
        lambda _, arguments: [parse_command(arguments)],
    ),
    "input": correcting(
        Aspect.INPUT,
        {"/triage input LINK": "run this input in place of the issue's"},
        lambda _, arguments: [parse_input(arguments)],
        _require_an_input,
    ),
    "version": correcting(
        Aspect.VERSION,
        {"/triage version V": "take this as the version on which it failed"},
        lambda _, arguments: [parse_version(arguments)],
    ),
    "component": correcting(
        Aspect.COMPONENT,
        {"/triage component NAME": "set the component, by its name or its label"},
        lambda visit, arguments: [parse_component(arguments, visit.config)],
    ),
    "unrelated": correcting(
        Aspect.UNRELATED,
        {"/triage unrelated #N": "stop listing that issue as related"},
        lambda visit, arguments: parse_issues(arguments, visit.task.repository),
        _require_another_issue,
    ),
    "cc": Command({"/triage cc": "ping the owners of the failing file, once"}, cc, check=no_arguments),
    "reset": Command(
        {"/triage reset": "drop the corrections and the confirmation (as the author, only your own)"},
        reset,
        for_author=True,
        check=no_arguments,
    ),
    "stop": Command(
        {"/triage stop": "leave this issue alone until a maintainer's next command"},
        lambda *_: Reply(render("replies/stopped.md"), stop=True),
        check=no_arguments,
    ),
    "help": Command(
        {"/triage help": "show this list"},
        lambda *_: Reply(help_text(), stop=None),
        for_author=True,
        check=no_arguments,
    ),
}


def split_word(arguments: str) -> tuple[str, str]:
    """The word after `/triage`, and its own arguments."""
    found = re.fullmatch(r"([A-Za-z]+):?(?:\s+(.*))?", arguments.strip() or "help", re.DOTALL)
    if not found or found[1].lower() not in WORDS:
        raise UsageError
    return found[1].lower(), found[2] or ""


def check_word(visit: Visit, arguments: str) -> None:
    word, rest = split_word(arguments)
    if not WORDS[word].for_author and not visit.sender_is_maintainer:
        raise Refused(f"Only a maintainer, with the triage role or a higher one, may use /triage {word}.")
    WORDS[word].check(visit, rest)


def run_word(visit: Visit, arguments: str) -> Reply:
    word, rest = split_word(arguments)
    return WORDS[word].run(visit, rest)


COMMAND = Command(
    {form: purpose for word in WORDS.values() for form, purpose in word.usage.items()},
    run_word,
    for_author=True,
    check=check_word,
    for_maintainers=tuple(form for word in WORDS.values() if not word.for_author for form in word.usage),
)
