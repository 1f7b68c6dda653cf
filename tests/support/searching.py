"""Whether the search finds an issue by each of its own errors."""

from bot.diagnosis.failure import Kind
from bot.model.triage import Symptom
from bot.report.report import read_report
from bot.report.run_report import find_outputs


def own_errors(triage):
    """The logs that the issue shows, and those of the runs that its verdict rests on."""
    report = read_report(triage.issue)
    logs = [pasted.passage.text for pasted in report.pasted if pasted.is_certain]
    for passage in report.passages:
        shows_a_fault = any(
            fault.error and fault.error in passage.text for fault in triage.reported if fault.step == "run"
        )
        shows_a_result = triage.symptom is Symptom.WRONG_RESULT and any(out.got for out in find_outputs(passage, 0))
        if passage.by_reporter and passage.is_code and (shows_a_fault or shows_a_result):
            logs.append(passage.text)
    for attempt in filter(None, (triage.current, triage.failing_control)):
        failure = attempt.run.failure
        if failure and failure.kind is not Kind.HANG and attempt.run.log.strip():
            # It is the shell that names the signal which ends a module.
            signal = failure.error if (failure.kind, failure.step) == (Kind.CRASH, "run") else ""
            logs.append(attempt.run.log + signal)
    return list(dict.fromkeys(logs))


def assert_its_errors_find_it(pages, triage, number=1):
    """The issue must be the newest that is stored."""
    for log in own_errors(triage):
        for pasted in (log.replace("\n", "\r\n"), log.replace("\n", " ")):
            found = pages.search(pasted)
            assert [issue["number"] for issue in found["issues"][:1]] == [number], f"{found['search']}\n{pasted[:3000]}"
