"""The way from `reproducer-fixed` to `fixed` and back, on the emulator. The service and the Action both walk it."""

from tests.support.reports import FIXED, PADDING_IR, SOLVE_IR, fenced


def confirm_and_withdraw(emulator, number, settle, sweep, wait_for):
    """`settle` is given each event, and returns when the bot has dealt with it."""

    def is_in(queue):
        wait_for(lambda: [name for name in emulator.labels(number) if "triage" in name] == [f"triage: {queue}"])
        return True

    def say(role, text):
        comment = emulator.say(role, number, text)
        settle("issue_comment", {"action": "created", "comment": comment, "sender": comment["user"]})

    def change(role, action, **fields):
        emulator.call(role, "PATCH", f"/issues/{number}", **fields)
        settle("issues", {"action": action, "sender": {"login": role}})

    def comment():
        return emulator.from_bot(number)[0]["body"]

    say("stranger", "/triage confirm")
    assert is_in("reproducer-fixed") and len(emulator.from_bot(number)) == 1

    say("reporter", "/triage confirm")
    assert is_in("fixed") and "**Confirmed by:** `reporter`" in comment() and "This can be closed" in comment()
    sweep()
    assert is_in("fixed")

    change("owner", "closed", state="closed")
    change("owner", "reopened", state="open")
    assert is_in("reproducer-fixed") and "Confirmed" not in comment()

    change("owner", "closed", state="closed", state_reason="completed")
    assert is_in("fixed") and "**Confirmed by:** `owner`" in comment()
    change("reporter", "reopened", state="open")
    assert is_in("reproducer-fixed")

    say("triager", "/triage confirm")
    assert is_in("fixed")
    say("reporter", f"This one failed too:\n\n{fenced(PADDING_IR.replace('@padding', '@another'))}")
    assert is_in("reproducer-fixed")

    say("reporter", "/triage confirm")
    assert is_in("fixed")
    change("reporter", "edited", body=f"{FIXED[1]}\nAnd this:\n\n{fenced(SOLVE_IR)}")
    assert is_in("reproduced")
    change("reporter", "edited", body=FIXED[1])
    assert is_in("reproducer-fixed"), "the failing run has withdrawn the confirmation"
