"""The sentences that describe a reduced input."""

from bot.builds.build_names import in_words
from bot.comment.markdown import Quote, code, listed
from bot.followups.findings import Change, Reduction

MAX_NAMED = 6  # of shapes, and of flags

_CHANGES = {
    Change.DYNAMIC_SIZES: "Dynamic sizes were made static.",
    Change.CONSTANTS: "Some values were replaced by simple constants.",
    Change.SETTINGS: "Some settings for code generation were removed from the IR.",
    Change.PASSES: "Passes were removed from its pipeline.",
}


def reduction_summary(reduction: Reduction) -> str:
    before, after = reduction.operations_before, reduction.operations_after
    ending = ""
    if reduction.was_interrupted:
        ending = ", when it was interrupted"
    elif not reduction.is_complete:
        ending = ", when the time limit was reached"
    if after < before:
        return f"Reduced from {before} operations to {after}, with the same error{ending}."
    if ending:
        return f"No operation had been taken out of the {before}{ending.removeprefix(',')}."
    return f"No operation could be taken out of the {before} while keeping the error."


def what_changed(reduction: Reduction, quote: Quote = code) -> str:
    """All that differs from the original besides its operations, and what the last good build does. May be empty."""
    sentences = []
    if reduction.shapes:
        shapes = [f"{quote(was)} became {quote(now)}" for was, now in reduction.shapes]
        sentences.append(f"Shapes were changed: {_some_of(shapes)}.")
    elif Change.SHAPES in reduction.changes:
        sentences.append("Sizes were made smaller.")
    sentences += [_CHANGES[change] for change in reduction.changes if change in _CHANGES]
    if reduction.dropped_flags:
        sentences.append(f"It fails without {_some_of([quote(flag) for flag in reduction.dropped_flags])}.")
    if reduction.passes_on:
        sentences.append(f"It compiles on {in_words(reduction.passes_on)}.")
    if reduction.unchecked_on:
        good = in_words(reduction.unchecked_on)
        sentences.append(f"It may show another bug: {good} compiles the original, but not a reprinted copy of it.")
    if reduction.needs:
        sentences.append(f"Its command needs {listed([quote(name) for name in reduction.needs])}.")
    return " ".join(sentences)


def _some_of(items: list[str]) -> str:
    if len(items) <= MAX_NAMED:
        return listed(items)
    return listed([*items[:MAX_NAMED], f"{len(items) - MAX_NAMED} more"])
